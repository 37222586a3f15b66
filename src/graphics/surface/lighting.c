/* Baking the light map and the sky for another sun, and swapping them into a surface. */
#include "graphics/surface/bake.h"

#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

bool talus_lighting_begin(talus_lighting *lighting, const talus_surface *surface, talus_sun sun,
                          talus_image *sky, talus_error *error)
{
    *lighting = (talus_lighting){.sun = sun,
                                 .surface = surface,
                                 .terrain_revision = surface->terrain->changes.revision,
                                 .edits_seen = surface->edits_seen,
                                 .exaggeration = surface->terrain->exaggeration,
                                 .colouring = surface->ramps.scale.colouring};
    if (sky) {
        lighting->sky = *sky;
        *sky = (talus_image){0};
    }
    if ((lighting->sky.pixels ? talus_sun_check(sun, error)
                              : talus_sky_bake(&lighting->sky, sun, &surface->compute, error)) &&
        talus_image_allocate(&lighting->light, surface->texels.width, surface->texels.height,
                             error))
        return true;
    talus_lighting_release(lighting);
    return false;
}

void talus_lighting_release(talus_lighting *lighting)
{
    talus_image_release(&lighting->light);
    talus_image_release(&lighting->sky);
}

talus_lighting *talus_lighting_bake(const talus_surface *surface, talus_sun sun, talus_error *error)
{
    if (!talus_given(surface, error))
        return NULL;
    talus_lighting *const lighting = talus_allocate(1, sizeof *lighting, error);
    if (!lighting || !talus_lighting_begin(lighting, surface, sun, NULL, error)) {
        free(lighting);
        return NULL;
    }
    talus_bake_tiles(surface, lighting, false, surface->texels);
    talus_bake_shadows(surface, lighting, surface->texels);
    return lighting;
}

void talus_lighting_destroy(talus_lighting *lighting)
{
    if (lighting)
        talus_lighting_release(lighting);
    free(lighting);
}

static bool check_current(const talus_lighting *lighting, const talus_surface *surface,
                          talus_error *error)
{
    if (lighting->surface != surface)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the lighting was baked for another surface");
    if (lighting->terrain_revision != surface->terrain->changes.revision ||
        lighting->edits_seen != surface->edits_seen ||
        lighting->exaggeration != surface->terrain->exaggeration ||
        lighting->colouring != surface->ramps.scale.colouring)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the ground has changed since the lighting was baked");
    return true;
}

bool talus_surface_set_lighting(talus_surface *surface, talus_lighting *lighting,
                                talus_error *error)
{
    const bool accepted = talus_given(surface, error) && talus_given(lighting, error) &&
                          check_current(lighting, surface, error);
    if (accepted) {
        const talus_lighting old = surface->lighting;
        surface->lighting = *lighting;
        *lighting = old;
        talus_changes_add(&surface->changes, talus_terrain_whole(surface->terrain));
    }
    talus_lighting_destroy(lighting);
    return accepted;
}

bool talus_surface_move_sun(talus_surface *surface, talus_sun sun, talus_error *error)
{
    if (!talus_given(surface, error))
        return false;
    talus_lighting *const lighting = talus_lighting_bake(surface, sun, error);
    return lighting && talus_surface_set_lighting(surface, lighting, error);
}
