/* Commands that control scripts or act on other commands. */
#include "game/commands/groups.h"
#include "game/render.h"
#include "math/scalar.h"

#include <stdio.h>
#include <string.h>

static bool run_wait(game *g, const words *line, talus_error *error)
{
    double frames = 1;
    if (line->count > 1 &&
        !word_to_number(line->at[1], (number_range){0, 1e9, true}, &frames, error))
        return false;
    if (g->win || game_is_online(g)) {
        g->running->frames_to_wait = (long)frames;
        return true;
    }
    /* Headless and offline, nothing moves between frames, so one update stands for them all. */
    if (!render_update_mesh(g, error))
        return false;
    const bool tinted = g->scene && game_choice(g, SETTING_TINT) != TALUS_TINT_OFF;
    if (tinted && !talus_morph_update(g->scene->morph, g->undrawn_seconds, false, error))
        return false;
    g->undrawn_seconds = frames / HEADLESS_FRAME_RATE;
    return true;
}

static bool run_exec(game *g, const words *line, talus_error *error)
{
    return script_include(g->running, line->at[1], error);
}

static bool run_cycle(game *g, const words *line, talus_error *error)
{
    const command *const row = command_find(g->commands, line->at[1], error);
    if (!row)
        return false;
    if (!row->setting || command_takes_number(row))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%s is not a choice of words", row->name);
    const choice *const next = g->settings[row->setting].chosen + 1;
    return setting_change_and_print(g, row, next->word ? next->word : row->choices->word, error);
}

static bool run_scale(game *g, const words *line, talus_error *error)
{
    const command *const row = command_find(g->commands, line->at[1], error);
    double factor;
    if (!row || !word_to_number(line->at[2], (number_range){0, 1e6, false}, &factor, error))
        return false;
    if (!row->setting || g->settings[row->setting].chosen)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%s is not set to a number", row->name);
    const double scaled =
        talus_clamp(g->settings[row->setting].number * factor, row->range.least, row->range.most);
    char word[32];
    snprintf(word, sizeof word, "%.10g", row->range.whole ? round(scaled) : scaled);
    return setting_change_and_print(g, row, word, error);
}

static void explain(game *g, const command *row)
{
    game_print(g, MESSAGE_REPLY, "%s %s", row->name, row->usage);
    game_print(g, MESSAGE_REPLY, "  %s", row->help);
    for (const command_key *key = row->keys; key && key->name; key++) {
        char usage[MAX_CHOICES_TEXT];
        key_usage(key, usage, sizeof usage);
        game_print(g, MESSAGE_REPLY, "  %-22s  %s", usage, key->help);
    }
    if (strstr(row->usage, "X Y"))
        game_print(g, MESSAGE_REPLY, "  @LAT,LON may stand for X Y, as in @36.1N,112.1W");
    if (command_takes_number(row))
        game_print(g, MESSAGE_REPLY, "  A number from %.10g to %.10g", row->range.least,
                   row->range.most);
    if (row->initial)
        game_print(g, MESSAGE_REPLY, "  Default: %s", row->initial);
}

static bool run_help(game *g, const words *line, talus_error *error)
{
    if (line->count > 1) {
        const command *const row = command_find(g->commands, line->at[1], error);
        if (row)
            explain(g, row);
        return row != NULL;
    }
    for (const command *row = g->commands; row->name; row++) {
        if (row->heading)
            game_print(g, MESSAGE_REPLY, "%s", row->heading);
        /* Its first sentence; `help COMMAND` has the rest. */
        const char *const stop = strstr(row->help, ". ");
        game_print(g, MESSAGE_REPLY, "  %s %-*s %.*s", row->name, 36 - (int)strlen(row->name),
                   row->usage, stop ? (int)(stop - row->help) : (int)strlen(row->help), row->help);
    }
    return true;
}

static bool run_exit(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    g->done = true;
    return true;
}

const command SCRIPT_COMMANDS[] = {
    {"wait", "[FRAMES]", "Let frames pass", RUN(run_wait, 0, 1)},
    {"exec", "FILE", "Run a script", .flags = TAKES_FILE, RUN(run_exec, 1, 1)},
    {"cycle", "SETTING", "Step a setting to its next word", .flags = TAKES_COMMAND,
     RUN(run_cycle, 1, 1)},
    {"scale", "SETTING K", "Multiply a setting's number", .flags = TAKES_COMMAND,
     RUN(run_scale, 2, 2)},
    {"help", "[COMMAND]", "List the commands, or explain one", .flags = TAKES_COMMAND,
     RUN(run_help, 0, 1)},
    {"exit", "", "Leave", RUN(run_exit, 0, 0)},
    {0},
};
