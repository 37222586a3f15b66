/* Terrain from a seed: the cell size, the choice of style, and the simplest style, hills. */
#include "terrain/generate/styles.h"

#include "math/scalar.h"
#include "terrain/generate/noise.h"
#include "terrain/terrain.h"
#include "util/error.h"

enum { DEFAULT_SIDE = 1025 };

/* 512 / sqrt(cells along the longer side) metres, so that more samples give both more land and
 * finer ground: 16 m at 1025 a side, and 4 m at 16385. */
static double cell_for(int width, int height)
{
    return talus_min(round(1024 / sqrt(talus_maxi(width, height) - 1)) / 2, 64);
}

static bool make_hills(talus_terrain *terrain, const talus_generate_desc *desc, talus_error *error)
{
    const int coarsest = ilogb(1500 / terrain->cell_x);
    const talus_noise noise = {.seed = desc->seed,
                               .finest = talus_maxi(coarsest - 3, 2),
                               .coarsest = coarsest,
                               .gain = 2.4F};
    talus_noise_add(terrain->heights, terrain->width, terrain->height, noise, 1, desc->compute);
    if (!talus_progress_report(desc->progress, 0.7, error))
        return false;
    /* A parabola widens the valleys, and keeps them above the sea. */
    const size_t count = talus_sample_count(terrain);
    for (size_t k = 0; k < count; k++)
        terrain->heights[k] = 60 + 13 * (terrain->heights[k] + 3.5F) * (terrain->heights[k] + 3.5F);
    return true;
}

static bool make_heights(talus_terrain *terrain, const talus_generate_desc *desc,
                         talus_error *error)
{
    switch (desc->style) {
    case TALUS_STYLE_MOUNTAINS:
        return talus_make_mountains(terrain, desc, error);
    case TALUS_STYLE_PLASMA:
        return talus_make_plasma(terrain, desc, error);
    case TALUS_STYLE_HILLS:
        return make_hills(terrain, desc, error);
    }
    return talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no style %d", (int)desc->style);
}

talus_terrain *talus_terrain_generate(const talus_generate_desc *desc, talus_error *error)
{
    const talus_generate_desc wanted = desc ? *desc : (talus_generate_desc){0};
    const int width = wanted.width ? wanted.width : DEFAULT_SIDE;
    const int height = wanted.height ? wanted.height : width;
    talus_terrain *const terrain = talus_terrain_begin(width, height, error);
    if (!terrain)
        return NULL;
    terrain->cell_x = terrain->cell_y = cell_for(width, height);
    if (talus_progress_report(wanted.progress, 0, error) && make_heights(terrain, &wanted, error) &&
        talus_terrain_finish(terrain, wanted.compute, error) &&
        talus_progress_report(wanted.progress, 1, error))
        return terrain;
    talus_terrain_destroy(terrain);
    return NULL;
}
