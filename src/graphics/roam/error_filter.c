#include "graphics/roam/error_filter.h"

enum { LOOKAHEAD = 6 }; /* blocks between prefetching their errors and reading them */

/* The terms of limit(P, depth), for each block of a group. A diamond's depth is taken as
 * max(origin_depth + its depth offset, min_depth). */
typedef struct error_limit {
    float variance[TALUS_GROUP_BLOCKS]; /* below any error where `distance` or max_size wants it */
    float origin_depth[TALUS_GROUP_BLOCKS], min_depth[TALUS_GROUP_BLOCKS];
    float pixel_slope;  /* pixel_error / pixel_scale */
    float window_slope; /* P / pixel_scale */
    float sag;
} error_limit;

static TALUS_INLINE float limit_at(const error_limit *limit, uint32_t member, float depth_offset,
                                   bool curved)
{
    const float depth =
        talus_maxf(limit->origin_depth[member] + depth_offset, limit->min_depth[member]);
    float by_pixels = limit->pixel_slope * depth, by_window = limit->window_slope * depth;
    if (curved) {
        by_pixels -= limit->sag;
        by_window = talus_maxf(by_window - limit->sag, TALUS_BELOW_ANY_ERROR);
    }
    return talus_maxf(talus_minf(limit->variance[member], by_pixels), by_window);
}

typedef struct filter {
    error_limit upper, lower;
    /* How much deeper than its block's origin each diamond would be on flat ground. */
    float depth_offsets[TALUS_BLOCK_DIAMONDS];
    talus_range offset_range; /* the least and greatest of those */
} filter;

/* `margin` is just over or under 1, to allow for rounding. */
static TALUS_INLINE void set_slopes(error_limit *limit, const talus_split_criterion *criterion,
                                    int level, float priority, float margin)
{
    float pixel_error = criterion->pixel_error;
    if (criterion->fills_budget) {
        /* Required splits are above any window, which is then just a higher pixel error. */
        pixel_error = talus_maxf(pixel_error, priority);
        priority = priority == INFINITY ? INFINITY : 0;
    }
    limit->sag = criterion->sag[level];
    const float per_pixel = margin / criterion->pixel_scale;
    limit->pixel_slope = level < criterion->split_levels ? pixel_error * per_pixel : INFINITY;
    /* No priority is under TALUS_MIN_PRIORITY, so for a lower P even an error of 0 must exceed this
     * term. A negative slope sees to that. */
    limit->window_slope = priority * margin < TALUS_MIN_PRIORITY ? -1 : priority * per_pixel;
}

static TALUS_INLINE void set_depth_offsets(filter *f, const talus_split_criterion *criterion,
                                           talus_block_size size)
{
    const float east = criterion->cell_x * criterion->depth_plane.x;
    const float south = -criterion->cell_y * criterion->depth_plane.y;
    for (int index = 0; index < TALUS_BLOCK_DIAMONDS; index++)
        f->depth_offsets[index] =
            east * talus_cells_east(size, index) + south * talus_cells_south(size, index);
    f->offset_range =
        (talus_range){2 * size.to_middle * (talus_minf(east, 0) + talus_minf(south, 0)),
                      2 * size.to_middle * (talus_maxf(east, 0) + talus_maxf(south, 0))};
}

/* Bounds talus_volume_depth from both sides, for any heights within the block's range. The lower
 * limit's variance is negative if any diamond of the block may be within `distance`, and the
 * upper's only if all are. */
