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
        (automatic || talus_drape_load(&drape, line->at[1], g->ground->terrain, error)) &&
        scene_update_surface(g->ground, g->sun, render_compute(g), error) &&
        talus_surface_drape(g->ground->surface, automatic ? NULL : &drape, error);
    talus_image_release(&drape.image);
    if (draped)
        snprintf(g->texture_path, sizeof g->texture_path, "%s", automatic ? "" : line->at[1]);
    return draped;
}

void show_sun(const game *g, char *text, size_t size)
{
    snprintf(text, size, "%.15g %.15g", g->sun.azimuth, g->sun.elevation);
}

static bool bake_daylight(task *job)
{
    if (!talus_daylight_bake(&job->daylight, job->lit, job->sun, &job->error))
        return false;
    if (!job->packs_voxels)
        return true;
    job->voxels = talus_voxels_pack(job->lit, &job->daylight,
                                    &(talus_voxels_desc){job->look, job->compute}, &job->error);
    return job->voxels != NULL;
}

static void adopt_daylight(game *g, task *job)
{
    g->sun = job->sun;
    talus_surface_adopt(g->ground->surface, &job->daylight);
    job->daylight = (talus_daylight){0};
    if (!job->voxels)
        return;
    talus_voxels_destroy(g->ground->voxels);
    talus_voxels_mark_synced(job->voxels);
    g->ground->voxels = job->voxels;
    job->voxels = NULL;
}

bool run_sun(game *g, const words *line, talus_error *error)
{
    talus_sun sun;
    if (!word_to_number(line->at[1], (number_range){-360, 720, false}, &sun.azimuth, error) ||
        !word_to_number(line->at[2], (number_range){-90, 90, false}, &sun.elevation, error))
        return false;
    if (!g->ground || !g->ground->surface) {
        g->sun = sun;
        return true;
    }
    task *const job = task_create(g, error);
    if (!job)
        return false;
    talus_surface_sync(g->ground->surface);
    job->work = bake_daylight;
    job->finish = adopt_daylight;
    job->sun = sun;
    job->lit = g->ground->surface;
    snprintf(job->label, sizeof job->label, "Moving the sun");
    return task_start(g, job, error);
}

static void point_to_voxel_view(game *g, const char *name)
{
    if (!setting_is(&g->settings[SETTING_VIEW], "voxel"))
        game_say(g, VOICE_REPLY, "%s shows only in the voxel view; type view voxel to see it",
                 name);
}

bool apply_voxelwrap(game *g, talus_error *error)
{
    (void)error;
    if (game_is_on(g, SETTING_VOXELWRAP))
        point_to_voxel_view(g, "voxelwrap");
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
        off ? NULL : talus_tilemap_load(line->at[1], g->ground->terrain, error);
    if (!off && !tilemap)
        return false;
    talus_tilemap_destroy(g->ground->tilemap);
    g->ground->tilemap = tilemap;
    snprintf(g->tilemap_path, sizeof g->tilemap_path, "%s", off ? "" : line->at[1]);
    if (!off)
        point_to_voxel_view(g, "tilemap");
    return true;
}

static bool add_sprite(game *g, const words *line, talus_error *error)
{
    double at[2], size = 0;
    if (!read_coordinates(line, 2, 2, at, error) ||
        !check_on_terrain(g->ground->terrain, at[0], at[1], error))
        return false;
    /* A lone word after the place is the size if it reads as a number. */
    const char *const last = line->at[line->count - 1];
    char *end;
    (void)strtod(last, &end);
    const bool sized = line->count == 6 || (line->count == 5 && !*end);
    if (sized && !word_to_number(last, (number_range){1e-6, 1e9, false}, &size, error))
        return false;
    const char *const path = line->count - sized == 5 ? line->at[4] : NULL;
    return sprites_add(&g->ground->sprites, g->ground->terrain, (sprite){at[0], at[1], size}, path,
                       error);
}

static bool scatter_sprites(game *g, const char *word, talus_error *error)
{
    sprite_set *const set = &g->ground->sprites;
    const size_t before = set->count;
    double count;
    if (!word_to_number(word, (number_range){0, MAX_SPRITES, true}, &count, error) ||
        !scene_update_surface(g->ground, g->sun, render_compute(g), error) ||
        !sprites_scatter(set, g->ground->surface, (size_t)count, error))
        return false;
    game_say(g, VOICE_REPLY, "planted %zu trees%s", set->count - before,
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
        if (g->ground)
            sprites_clear(&g->ground->sprites);
        return true;
    }
    return check_terrain(g, error) &&
           (verb == ADD ? add_sprite(g, line, error) : scatter_sprites(g, line->at[2], error));
}
