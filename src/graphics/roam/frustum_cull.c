#include "graphics/roam/frustum_cull.h"

enum { HORIZON = 1 << TALUS_FRUSTUM_SIDES }; /* its bit, after those of the planes */

/* Of each diamond's lowest and highest height, the one further along the plane's normal. It alone
 * decides whether any of the volume is inside. */
static TALUS_INLINE const float *heights_facing(const talus_block_data *data, talus_eye_plane plane)
{
    return plane.z < 0 ? data->lows : data->highs;
}

static TALUS_INLINE talus_volume volume_of(const talus_split_criterion *criterion,
                                           talus_block_size size, talus_point origin, int index,
                                           float height)
{
    return talus_volume_at(criterion, (float)origin.x + talus_cells_east(size, index),
                           (float)origin.y + talus_cells_south(size, index),
                           (talus_range){height, height}, size.half_width, size.half_side);
}

/* The diamonds of a block whose bounding volumes are at least partly inside one plane. */
static TALUS_INLINE talus_mask diamonds_inside(const talus_split_criterion *criterion,
                                               talus_eye_plane plane, talus_block_size size,
                                               talus_point origin, const talus_block_data *data,
                                               bool curved)
{
    const float *const heights = heights_facing(data, plane);
    int32_t inside[TALUS_BLOCK_DIAMONDS];
    for (int index = 0; index < TALUS_BLOCK_DIAMONDS; index++) {
        const talus_volume flat = volume_of(criterion, size, origin, index, heights[index]);
        const talus_volume volume = curved ? talus_volume_lowered(criterion, flat) : flat;
        inside[index] = -(talus_volume_along(plane, volume).high >= 0);
    }
    return talus_mask_of(inside);
}

static TALUS_INLINE talus_mask diamonds_hidden(const talus_split_criterion *criterion,
                                               talus_block_size size, talus_point origin,
                                               const talus_block_data *data)
{
    int32_t hidden[TALUS_BLOCK_DIAMONDS];
    for (int index = 0; index < TALUS_BLOCK_DIAMONDS; index++)
        hidden[index] = -talus_volume_is_hidden(
            criterion, volume_of(criterion, size, origin, index, data->highs[index]));
    return talus_mask_of(hidden);
}

/* For each block of a group, sets `crossed` to the planes that its box crosses, a bit for each, and
 * `in_frustum` to a talus_in_frustum. Returns the blocks whose `visible` mask may have changed. */
static TALUS_INLINE talus_mask bounds_test(const talus_split_criterion *restrict criterion,
                                           talus_block_size size,
                                           const talus_block_bounds *restrict group,
                                           int32_t *restrict crossed, int32_t *restrict in_frustum,
                                           bool curved)
{
    /* With culling off, every box counts as inside. */
    const float surely_inside = criterion->culls ? criterion->rounding_margin : -INFINITY;
    const float surely_outside = criterion->culls ? -criterion->rounding_margin : -INFINITY;
    int32_t affected[TALUS_GROUP_BLOCKS];
    for (int i = 0; i < TALUS_GROUP_BLOCKS; i++) {
        const talus_volume flat = talus_block_box(criterion, size, group, i);
        const talus_volume box = curved ? talus_volume_lowered(criterion, flat) : flat;
        int32_t planes =
            -(curved && talus_volume_may_be_hidden(criterion, flat, criterion->rounding_margin)) &
            HORIZON;
#pragma GCC unroll 4
        for (int plane = 0; plane < TALUS_FRUSTUM_SIDES; plane++)
            planes |= -(talus_volume_along(criterion->frustum[plane], box).low < surely_inside) &
                      1 << plane;
        const int32_t in_view = -(talus_volume_in_frustum(criterion, box).high >= surely_outside);
        crossed[i] = planes & in_view;
        in_frustum[i] = (planes ? TALUS_ACROSS_FRUSTUM : TALUS_INSIDE_FRUSTUM) & in_view;
        affected[i] = -((crossed[i] != 0) | (in_frustum[i] != group->in_frustum[i]));
    }
    return talus_mask_of(affected);
}

