#include "graphics/roam/draw_list.h"

#include <stdlib.h>

enum {
    SCATTERED_SHARE = 4, /* one in so many triangles is worth tidying for */
    LOOKAHEAD = 32       /* items between asking for memory and using it */
};

static bool reserve_slots(talus_draw_list *list, size_t count, talus_error *error)
{
    talus_id_list *const owners = &list->owners;
    size_t same_capacity = owners->capacity;
    return talus_reserve_smoothly(&list->drawn, &same_capacity, count, sizeof *list->drawn,
                                  error) &&
           talus_reserve_smoothly(&owners->ids, &owners->capacity, count, sizeof *owners->ids,
                                  error);
}

bool talus_draw_list_open(talus_draw_list *list, size_t room, talus_error *error)
{
    return reserve_slots(list, room, error) && talus_id_list_reserve(&list->touched, room, error) &&
           talus_id_list_reserve(&list->changed, room, error);
}

void talus_draw_list_release(talus_draw_list *list)
{
    free(list->drawn);
    free(list->owners.ids);
    free(list->touched.ids);
    free(list->changed.ids);
    *list = (talus_draw_list){0};
}

/* False if clamping leaves it no area. */
static TALUS_INLINE bool triangle_of(const talus_boards *boards, talus_half_id id,
                                     talus_triangle *triangle)
{
    const talus_shape *const shape = &boards->tree->shape;
    const talus_board *const board = talus_board_of(boards, id / 2);
    const talus_family *const family = &boards->tiers[board->level].family;
    const uint32_t lane = talus_lane_of(id / 2);
    const uint32_t column = lane % TALUS_BOARD_SIDE, row = lane / TALUS_BOARD_SIDE;
    /* Upright diamonds lean one way and the other, like the colours of a chessboard. */
    const uint32_t k = id % 2 * 2 + (board->level % 2 ? board->lattice : (column ^ row) % 2);
    if (!board->inland) {
        const talus_point centre = talus_lane_centre(board, lane), *const to = family->corners[k];
        return talus_triangle_clamp(shape, talus_point_add(centre, to[0]),
                                    talus_point_add(centre, to[1]), talus_point_add(centre, to[2]),
                                    triangle);
    }
    const uint32_t centre =
        board->first_sample + ((row * (uint32_t)(shape->last.x + 1) + column) << board->shift);
    const uint32_t *const steps = family->steps[k].corners;
    *triangle = (talus_triangle){{centre + steps[0], centre + steps[1], centre + steps[2]}};
    return true;
}

static TALUS_INLINE void foresee_touched(const talus_draw_list *list, const talus_boards *boards,
                                         size_t now)
{
    if (now + LOOKAHEAD >= list->touched.count)
        return;
    const talus_half_id later = list->touched.ids[now + LOOKAHEAD];
    __builtin_prefetch(talus_slot_of(boards, later));
    __builtin_prefetch(talus_board_of(boards, later / 2));
}

/* Leaves in `touched` the halves that need a slot, and in `changed` the slots that were given up.
 * Which it is cannot be predicted, so each is written to both lists, and kept by stepping past. */
static void sort_out_touched(talus_draw_list *list, const talus_boards *boards)
{
    talus_half_id *const halves = list->touched.ids;
    uint32_t *const holes = list->changed.ids;
    const size_t count = list->touched.count;
    size_t new_count = 0, hole_count = 0;
    for (size_t i = 0; i < count; i++) {
        foresee_touched(list, boards, i);
        const talus_half_id id = halves[i];
        const talus_board *const board = talus_board_of(boards, id / 2);
        const talus_mask shown = board->sides[id % 2] & ~board->split & board->visible;
        const uint32_t needs = shown >> talus_lane_of(id / 2) & 1;
        const uint32_t slot = *talus_slot_of(boards, id), has = slot != TALUS_NO_SLOT;
        halves[new_count] = id;
        new_count += needs & ~has;
        holes[hole_count] = slot;
        hole_count += has & ~needs;
        /* Slot 0 stands for one that is promised, in case the half was touched twice. */
        *talus_slot_of(boards, id) = (slot & -has) | (needs - 1);
    }
    list->touched.count = new_count;
    list->changed.count = hole_count;
}

static void fill_slot(talus_draw_list *list, const talus_boards *boards, uint32_t slot,
                      talus_half_id id, talus_triangle triangle)
{
    list->drawn[slot] = triangle;
    list->owners.ids[slot] = id;
    *talus_slot_of(boards, id) = slot;
}

