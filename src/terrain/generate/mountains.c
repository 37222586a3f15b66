/* Mountains, by erosion from coarse to fine. The coarsest level gets a map of uplift that lays out
 * the ranges and the main valleys. Each finer level upsamples the heights and the uplift, adds
 * noise and erodes the result, which keeps the coarser valleys and adds smaller tributaries to
 * them. */
#include "terrain/generate/styles.h"

#include "math/scalar.h"
#include "terrain/generate/erosion.h"
#include "terrain/generate/noise.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* Levels 0 and 1 are not eroded if they have more points than this. */
enum { MAX_ERODED_POINTS = 2100 * 2100 };

/* What each use of random numbers adds to the seed. */
enum { VALLEYS = 1, RANGES, FIRST_BUMPS, HARDNESS, UPSAMPLING, ERODING = 16 };

static const double COARSEST_CELL = 300; /* metres, at most */

typedef struct mountain_level {
    talus_terrain *terrain;
    const talus_generate_desc *desc;
    int level;
    talus_grid heights, uplift;
} mountain_level;

static float cell_of(const mountain_level *stage)
{
    return ldexpf((float)stage->terrain->cell_x, stage->level);
}

static uint32_t seed_of(const mountain_level *stage, uint32_t use)
{
    return stage->desc->seed * 0x9e3779b1U + (uint32_t)stage->level * 1024 + use;
}

static void add_noise(const mountain_level *stage, talus_grid grid, talus_noise noise,
                      float amplitude)
{
    noise.seed = seed_of(stage, noise.seed);
    talus_noise_add(grid.at, grid.width, grid.height, noise, amplitude, stage->desc->compute);
}

/* The uplift at `east` metres from the middle and `north` from 0 at the south edge to 1 at the
 * north, given two noises there. It is low in valleys: side valleys follow the contour `valleys` =
 * 0.3, and the main one opens to the south, so that the view from there looks up it. `ranges`
 * varies it between them. Distances from a valley are scaled so that its effect ends at 1. */
static float uplift_at(float east, float north, float valleys, float ranges)
{
    const float meander = 1100 * valleys * talus_minf(3 * north, 1);
    const float from_main_valley = fabsf(east + meander) / 1900 + 4 * talus_maxf(north - 0.45F, 0);
    const float from_side_valley = 0.25F + 1.5F * fabsf(valleys - 0.3F);
    const float from_valley = talus_minf(talus_minf(from_main_valley, from_side_valley), 1);
    const float range = 0.77F + 0.13F * ranges + 0.2F * talus_minf(north, 0.7F);
    return 0.04F +
           talus_clampf(range, 0.3F, 1.3F) * from_valley * from_valley * (3 - 2 * from_valley);
}

static void make_coarsest(const mountain_level *stage)
{
    const talus_grid heights = stage->heights, uplift = stage->uplift;
    /* The two grids first hold the two noises of uplift_at. */
    add_noise(stage, heights,
              (talus_noise){.seed = VALLEYS, .finest = 1, .coarsest = 4, .gain = 2.2F}, 1);
    add_noise(stage, uplift,
              (talus_noise){.seed = RANGES, .finest = 1, .coarsest = 4, .gain = 1.6F}, 1);
    for (int y = 0; y < heights.height; y++)
        for (int x = 0; x < heights.width; x++) {
            float *const height = talus_grid_row(heights, y) + x;
            float *const point_uplift = talus_grid_row(uplift, y) + x;
            const float north = 1 - (float)y / (float)(heights.height - 1);
            const float east = ((float)x - (float)(heights.width - 1) / 2) * cell_of(stage);
            *point_uplift = uplift_at(east, north, *height, *point_uplift);
            *height = 400 + 300 * *point_uplift * (0.3F + north);
        }
    add_noise(stage, heights, (talus_noise){.seed = FIRST_BUMPS, .coarsest = 2, .gain = 1.5F}, 25);
}

/* Hard rock stands steeper than soft, just as if it rose faster, so hardness is noise in the
 * uplift: uplift = (sqrt(uplift) + noise)^2, which leaves the plains nearly as they are. */
