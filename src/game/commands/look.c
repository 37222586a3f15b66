/* Commands that dress the scene: the drape, the sun, the tile map and sprites. */
#include "game/render.h"
#include "graphics/voxel/voxels.h"

#include <stdio.h>
#include <stdlib.h>

void show_texture(const game *g, char *text, size_t size)
{
    snprintf(text, size, "%s", *g->texture_path ? g->texture_path : "auto");
}

bool run_texture(game *g, const words *line, talus_error *error)
{
    const bool automatic = word_among(line->at[1], "auto") == 0;
    if (automatic && !*g->texture_path)
        return true;
    if (!check_terrain(g, error))
        return false;
    talus_drape drape = {0};
    const bool draped =
        (automatic || talus_drape_load(&drape, line->at[1], g->scene->terrain, error)) &&
        scene_update_surface(g->scene, g->sun, game_compute(g), error) &&
        talus_surface_drape(g->scene->surface, automatic ? NULL : &drape, error);
    talus_image_release(&drape.image);
    if (draped)
        snprintf(g->texture_path, sizeof g->texture_path, "%s", automatic ? "" : line->at[1]);
    return draped;
}

void show_sun(const game *g, char *text, size_t size)
{
    snprintf(text, size, "%.15g %.15g", g->sun.azimuth, g->sun.elevation);
}

static bool bake_daylight(background_task *task)
{
    if (!talus_daylight_bake(&task->daylight, task->lit, task->sun, &task->error))
        return false;
    if (!task->packs_voxels)
        return true;
    task->voxels = talus_voxels_pack(task->lit, &task->daylight,
                                     &(talus_voxels_desc){task->look, task->compute}, &task->error);
    return task->voxels != NULL;
}

static void adopt_daylight(game *g, background_task *task)
{
    g->sun = task->sun;
    talus_surface_adopt(g->scene->surface, &task->daylight);
    task->daylight = (talus_daylight){0};
    if (!task->voxels)
        return;
    talus_voxels_destroy(g->scene->voxels);
    talus_voxels_mark_synced(task->voxels);
    g->scene->voxels = task->voxels;
    task->voxels = NULL;
}

bool run_sun(game *g, const words *line, talus_error *error)
{
    talus_sun sun;
    if (!word_to_number(line->at[1], (number_range){-360, 720, false}, &sun.azimuth, error) ||
        !word_to_number(line->at[2], (number_range){-90, 90, false}, &sun.elevation, error))
        return false;
    if (!g->scene || !g->scene->surface) {
        g->sun = sun;
        return true;
    }
    background_task *const task = task_create(g, error);
    if (!task)
        return false;
    talus_surface_sync(g->scene->surface);
    task->work = bake_daylight;
    task->finish = adopt_daylight;
    task->sun = sun;
    task->lit = g->scene->surface;
    snprintf(task->label, sizeof task->label, "Moving the sun");
    return task_start(g, task, error);
}

static void suggest_voxel_view(game *g, const char *name)
{
    if (!setting_is(&g->settings[SETTING_VIEW], "voxel"))
        game_print(g, MESSAGE_REPLY, "%s shows only in the voxel view; type view voxel to see it",
                   name);
}

bool apply_voxelwrap(game *g, talus_error *error)
{
    (void)error;
    if (game_is_on(g, SETTING_VOXELWRAP))
        suggest_voxel_view(g, "voxelwrap");
    return true;
}

void show_tilemap(const game *g, char *text, size_t size)
{
    snprintf(text, size, "%s", *g->tilemap_path ? g->tilemap_path : "off");
}

bool run_tilemap(game *g, const words *line, talus_error *error)
{
    const bool off = word_among(line->at[1], "off") == 0;
    if (off && !*g->tilemap_path)
        return true;
    if (!check_terrain(g, error))
        return false;
    talus_tilemap *const tilemap =
        off ? NULL : talus_tilemap_load(line->at[1], g->scene->terrain, error);
    if (!off && !tilemap)
        return false;
    talus_tilemap_destroy(g->scene->tilemap);
    g->scene->tilemap = tilemap;
    snprintf(g->tilemap_path, sizeof g->tilemap_path, "%s", off ? "" : line->at[1]);
    if (!off)
        suggest_voxel_view(g, "tilemap");
    return true;
}

static bool add_sprite(game *g, const words *line, talus_error *error)
{
    double at[2], size = 0;
    if (!read_coordinates(line, 2, 2, at, error) ||
        !check_on_terrain(g->scene->terrain, at[0], at[1], error))
        return false;
    /* A lone word after the place is the size if it reads as a number. */
    const char *const last = line->at[line->count - 1];
    char *end;
    (void)strtod(last, &end);
    const bool sized = line->count == 6 || (line->count == 5 && !*end);
    if (sized && !word_to_number(last, (number_range){1e-6, 1e9, false}, &size, error))
        return false;
    const char *const path = line->count - sized == 5 ? line->at[4] : NULL;
    return sprites_add(&g->scene->sprites, g->scene->terrain, (sprite){at[0], at[1], size}, path,
                       error);
}

static bool scatter_sprites(game *g, const char *word, talus_error *error)
{
    sprite_set *const set = &g->scene->sprites;
    const size_t before = set->count;
    double count;
    if (!word_to_number(word, (number_range){0, MAX_SPRITES, true}, &count, error) ||
        !scene_update_surface(g->scene, g->sun, game_compute(g), error) ||
        !sprites_scatter(set, g->scene->surface, (size_t)count, error))
        return false;
    game_print(g, MESSAGE_REPLY, "planted %zu trees%s", set->count - before,
               set->count - before < (size_t)count ? "; there is too little gentle ground for more"
                                                   : "");
    return true;
}

bool run_sprite(game *g, const words *line, talus_error *error)
{
    enum { ADD, SCATTER, CLEAR };
    int verb;
    if (!word_to_choice(line->at[1], "add|scatter|clear", &verb, error))
        return false;
    if (verb == ADD ? line->count < 4 : line->count != (verb == SCATTER ? 3 : 2))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "wrong number of arguments");
    if (verb == CLEAR) {
        if (g->scene)
            sprites_clear(&g->scene->sprites);
        return true;
    }
    return check_terrain(g, error) &&
           (verb == ADD ? add_sprite(g, line, error) : scatter_sprites(g, line->at[2], error));
}