/* New triangles take the holes in order, and then the end of the list. Returns their number. */
static size_t place_new(talus_draw_list *list, const talus_boards *boards)
{
    talus_id_list *const slots = &list->changed;
    size_t placed = 0;
    for (size_t i = 0; i < list->touched.count; i++) {
        if (placed + LOOKAHEAD < slots->count) {
            __builtin_prefetch(&list->drawn[slots->ids[placed + LOOKAHEAD]]);
            __builtin_prefetch(&list->owners.ids[slots->ids[placed + LOOKAHEAD]]);
        }
        foresee_touched(list, boards, i);
        const talus_half_id id = list->touched.ids[i];
        talus_triangle triangle;
        if (!triangle_of(boards, id, &triangle)) {
            *talus_slot_of(boards, id) = TALUS_NO_SLOT;
            continue;
        }
        if (placed == slots->count)
            talus_id_list_push(slots, (uint32_t)list->owners.count++);
        fill_slot(list, boards, slots->ids[placed++], id, triangle);
    }
    list->touched.count = 0;
    return placed;
}

/* The last triangles move into the holes that are left, so that one call can draw the list. */
static void close_holes(talus_draw_list *list, const talus_boards *boards, size_t filled)
{
    talus_id_list *const slots = &list->changed;
    talus_half_id *const owners = list->owners.ids;
    size_t last = list->owners.count, kept = 0;
    list->owners.count -= slots->count - filled;
    for (size_t i = filled; i < slots->count; i++)
        owners[slots->ids[i]] = 0;
    for (size_t i = 0; i < slots->count; i++) {
        const uint32_t slot = slots->ids[i];
        if (slot >= list->owners.count)
            continue;
        slots->ids[kept++] = slot;
        if (i < filled)
            continue;
        do
            last--;
        while (!owners[last]);
        fill_slot(list, boards, slot, owners[last], list->drawn[last]);
    }
    slots->count = kept;
}

bool talus_draw_list_patch(talus_draw_list *list, const talus_boards *boards, talus_error *error)
{
    list->changed.count = 0;
    list->all_changed = list->owners.count == 0;
    if (!talus_id_list_reserve(&list->changed, list->touched.count, error) ||
        !reserve_slots(list, list->owners.count + list->touched.count, error))
        return false;
    sort_out_touched(list, boards);
    close_holes(list, boards, place_new(list, boards));
    list->scattered += list->changed.count;
    return true;
}

static void relist(talus_draw_list *list, const talus_boards *boards, talus_board_id id)
{
    const talus_board *const board = &boards->all[id];
    talus_mask lanes = talus_board_shown(board);
    while (lanes) {
        const talus_diamond_id diamond = talus_take_diamond(id, &lanes);
        for (talus_half_id half = 2 * diamond; half < 2 * diamond + 2; half++) {
            talus_triangle triangle;
            if (board->sides[half % 2] & talus_bit_of(diamond) &&
                triangle_of(boards, half, &triangle))
                fill_slot(list, boards, (uint32_t)list->owners.count++, half, triangle);
        }
    }
}

bool talus_draw_list_tidy(talus_draw_list *list, const talus_boards *boards)
{
    if (list->scattered <= list->owners.count / SCATTERED_SHARE)
        return false;
    list->scattered = list->owners.count = 0;
    list->all_changed = true;
    for (int level = 0; level <= boards->tree->shape.levels; level++)
        for (size_t i = 0; i < boards->tiers[level].count; i++)
            relist(list, boards, talus_tier_board(&boards->tiers[level], i));
    return true;
}

size_t talus_board_culled(const talus_boards *boards, talus_board_id id, talus_triangle *culled)
{
    const talus_board *const board = &boards->all[id];
    size_t count = 0;
    for (uint32_t side = 0; side < 2; side++)
        for (talus_mask lanes = board->sides[side] & ~board->split & ~board->visible; lanes;) {
            talus_triangle triangle;
            if (triangle_of(boards, 2 * talus_take_diamond(id, &lanes) + side, &triangle))
                culled[count++] = triangle;
        }
    return count;
}

void talus_draw_list_culled(const talus_boards *boards, talus_triangle *culled)
{
    for (talus_board_id id = 1; id < boards->count; id++)
        culled += talus_board_culled(boards, id, culled);
}
