#include "graphics/roam/draw_list.h"

#include "graphics/roam/vertex_id.h"

#include <stdlib.h>

enum {
    REORDER_SHARE = 4, /* reorder once one slot in so many has been patched */
    LOOKAHEAD = 96     /* items between prefetching memory and using it */
};

static bool reserve_slots(talus_draw_list *list, size_t count, talus_error *error)
{
    talus_id_list *const owners = &list->owners;
    return talus_reserve_small_pages(&list->drawn, &list->drawn_capacity, count,
                                     sizeof *list->drawn, error) &&
           talus_reserve_small_pages(&owners->ids, &owners->capacity, count, sizeof *owners->ids,
                                     error);
}

bool talus_draw_list_open(talus_draw_list *list, size_t capacity, talus_error *error)
{
    return talus_id_list_reserve(&list->touched, capacity, error) &&
           (list->kind == TALUS_LIST_COUNT_ONLY ||
            (reserve_slots(list, capacity, error) &&
             talus_id_list_reserve(&list->changed, capacity, error)));
}

void talus_draw_list_release(talus_draw_list *list)
{
    free(list->drawn);
    free(list->spare);
    free(list->owners.ids);
    free(list->touched.ids);
    free(list->changed.ids);
    *list = (talus_draw_list){0};
}

/* A half's corners. False if clamping leaves it no area. */
static TALUS_INLINE bool triangle_of(const talus_blocks *blocks, talus_half_id id, bool indexed,
                                     talus_triangle *triangle)
{
    const talus_shape *const shape = &blocks->tree->shape;
    const talus_block *const block = talus_block_of(blocks, id / 2);
    const uint32_t index = talus_index_of(id / 2);
    if (indexed || !block->interior) {
        const talus_point centre = talus_block_centre(block, index);
        const talus_point *const to = talus_half_corners(blocks, id);
        const talus_point at[] = {talus_point_add(centre, to[0]), talus_point_add(centre, to[1]),
                                  talus_point_add(centre, to[2])};
        if (!block->interior && !talus_triangle_clamp(shape, at[0], at[1], at[2], triangle))
            return false;
        for (int i = 0; indexed && i < 3; i++)
            triangle->corners[i] = talus_vertex_at(blocks, at[i]);
        return true;
    }
    const uint32_t column = index % TALUS_BLOCK_SIDE, row = index / TALUS_BLOCK_SIDE;
    const uint32_t centre =
        block->first_sample + ((row * (uint32_t)(shape->last.x + 1) + column) << block->shift);
    const uint32_t *const steps =
        blocks->levels[block->level].children.steps[talus_child_number(block, id)].corners;
    *triangle = (talus_triangle){{centre + steps[0], centre + steps[1], centre + steps[2]}};
    return true;
}

static TALUS_INLINE void prefetch_touched(const talus_draw_list *list, const talus_blocks *blocks,
                                          size_t now)
{
    if (now + LOOKAHEAD >= list->touched.count)
        return;
    const talus_half_id later = list->touched.ids[now + LOOKAHEAD];
    __builtin_prefetch(talus_slot_of(blocks, later));
    __builtin_prefetch(talus_block_of(blocks, later / 2));
}

/* Step 1. Leaves in `touched` the halves that need a slot, and in `changed` the holes. To avoid
 * unpredictable branches, each item is written to both lists, and kept only if the count advances.
 */
static void free_slots(talus_draw_list *list, const talus_blocks *blocks)
{
    talus_half_id *const halves = list->touched.ids;
    uint32_t *const holes = list->changed.ids;
    const size_t count = list->touched.count;
    size_t new_count = 0, hole_count = 0;
    for (size_t i = 0; i < count; i++) {
        prefetch_touched(list, blocks, i);
        const talus_half_id id = halves[i];
        const talus_block *const block = talus_block_of(blocks, id / 2);
        const talus_mask drawn = block->parent_split[id % 2] & ~block->split & block->visible;
        const uint32_t needs = drawn >> talus_index_of(id / 2) & 1;
        const uint32_t slot = *talus_slot_of(blocks, id), has = slot != TALUS_NO_SLOT;
        halves[new_count] = id;
        new_count += needs & ~has;
        holes[hole_count] = slot;
        hole_count += has & ~needs;
        /* !needs ? TALUS_NO_SLOT : has ? slot : 0. The 0 is a placeholder until step 2, so that a
         * half that was touched twice is not added twice. */
        *talus_slot_of(blocks, id) = (slot & -has) | (needs - 1);
    }
    list->touched.count = new_count;
    list->changed.count = hole_count;
}

