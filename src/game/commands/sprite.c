/* The command that adds and removes billboards. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/parameters.h"

#include <stdlib.h>

static bool add_sprite(game *g, const words *line, talus_error *error)
{
    talus_vec2 at;
    double size = 0;
    if (!read_position(g, line, 2, &at, error))
        return false;
    /* A lone word after X and Y is the size if it reads as a number. */
    const char *const last = line->at[line->count - 1];
    char *end;
    (void)strtod(last, &end);
    const bool sized = line->count == 6 || (line->count == 5 && !*end);
    if (sized && !word_to_number(last, (number_range){1e-6, 1e9, false}, &size, error))
        return false;
    const char *const path = line->count - sized == 5 ? line->at[4] : NULL;
    if (!sprites_add(&g->scene->sprites, g->scene->terrain, (sprite){at.x, at.y, size}, path,
                     error))
        return false;
    history_add(g, history_step_make(STEP_SPRITE, line, &path, path != NULL));
    return true;
}

static bool scatter_sprites(game *g, const words *line, talus_error *error)
{
    sprite_set *const set = &g->scene->sprites;
    const size_t before = set->count;
    double count;
    if (!word_to_number(line->at[2], (number_range){0, MAX_SPRITES, true}, &count, error) ||
        !scene_update_surface(g->scene, g->sun, game_compute(g), error) ||
        !sprites_scatter(set, g->scene->surface, (size_t)count, error))
        return false;
    history_add(g, history_step_make(STEP_SCATTER, line, NULL, 0));
    game_print(g, MESSAGE_REPLY, "planted %zu trees%s", set->count - before,
               set->count - before < (size_t)count ? "; there is too little gentle ground for more"
                                                   : "");
    return true;
}

static bool run_sprite(game *g, const words *line, talus_error *error)
{
    enum { ADD, SCATTER, CLEAR };
    static const choice VERBS[] = {{"add", ADD}, {"scatter", SCATTER}, {"clear", CLEAR}, {0}};
    int verb;
    if (!word_to_choice(line->at[1], VERBS, &verb, error))
        return false;
    if (verb == ADD ? line->count < 4 : line->count != (verb == SCATTER ? 3 : 2))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "wrong number of arguments");
    if (verb == CLEAR) {
        if (g->scene)
            sprites_clear(&g->scene->sprites);
        history_forget_sprites(&g->history);
        return true;
    }
    return check_terrain(g, error) &&
           (verb == ADD ? add_sprite(g, line, error) : scatter_sprites(g, line, error));
}

const command SPRITE_COMMANDS[] = {
    {"sprite", "add X Y [IMAGE] [SIZE]|scatter N|clear", "Billboards on the ground",
     .flags = TAKES_FILE, RUN(run_sprite, 1, 5)},
    {0},
};
