#include "math/scalar.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* The first and the count of the samples within `radius` of `centre` along one axis. */
static void span(double centre, double radius, int samples, int *first, int *count)
{
    *first = (int)talus_clamp(ceil(centre - radius), 0, samples);
    *count = (int)talus_clamp(floor(centre + radius), -1, samples - 1) + 1 - *first;
}

bool talus_terrain_crater(talus_terrain *terrain, double x, double y, double radius, double depth,
                          talus_error *error)
{
    if (!talus_given(terrain, error))
        return false;
    if (!(radius > 0) || !isfinite(x + y + radius) || !(fabs(depth) <= 1e3 * TALUS_MAX_HEIGHT))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "a crater needs a place, a radius and a depth");
    const talus_vec3 centre = talus_world_to_grid(terrain, (talus_vec3){x, y, depth});
    talus_region region;
    span(centre.x, radius / terrain->cell_x, terrain->width, &region.column, &region.width);
    span(centre.y, radius / terrain->cell_y, terrain->height, &region.row, &region.height);
    if (region.width < 1 || region.height < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "no sample of the terrain lies within %g of %g %g", radius, x, y);
    float *const heights =
        talus_allocate((size_t)region.width * (size_t)region.height, sizeof *heights, error);
    if (!heights)
        return false;
    float *height = heights;
    for (int row = region.row; row < region.row + region.height; row++)
        for (int column = region.column; column < region.column + region.width; column++) {
            const double east = (column - centre.x) * terrain->cell_x / radius;
            const double south = (row - centre.y) * terrain->cell_y / radius;
            /* Squared, so that the bowl meets the ground with no crease. */
            const double bowl = talus_max(1 - east * east - south * south, 0);
            *height++ = (float)(talus_sample(terrain, column, row) - centre.z * bowl * bowl);
        }
    const bool edited = talus_terrain_replace(terrain, region, heights, TALUS_EDIT_CHANGED, error);
    free(heights);
    return edited;
}
