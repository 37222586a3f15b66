#include "talus/graphics/roam/lasting.h"

#include <stdlib.h>

enum {
    TRIANGLES_A_BOARD = 16, /* fewer than is usual */
    LOOKAHEAD = 24          /* items between asking for memory and using it */
};

/* From a centre to the corner in a direction. A cell's lie on it and beyond it. */
static talus_point corner_towards(const talus_lasting *mesh, int level, talus_point direction)
{
    const int back = talus_level_half(&mesh->boards.tree->shape, level);
    const int32_t offsets[] = {-back, 0, (1 << mesh->boards.tiers[level].shift) - back};
    return (talus_point){offsets[direction.x + 1], offsets[direction.y + 1]};
}

static void shape_halves(talus_lasting *mesh, int level)
{
    talus_point apex = {-1, talus_level_is_upright(level)};
    for (int k = 0; k < TALUS_RING; k++, apex = talus_point_turn(apex)) {
        const talus_point end = talus_point_turn(apex);
        const talus_point directions[] = {end, {-end.x, -end.y}, apex};
        talus_half_shape *const half = &mesh->halves[level][k];
        for (int i = 0; i < 3; i++) {
            half->corners[i] = corner_towards(mesh, level, directions[i]);
            half->steps.corners[i] =
                talus_point_number(&mesh->boards.tree->shape, half->corners[i]);
        }
    }
}

static bool plant_root(talus_lasting *mesh, const talus_rule *rule, talus_error *error)
{
    const talus_shape *const shape = &rule->tree->shape;
    const size_t room = talus_rule_room(rule);
    if (!talus_boards_open(&mesh->boards, rule->tree, room / TRIANGLES_A_BOARD, error) ||
        !talus_reserve(&mesh->drawn, &mesh->drawn_capacity, room, sizeof *mesh->drawn, error) ||
        !talus_id_list_reserve(&mesh->owners, room, error) ||
        !talus_id_list_reserve(&mesh->changed, room, error) ||
        !talus_id_list_reserve(&mesh->touched, room, error))
        return false;
    for (int level = 0; level <= shape->levels; level++)
        shape_halves(mesh, level);
    const talus_board_id root = talus_boards_add(&mesh->boards, 0, talus_root(shape), error);
    if (!root)
        return false;
    for (uint32_t side = 0; side < 2; side++) {
        mesh->boards.all[root].sides[side] = 1;
        talus_id_list_push(&mesh->touched, 2 * root * TALUS_BOARD_LANES + side);
    }
    mesh->count = 2;
    return true;
}

bool talus_lasting_begin(talus_lasting *mesh, const talus_rule *rule, talus_error *error)
{
    mesh->changed.count = mesh->splits = mesh->merges = 0;
    const bool edited = mesh->tree_revision != rule->tree->revision;
    mesh->tree_revision = rule->tree->revision;
    if (!mesh->boards.tree)
        return plant_root(mesh, rule, error);
    if (edited)
        talus_boards_reload(&mesh->boards);
    return true;
}

/* Child k is the one whose half k has its apex here. */
static talus_point child_centre(const talus_lasting *mesh, int level, talus_point centre, int k)
{
    return talus_point_sub(centre, mesh->halves[level + 1][k].corners[2]);
}

/* Splits a whole diamond, or merges a split one. */
static bool flip(talus_lasting *mesh, talus_diamond_id id, talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->touched, 2 + TALUS_RING, error))
        return false;
    talus_boards *const boards = &mesh->boards;
    talus_board *const board = talus_board_of(boards, id);
    const int level = board->level;
    const bool inland = board->inland;
    const talus_point centre = talus_centre_of(boards, id);
    board->split ^= talus_bit_of(id);
    board->gap = TALUS_UNKNOWN_GAP;
    talus_half_id *touched = mesh->touched.ids + mesh->touched.count;
    *touched++ = 2 * id;
    *touched++ = 2 * id + 1;
#pragma GCC unroll 4
    for (int k = 0; k < TALUS_RING; k++) {
        const talus_point child = child_centre(mesh, level, centre, k);
        if (!inland && !talus_diamond_is_live(&boards->tree->shape, level + 1, child))
            continue;
        talus_board_id home = boards->directory[talus_boards_entry(boards, level + 1, child)];
        home = home ? home : talus_boards_add(boards, level + 1, child, error);
        if (!home)
            return false;
        const uint32_t lane = talus_lane_at(&boards->tiers[level + 1], child);
        boards->all[home].sides[k / 2] ^= talus_bit_of(lane);
        *touched++ = 2 * (home * TALUS_BOARD_LANES + lane) + (uint32_t)k / 2;
    }
    mesh->touched.count = (size_t)(touched - mesh->touched.ids);
    return true;
}