static TALUS_INLINE void set_limits(filter *restrict f,
                                    const talus_split_criterion *restrict criterion,
                                    talus_block_size size, talus_block_range range, bool curved)
{
    const talus_block_bounds *restrict group = range.group;
    const bool splittable = range.level < criterion->split_levels;
    const float variance =
        splittable ? talus_variance_less_sag(criterion, criterion->sag[range.level]) : INFINITY;
    const float limit_if_near_or_oversized = splittable ? TALUS_BELOW_ANY_ERROR : INFINITY;
    const int32_t radius = talus_level_radius(&criterion->tree->shape, range.level);
    const int32_t oversized_along_row =
        talus_criterion_is_oversized(criterion, range.level, (talus_point){radius, 0});
    const int32_t oversized_along_column =
        talus_criterion_is_oversized(criterion, range.level, (talus_point){0, radius});
    for (int i = 0; i < TALUS_GROUP_BLOCKS; i++) {
        const talus_volume flat = talus_block_box(criterion, size, group, i);
        const talus_volume box = curved ? talus_volume_lowered(criterion, flat) : flat;
        const float x = fabsf(box.x) + size.to_middle * criterion->cell_x;
        const float y = fabsf(box.y) + size.to_middle * criterion->cell_y;
        const float z = talus_maxf(box.top, -box.bottom);
        const float furthest = sqrtf(x * x + y * y + z * z) + criterion->rounding_margin;
        const float nearest =
            talus_maxf(talus_volume_distance(criterion, box) - criterion->rounding_margin, 0);
        talus_volume first = talus_volume_at(criterion, group->x[i], group->y[i],
                                             (talus_range){group->low[i], group->high[i]},
                                             size.half_width, size.half_side);
        first.bottom = box.bottom;
        first.top = box.top;
        const float depth = talus_volume_along(criterion->depth_plane, first).low;
        f->lower.origin_depth[i] = depth - criterion->rounding_margin;
        f->upper.origin_depth[i] = depth + criterion->rounding_margin +
                                   fabsf(criterion->depth_plane.z) * (box.top - box.bottom);
        f->lower.min_depth[i] = criterion->min_depth;
        f->upper.min_depth[i] =
            talus_maxf(furthest * criterion->corner_cosine, criterion->min_depth);
        const int32_t oversized =
            (int32_t)group->x[i] & radius ? oversized_along_row : oversized_along_column;
        f->lower.variance[i] =
            (oversized | (nearest <= criterion->distance)) ? limit_if_near_or_oversized : variance;
        f->upper.variance[i] =
            (oversized | (furthest <= criterion->distance)) ? limit_if_near_or_oversized : variance;
    }
}

/* The blocks of a group in which a leaf may be over its lower limit, or a split diamond may be
 * within its upper one. */
static TALUS_INLINE talus_mask bounds_test(const filter *f, const talus_block_bounds *group,
                                           bool curved)
{
    int32_t suspect[TALUS_GROUP_BLOCKS];
    for (uint32_t i = 0; i < TALUS_GROUP_BLOCKS; i++) {
        const float lowest = limit_at(&f->lower, i, f->offset_range.low, curved);
        const float highest = limit_at(&f->upper, i, f->offset_range.high, curved);
        suspect[i] =
            -((group->max_leaf_error[i] == INFINITY) | (group->max_leaf_error[i] > lowest) |
              (group->min_split_error[i] <= highest));
    }
    return talus_mask_of(suspect);
}

static TALUS_INLINE talus_mask diamonds_over(const filter *f, const error_limit *limit,
                                             uint32_t member,
                                             const float errors[TALUS_BLOCK_DIAMONDS], bool curved)
{
    int32_t over[TALUS_BLOCK_DIAMONDS];
    for (int index = 0; index < TALUS_BLOCK_DIAMONDS; index++)
        over[index] = -(errors[index] > limit_at(limit, member, f->depth_offsets[index], curved));
    return talus_mask_of(over);
}

/* Finds a block's max_leaf_error and min_split_error. Errors that count are not negative, so they
 * are in the same order as their bits read as integers, and gcc vectorises the integers' max and
 * min but not the floats'. Setting the sign bit leaves a diamond out of the max, and all other bits
 * out of the min. */
