#include "game/commands/command.h"

#include "game/commands/arguments.h"
#include "game/pages.h"
#include "game/render.h"
#include "math/scalar.h"

#include <ctype.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

enum { LONGEST_NAME = 24 };

/* The fewest insertions, deletions, replacements and swaps of neighbours that turn a word into a
 * name, ignoring case: the optimal string alignment distance. */
static int edit_distance(const char *word, const char *name)
{
    const size_t rows = strlen(word), columns = strlen(name);
    if (rows > LONGEST_NAME || columns > LONGEST_NAME)
        return INT_MAX;
    int costs[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= rows; i++)
        for (size_t k = 0; k <= columns; k++) {
            if (i == 0 || k == 0) {
                costs[i][k] = (int)(i + k);
                continue;
            }
            const int letter = tolower((unsigned char)word[i - 1]);
            costs[i][k] = talus_mini(costs[i - 1][k - 1] + (letter != name[k - 1]),
                                     talus_mini(costs[i - 1][k], costs[i][k - 1]) + 1);
            if (i > 1 && k > 1 && letter == name[k - 2] &&
                tolower((unsigned char)word[i - 2]) == name[k - 1])
                costs[i][k] = talus_mini(costs[i][k], costs[i - 2][k - 2] + 1);
        }
    return costs[rows][columns];
}

/* The name that a word is the start of, or is one slip from, or two if it is long. Or NULL. */
static const command *near_command(const command *table, const char *word)
{
    enum { SHORTEST_WORD = 3, LONG_WORD = 7 };
    const size_t length = strlen(word);
    const command *nearest = NULL;
    int too_many = length < SHORTEST_WORD ? 0 : length < LONG_WORD ? 2 : 3;
    for (const command *row = table; row->name; row++) {
        const int edits =
            strncasecmp(word, row->name, length) == 0 ? 1 : edit_distance(word, row->name);
        if (edits < too_many) {
            nearest = row;
            too_many = edits;
        }
    }
    return nearest;
}

const command *command_find(const command *table, const char *name, talus_error *error)
{
    for (const command *row = table; row->name; row++)
        if (strcasecmp(name, row->name) == 0)
            return row;
    const command *const nearest = near_command(table, name);
    if (nearest)
        talus_error_set(error, TALUS_ERROR_ARGUMENT,
                        "there is no command '%.60s'; the nearest is '%s'", name, nearest->name);
    else
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "there is no command '%.60s'; help lists them",
                        name);
    return NULL;
}

void command_show(const game *g, const command *row, char *text, size_t size)
{
    const setting *const value = &g->settings[row->setting];
    if (row->show)
        row->show(g, text, size);
    else if (value->chosen)
        snprintf(text, size, "%s", value->chosen->word);
    else
        snprintf(text, size, "%.15g", value->number);
}

bool setting_parse(setting *value, const command *row, const char *word, talus_error *error)
{
    *value = (setting){.chosen = row->choices ? choice_by_word(row->choices, word) : NULL};
    if (value->chosen)
        return true;
    if (command_takes_number(row))
        return word_to_number(word, row->range, &value->number, error);
    return talus_fail(error, TALUS_ERROR_ARGUMENT, "'%.60s' is not one of %s", word, row->usage);
}

static bool answer_with_count(game *g, const command *row, talus_error *error)
{
    if (!render_update_mesh(g, error))
        return false;
    char value[64];
    command_show(g, row, value, sizeof value);
    const talus_mesh_info mesh = talus_mesh_describe(g->scene->mesh);
    game_print(g, MESSAGE_REPLY, "%s %s: %zu triangles%s", row->name, value, mesh.triangles,
               mesh.limited ? ", held back by maxcount" : "");
    return true;
}

bool setting_change(game *g, const command *row, const char *word, talus_error *error)
{
    setting value;
    if (!setting_parse(&value, row, word, error))
        return false;
    const setting before = g->settings[row->setting];
    value.set_by_user = true;
    g->settings[row->setting] = value;
    const bool answers = (row->flags & AFFECTS_MESH) && g->scene && game_is_typed(g);
    if ((row->apply && !row->apply(g, error)) || (answers && !answer_with_count(g, row, error))) {
        g->settings[row->setting] = before;
        return false;
    }
    return true;
}

bool setting_change_and_print(game *g, const command *row, const char *word, talus_error *error)
{
    if (!setting_change(g, row, word, error))
        return false;
    game_print(g, MESSAGE_REPLY, "%s %s", row->name, word);
    return true;
}

static bool run_row(game *g, const command *row, const words *line, talus_error *error)
{
    const int given = line->count - 1;
    if (given == 0 && (row->show || !row->run)) {
        char value[MAX_COMMAND_BYTES];
        command_show(g, row, value, sizeof value);
        game_print(g, MESSAGE_REPLY, "%s", value);
        return true;
    }
    if (given < row->least || given > row->most)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too %s arguments",
                          given < row->least ? "few" : "many");
    if ((row->flags & NEEDS_TERRAIN) && !check_terrain(g, error))
        return false;
    if ((row->flags & NEEDS_RESIDENT) && !check_resident(g, error))
        return false;
    return row->run ? row->run(g, line, error) : setting_change(g, row, line->at[1], error);
}

typedef struct flag_search {
    const command *table;
    int flags;
} flag_search;

static bool has_flag(const void *user, const char *name)
{
    const flag_search *const search = user;
    const command *const row = command_find(search->table, name, NULL);
    return row && row->flags & search->flags;
}

bool command_is_coming(const command *table, const script *queue, int count, int flags)
{
    return script_look_ahead(queue, count, has_flag, &(flag_search){table, flags});
}

bool command_run(game *g, const words *line, talus_error *error)
{
    if (line->count == 0)
        return true;
    const command *const row = command_find(g->commands, line->at[0], error);
    if (!row)
        return false;
    words expanded;
    const bool positions = strstr(row->usage, "X Y"); /* a list of files may be too long to copy */
    const bool ran = (!positions || expand_degrees(g, row->usage, line, &expanded, error)) &&
                     run_row(g, row, positions ? &expanded : line, error);
    pages_report(g);
    if (ran)
        return true;
    const talus_error cause = *error;
    if (cause.code == TALUS_ERROR_ARGUMENT)
        talus_error_set(error, cause.code, "%.850s. Usage: %s%s%s", cause.message, row->name,
                        *row->usage ? " " : "", row->usage);
    talus_error_prefix(error, row->name);
    return false;
}
