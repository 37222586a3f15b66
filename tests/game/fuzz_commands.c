/* Runs any text as console commands over a small terrain, and types it into the console. */
#include "fuzz/fuzz.h"

#include "game/completion.h"
#include "game/game.h"

#include <locale.h>
#include <stdlib.h>
#include <string.h>

/* Those that would reach files, sockets or the driver, or could take minutes, are left out. */
static bool is_harmless(const game *g, const words *line)
{
    static const choice EXCLUDED[] = {{"host", 0},     {"connect", 0}, {"bench", 0},
                                      {"generate", 0}, {"sun", 0},     {0}};
    const command *const row = line->count ? command_find(g->commands, line->at[0], NULL) : NULL;
    return !row || (!(row->flags & TAKES_FILE) && !choice_by_word(EXCLUDED, row->name));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const float HEIGHTS[5 * 4] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3,
                                         5, 8, 9, 7, 9, 3, 2, 3, 8, 4};
    setlocale(LC_CTYPE, "C.UTF-8");
    char *const text = strndup((const char *)data, size);
    game *const g = game_create(&(options){.headless = true, .width = 64, .height = 48}, NULL);
    if (!text || !g)
        abort();
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){5, 4, HEIGHTS, 0, 0}, NULL);
    game_set_scene(g, scene_create(terrain, NULL), "fuzz");

    g->running = &g->typed;
    script_append(g->running, NULL, text, NULL);
    words line;
    talus_error error;
    while (!script_is_empty(g->running) && script_next(g->running, &line, &error))
        if (is_harmless(g, &line) && !command_run(g, &line, &error) && !error.message[0])
            abort();

    console_paste(&g->con, text);
    for (size_t i = 0; i < size && i < 8; i++)
        console_edit(&g->con, (line_edit)(data[size - 1 - i] % (EDIT_NEWER + 1)));
    console_complete(&g->con, g->commands);
    game_destroy(g);
    free(text);
    return 0;
}