static void fill_slot(talus_draw_list *list, const talus_blocks *blocks, uint32_t slot,
                      talus_half_id id, talus_triangle triangle)
{
    list->drawn[slot] = triangle;
    list->owners.ids[slot] = id;
    *talus_slot_of(blocks, id) = slot;
}

/* Step 2. Returns the number of new triangles. */
static size_t add_new(talus_draw_list *list, const talus_blocks *blocks)
{
    talus_id_list *const slots = &list->changed;
    size_t placed = 0;
    for (size_t i = 0; i < list->touched.count; i++) {
        if (placed + LOOKAHEAD < slots->count) {
            __builtin_prefetch(&list->drawn[slots->ids[placed + LOOKAHEAD]]);
            __builtin_prefetch(&list->owners.ids[slots->ids[placed + LOOKAHEAD]]);
        }
        prefetch_touched(list, blocks, i);
        const talus_half_id id = list->touched.ids[i];
        talus_triangle triangle;
        if (!triangle_of(blocks, id, list->kind == TALUS_LIST_VERTICES, &triangle)) {
            *talus_slot_of(blocks, id) = TALUS_NO_SLOT;
            continue;
        }
        if (placed == slots->count)
            talus_id_list_push(slots, (uint32_t)list->owners.count++);
        fill_slot(list, blocks, slots->ids[placed++], id, triangle);
    }
    list->touched.count = 0;
    return placed;
}

/* Step 3. The first `filled` slots in `changed` have their triangles, and the rest are holes.
 * Leaves in `changed` the slots that are still inside the list. */
static void close_holes(talus_draw_list *list, const talus_blocks *blocks, size_t filled)
{
    talus_id_list *const slots = &list->changed;
    talus_half_id *const owners = list->owners.ids;
    size_t last = list->owners.count, kept = 0;
    list->owners.count -= slots->count - filled;
    for (size_t i = filled; i < slots->count; i++)
        owners[slots->ids[i]] = 0; /* no half has this id, so it marks a hole */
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
        fill_slot(list, blocks, slot, owners[last], list->drawn[last]);
    }
    slots->count = kept;
}

static size_t count_drawn(const talus_blocks *blocks, talus_block_id id)
{
    const talus_block *const block = &blocks->all[id];
    talus_triangle triangles[2 * TALUS_BLOCK_DIAMONDS];
    if (!block->interior)
        return talus_block_triangles(blocks, id, block->visible, triangles);
    const talus_mask leaves = block->visible & ~block->split;
    return (size_t)__builtin_popcountll(leaves & block->parent_split[0]) +
           (size_t)__builtin_popcountll(leaves & block->parent_split[1]);
}

/* In place of a patch: counts the triangles of each touched block again, once. */
static void recount(talus_draw_list *list, const talus_blocks *blocks)
{
    enum { STALE = UINT8_MAX };
    uint32_t *const ids = list->touched.ids;
    size_t stale_count = 0, count = list->owners.count;
    for (size_t i = 0; i < list->touched.count; i++) {
        if (i + LOOKAHEAD < list->touched.count)
            __builtin_prefetch(talus_block_of(blocks, ids[i + LOOKAHEAD] / 2));
        const talus_block_id id = ids[i] / 2 / TALUS_BLOCK_DIAMONDS;
        const size_t before = blocks->all[id].drawn_count, is_new = before != STALE;
        count -= before * is_new;
        blocks->all[id].drawn_count = STALE;
        ids[stale_count] = id;
        stale_count += is_new;
    }
    for (size_t i = 0; i < stale_count; i++)
        count += blocks->all[ids[i]].drawn_count = (uint8_t)count_drawn(blocks, ids[i]);
    list->owners.count = count;
    list->touched.count = 0;
}

