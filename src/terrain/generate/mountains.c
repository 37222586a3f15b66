/* Mountains, from coarse to fine. A map of uplift lays out the ranges and the great valleys. Each
 * level doubles the last, roughens its slopes and erodes it, which adds ever smaller branches. */
#include "terrain/generate/styles.h"

#include "math/scalar.h"
#include "terrain/generate/erosion.h"
#include "terrain/generate/noise.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* The two finest levels are only roughened if they have more points than this. */
enum { MOST_ERODED = 2100 * 2100 };

/* What each use of random numbers adds to the seed. */
enum { VALLEYS = 1, RANGES, FIRST_BUMPS, HARDNESS, ENLARGING, ERODING = 16 };

static const double COARSEST_CELL = 300; /* metres, at most */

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

static uint32_t seed_of(const massif *land, uint32_t use)
{
    return land->desc->seed * 0x9e3779b1U + (uint32_t)land->level * 1024 + use;
}

static void add_noise(const massif *land, talus_grid grid, talus_noise noise, float amplitude)
{
    noise.seed = seed_of(land, noise.seed);
    talus_noise_add(grid.at, grid.width, grid.height, noise, amplitude, land->desc->compute);
}

/* The uplift at a place `east` metres from the middle, and a share of the way `north`. Valleys wind
 * along a contour of one noise, and another sets the height of the ranges. One great valley opens
 * to the south, so that the view from there looks up it. */
static float uplift_at(float east, float north, float valleys, float ranges)
{
    const float meander = 1100 * valleys * talus_minf(3 * north, 1);
    const float from_great = fabsf(east + meander) / 1900 + 4 * talus_maxf(north - 0.45F, 0);
    const float from_lesser = 0.25F + 1.5F * fabsf(valleys - 0.3F);
    const float inland = talus_minf(talus_minf(from_great, from_lesser), 1);
    const float range = 0.77F + 0.13F * ranges + 0.2F * talus_minf(north, 0.7F);
    return 0.04F + talus_clampf(range, 0.3F, 1.3F) * inland * inland * (3 - 2 * inland);
}

static void lay_out(const massif *land)
{
    const talus_grid heights = land->heights, uplift = land->uplift;
    add_noise(land, heights,
              (talus_noise){.seed = VALLEYS, .finest = 1, .coarsest = 4, .gain = 2.2F}, 1);
    add_noise(land, uplift, (talus_noise){.seed = RANGES, .finest = 1, .coarsest = 4, .gain = 1.6F},
              1);
    for (int y = 0; y < heights.height; y++)
        for (int x = 0; x < heights.width; x++) {
            float *const height = talus_grid_row(heights, y) + x;
            float *const rise = talus_grid_row(uplift, y) + x;
            const float north = 1 - (float)y / (float)(heights.height - 1);
            const float east = ((float)x - (float)(heights.width - 1) / 2) * cell_of(land);
            *rise = uplift_at(east, north, *height, *rise);
            *height = 400 + 300 * *rise * (0.3F + north);
        }
    add_noise(land, heights, (talus_noise){.seed = FIRST_BUMPS, .coarsest = 2, .gain = 1.5F}, 25);
}

/* Hard rock stands steeper than soft, just as if it rose faster. The noise goes into the root of
 * the uplift, which leaves the plains level. */
static void vary_hardness(const massif *land)
{
    const talus_grid uplift = land->uplift;
    const size_t count = talus_grid_count(uplift);
    for (size_t k = 0; k < count; k++)
        uplift.at[k] = sqrtf(talus_maxf(uplift.at[k], 0));
    add_noise(land, uplift, (talus_noise){.seed = HARDNESS, .finest = 1, .coarsest = 2, .gain = 1},
              0.035F);
    for (size_t k = 0; k < count; k++)
        uplift.at[k] = talus_maxf(uplift.at[k] * uplift.at[k], 0.01F);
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
    return (land->level < 2 && talus_grid_count(land->heights) > MOST_ERODED) ||
           talus_grid_allocate(&land->uplift, terrain, land->level, error);
}

static bool refine(massif *land, talus_error *error)
{
    const massif coarse = *land;
    *land = (massif){.terrain = coarse.terrain, .desc = coarse.desc, .level = coarse.level - 1};
    const bool ready = allocate(land, error);
    /* Erosion makes gullies of bumps, which would stay lumps without it. */
    const float roughness = !land->uplift.at ? 0.05F : cell_of(land) > 40 ? 0.09F : 0.15F;
    talus_enlargement how = {.warp = land->uplift.at ? 0.4F : 0.15F,
                             .roughness = roughness,
                             .seed = seed_of(land, ENLARGING),
                             .compute = land->desc->compute};
    if (ready)
        talus_grid_enlarge(land->heights, coarse.heights, how);
    if (ready && land->uplift.at) {
        how.roughness = 0;
        talus_grid_enlarge(land->uplift, coarse.uplift, how);
        vary_hardness(land);
    }
    release(&coarse);
    return ready;
}

/* Each level takes about as long as all those before it. */
static bool report_level(void *user, double fraction)
{
    const massif *const land = user;
    return talus_progress_report(land->desc->progress,
                                 ldexp(0.95 * (1 + fraction), -land->level - 1), NULL);
}

/* Coarse levels are cheap and decide the most, so they get many rounds. */
static bool erode(massif *land, talus_error *error)
{
    const talus_progress progress = {report_level, land};
    const talus_grid heights = land->heights;
    talus_image *const rivers = &land->terrain->colours;
    if (!land->uplift.at)
        return talus_progress_report(progress, 1, error);
    if (land->level == 0 && !talus_image_allocate(rivers, heights.width, heights.height, error))
        return false;
    const float cell = cell_of(land);
    const talus_erosion erosion = {.heights = heights,
                                   .uplift = land->uplift.at,
                                   .cell = cell,
                                   .rounds = (int)talus_clampf(0.4F * cell - 2, 3, 60),
                                   .pace = talus_minf(0.14F + 0.003F * cell, 0.4F),
                                   .rivers = *rivers,
                                   .seed = seed_of(land, ERODING),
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
