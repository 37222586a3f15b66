#include "graphics/roam/page_demand.h"

#include "graphics/roam/paged_bounds.h"
#include "math/vector.h"

enum {
    STEADY_UPDATES = 2,
    UPDATES_AHEAD = 30, /* half a second, at 60 frames a second */
    MOST_DEGREES_AHEAD = 45
};

/* A budget's threshold seldom falls by more than this from one update to the next. */
static const float PAST_CUTOFF = 0.9F;

/* Puts all pages for the camera ahead after those that are needed now. */
static const double LATER = 0x1p-256;

void talus_motion_add(talus_camera_motion *motion, const talus_camera *camera)
{
    const bool moved = camera && !talus_camera_equal(camera, &motion->last);
    motion->updates_moving = moved ? talus_mini(motion->updates_moving + 1, STEADY_UPDATES) : 0;
    motion->before = motion->last;
    if (camera)
        motion->last = *camera;
}

static double turn_ahead(double degrees)
{
    return talus_clamp(UPDATES_AHEAD * remainder(degrees, 360), -MOST_DEGREES_AHEAD,
                       MOST_DEGREES_AHEAD);
}

bool talus_motion_predict(const talus_camera_motion *motion, talus_camera *ahead)
{
    const talus_camera *const last = &motion->last, *const before = &motion->before;
    *ahead = *last;
    ahead->position = talus_vec3_along(
        last->position, talus_vec3_sub(last->position, before->position), UPDATES_AHEAD);
    ahead->heading += turn_ahead(last->heading - before->heading);
    ahead->pitch = talus_clamp(last->pitch + turn_ahead(last->pitch - before->pitch), -90, 90);
    return motion->updates_moving == STEADY_UPDATES && talus_camera_check(ahead, NULL);
}

typedef struct demand {
    talus_split_criterion now, ahead;
    bool looks_ahead;
    float least_priority;
    talus_batch batch;
} demand;

static talus_split_criterion within(const talus_split_criterion *criterion, talus_cutoff cutoff)
{
    talus_split_criterion cut = *criterion;
    cut.split_levels = talus_mini(cut.split_levels, cutoff.split_levels);
    if (cut.fills_budget)
        cut.pixel_error = talus_maxf(cut.pixel_error, cutoff.pixel_error);
    return cut;
}

/* The page is tested as one diamond of its coarser level, with a box that holds all its own. */
static float page_priority(demand *d, const talus_split_criterion *criterion, talus_page_key key,
                           talus_page_bounds bounds)
{
    const talus_bintree *const tree = criterion->tree;
    const int level = 2 * (tree->shape.order - 1 - key.level);
    if (level >= criterion->split_levels)
        return 0;
    const int half = TALUS_PAGE_CELLS / 2 << key.level;
    talus_batch *const batch = &d->batch;
    talus_batch_set(batch, 0, criterion, level,
                    (talus_point){(2 * key.i + 1) * half, (2 * key.j + 1) * half},
                    talus_bounds_from_page(bounds, true, tree->water_level));
    batch->half_side[0] = batch->half_width[0] += (float)half;
    talus_batch_prioritise(criterion, batch);
    const bool wanted =
        batch->flags[0] & TALUS_FLAG_VISIBLE && (batch->flags[0] & TALUS_FLAG_TOO_COARSE ||
                                                 talus_criterion_has_oversized(criterion, level));
    return wanted && batch->priority[0] >= d->least_priority ? batch->priority[0] : 0;
}

static double rate_page(void *user, talus_page_key key, talus_page_bounds bounds)
{
    demand *const d = user;
    const float now = page_priority(d, &d->now, key, bounds);
    return now > 0 || !d->looks_ahead ? now : LATER * page_priority(d, &d->ahead, key, bounds);
}

talus_cutoff talus_demand_pages(const talus_split_criterion *criterion,
                                const talus_split_criterion *ahead, talus_cutoff cutoff)
{
    cutoff.pixel_error *= PAST_CUTOFF;
    cutoff.priority *= PAST_CUTOFF;
    demand d = {.now = within(criterion, cutoff),
                .ahead = within(ahead ? ahead : criterion, cutoff),
                .looks_ahead = ahead != NULL,
                .least_priority = cutoff.priority,
                .batch.count = 1};
    talus_pages_update(criterion->tree->paged, rate_page, &d);
    return cutoff;
}