static TALUS_INLINE void update_block_errors(talus_block_bounds *group, uint32_t member,
                                             const talus_block *block,
                                             const float errors[TALUS_BLOCK_DIAMONDS])
{
    const float no_errors[] = {-1, INFINITY};
    int32_t bits[TALUS_BLOCK_DIAMONDS], none[2];
    memcpy(bits, errors, sizeof bits);
    memcpy(none, no_errors, sizeof none);
    int32_t max_leaf = none[0], min_split = none[1];
    for (int first = 0; first < TALUS_BLOCK_DIAMONDS; first += TALUS_WORD_BITS) {
        const uint32_t leaves = (uint32_t)((block->visible & ~block->split) >> first);
        const uint32_t splits = (uint32_t)(block->split >> first);
        for (int i = 0; i < TALUS_WORD_BITS; i++) {
            max_leaf =
                talus_maxi(max_leaf, bits[first + i] | (-!(leaves & TALUS_BITS[i]) & INT32_MIN));
            min_split =
                talus_mini(min_split, (bits[first + i] | -!(splits & TALUS_BITS[i])) & INT32_MAX);
        }
    }
    memcpy(&group->max_leaf_error[member], &max_leaf, sizeof max_leaf);
    memcpy(&group->min_split_error[member], &min_split, sizeof min_split);
}

static TALUS_INLINE int run_filter(const talus_blocks *blocks,
                                   const talus_split_criterion *criterion,
                                   talus_priority_window window, talus_block_range range,
                                   bool curved, talus_filtered_block *filtered)
{
    talus_block_bounds *const group = range.group;
    const talus_block_size size = talus_block_size_of(blocks, criterion, range.level);
    filter f;
    set_slopes(&f.upper, criterion, range.level, window.high, 1 + 0x1p-18F);
    set_slopes(&f.lower, criterion, range.level, window.low, 1 - 0x1p-18F);
    set_depth_offsets(&f, criterion, size);
    set_limits(&f, criterion, size, range, curved);

    /* `later` runs LOOKAHEAD blocks ahead of `members`, to prefetch. */
    int found = 0;
    talus_mask members = bounds_test(&f, group, curved) & range.members, later = members;
    for (int turn = -LOOKAHEAD; members; turn++) {
        if (later) {
            const talus_block_id id = group->ids[talus_take_bit(&later)];
            __builtin_prefetch(&blocks->all[id]);
            talus_prefetch_floats(blocks->data[id].errors);
        }
        if (turn < 0)
            continue;
        const uint32_t member = talus_take_bit(&members);
        const talus_block *const block = &blocks->all[group->ids[member]];
        const float *const errors = blocks->data[group->ids[member]].errors;
        const talus_mask must_split =
            block->visible & diamonds_over(&f, &f.upper, member, errors, curved);
        const talus_mask may_split =
            block->visible & diamonds_over(&f, &f.lower, member, errors, curved);
        const bool unchanged = (must_split == block->split) & (may_split == block->split);
        filtered[found] = (talus_filtered_block){group->ids[member], must_split, may_split};
        found += !unchanged;
        if (unchanged & (group->max_leaf_error[member] == INFINITY))
            update_block_errors(group, member, block, errors);
    }
    return found;
}

static TALUS_INLINE int filter_on_ground(const talus_blocks *blocks,
                                         const talus_split_criterion *criterion,
                                         talus_priority_window window, talus_block_range range,
                                         talus_filtered_block *filtered)
{
    return criterion->curvature > 0 ? run_filter(blocks, criterion, window, range, true, filtered)
                                    : run_filter(blocks, criterion, window, range, false, filtered);
}

static TALUS_AVX2 int run_filter_avx2(const talus_blocks *blocks,
                                      const talus_split_criterion *criterion,
                                      talus_priority_window window, talus_block_range range,
                                      talus_filtered_block *filtered)
{
    return filter_on_ground(blocks, criterion, window, range, filtered);
}

int talus_error_filter(const talus_blocks *blocks, const talus_split_criterion *criterion,
                       talus_priority_window window, talus_block_range range,
                       talus_filtered_block filtered[TALUS_GROUP_BLOCKS])
{
    return criterion->avx2 ? run_filter_avx2(blocks, criterion, window, range, filtered)
                           : filter_on_ground(blocks, criterion, window, range, filtered);
}
