/* The settings of shading and rasterisation, and the sun. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/parameters.h"
#include "game/task.h"
#include "talus/sun.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static void show_sun(const game *g, char *text, size_t size)
{
    snprintf(text, size, "%.15g %.15g", g->sun.azimuth, g->sun.elevation);
}

/* The task that bakes the light of a new sun, while frames are still lit by the old one. */
typedef struct sun_task {
    const talus_surface *surface;
    talus_sun sun;
    bool packs_voxels;
    talus_voxels_desc voxels_desc;

    talus_lighting *lighting;
    talus_voxels *voxels;
} sun_task;

static bool bake_lighting(background_task *task, void *data, talus_error *error)
{
    (void)task;
    sun_task *const t = data;
    t->lighting = talus_lighting_bake(t->surface, t->sun, error);
    if (!t->lighting)
        return false;
    if (!t->packs_voxels)
        return true;
    t->voxels = talus_voxels_create_lit(t->surface, t->lighting, &t->voxels_desc, error);
    return t->voxels != NULL;
}

static bool adopt_lighting(game *g, void *data, talus_error *error)
{
    sun_task *const t = data;
    talus_lighting *const lighting = t->lighting;
    t->lighting = NULL;
    if (!talus_surface_set_lighting(g->scene->surface, lighting, error))
        return false;
    g->sun = t->sun;
    if (t->voxels) {
        scene_replace_voxels(g->scene, t->voxels);
        t->voxels = NULL;
    }
    return true;
}

static void release_lighting(void *data)
{
    sun_task *const t = data;
    talus_voxels_destroy(t->voxels);
    talus_lighting_destroy(t->lighting);
}

static bool read_sun(game *g, const words *line, talus_sun *sun, talus_error *error)
{
    const char *const first = line->at[1];
    if (line->count == 3 && !strchr(line->at[2], ':'))
        return word_to_number(first, (number_range){-360, 720, false}, &sun->azimuth, error) &&
               word_to_number(line->at[2], (number_range){-90, 90, false}, &sun->elevation, error);
    double time;
    if (!word_to_time(first, &time, error))
        return false;
    if (line->count > 2)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "too many arguments");
    if (!check_terrain(g, error) || !talus_terrain_sun(g->scene->terrain, time, sun, error))
        return false;
    /* No more digits than mean something. */
    *sun = (talus_sun){round(sun->azimuth * 1000) / 1000, round(sun->elevation * 1000) / 1000};
    if (sun->elevation < 0)
        game_print(g, MESSAGE_WARNING, "the sun is then %.1f degrees below the horizon",
                   -sun->elevation);
    return true;
}

static bool run_sun(game *g, const words *line, talus_error *error)
{
    talus_sun sun;
    if (!read_sun(g, line, &sun, error))
        return false;
    if (!g->scene || !g->scene->surface) {
        g->sun = sun;
        return true;
    }
    static const task_kind KIND = {.data_size = sizeof(sun_task),
                                   .work = bake_lighting,
                                   .finish = adopt_lighting,
                                   .release = release_lighting};
    talus_surface_sync(g->scene->surface);
    const render_settings settings = game_render_settings(g);
    const sun_task t = {.surface = g->scene->surface,
                        .sun = sun,
                        .packs_voxels = g->win && settings.view != VIEW_ROAM,
                        .voxels_desc = {settings.look, game_compute(g)}};
    return task_start(g, &KIND, &t, "Moving the sun", error);
}

static const choice RENDER_MODES[] = {
    {"fill", RENDER_FILL}, {"wire", RENDER_WIRE}, {"point", RENDER_POINT}, {0}};
static const choice SHADE_MODES[] = {{"smooth", SHADE_SMOOTH}, {"flat", SHADE_FLAT}, {0}};
static const choice ANTIALIAS_MODES[] = {
    {"auto", ANTIALIAS_AUTO}, {"on", ANTIALIAS_ON}, {"off", ANTIALIAS_OFF}, {0}};

static const choice CURVATURE_MODES[] = {
    {"auto", CHOICE_AUTO}, {"on", CHOICE_ON}, {"off", CHOICE_OFF}, {0}};

const command SHADING_COMMANDS[] = {
    {"render", "", "How triangles are drawn", CHOICE(RENDER, "fill", RENDER_MODES)},
    {"shade", "", "Light by the full heights, or by each face",
     CHOICE(SHADE, "smooth", SHADE_MODES)},
    {"lighting", "", "Sun and sky light", CHOICE(LIGHTING, "on", ON_OR_OFF)},
    {"texturing", "", "The ground's colours and grain", CHOICE(TEXTURING, "on", ON_OR_OFF)},
    {"skybox", "", "The sky", CHOICE(SKYBOX, "on", ON_OR_OFF)},
    {"grid", "", "The origin grid", CHOICE(GRID, "on", ON_OR_OFF)},
    {"overlay", "", "The statistics", CHOICE(OVERLAY, "off", ON_OR_OFF)},
    {"fog", "", "Haze with distance", CHOICE(FOG, "on", ON_OR_OFF)},
    {"curvature", "",
     "Let far ground fall away with the body's radius; auto is on for paged terrain",
     CHOICE(CURVATURE, "auto", CURVATURE_MODES)},
    {"shadows", "", "Cast shadows and ambient occlusion", CHOICE(SHADOWS, "on", ON_OR_OFF)},
    {"antialias", "", "Smooth edges; auto is on with a graphics card",
     CHOICE(ANTIALIAS, "auto", ANTIALIAS_MODES)},
    {"sun", "AZIMUTH ELEVATION|TIME",
     "Where the light comes from, in degrees, or where the sun stood at a time such as "
     "2025-06-21T18:00Z",
     RUN(run_sun, 1, 2), .show = show_sun},
    {0},
};
