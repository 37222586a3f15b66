/* A ray on a paged terrain. It descends the squares from the top, nearest first, and passes over
 * those whose range of heights it misses. A small square becomes a window for the resident ray. */
#include "terrain/paging/paged_ray.h"

#include "math/vector.h"
#include "terrain/paging/paged.h"
#include "terrain/paging/pages.h"
#include "terrain/paging/squares.h"
#include "util/error.h"

#include <float.h>

enum { HELD_SHIFT = 3 }; /* an exact ray reads 8x8 squares at a time */

typedef struct search {
    const talus_paged *paged;
    talus_terrain unplaced; /* the whole without its georeference, which takes long to copy */
    talus_paged_settings settings;
    bool is_exact; /* it reads the index and the source, and not the pages in memory */
    talus_vec3 origin, direction; /* in the world; the direction is of unit length */
    talus_vec3 start, step;       /* the same in columns, rows and heights */
    double max_length;
    talus_patch held[TALUS_PAGED_LEVELS];
    bool failed;
    talus_vec3 hit;
    talus_error *error;
} search;

/* Square (i, j) of a level. */
typedef struct square_key {
    int level, i, j;
} square_key;

static const talus_page *page_of(const search *job, square_key key)
{
    const int shift = TALUS_PAGE_SHIFT - 1;
    return talus_pages_find(job->paged,
                            (talus_page_key){key.level, key.i >> shift, key.j >> shift});
}

static bool range_of(search *job, square_key key, talus_range *range)
{
    if (!job->is_exact) {
        const talus_page *const page = page_of(job, key);
        const talus_page_bounds bounds = page->bounds[talus_page_bounds_index(
            (2 * key.i + 1) % TALUS_PAGE_CELLS, (2 * key.j + 1) % TALUS_PAGE_CELLS)];
        *range = (talus_range){bounds.low, bounds.high};
        return true;
    }
    talus_patch *const held = &job->held[key.level];
    const talus_region area = talus_area_finer(
        talus_area_coarser((talus_region){key.i, key.j, 1, 1}, HELD_SHIFT), HELD_SHIFT);
    if (!held->squares || held->area.column != area.column || held->area.row != area.row) {
        talus_patch_release(held);
        job->failed = !talus_levels_read(&job->paged->shared->levels, key.level, area,
                                         TALUS_WITH_SQUARES, held, job->error);
        if (job->failed)
            return false;
        if (!isnan(talus_flood_height(job->settings)))
            talus_patch_flood(held, talus_flood_height(job->settings));
    }
    const talus_square *const square = talus_patch_square(held, key.i, key.j);
    *range = (talus_range){square->low, square->high};
    return true;
}

/* Whether the ray meets the square's box, which is widened a little for rounding. */
static bool meets(const search *job, square_key key, talus_range range)
{
    const double side = 2 << key.level, margin = 1e-6;
    const double z_margin = margin * (1 + fabsf(range.low) + fabsf(range.high));
    double enter = 0, leave = job->max_length;
    talus_ray_clip(job->start.x, job->step.x, key.i * side - margin, (key.i + 1) * side + margin,
                   &enter, &leave);
    talus_ray_clip(job->start.y, job->step.y, key.j * side - margin, (key.j + 1) * side + margin,
                   &enter, &leave);
    talus_ray_clip(job->start.z, job->step.z, range.low - z_margin, range.high + z_margin, &enter,
                   &leave);
    return enter <= leave;
}

static talus_terrain *window_of_page(const search *job, square_key key, talus_vec2 *centre)
{
    const talus_height_view *const view = &page_of(job, key)->heights;
    float heights[9];
    uint8_t voids[9];
    talus_patch patch = talus_patch_over(talus_paged_last(job->paged), key.level,
                                         (talus_region){key.i, key.j, 1, 1});
    patch.heights = heights;
    patch.voids = voids;
    for (int k = 0; k < patch.samples.width * patch.samples.height; k++) {
        const int column = patch.samples.column + k % patch.samples.width;
        const int row = patch.samples.row + k / patch.samples.width;
        heights[k] = talus_height_at(view, column, row);
        voids[k] = talus_height_is_void(view, column, row);
    }
    const talus_window_place place = talus_window_fitted(patch.last, key.level, patch.samples);
    *centre = talus_window_centre(&job->paged->whole, &place);
    return talus_window_of_patch(&job->unplaced, &place, &patch, job->settings, NULL);
}

