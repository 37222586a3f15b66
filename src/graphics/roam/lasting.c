#include "talus/graphics/roam/lasting.h"

#include <stdlib.h>

enum {
    TRIANGLES_A_BOARD = 16, /* fewer than is usual */
    SCATTERED_SHARE = 4,    /* one in so many triangles is worth tidying for */
    HANDED_AT_ONCE = 64,
    LOOKAHEAD = 32 /* items between asking for memory and using it */
};

static const uint32_t NO_HEIR = UINT32_MAX;

/* From a centre to the corner in a direction. A cell's lie on it and beyond it. */
static talus_point corner_towards(const talus_lasting *mesh, int level, talus_point direction)
{
    const int back = talus_level_half(&mesh->boards.tree->shape, level);
    const int32_t offsets[] = {-back, 0, (1 << mesh->boards.tiers[level].shift) - back};
    return (talus_point){offsets[direction.x + 1], offsets[direction.y + 1]};
}

static void shape_family(talus_lasting *mesh, int level)
{
    const talus_shape *const shape = &mesh->boards.tree->shape;
    talus_family *const family = &mesh->families[level];
    talus_point apex = {-1, talus_level_is_upright(level)};
    for (int k = 0; k < TALUS_RING; k++, apex = talus_point_turn(apex)) {
        const talus_point end = talus_point_turn(apex);
        const talus_point directions[] = {end, {-end.x, -end.y}, apex};
        for (int i = 0; i < 3; i++) {
            family->corners[k][i] = corner_towards(mesh, level, directions[i]);
            family->steps[k].corners[i] = talus_point_number(shape, family->corners[k][i]);
        }
        family->x[k] = -family->corners[k][2].x;
        family->y[k] = -family->corners[k][2].y;
    }
}

static bool reserve_slots(talus_lasting *mesh, size_t count, talus_error *error)
{
    talus_id_list *const owners = &mesh->owners;
    size_t same_capacity = owners->capacity;
    return talus_reserve_smoothly(&mesh->drawn, &same_capacity, count, sizeof *mesh->drawn,
                                  error) &&
           talus_reserve_smoothly(&owners->ids, &owners->capacity, count, sizeof *owners->ids,
                                  error);
}

static bool plant_root(talus_lasting *mesh, const talus_rule *rule, talus_error *error)
{
    const talus_shape *const shape = &rule->tree->shape;
    const size_t room = talus_rule_room(rule);
    if (!talus_boards_open(&mesh->boards, rule->tree, room / TRIANGLES_A_BOARD, error) ||
        !reserve_slots(mesh, room, error) || !talus_id_list_reserve(&mesh->changed, room, error) ||
        !talus_id_list_reserve(&mesh->touched, room, error))
        return false;
    for (int level = 0; level <= shape->levels; level++)
        shape_family(mesh, level);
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
    mesh->all_changed = mesh->count == 0;
    const bool edited = mesh->tree_revision != rule->tree->revision;
    mesh->tree_revision = rule->tree->revision;
    if (!mesh->boards.tree)
        return plant_root(mesh, rule, error);
    if (edited)
        talus_boards_reload(&mesh->boards);
    return true;
}

/* `level` is the child's. */
static talus_point child_centre(const talus_lasting *mesh, int level, talus_point centre, int k)
{
    return (talus_point){centre.x + mesh->families[level].x[k],
                         centre.y + mesh->families[level].y[k]};
}

/* Notes a half as touched if its lane is among `lanes`, with no branch. There must be room. */
static TALUS_INLINE void touch_if(talus_lasting *mesh, talus_half_id id, talus_mask lanes)
{
    mesh->touched.ids[mesh->touched.count] = id;
    mesh->touched.count += lanes >> talus_lane_of(id / 2) & 1;
}

bool talus_lasting_flip(talus_lasting *mesh, talus_diamond_id id, talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->touched, 2, error) ||
        !talus_id_list_reserve(&mesh->flipped, 1, error))
        return false;
    talus_board *const board = talus_board_of(&mesh->boards, id);
    board->split ^= talus_bit_of(id);
    talus_board_unsettle(&mesh->boards, board);
    const size_t split = board->split >> talus_lane_of(id) & 1, gain = talus_lasting_gain(mesh, id);
    mesh->count = split ? mesh->count + gain : mesh->count - gain;
    mesh->split_count += 2 * split - 1;
    mesh->splits += split;
    mesh->merges += !split;
    for (uint32_t side = 0; side < 2; side++)
        touch_if(mesh, 2 * id + side, board->sides[side] & board->visible);
    talus_id_list_push(&mesh->flipped, id);
    return true;
}