static void vary_hardness(const mountain_level *stage)
{
    const talus_grid uplift = stage->uplift;
    const size_t count = talus_grid_count(uplift);
    for (size_t k = 0; k < count; k++)
        uplift.at[k] = sqrtf(talus_maxf(uplift.at[k], 0));
    add_noise(stage, uplift, (talus_noise){.seed = HARDNESS, .finest = 1, .coarsest = 2, .gain = 1},
              0.035F);
    for (size_t k = 0; k < count; k++)
        uplift.at[k] = talus_maxf(uplift.at[k] * uplift.at[k], 0.01F);
}

static void release(const mountain_level *stage)
{
    if (stage->heights.at != stage->terrain->heights)
        free(stage->heights.at);
    free(stage->uplift.at);
}

/* The finest level is the terrain itself, and a level too large to erode has no uplift. */
static bool allocate(mountain_level *stage, talus_error *error)
{
    const talus_terrain *const terrain = stage->terrain;
    stage->heights = (talus_grid){terrain->width, terrain->height, terrain->heights};
    if (stage->level > 0 && !talus_grid_allocate(&stage->heights, terrain, stage->level, error))
        return false;
    return (stage->level < 2 && talus_grid_count(stage->heights) > MAX_ERODED_POINTS) ||
           talus_grid_allocate(&stage->uplift, terrain, stage->level, error);
}

static bool refine(mountain_level *stage, talus_error *error)
{
    const mountain_level coarse = *stage;
    *stage =
        (mountain_level){.terrain = coarse.terrain, .desc = coarse.desc, .level = coarse.level - 1};
    const bool ready = allocate(stage, error);
    /* Erosion turns bumps into gullies. Without it they would stay bumps, so they are lower. */
    const float roughness = !stage->uplift.at ? 0.05F : cell_of(stage) > 40 ? 0.09F : 0.15F;
    talus_upsampling how = {.warp = stage->uplift.at ? 0.4F : 0.15F,
                            .roughness = roughness,
                            .seed = seed_of(stage, UPSAMPLING),
                            .compute = stage->desc->compute};
    if (ready)
        talus_grid_upsample(stage->heights, coarse.heights, how);
    if (ready && stage->uplift.at) {
        how.roughness = 0;
        talus_grid_upsample(stage->uplift, coarse.uplift, how);
        vary_hardness(stage);
    }
    release(&coarse);
    return ready;
}

/* Each level takes about as long as all those before it. */
static bool report_level(void *user, double fraction)
{
    const mountain_level *const stage = user;
    return talus_progress_report(stage->desc->progress,
                                 ldexp(0.95 * (1 + fraction), -stage->level - 1), NULL);
}

/* Coarse levels are cheap and decide the most, so they get many iterations. */
static bool erode(mountain_level *stage, talus_error *error)
{
    const talus_progress progress = {report_level, stage};
    const talus_grid heights = stage->heights;
    talus_image *const rivers = &stage->terrain->colours;
    if (!stage->uplift.at)
        return talus_progress_report(progress, 1, error);
    if (stage->level == 0 && !talus_image_allocate(rivers, heights.width, heights.height, error))
        return false;
    const float cell = cell_of(stage);
    const talus_erosion erosion = {.heights = heights,
                                   .uplift = stage->uplift.at,
                                   .cell = cell,
                                   .iterations = (int)talus_clampf(0.4F * cell - 2, 3, 60),
                                   .relaxation = talus_minf(0.14F + 0.003F * cell, 0.4F),
                                   .rivers = *rivers,
                                   .seed = seed_of(stage, ERODING),
                                   .compute = stage->desc->compute,
                                   .progress = progress};
    return talus_erode(&erosion, error);
}

bool talus_make_mountains(talus_terrain *terrain, const talus_generate_desc *desc,
                          talus_error *error)
{
    mountain_level stage = {
        .terrain = terrain, .desc = desc, .level = ilogb(COARSEST_CELL / terrain->cell_x)};
    bool ok = allocate(&stage, error);
    if (ok)
        make_coarsest(&stage);
    ok = ok && erode(&stage, error);
    while (ok && stage.level > 0)
        ok = refine(&stage, error) && erode(&stage, error);
    release(&stage);
    return ok;
}