bool talus_draw_list_patch(talus_draw_list *list, const talus_blocks *blocks, talus_error *error)
{
    list->changed.count = 0;
    list->all_changed = list->owners.count == 0;
    if (list->kind == TALUS_LIST_COUNT_ONLY) {
        recount(list, blocks);
        return true;
    }
    if (!talus_id_list_reserve(&list->changed, list->touched.count, error) ||
        !reserve_slots(list, list->owners.count + list->touched.count, error))
        return false;
    free_slots(list, blocks);
    close_holes(list, blocks, add_new(list, blocks));
    list->writes_since_reorder += list->changed.count;
    return true;
}

/* Copies a block's triangles from `spare` to the end of the list. */
static void append_block(talus_draw_list *list, const talus_blocks *blocks, talus_block_id id)
{
    for (talus_mask mask = talus_block_drawn(&blocks->all[id]); mask;) {
        const talus_diamond_id diamond = talus_take_diamond(id, &mask);
        for (talus_half_id half = 2 * diamond; half < 2 * diamond + 2; half++) {
            const uint32_t slot = *talus_slot_of(blocks, half);
            if (slot != TALUS_NO_SLOT)
                fill_slot(list, blocks, (uint32_t)list->owners.count++, half, list->spare[slot]);
        }
    }
}

static void append_level(talus_draw_list *list, const talus_blocks *blocks,
                         const talus_block_level *on_level)
{
    enum { BLOCKS_AHEAD = 4, SLOTS_A_LINE = TALUS_CACHE_LINE / sizeof(uint32_t) };
    for (size_t i = 0; i < on_level->count; i++) {
        if (i + BLOCKS_AHEAD < on_level->count) {
            const talus_block_id later = talus_level_block(on_level, i + BLOCKS_AHEAD);
            __builtin_prefetch(&blocks->all[later]);
            for (int slot = 0; slot < 2 * TALUS_BLOCK_DIAMONDS; slot += SLOTS_A_LINE)
                __builtin_prefetch(&blocks->data[later].slots[slot]);
        }
        append_block(list, blocks, talus_level_block(on_level, i));
    }
}

bool talus_draw_list_reorder(talus_draw_list *list, const talus_blocks *blocks)
{
    if (list->writes_since_reorder <= list->owners.count / REORDER_SHARE ||
        !talus_reserve_small_pages(&list->spare, &list->spare_capacity, list->drawn_capacity,
                                   sizeof *list->spare, NULL))
        return false;
    talus_triangle *const scattered = list->drawn;
    list->drawn = list->spare;
    list->spare = scattered;
    list->spare_capacity = list->drawn_capacity;
    list->writes_since_reorder = list->owners.count = 0;
    list->all_changed = true;
    for (int level = 0; level <= blocks->tree->shape.levels; level++)
        append_level(list, blocks, &blocks->levels[level]);
    return true;
}

size_t talus_block_triangles(const talus_blocks *blocks, talus_block_id id, talus_mask diamonds,
                             talus_triangle *triangles)
{
    const talus_block *const block = &blocks->all[id];
    size_t count = 0;
    for (uint32_t half = 0; half < 2; half++)
        for (talus_mask mask = block->parent_split[half] & ~block->split & diamonds; mask;) {
            talus_triangle triangle;
            if (triangle_of(blocks, 2 * talus_take_diamond(id, &mask) + half, false, &triangle))
                triangles[count++] = triangle;
        }
    return count;
}

void talus_blocks_triangles(const talus_blocks *blocks, bool drawn, talus_triangle *triangles)
{
    for (talus_block_id id = 1; id < blocks->count; id++) {
        const talus_mask visible = blocks->all[id].visible;
        triangles += talus_block_triangles(blocks, id, drawn ? visible : ~visible, triangles);
    }
}