/* For each child of a diamond: its board's entry in the directory, or NO_HEIR if it is not live;
 * and the half that it has in the diamond, numbered within that board. */
static TALUS_INLINE void find_heirs(const talus_lasting *mesh, talus_diamond_id id,
                                    uint32_t *restrict entries, talus_half_id *restrict halves)
{
    const talus_boards *const boards = &mesh->boards;
    const talus_board *const board = talus_board_of(boards, id);
    const int level = board->level + 1;
    const talus_point centre = talus_lane_centre(board, talus_lane_of(id));
#pragma omp simd
    for (int k = 0; k < TALUS_RING; k++) {
        const talus_point child = child_centre(mesh, level, centre, k);
        entries[k] = talus_boards_entry(boards, level, child);
        halves[k] = 2 * talus_lane_at(&boards->tiers[level], child) + (uint32_t)k / 2;
    }
    for (int k = 0; k < TALUS_RING && !board->inland; k++)
        if (!talus_diamond_is_live(&boards->tree->shape, level,
                                   child_centre(mesh, level, centre, k)))
            entries[k] = NO_HEIR;
    /* The children to the north and south: the other two are listed beside them. */
    for (int k = 1; k < TALUS_RING && board->inland; k += 2)
        __builtin_prefetch(&boards->directory[entries[k]]);
}

/* Each step needs memory that the one before has asked for, so each goes over all the children. */
static bool hand_down(talus_lasting *mesh, const talus_diamond_id *ids, size_t count,
                      talus_error *error)
{
    talus_boards *const boards = &mesh->boards;
    uint32_t entries[TALUS_RING * HANDED_AT_ONCE];
    talus_half_id halves[TALUS_RING * HANDED_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        find_heirs(mesh, ids[i], entries + TALUS_RING * i, halves + TALUS_RING * i);
    size_t live = 0;
    for (size_t i = 0; i < TALUS_RING * count; i++) {
        if (entries[i] == NO_HEIR)
            continue;
        talus_board_id home = boards->directory[entries[i]];
        if (!home) {
            const int level = talus_board_of(boards, ids[i / TALUS_RING])->level + 1;
            const talus_point parent = talus_centre_of(boards, ids[i / TALUS_RING]);
            home = talus_boards_add(boards, level,
                                    child_centre(mesh, level, parent, i % TALUS_RING), error);
            if (!home)
                return false;
        }
        halves[live++] = halves[i] + 2 * home * TALUS_BOARD_LANES;
        __builtin_prefetch(&boards->all[home]);
    }
    for (size_t i = 0; i < live; i++) {
        talus_board *const board = talus_board_of(boards, halves[i] / 2);
        board->sides[halves[i] % 2] ^= talus_bit_of(halves[i] / 2);
        touch_if(mesh, halves[i], board->visible & ~board->split);
        if (!(board->sides[0] | board->sides[1]))
            talus_id_list_push(&mesh->orphans, halves[i] / 2 / TALUS_BOARD_LANES);
    }
    return true;
}

bool talus_lasting_hand_down(talus_lasting *mesh, talus_error *error)
{
    talus_id_list *const flipped = &mesh->flipped;
    for (size_t first = 0; first < flipped->count; first += HANDED_AT_ONCE) {
        const size_t left = flipped->count - first;
        const size_t count = left < HANDED_AT_ONCE ? left : HANDED_AT_ONCE;
        if (!talus_id_list_reserve(&mesh->touched, TALUS_RING * count, error) ||
            !talus_id_list_reserve(&mesh->orphans, TALUS_RING * count, error) ||
            !hand_down(mesh, flipped->ids + first, count, error))
            return false;
    }
    flipped->count = 0;
    return true;
}

bool talus_lasting_show(talus_lasting *mesh, talus_board_id id, talus_mask visible,
                        talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->touched, 2 * (size_t)TALUS_BOARD_LANES, error))
        return false;
    talus_board *const board = &mesh->boards.all[id];
    const talus_mask changed = (board->visible ^ visible) & ~board->split;
    board->visible = visible;
    talus_board_unsettle(&mesh->boards, board);
    for (uint32_t side = 0; side < 2; side++)
        for (talus_mask lanes = changed & board->sides[side]; lanes;)
            talus_id_list_push(&mesh->touched, 2 * talus_take_diamond(id, &lanes) + side);
    return true;
}

