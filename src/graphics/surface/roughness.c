#include "graphics/surface/roughness.h"

#include "terrain/paging/patch.h"
#include "terrain/terrain.h"

/* A patch is measured at its own level and at the next LEVELS_A_PATCH. */
enum { PATCHES = 8, CANDIDATES = 256, PATCH_CELLS = 64, LEVELS_A_PATCH = 3 };

static const double MOST_GAIN = 16;

typedef struct tally {
    double gradients[LEVELS_A_PATCH + 1]; /* summed over the same points at each level */
    int points, whole;
} tally;

int talus_overview_level(const talus_paged *paged)
{
    const talus_terrain *const overview = talus_paged_overview(paged);
    int level = 0;
    while (talus_paged_level(paged, level).width > overview->width ||
           talus_paged_level(paged, level).height > overview->height)
        level++;
    return level;
}

static double gradient_at(const talus_terrain *terrain, int column, int row, int stride)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    const float here = talus_height_at(&view, column, row);
    const int east = talus_mini(stride, terrain->width - 1 - column);
    const int south = talus_mini(stride, terrain->height - 1 - row);
    return hypot((talus_height_at(&view, column + east, row) - here) / (east * terrain->cell_x),
                 (talus_height_at(&view, column, row + south) - here) / (south * terrain->cell_y));
}

/* Sloping ground that has data, spread over the terrain by the R2 sequence, as fractions of it. */
static int choose_places(const talus_terrain *overview, talus_vec2 places[PATCHES])
{
    const talus_height_view view = talus_terrain_heights(overview);
    int count = 0;
    for (int k = 0; k < CANDIDATES && count < PATCHES; k++) {
        const talus_vec2 at = {fmod(0.5 + 0.7548776662 * k, 1), fmod(0.5 + 0.5698402910 * k, 1)};
        const int column = (int)(at.x * (overview->width - 1));
        const int row = (int)(at.y * (overview->height - 1));
        if (!talus_height_is_void(&view, column, row) && gradient_at(overview, column, row, 1) > 0)
            places[count++] = at;
    }
    return count;
}

static void add_patch(tally *sums, const talus_paged *paged, int level, talus_vec2 place)
{
    const talus_region all = talus_paged_level(paged, level);
    const talus_region region = {(int)(place.x * (all.width - 1)) / PATCH_CELLS * PATCH_CELLS,
                                 (int)(place.y * (all.height - 1)) / PATCH_CELLS * PATCH_CELLS,
                                 PATCH_CELLS - 1, PATCH_CELLS - 1};
    talus_terrain *const patch =
        talus_paged_read(paged, level, talus_region_meet(region, all), NULL, NULL);
    if (!patch)
        return;
    const talus_height_view view = talus_terrain_heights(patch);
    for (int row = 0; row < patch->height - 1; row += 2)
        for (int column = 0; column < patch->width - 1; column += 2) {
            if (talus_height_is_void(&view, column, row))
                continue;
            for (int k = 0; k <= LEVELS_A_PATCH; k++)
                sums->gradients[k] += gradient_at(patch, column, row, 1 << k);
            const float height = talus_height_at(&view, column, row);
            sums->whole += height == floorf(height);
            sums->points++;
        }
    talus_terrain_destroy(patch);
}

talus_roughness talus_roughness_of(const talus_paged *paged)
{
    talus_vec2 places[PATCHES];
    const int count = choose_places(talus_paged_overview(paged), places);
    const int top = talus_overview_level(paged);
    talus_roughness roughness = {.slope_gain = {1}};
    for (int level = 0; level < top; level += LEVELS_A_PATCH) {
        tally sums = {0};
        for (int k = 0; k < count; k++)
            add_patch(&sums, paged, level, places[k]);
        roughness.whole_heights |= level == 0 && sums.whole > sums.points / 2;
        for (int k = 1; k <= LEVELS_A_PATCH; k++) {
            const double ratio = sums.gradients[k] > 0 ? sums.gradients[0] / sums.gradients[k] : 1;
            roughness.slope_gain[level + k] =
                (float)talus_clamp(roughness.slope_gain[level] * ratio, 1, MOST_GAIN);
        }
    }
    return roughness;
}
