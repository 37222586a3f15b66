#include "graphics/roam/lasting.h"

#include <stdlib.h>

enum {
    TRIANGLES_A_BOARD = 16, /* fewer than is usual */
    HANDED_AT_ONCE = 64
};

static const uint32_t NO_HEIR = UINT32_MAX;

static bool plant_root(talus_lasting *mesh, const talus_rule *rule, talus_error *error)
{
    const talus_shape *const shape = &rule->tree->shape;
    const size_t room = talus_rule_room(rule);
    if (!talus_boards_open(&mesh->boards, rule->tree, room / TRIANGLES_A_BOARD, error) ||
        !talus_draw_list_open(&mesh->list, room, error))
        return false;
    const talus_board_id root = talus_boards_add(&mesh->boards, 0, talus_root(shape), error);
    if (!root)
        return false;
    for (uint32_t side = 0; side < 2; side++) {
        mesh->boards.all[root].sides[side] = 1;
        talus_id_list_push(&mesh->list.touched, 2 * root * TALUS_BOARD_LANES + side);
    }
    mesh->count = 2;
    return true;
}

bool talus_lasting_begin(talus_lasting *mesh, const talus_rule *rule, talus_error *error)
{
    mesh->splits = mesh->merges = 0;
    const bool edited = mesh->tree_revision != rule->tree->revision;
    mesh->tree_revision = rule->tree->revision;
    if (!mesh->boards.tree)
        return plant_root(mesh, rule, error);
    if (edited)
        talus_boards_reload(&mesh->boards);
    return true;
}

bool talus_lasting_flip(talus_lasting *mesh, talus_diamond_id id, talus_error *error)
{
    if (!talus_id_list_reserve(&mesh->list.touched, 2, error) ||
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
        talus_draw_list_touch_if(&mesh->list, 2 * id + side, board->sides[side] & board->visible);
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
        const talus_point child = talus_child_centre(&boards->tiers[level], centre, k);
        entries[k] = talus_boards_entry(boards, level, child);
        halves[k] = 2 * talus_lane_at(&boards->tiers[level], child) + (uint32_t)k / 2;
    }
    for (int k = 0; k < TALUS_RING && !board->inland; k++)
        if (!talus_diamond_is_live(&boards->tree->shape, level,
                                   talus_child_centre(&boards->tiers[level], centre, k)))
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
            home = talus_boards_add(
                boards, level,
                talus_child_centre(&boards->tiers[level], parent, (int)(i % TALUS_RING)), error);
            if (!home)
                return false;
        }
        halves[live++] = halves[i] + 2 * home * TALUS_BOARD_LANES;
        __builtin_prefetch(&boards->all[home]);
    }
    for (size_t i = 0; i < live; i++) {
        talus_board *const board = talus_board_of(boards, halves[i] / 2);
        board->sides[halves[i] % 2] ^= talus_bit_of(halves[i] / 2);
        talus_draw_list_touch_if(&mesh->list, halves[i], board->visible & ~board->split);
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
        if (!talus_id_list_reserve(&mesh->list.touched, TALUS_RING * count, error) ||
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
    if (!talus_id_list_reserve(&mesh->list.touched, 2 * (size_t)TALUS_BOARD_LANES, error))
        return false;
    talus_board *const board = &mesh->boards.all[id];
    const talus_mask changed = (board->visible ^ visible) & ~board->split;
    board->visible = visible;
    talus_board_unsettle(&mesh->boards, board);
    for (uint32_t side = 0; side < 2; side++)
        for (talus_mask lanes = changed & board->sides[side]; lanes;)
            talus_id_list_push(&mesh->list.touched, 2 * talus_take_diamond(id, &lanes) + side);
    return true;
}

int talus_lasting_children(const talus_lasting *mesh, talus_diamond_id id,
                           talus_diamond_id children[TALUS_RING])
{
    uint32_t entries[TALUS_RING];
    talus_half_id halves[TALUS_RING];
    find_heirs(mesh, id, entries, halves);
    int count = 0;
    for (int k = 0; k < TALUS_RING; k++)
        if (entries[k] != NO_HEIR)
            children[count++] =
                mesh->boards.directory[entries[k]] * TALUS_BOARD_LANES + halves[k] / 2;
    return count;
}

bool talus_lasting_end(talus_lasting *mesh, talus_error *error)
{
    if (!talus_lasting_hand_down(mesh, error) ||
        !talus_draw_list_patch(&mesh->list, &mesh->boards, error))
        return false;
    while (mesh->orphans.count) {
        const talus_board_id id = mesh->orphans.ids[--mesh->orphans.count];
        const talus_board *const board = &mesh->boards.all[id];
        if (!(board->sides[0] | board->sides[1]) && !board->is_free)
            talus_boards_remove(&mesh->boards, id);
    }
    return true;
}

talus_mesh_info talus_lasting_describe(const talus_lasting *mesh)
{
    const talus_draw_list *const list = &mesh->list;
    return (talus_mesh_info){
        .triangles = mesh->count,
        .drawn = list->owners.count,
        .splits = mesh->splits,
        .merges = mesh->merges,
        .corners = (const uint32_t *)list->drawn,
        .changed = list->all_changed ? NULL : list->changed.ids,
        .changed_count = list->all_changed ? 0 : list->changed.count,
    };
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
    talus_draw_list_release(&mesh->list);
    free(mesh->flipped.ids);
    free(mesh->orphans.ids);
    *mesh = (talus_lasting){0};
}