int talus_lasting_children(const talus_lasting *mesh, talus_diamond_id id,
                           talus_diamond_id children[TALUS_RING])
{
    const talus_boards *const boards = &mesh->boards;
    const int level = talus_board_of(boards, id)->level + 1;
    const talus_point centre = talus_centre_of(boards, id);
    int count = 0;
    for (int k = 0; k < TALUS_RING; k++) {
        const talus_point child = child_centre(mesh, level, centre, k);
        if (talus_diamond_is_live(&boards->tree->shape, level, child))
            children[count++] =
                boards->directory[talus_boards_entry(boards, level, child)] * TALUS_BOARD_LANES +
                talus_lane_at(&boards->tiers[level], child);
    }
    return count;
}

/* False if clamping leaves it no area. */
static TALUS_INLINE bool triangle_of(const talus_lasting *mesh, talus_half_id id,
                                     talus_triangle *triangle)
{
    const talus_shape *const shape = &mesh->boards.tree->shape;
    const talus_board *const board = talus_board_of(&mesh->boards, id / 2);
    const talus_family *const family = &mesh->families[board->level];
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

static TALUS_INLINE void foresee_touched(const talus_lasting *mesh, size_t now)
{
    if (now + LOOKAHEAD >= mesh->touched.count)
        return;
    const talus_half_id later = mesh->touched.ids[now + LOOKAHEAD];
    __builtin_prefetch(talus_lasting_slot(mesh, later));
    __builtin_prefetch(talus_board_of(&mesh->boards, later / 2));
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
        foresee_touched(mesh, i);
        const talus_half_id id = halves[i];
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
        foresee_touched(mesh, i);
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
    if (!talus_lasting_hand_down(mesh, error) ||
        !talus_id_list_reserve(&mesh->changed, mesh->touched.count, error) ||
        !reserve_slots(mesh, mesh->count, error))
        return false;
    sort_out_touched(mesh);
    close_holes(mesh, place_new(mesh));
    mesh->scattered += mesh->changed.count;
    while (mesh->orphans.count) {
        const talus_board_id id = mesh->orphans.ids[--mesh->orphans.count];
        const talus_board *const board = &mesh->boards.all[id];
        if (!(board->sides[0] | board->sides[1]) && !board->is_free)
            talus_boards_remove(&mesh->boards, id);
    }
    return true;
}

static void relist(talus_lasting *mesh, talus_board_id id)
{
    const talus_board *const board = &mesh->boards.all[id];
    talus_mask lanes = talus_board_shown(board);
    while (lanes) {
        const talus_diamond_id diamond = talus_take_diamond(id, &lanes);
        for (talus_half_id half = 2 * diamond; half < 2 * diamond + 2; half++) {
            talus_triangle triangle;
            if (board->sides[half % 2] & talus_bit_of(diamond) &&
                triangle_of(mesh, half, &triangle))
                fill_slot(mesh, (uint32_t)mesh->owners.count++, half, triangle);
        }
    }
}

void talus_lasting_tidy(talus_lasting *mesh)
{
    if (mesh->scattered <= mesh->owners.count / SCATTERED_SHARE)
        return;
    mesh->scattered = mesh->owners.count = 0;
    mesh->all_changed = true;
    const talus_boards *const boards = &mesh->boards;
    for (int level = 0; level <= boards->tree->shape.levels; level++)
        for (size_t i = 0; i < boards->tiers[level].count; i++)
            relist(mesh, talus_tier_board(&boards->tiers[level], i));
}

talus_mesh_info talus_lasting_describe(const talus_lasting *mesh)
{
    return (talus_mesh_info){
        .triangles = mesh->count,
        .drawn = mesh->owners.count,
        .splits = mesh->splits,
        .merges = mesh->merges,
        .corners = (const uint32_t *)mesh->drawn,
        .changed = mesh->all_changed ? NULL : mesh->changed.ids,
        .changed_count = mesh->all_changed ? 0 : mesh->changed.count,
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
        const talus_lanes *const lanes = &mesh->boards.lanes[ids[i] / TALUS_BOARD_LANES];
        const uint32_t lane = talus_lane_of(ids[i]);
        talus_batch_set(batch, i, rule, board->level, talus_centre_of(&mesh->boards, ids[i]),
                        (talus_bounds){lanes->errors[lane], lanes->lows[lane], lanes->highs[lane]});
    }
    talus_rule_rank(rule, batch);
}

void talus_lasting_release(talus_lasting *mesh)
{
    talus_boards_release(&mesh->boards);
    free(mesh->drawn);
    free(mesh->owners.ids);
    free(mesh->flipped.ids);
    free(mesh->orphans.ids);
    free(mesh->touched.ids);
    free(mesh->changed.ids);
    *mesh = (talus_lasting){0};
}
