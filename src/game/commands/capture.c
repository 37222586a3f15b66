/* Commands that save the rendered colours or depths. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/eye.h"
#include "game/pages.h"
#include "game/parameters.h"
#include "game/render.h"
#include "util/file.h"
#include "util/image_file.h"
#include "util/memory.h"

#include <stdlib.h>

static bool run_screenshot(game *g, const words *line, talus_error *error)
{
    const char *path = line->at[1];
    char numbered[32];
    if (word_is(path, "next")) {
        int number = 0;
        do
            snprintf(numbered, sizeof numbered, "talus-%04d.png", ++number);
        while (talus_path_exists(numbered));
        path = numbered;
    }
    talus_image image;
    if (!check_output(g, path, ".png", error) || !render_frame(g, false, error) ||
        !talus_image_allocate(&image, g->camera.width, g->camera.height, error))
        return false;
    graphics_read_colours(g->gfx, image.pixels);
    const talus_png_desc png = {.alpha =
                                    game_choice(g, SETTING_BACKGROUND) == BACKGROUND_TRANSPARENT};
    const bool saved = talus_png_write(path, &image, png, game_sources(g), error);
    talus_image_release(&image);
    if (saved)
        game_print(g, MESSAGE_REPLY, "saved %s", path);
    return saved;
}

/* The voxel renderer's depths, which need no OpenGL. */
static bool cast_depths(terrain_scene *scene, const render_settings *settings, float *depths,
                        talus_error *error)
{
    talus_image colours = {0};
    talus_caster *const caster = talus_caster_create(error);
    talus_caster_set_curvature(caster, settings->radius);
    const bool cast =
        caster && scene_update_surface(scene, settings->sun, settings->cast.compute, error) &&
        scene_update_voxels(scene, &(talus_voxels_desc){settings->look, settings->cast.compute},
                            error) &&
        talus_image_allocate(&colours, settings->camera.width, settings->camera.height, error) &&
        talus_caster_render(caster, scene->voxels, &settings->camera, &settings->cast,
                            colours.pixels, depths, error);
    talus_image_release(&colours);
    talus_caster_destroy(caster);
    return cast;
}

static bool find_depths(game *g, float *depths, talus_error *error)
{
    render_settings settings = game_render_settings(g);
    if (!pages_update_windows(g, &settings, error))
        return false;
    if (g->scene && settings.view == VIEW_VOXEL)
        return cast_depths(g->scene, &settings, depths, error);
    if (g->scene && settings.view != VIEW_ROAM)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "this view has two depths for a pixel; choose view roam or view voxel");
    if (!render_start_graphics(g, error) || !render_update_mesh(g, error))
        return false;
    eye_clear_mesh(g, &settings);
    return graphics_measure_depths(g->gfx, g->scene, &settings, depths, error);
}

static bool run_depth(game *g, const words *line, talus_error *error)
{
    const char *const path = line->at[1];
    if (!check_output(g, path, ".pfm", error))
        return false;
    const int width = g->camera.width, height = g->camera.height;
    float *const depths = talus_allocate((size_t)width * (size_t)height, sizeof *depths, error);
    const bool saved = depths && find_depths(g, depths, error) &&
                       talus_pfm_write(path, depths, width, height, game_sources(g), error);
    free(depths);
    if (saved)
        game_print(g, MESSAGE_REPLY, "saved %s", path);
    return saved;
}

const command CAPTURE_COMMANDS[] = {
    {"screenshot", "FILE.png|next", "Save the picture; next picks a free talus-NNNN.png",
     .flags = TAKES_FILE | DRAWS, RUN(run_screenshot, 1, 1)},
    {"depth", "FILE.pfm", "Save each pixel's distance along the view axis",
     .flags = TAKES_FILE | DRAWS, RUN(run_depth, 1, 1)},
    {0},
};
