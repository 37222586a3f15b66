/* Commands that save the picture. */
#include "game/render.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/picture_file.h"

#include <stdlib.h>

static bool check_ending(const char *path, const char *ending, talus_error *error)
{
    return talus_path_ends_with(path, ending) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "%.500s: the name must end in %s", path, ending);
}

bool run_screenshot(game *g, const words *line, talus_error *error)
{
    const char *path = line->at[1];
    char numbered[32];
    if (word_among(path, "next") == 0) {
        int number = 0;
        do
            snprintf(numbered, sizeof numbered, "talus-%04d.png", ++number);
        while (talus_path_exists(numbered));
        path = numbered;
    }
    talus_image image;
    if (!check_ending(path, ".png", error) || !render_frame(g, false, error) ||
        !talus_image_allocate(&image, g->camera.width, g->camera.height, error))
        return false;
    graphics_read_colours(g->gfx, image.pixels);
    const bool saved = talus_png_write(path, &image, error);
    talus_image_release(&image);
    if (saved)
        game_say(g, VOICE_REPLY, "saved %s", path);
    return saved;
}

/* This needs no OpenGL. */
static bool cast_depths(scene *ground, const picture *wanted, float *depths, talus_error *error)
{
    talus_image colours = {0};
    talus_caster *const caster = talus_caster_create(error);
    const bool cast =
        caster && scene_update_surface(ground, wanted->sun, wanted->cast.compute, error) &&
        scene_update_voxels(ground, &(talus_voxels_desc){wanted->look, wanted->cast.compute},
                            error) &&
        talus_image_allocate(&colours, wanted->camera.width, wanted->camera.height, error) &&
        talus_caster_render(caster, ground->voxels, &wanted->camera, &wanted->cast, colours.pixels,
                            depths, error);
    talus_image_release(&colours);
    talus_caster_destroy(caster);
    return cast;
}

static bool find_depths(game *g, float *depths, talus_error *error)
{
    const picture wanted = render_picture(g);
    if (g->ground && wanted.view == VIEW_VOXEL)
        return cast_depths(g->ground, &wanted, depths, error);
    if (g->ground && wanted.view != VIEW_ROAM)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "this view has two depths for a pixel; choose view roam or view voxel");
    return render_start_graphics(g, error) && render_update_mesh(g, error) &&
           graphics_measure_depths(g->gfx, g->ground, &wanted, depths, error);
}

bool run_depth(game *g, const words *line, talus_error *error)
{
    const char *const path = line->at[1];
    if (!check_ending(path, ".pfm", error))
        return false;
    const int width = g->camera.width, height = g->camera.height;
    float *const depths = talus_allocate((size_t)width * (size_t)height, sizeof *depths, error);
    const bool saved = depths && find_depths(g, depths, error) &&
                       talus_pfm_write(path, depths, width, height, error);
    free(depths);
    if (saved)
        game_say(g, VOICE_REPLY, "saved %s", path);
    return saved;
}