static bool cast_in_window(search *job, square_key key)
{
    const talus_region finest = talus_area_finer((talus_region){key.i, key.j, 1, 1}, key.level);
    talus_vec2 centre = {0};
    talus_terrain *const window =
        job->is_exact
            ? talus_paged_read(job->paged, 0,
                               talus_patch_over(talus_paged_last(job->paged), 0, finest).samples,
                               &centre, job->error)
            : window_of_page(job, key, &centre);
    job->failed = !window;
    const talus_vec3 origin = {job->origin.x - centre.x, job->origin.y - centre.y, job->origin.z};
    const bool hit =
        talus_terrain_ray_within(window, origin, job->direction, job->max_length, &job->hit);
    job->hit.x += centre.x;
    job->hit.y += centre.y;
    talus_terrain_destroy(window);
    return hit;
}

static bool descend(search *job, square_key key)
{
    const talus_region area = talus_level_area(talus_paged_last(job->paged), key.level);
    talus_range range;
    if (job->failed || key.i >= area.width || key.j >= area.height ||
        !meets(job, key, (talus_range){-FLT_MAX / 4, FLT_MAX / 4}) || !range_of(job, key, &range) ||
        !meets(job, key, range))
        return false;
    const square_key first = {key.level - 1, 2 * key.i, 2 * key.j};
    if (job->is_exact ? key.level == TALUS_FIRST_INDEXED : key.level == 0 || !page_of(job, first))
        return cast_in_window(job, key);
    /* A ray passes through at most one of the two middle children. */
    for (int k = 0; k < 4; k++)
        if (descend(job, (square_key){first.level, first.i + (k % 2 ^ (job->step.x < 0)),
                                      first.j + (k / 2 ^ (job->step.y < 0))}))
            return true;
    return false;
}

static bool cast(search *job, talus_vec3 origin, talus_vec3 direction)
{
    const talus_terrain *const whole = &job->paged->whole;
    const double longest =
        talus_max(fabs(direction.x), talus_max(fabs(direction.y), fabs(direction.z)));
    if (!(job->max_length >= 0 && longest > 0) ||
        !isfinite(origin.x + origin.y + origin.z + direction.x + direction.y + direction.z))
        return false;
    job->settings = talus_paged_settings_of(job->paged);
    job->unplaced = (talus_terrain){whole->width,  whole->height,     whole->cell_x,
                                    whole->cell_y, .exaggeration = 1, .compute = {.threads = 1}};
    job->origin = origin;
    job->direction = talus_vec3_unit(
        (talus_vec3){direction.x / longest, direction.y / longest, direction.z / longest});
    job->start = talus_world_to_grid(whole, origin);
    job->start.z /= job->settings.exaggeration;
    job->step = (talus_vec3){job->direction.x / whole->cell_x, -job->direction.y / whole->cell_y,
                             job->direction.z / job->settings.exaggeration};
    const bool hit = descend(job, (square_key){job->paged->shared->levels.index.levels - 1, 0, 0});
    for (int level = 0; level < TALUS_PAGED_LEVELS; level++)
        talus_patch_release(&job->held[level]);
    return hit;
}

bool talus_paged_ray(const talus_paged *paged, talus_vec3 origin, talus_vec3 direction,
                     double max_length, talus_vec3 *hit, talus_error *error)
{
    if (!talus_given(paged, error) || !talus_given(hit, error))
        return false;
    search job = {paged, .is_exact = true, .max_length = max_length, .error = error};
    *hit = cast(&job, origin, direction) ? job.hit : (talus_vec3){NAN, NAN, NAN};
    return !job.failed;
}

bool talus_paged_known_ray(const talus_paged *paged, talus_vec3 origin, talus_vec3 direction,
                           double max_length, talus_vec3 *hit)
{
    search job = {paged, .max_length = max_length};
    const bool found = cast(&job, origin, direction);
    if (found && hit)
        *hit = job.hit;
    return found;
}
