/* Mountains, from coarse to fine. A map of uplift lays out the ranges and the great valleys. Each
 * level doubles the last, roughens its slopes and erodes it, which adds ever smaller branches. */
#include "talus/terrain/generate/styles.h"

#include "talus/math/scalar.h"
#include "talus/terrain/generate/erosion.h"
#include "talus/terrain/generate/noise.h"
#include "talus/terrain/terrain.h"
#include "talus/util/compute.h"
#include "talus/util/error.h"

#include <stdlib.h>

enum { MOST_ERODED = 4200 * 4200 }; /* points; finer levels are only roughened */

static const float COARSEST_CELL = 300; /* metres, at most */

typedef struct massif {
    talus_terrain *terrain;
    const talus_generate_desc *desc;
    int level;
    talus_grid heights, uplift;
} massif;

static float cell_of(const massif *land)
{
    return ldexpf((float)land->terrain->cell_x, land->level);
}

static uint32_t seed_of(const massif *land, uint32_t purpose)
{
    return land->desc->seed * 0x9e3779b1U + (uint32_t)land->level * 1024 + purpose;
}

static void add_noise(const massif *land, talus_grid grid, talus_noise noise, float amplitude)
{
    noise.seed = seed_of(land, noise.seed);
    talus_noise_add(grid.at, grid.width, grid.height, noise, amplitude, land->desc->compute);
}

/* Great valleys wind along the zeroes of one noise, and another sets the height of the ranges.
 * One more valley opens to the south, so that a view from there looks up it. */
static void lay_out(const massif *land)
{
    const talus_grid heights = land->heights, uplift = land->uplift;
    add_noise(land, heights, (talus_noise){.seed = 1, .finest = 1, .coarsest = 4, .gain = 2.2F}, 1);
    add_noise(land, uplift, (talus_noise){.seed = 2, .finest = 1, .coarsest = 4, .gain = 1.6F}, 1);
    const float cell = cell_of(land);
    for (int y = 0; y < heights.height; y++)
        for (int x = 0; x < heights.width; x++) {
            float *const height = talus_grid_row(heights, y) + x;
            float *const rise = talus_grid_row(uplift, y) + x;
            const float north = 1 - (float)y / (float)(heights.height - 1);
            const float east = ((float)x - (float)(heights.width - 1) / 2) * cell;
            const float trunk = fabsf(east + 1100 * *height * talus_minf(3 * north, 1)) / 2200 +
                                talus_maxf(north - 0.45F, 0) * 4;
            const float inland =
                talus_minf(talus_minf(trunk, 0.25F + fabsf(*height - 0.3F) * 1.5F), 1);
            const float range = talus_clampf(
                0.75F + 0.17F * *rise + 0.5F * (talus_minf(north, 0.7F) - 0.4F), 0.3F, 1.3F);
            *rise = 0.04F + range * inland * inland * (3 - 2 * inland);
            *height = 400 + 900 * *rise * (0.3F + north);
        }
    add_noise(land, heights, (talus_noise){.seed = 3, .coarsest = 2, .gain = 1.5F}, 25);
}

/* Adds noise in step with the gradient, so that cliffs grow crags and valley floors stay smooth. */
static void roughen(const massif *land, talus_grid coarse, float amount)
{
    const talus_grid fine = land->heights;
    const talus_compute compute = land->desc->compute;
    const talus_noise noise = {.seed = seed_of(land, 4), .coarsest = 2, .gain = 1.8F};
#pragma omp parallel for num_threads(talus_thread_count(compute)) if (fine.height > 4 * TALUS_TILE)
    for (int row = 0; row < fine.height; row += TALUS_TILE)
        for (int column = 0; column < fine.width; column += TALUS_TILE) {
            talus_tile tile;
            talus_noise_tile(&tile, noise, column, row, compute);
            for (int y = row; y < talus_mini(row + TALUS_TILE, fine.height); y++) {
                const float *const north =
                    talus_grid_row(coarse, talus_mini(y / 2, coarse.height - 2));
                const float *const south = north + coarse.width;
                float *const out = talus_grid_row(fine, y);
                for (int x = column; x < talus_mini(column + TALUS_TILE, fine.width); x++) {
                    const int i = talus_mini(x / 2, coarse.width - 2);
                    const float a = north[i] - south[i + 1], b = north[i + 1] - south[i];
                    out[x] += amount * sqrtf(a * a + b * b) * tile.at[y - row][x - column];
                }
            }
        }
}

static void release(const massif *land)
{
    if (land->heights.at != land->terrain->heights)
        free(land->heights.at);
    free(land->uplift.at);
}

/* The finest level is the terrain itself, and a level too large to erode has no uplift. */
static bool allocate(massif *land, talus_error *error)
{
    const talus_terrain *const terrain = land->terrain;
    land->heights = (talus_grid){terrain->width, terrain->height, terrain->heights};
    if (land->level > 0 && !talus_grid_allocate(&land->heights, terrain, land->level, error))
        return false;
    return talus_grid_count(land->heights) > MOST_ERODED ||
           talus_grid_allocate(&land->uplift, terrain, land->level, error);
}

static bool refine(massif *land, talus_error *error)
{
    const massif coarse = *land;
    *land = (massif){.terrain = coarse.terrain, .desc = coarse.desc, .level = coarse.level - 1};
    const bool ready = allocate(land, error);
    if (ready) {
        talus_grid_enlarge(land->heights, coarse.heights, land->desc->compute);
        roughen(land, coarse.heights, 0.12F);
    }
    if (ready && land->uplift.at)
        talus_grid_enlarge(land->uplift, coarse.uplift, land->desc->compute);
    release(&coarse);
    return ready;
}

/* Each level takes about three times as long as all those before it. */
static bool report_level(void *user, double fraction)
{
    const massif *const land = user;
    return talus_progress_report(land->desc->progress,
                                 ldexp(0.95 * (1 + fraction), -land->level - 1), NULL);
}

static bool erode(massif *land, talus_error *error)
{
    const talus_progress progress = {report_level, land};
    if (!land->uplift.at)
        return talus_progress_report(progress, 1, error);
    const float cell = cell_of(land);
    const talus_erosion erosion = {.heights = land->heights,
                                   .uplift = land->uplift.at,
                                   .cell = cell,
                                   .rounds = (int)talus_clampf(cell * 0.4F, 3, 60),
                                   .pace = talus_minf(cell * 0.01F, 0.4F),
                                   .seed = seed_of(land, 16),
                                   .compute = land->desc->compute,
                                   .progress = progress};
    return talus_erode(&erosion, error);
}

bool talus_make_mountains(talus_terrain *terrain, const talus_generate_desc *desc,
                          talus_error *error)
{
    massif land = {
        .terrain = terrain, .desc = desc, .level = ilogb(COARSEST_CELL / terrain->cell_x)};
    bool going = allocate(&land, error);
    if (going)
        lay_out(&land);
    going = going && erode(&land, error);
    while (going && land.level > 0)
        going = refine(&land, error) && erode(&land, error);
    release(&land);
    return going;
}