bool talus_lasting_split(talus_lasting *mesh, talus_diamond_id id, talus_error *error)
{
    mesh->count += talus_lasting_gain(mesh, id);
    mesh->split_count++;
    mesh->splits++;
    return flip(mesh, id, error);
}

bool talus_lasting_merge(talus_lasting *mesh, talus_diamond_id id, talus_error *error)
{
    mesh->count -= talus_lasting_gain(mesh, id);
    mesh->split_count--;
    mesh->merges++;
    return flip(mesh, id, error);
}

bool talus_lasting_show(talus_lasting *mesh, talus_board_id id, talus_mask visible,
                        talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->touched, 2 * (size_t)TALUS_BOARD_LANES, error))
        return false;
    talus_board *const board = &mesh->boards.all[id];
    const talus_mask changed = (board->visible ^ visible) & ~board->split;
    board->visible = visible;
    for (uint32_t side = 0; side < 2; side++)
        for (talus_mask lanes = changed & board->sides[side]; lanes;)
            talus_id_list_push(&mesh->touched, 2 * talus_take_diamond(id, &lanes) + side);
    return true;
}

int talus_lasting_children(const talus_lasting *mesh, talus_diamond_id id,
                           talus_diamond_id children[TALUS_RING])
{
    const talus_boards *const boards = &mesh->boards;
    const int level = talus_board_of(boards, id)->level;
    const talus_point centre = talus_centre_of(boards, id);
    int count = 0;
    for (int k = 0; k < TALUS_RING; k++) {
        const talus_point child = child_centre(mesh, level, centre, k);
        if (talus_diamond_is_live(&boards->tree->shape, level + 1, child))
            children[count++] = boards->directory[talus_boards_entry(boards, level + 1, child)] *
                                    TALUS_BOARD_LANES +
                                talus_lane_at(&boards->tiers[level + 1], child);
    }
    return count;
}

/* False if clamping leaves it no area. */
static TALUS_INLINE bool triangle_of(const talus_lasting *mesh, talus_half_id id,
                                     talus_triangle *triangle)
{
    const talus_boards *const boards = &mesh->boards;
    const talus_board *const board = talus_board_of(boards, id / 2);
    const talus_tier *const tier = &boards->tiers[board->level];
    const talus_point centre = talus_centre_of(boards, id / 2);
    /* Upright diamonds lean one way and the other, like the colours of a chessboard. */
    const int lean = ~board->level & (centre.x ^ centre.y) >> tier->shift & 1;
    const int kind = lean | talus_lattice_of(tier, board->level, centre);
    const talus_half_shape *const half = &mesh->halves[board->level][(int)(id % 2 * 2) + kind];
    if (!board->inland)
        return talus_triangle_clamp(&boards->tree->shape, talus_point_add(centre, half->corners[0]),
                                    talus_point_add(centre, half->corners[1]),
                                    talus_point_add(centre, half->corners[2]), triangle);
    const uint32_t number = talus_point_number(&boards->tree->shape, centre);
    for (int i = 0; i < 3; i++)
        triangle->corners[i] = number + half->steps.corners[i];
    return true;
}

/* Leaves in `touched` the halves that need a slot, and in `changed` the slots that were given up.
 * Which it is cannot be predicted, so each is written to both lists, and kept by stepping past. */
static void sort_out_touched(talus_lasting *mesh)
{
    talus_half_id *const halves = mesh->touched.ids;
    uint32_t *const holes = mesh->changed.ids;
    const size_t count = mesh->touched.count;
    size_t new_count = 0, hole_count = 0;
    for (size_t i = 0; i < count; i++) {
        const talus_half_id id = halves[i],
                            later = halves[i + LOOKAHEAD < count ? i + LOOKAHEAD : i];
        __builtin_prefetch(talus_lasting_slot(mesh, later));
        __builtin_prefetch(talus_board_of(&mesh->boards, later / 2));
        const talus_board *const board = talus_board_of(&mesh->boards, id / 2);
        const talus_mask shown = board->sides[id % 2] & ~board->split & board->visible;
        const uint32_t needs = shown >> talus_lane_of(id / 2) & 1;
        const uint32_t slot = *talus_lasting_slot(mesh, id), has = slot != TALUS_NO_SLOT;
        halves[new_count] = id;
        new_count += needs & ~has;
        holes[hole_count] = slot;
        hole_count += has & ~needs;
        /* Slot 0 stands for one that is promised, in case the half was touched twice. */
        *talus_lasting_slot(mesh, id) = (slot & -has) | (needs - 1);
        if (!(board->sides[0] | board->sides[1]) && !board->is_free)
            talus_boards_remove(&mesh->boards, id / 2 / TALUS_BOARD_LANES);
    }
    mesh->touched.count = new_count;
    mesh->changed.count = hole_count;
}