/* `crossed` is from bounds_test. */
static TALUS_INLINE talus_mask visible_diamonds(const talus_split_criterion *criterion,
                                                talus_block_size size, const talus_block *block,
                                                const talus_block_data *data, int32_t crossed,
                                                bool curved)
{
    talus_mask visible = block->valid;
    for (talus_mask planes = (talus_mask)crossed % HORIZON; planes;)
        visible &= diamonds_inside(criterion, criterion->frustum[talus_take_bit(&planes)], size,
                                   block->origin, data, curved);
    if (curved && crossed & HORIZON)
        visible &= ~diamonds_hidden(criterion, size, block->origin, data);
    return visible;
}

/* The same block in another set, if that is given and has it. */
static TALUS_INLINE const talus_block *same_block_in(const talus_blocks *others,
                                                     talus_block_range range, uint32_t member)
{
    const talus_point origin = {(int32_t)range.group->x[member], (int32_t)range.group->y[member]};
    const talus_block_id id =
        others ? talus_directory_find(&others->directory, range.level, origin) : 0;
    return id ? &others->all[id] : NULL;
}

static TALUS_INLINE bool cull(talus_persistent_mesh *mesh, const talus_split_criterion *criterion,
                              talus_block_range range, const talus_blocks *tested, bool curved,
                              talus_error *error)
{
    const talus_blocks *const blocks = &mesh->blocks;
    talus_block_bounds *const group = range.group;
    const talus_block_size size = talus_block_size_of(blocks, criterion, range.level);
    int32_t crossed[TALUS_GROUP_BLOCKS], in_frustum[TALUS_GROUP_BLOCKS];
    talus_mask members =
        bounds_test(criterion, size, group, crossed, in_frustum, curved) & range.members;
    const talus_block *known[TALUS_GROUP_BLOCKS];
    /* Prefetch what the next loop reads. */
    for (talus_mask later = members; later;) {
        const uint32_t member = talus_take_bit(&later),
                       planes = (uint32_t)crossed[member] % HORIZON;
        __builtin_prefetch(&blocks->all[group->ids[member]]);
        known[member] = crossed[member] ? same_block_in(tested, range, member) : NULL;
        if (known[member])
            __builtin_prefetch(known[member]);
        else if (planes)
            talus_prefetch_floats(heights_facing(&blocks->data[group->ids[member]],
                                                 criterion->frustum[__builtin_ctz(planes)]));
    }
    while (members) {
        const uint32_t member = talus_take_bit(&members);
        const talus_block_id id = group->ids[member];
        const talus_block *const block = &blocks->all[id];
        group->in_frustum[member] = in_frustum[member];
        const talus_mask visible = in_frustum[member] == TALUS_OUTSIDE_FRUSTUM ? 0
                                   : known[member]
                                       ? known[member]->visible
                                       : visible_diamonds(criterion, size, block, &blocks->data[id],
                                                          crossed[member], curved);
        if (visible != block->visible && !talus_persistent_set_visible(mesh, id, visible, error))
            return false;
    }
    return true;
}

static TALUS_INLINE bool cull_on_ground(talus_persistent_mesh *mesh,
                                        const talus_split_criterion *criterion,
                                        talus_block_range range, const talus_blocks *tested,
                                        talus_error *error)
{
    return criterion->curvature > 0 ? cull(mesh, criterion, range, tested, true, error)
                                    : cull(mesh, criterion, range, tested, false, error);
}

static TALUS_AVX2 bool cull_avx2(talus_persistent_mesh *mesh,
                                 const talus_split_criterion *criterion, talus_block_range range,
                                 const talus_blocks *tested, talus_error *error)
{
    return cull_on_ground(mesh, criterion, range, tested, error);
}

bool talus_frustum_cull(talus_persistent_mesh *mesh, const talus_split_criterion *criterion,
                        talus_block_range range, const talus_blocks *tested, talus_error *error)
{
    return criterion->avx2 ? cull_avx2(mesh, criterion, range, tested, error)
                           : cull_on_ground(mesh, criterion, range, tested, error);
}
