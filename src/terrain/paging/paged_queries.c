/* The ground of a paged terrain. Each query is the resident one, on a window round the point. */
#include "terrain/paging/paged.h"
#include "terrain/profile.h"
#include "terrain/sources.h"
#include "util/error.h"

/* In cells: what a slope's central differences reach, and the side of a profile's windows. */
enum { MARGIN = 2, PROFILE_WINDOW = 128 };

talus_region talus_paged_level(const talus_paged *paged, int level)
{
    const bool exists = paged && level >= 0 && level < paged->shared->levels.index.levels;
    return exists ? talus_level_samples(talus_paged_last(paged), level) : (talus_region){0};
}

talus_terrain *talus_paged_read(const talus_paged *paged, int level, talus_region region,
                                talus_vec2 *centre, talus_error *error)
{
    if (!talus_given(paged, error))
        return NULL;
    const talus_region all = talus_paged_level(paged, level);
    if (region.column < 0 || region.row < 0 || region.width > all.width - region.column ||
        region.height > all.height - region.row) {
        talus_error_set(error, TALUS_ERROR_ARGUMENT,
                        "the region must lie within the %dx%d samples of level %d", all.width,
                        all.height, level);
        return NULL;
    }
    if (!talus_terrain_size_fits(region.width, region.height, error))
        return NULL;
    const talus_window_place place = talus_window_on_level(level, region);
    const talus_region cells = {region.column, region.row, region.width - 1, region.height - 1};
    talus_patch patch;
    talus_terrain *window = NULL;
    if (talus_levels_read(&paged->shared->levels, level, talus_area_coarser(cells, 1),
                          TALUS_HEIGHTS_ONLY, &patch, error))
        window = talus_window_of_patch(&paged->whole, &place, &patch,
                                       talus_paged_settings_of(paged), error);
    talus_patch_release(&patch);
    if (centre)
        *centre = talus_window_centre(&paged->whole, &place);
    return window;
}

static bool fits(const talus_paged *paged, talus_region samples)
{
    return talus_terrain_size_fits(samples.width, samples.height, NULL) &&
           talus_resident_bytes(samples.width, samples.height) <= (double)paged->memory;
}

static void add_source(void *sources, const char *path)
{
    talus_sources_add_with(sources, path, NULL, NULL);
}

talus_terrain *talus_paged_read_whole(const talus_paged *paged, int *level, talus_error *error)
{
    if (!talus_given(paged, error))
        return NULL;
    int finest = 0;
    while (!fits(paged, talus_paged_level(paged, finest)) &&
           finest + 1 < paged->shared->levels.index.levels)
        finest++;
    talus_patch patch;
    talus_terrain *terrain = NULL;
    if (talus_levels_read(&paged->shared->levels, finest,
                          talus_level_area(talus_paged_last(paged), finest), TALUS_HEIGHTS_ONLY,
                          &patch, error))
        terrain = talus_window_of_level(&paged->whole, &patch, talus_paged_settings_of(paged),
                                        false, error);
    talus_patch_release(&patch);
    if (terrain)
        talus_sources_visit(paged->overview->sources, add_source, terrain->sources);
    if (level)
        *level = finest;
    return terrain;
}

/* The terrain's nearest point, in columns and rows. */
static talus_vec2 nearest_point(const talus_paged *paged, talus_vec2 at)
{
    const talus_last_sample last = talus_paged_last(paged);
    return (talus_vec2){talus_clamp(talus_column_at(&paged->whole, at.x), 0, last.column),
                        talus_clamp(talus_row_at(&paged->whole, at.y), 0, last.row)};
}

/* A window of level 0 that moves when a point leaves its block. */
typedef struct moving_window {
    const talus_paged *paged;
    int side; /* of the blocks; even */
    int i, j;
    talus_terrain *terrain;
    talus_vec2 centre;
} moving_window;

static const talus_terrain *move_to(void *user, talus_vec2 *at, talus_error *error)
{
    moving_window *const window = user;
    const talus_vec2 point = nearest_point(window->paged, *at);
    const int side = window->side, i = (int)point.x / side, j = (int)point.y / side;
    if (!window->terrain || i != window->i || j != window->j) {
        const talus_region block = {i * side, j * side, side + 1, side + 1};
        const talus_region region =
            talus_region_grow(block, MARGIN, talus_paged_level(window->paged, 0));
        talus_terrain_destroy(window->terrain);
        window->terrain = talus_paged_read(window->paged, 0, region, &window->centre, error);
        window->i = i;
        window->j = j;
    }
    *at = (talus_vec2){at->x - window->centre.x, at->y - window->centre.y};
    return window->terrain;
}

bool talus_paged_height(const talus_paged *paged, double x, double y, double *z, talus_error *error)
{
    moving_window window = {paged, .side = 2};
    talus_vec2 at = {x, y};
    if (!talus_given(paged, error) || !talus_given(z, error) || !move_to(&window, &at, error))
        return false;
    *z = talus_terrain_height(window.terrain, at.x, at.y);
    talus_terrain_destroy(window.terrain);
    return true;
}

bool talus_paged_probe(const talus_paged *paged, double x, double y, talus_probe *probe,
                       talus_error *error)
{
    if (!talus_given(paged, error))
        return false;
    if (!talus_terrain_contains(&paged->whole, x, y))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%g %g is outside the terrain", x, y);
    moving_window window = {paged, .side = 2};
    talus_vec2 at = {x, y};
    if (!move_to(&window, &at, error))
        return false;
    /* The whole allows more for rounding at its edge than a small window does. */
    const talus_vec3 extent = talus_terrain_extent(window.terrain);
    const bool probed =
        talus_terrain_probe(window.terrain, talus_clamp(at.x, -extent.x / 2, extent.x / 2),
                            talus_clamp(at.y, -extent.y / 2, extent.y / 2), probe, error);
    talus_terrain_destroy(window.terrain);
    return probed;
}

bool talus_paged_profile(const talus_paged *paged, const talus_profile_desc *desc,
                         talus_profile *profile, talus_error *error)
{
    moving_window window = {paged, .side = PROFILE_WINDOW};
    const bool measured =
        talus_profile_measure_on(paged ? &paged->whole : NULL,
                                 (talus_ground_finder){move_to, &window}, desc, profile, error);
    talus_terrain_destroy(window.terrain);
    return measured;
}
