/* Commands about commands. */
#include "game/render.h"

#include <stdio.h>

bool run_wait(game *g, const words *line, talus_error *error)
{
    double frames = 1;
    if (line->count > 1 &&
        !word_to_number(line->at[1], (number_range){0, 1e9, true}, &frames, error))
        return false;
    if (g->win || game_is_online(g)) {
        g->running->frames_to_wait = (long)frames;
        return true;
    }
    /* Nothing moves in these frames, so one does the work of all. */
    if (!game_update_mesh(g, error))
        return false;
    const bool tinted = g->scene && !setting_is(&g->settings[SETTING_TINT], "off");
    if (tinted &&
        !talus_morph_step(&g->scene->morph, g->scene->mesh, g->undrawn_seconds, false, error))
        return false;
    g->undrawn_seconds = frames / HEADLESS_FRAME_RATE;
    return true;
}

bool run_exec(game *g, const words *line, talus_error *error)
{
    return script_include(g->running, line->at[1], error);
}

static bool change_and_print(game *g, const command *row, const char *word, talus_error *error)
{
    if (!setting_change(g, row, word, error))
        return false;
    game_print(g, MESSAGE_REPLY, "%s %s", row->name, word);
    return true;
}

bool run_cycle(game *g, const words *line, talus_error *error)
{
    const command *const row = command_find(line->at[1], error);
    if (!row)
        return false;
    if (!row->setting || row->range.most > row->range.least)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%s is not a choice of words", row->name);
    char word[sizeof g->settings->word];
    if (!choice_at(row->arguments, g->settings[row->setting].place + 1, word, sizeof word))
        choice_at(row->arguments, 0, word, sizeof word);
    return change_and_print(g, row, word, error);
}

bool run_scale(game *g, const words *line, talus_error *error)
{
    const command *const row = command_find(line->at[1], error);
    double factor;
    if (!row || !word_to_number(line->at[2], (number_range){0, 1e6, false}, &factor, error))
        return false;
    if (!row->setting || g->settings[row->setting].word[0])
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%s is not set to a number", row->name);
    const double scaled =
        talus_clamp(g->settings[row->setting].number * factor, row->range.least, row->range.most);
    char word[32];
    snprintf(word, sizeof word, "%.10g", row->range.whole ? round(scaled) : scaled);
    return change_and_print(g, row, word, error);
}

bool run_reverse(game *g, const words *line, talus_error *error)
{
    const char *const opposite = game_is_on(g, SETTING_REVERSE) ? "off" : "on";
    const command *const row = command_find("reverse", error);
    return line->count > 1 ? setting_change(g, row, line->at[1], error)
                           : change_and_print(g, row, opposite, error);
}

static void explain(game *g, const command *row)
{
    game_print(g, MESSAGE_REPLY, "%s %s", row->name, row->arguments);
    game_print(g, MESSAGE_REPLY, "  %s", row->help);
    if (row->range.most > row->range.least)
        game_print(g, MESSAGE_REPLY, "  A number from %.10g to %.10g", row->range.least,
                   row->range.most);
    if (row->initial)
        game_print(g, MESSAGE_REPLY, "  Default: %s", row->initial);
}

bool run_help(game *g, const words *line, talus_error *error)
{
    if (line->count > 1) {
        const command *const row = command_find(line->at[1], error);
        if (row)
            explain(g, row);
        return row != NULL;
    }
    for (const command *row = COMMANDS; row->name; row++) {
        if (row->heading)
            game_print(g, MESSAGE_REPLY, "%s", row->heading);
        /* Its first sentence; `help COMMAND` has the rest. */
        const char *const stop = strstr(row->help, ". ");
        game_print(g, MESSAGE_REPLY, "  %s %-*s %.*s", row->name, 36 - (int)strlen(row->name),
                   row->arguments, stop ? (int)(stop - row->help) : (int)strlen(row->help),
                   row->help);
    }
    return true;
}

bool run_exit(game *g, const words *line, talus_error *error)
{
    (void)line;
    (void)error;
    g->done = true;
    return true;
}