static void fill_slot(talus_lasting *mesh, uint32_t slot, talus_half_id id, talus_triangle triangle)
{
    mesh->drawn[slot] = triangle;
    mesh->owners.ids[slot] = id;
    *talus_lasting_slot(mesh, id) = slot;
}

/* New triangles take the holes in order, and then the end of the list. Returns how many it placed.
 */
static size_t place_new(talus_lasting *mesh)
{
    talus_id_list *const slots = &mesh->changed;
    size_t placed = 0;
    for (size_t i = 0; i < mesh->touched.count; i++) {
        if (placed + LOOKAHEAD < slots->count) {
            __builtin_prefetch(&mesh->drawn[slots->ids[placed + LOOKAHEAD]]);
            __builtin_prefetch(&mesh->owners.ids[slots->ids[placed + LOOKAHEAD]]);
        }
        const talus_half_id id = mesh->touched.ids[i];
        talus_triangle triangle;
        if (!triangle_of(mesh, id, &triangle)) {
            *talus_lasting_slot(mesh, id) = TALUS_NO_SLOT;
            continue;
        }
        if (placed == slots->count)
            talus_id_list_push(slots, (uint32_t)mesh->owners.count++);
        fill_slot(mesh, slots->ids[placed++], id, triangle);
    }
    mesh->touched.count = 0;
    return placed;
}

/* The last triangles move into the holes that are left, so that one call can draw the list. */
static void close_holes(talus_lasting *mesh, size_t filled)
{
    talus_id_list *const slots = &mesh->changed;
    talus_half_id *const owners = mesh->owners.ids;
    size_t last = mesh->owners.count, kept = 0;
    mesh->owners.count -= slots->count - filled;
    for (size_t i = filled; i < slots->count; i++)
        owners[slots->ids[i]] = 0;
    for (size_t i = 0; i < slots->count; i++) {
        const uint32_t slot = slots->ids[i];
        if (slot >= mesh->owners.count)
            continue;
        slots->ids[kept++] = slot;
        if (i < filled)
            continue;
        while (!owners[--last]) {
        }
        fill_slot(mesh, slot, owners[last], mesh->drawn[last]);
    }
    slots->count = kept;
}

bool talus_lasting_end(talus_lasting *mesh, talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->changed, mesh->touched.count, error) ||
        !talus_reserve(&mesh->owners.ids, &mesh->owners.capacity, mesh->count,
                       sizeof *mesh->owners.ids, error) ||
        !talus_reserve(&mesh->drawn, &mesh->drawn_capacity, mesh->count, sizeof *mesh->drawn,
                       error))
        return false;
    sort_out_touched(mesh);
    close_holes(mesh, place_new(mesh));
    return true;
}

talus_mesh_info talus_lasting_describe(const talus_lasting *mesh)
{
    return (talus_mesh_info){
        .triangles = mesh->count,
        .drawn = mesh->owners.count,
        .splits = mesh->splits,
        .merges = mesh->merges,
        .corners = (const uint32_t *)mesh->drawn,
        .changed = mesh->changed.ids,
        .changed_count = mesh->changed.count,
    };
}

void talus_lasting_culled(const talus_lasting *mesh, talus_triangle *culled)
{
    for (talus_board_id id = 1; id < mesh->boards.count; id++) {
        const talus_board *const board = &mesh->boards.all[id];
        for (uint32_t side = 0; side < 2; side++)
            for (talus_mask lanes = board->sides[side] & ~board->split & ~board->visible; lanes;) {
                talus_triangle triangle;
                if (triangle_of(mesh, 2 * talus_take_diamond(id, &lanes) + side, &triangle))
                    *culled++ = triangle;
            }
    }
}

void talus_lasting_rank(const talus_lasting *mesh, const talus_rule *rule,
                        const talus_diamond_id *ids, int count, talus_batch *batch)
{
    batch->count = count;
    for (int i = 0; i < count; i++) {
        const talus_board *const board = talus_board_of(&mesh->boards, ids[i]);
        const uint32_t lane = talus_lane_of(ids[i]);
        talus_batch_set(
            batch, i, rule, board->level, talus_centre_of(&mesh->boards, ids[i]),
            (talus_bounds){board->errors[lane], board->ranges[lane].low, board->ranges[lane].high});
    }
    talus_rule_rank(rule, batch);
}

void talus_lasting_release(talus_lasting *mesh)
{
    talus_boards_release(&mesh->boards);
    free(mesh->drawn);
    free(mesh->owners.ids);
    free(mesh->touched.ids);
    free(mesh->changed.ids);
    *mesh = (talus_lasting){0};
}
