#include "graphics/roam/board.h"

#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

/* So that the halves of all diamonds can be numbered in 32 bits. */
static const size_t MAX_BOARDS = UINT32_MAX / (2 * TALUS_BOARD_LANES);

/* From a centre to the corner in a direction. A cell's lie on it and beyond it. */
static talus_point corner_towards(const talus_shape *shape, int level, talus_point direction)
{
    const int back = talus_level_half(shape, level);
    const int32_t offsets[] = {-back, 0, back ? back : 1};
    return (talus_point){offsets[direction.x + 1], offsets[direction.y + 1]};
}

static talus_family family_of(const talus_shape *shape, int level)
{
    talus_family family;
    talus_point apex = {-1, talus_level_is_upright(level)};
    for (int k = 0; k < TALUS_RING; k++, apex = talus_point_turn(apex)) {
        const talus_point end = talus_point_turn(apex);
        const talus_point directions[] = {end, {-end.x, -end.y}, apex};
        for (int i = 0; i < 3; i++) {
            family.corners[k][i] = corner_towards(shape, level, directions[i]);
            family.steps[k].corners[i] = talus_point_number(shape, family.corners[k][i]);
        }
        family.x[k] = -family.corners[k][2].x;
        family.y[k] = -family.corners[k][2].y;
    }
    return family;
}

static bool make_room(talus_boards *boards, size_t count, talus_error *error)
{
    size_t same_capacity = boards->capacity;
    return talus_reserve(&boards->all, &same_capacity, count, sizeof *boards->all, error) &&
           talus_reserve_smoothly(&boards->lanes, &boards->capacity, count, sizeof *boards->lanes,
                                  error);
}

bool talus_boards_open(talus_boards *boards, const talus_bintree *tree, size_t room,
                       talus_error *error)
{
    const talus_shape *const shape = &tree->shape;
    *boards = (talus_boards){.tree = tree, .count = 1};
    uint32_t entries = 0;
    for (int level = 0; level <= shape->levels; level++) {
        talus_tier *const tier = &boards->tiers[level];
        const int half = talus_level_half(shape, level);
        tier->family = family_of(shape, level);
        tier->first = entries;
        tier->shift = shape->order - level / 2;
        tier->columns = ((shape->last.x + half) >> (tier->shift + TALUS_BOARD_BITS)) + 1;
        const int rows = ((shape->last.y + half) >> (tier->shift + TALUS_BOARD_BITS)) + 1;
        entries += (uint32_t)(tier->columns * rows) << level % 2;
    }
    boards->directory = talus_allocate(entries, sizeof *boards->directory, error);
    return boards->directory && make_room(boards, room + 1, error);
}

void talus_boards_release(talus_boards *boards)
{
    for (size_t level = 0; level < TALUS_COUNT(boards->tiers); level++)
        free(boards->tiers[level].shelves);
    free(boards->all);
    free(boards->lanes);
    free(boards->directory);
    *boards = (talus_boards){0};
}

static talus_mask live_lanes(const talus_shape *shape, const talus_board *board)
{
    const int before = talus_level_half(shape, board->level) - 1;
    const int last_column = (shape->last.x + before - board->origin.x) >> board->shift;
    const int last_row = (shape->last.y + before - board->origin.y) >> board->shift;
    const talus_mask row = 0xffU >> talus_maxi(TALUS_BOARD_SIDE - 1 - last_column, 0);
    return row * (UINT64_C(0x0101010101010101) >>
                  TALUS_BOARD_SIDE * talus_maxi(TALUS_BOARD_SIDE - 1 - last_row, 0));
}

static TALUS_INLINE void set_bounds(talus_lanes *lanes, uint32_t lane, talus_bounds bounds)
{
    lanes->errors[lane] = bounds.error;
    lanes->lows[lane] = bounds.low;
    lanes->highs[lane] = bounds.high;
}

static TALUS_INLINE void load_records(const talus_boards *boards, const talus_board *board,
                                      talus_lanes *restrict lanes)
{
    const talus_bintree *const tree = boards->tree;
    const talus_level *const layout = &tree->levels[board->level];
    const talus_record *restrict row = &tree->records[talus_diamond_index(layout, board->origin)];
    const ptrdiff_t south = (ptrdiff_t)layout->columns << board->level % 2;
    talus_record records[TALUS_BOARD_LANES];
    for (int first = 0; first < TALUS_BOARD_LANES; first += TALUS_BOARD_SIDE)
        memcpy(records + first, row + south * (first / TALUS_BOARD_SIDE),
               TALUS_BOARD_SIDE * sizeof *records);
    for (uint32_t lane = 0; lane < TALUS_BOARD_LANES; lane++)
        set_bounds(lanes, lane, talus_record_bounds(tree, records[lane]));
}

static TALUS_INLINE void load_finest(const talus_boards *boards, const talus_board *board,
                                     talus_lanes *restrict lanes, ptrdiff_t along, ptrdiff_t across)
{
    const talus_terrain *const terrain = boards->tree->terrain;
    for (uint32_t first = 0; first < TALUS_BOARD_LANES; first += TALUS_BOARD_SIDE) {
        const talus_point start = talus_lane_centre(board, first);
        const float *restrict row =
            terrain->heights + talus_sample_number(terrain, start.x, start.y);
#pragma omp simd
        for (size_t i = 0; i < TALUS_BOARD_SIDE; i++)
            set_bounds(lanes, first + (uint32_t)i, talus_finest_bounds(row + 2 * i, along, across));
    }
}

/* Dead lanes repeat the first, which is live, so that they widen no range. */
static void load_coastal(const talus_boards *boards, const talus_board *board, talus_lanes *lanes)
{
    for (uint32_t lane = 0; lane < TALUS_BOARD_LANES; lane++) {
        const talus_point centre = talus_lane_centre(board, board->live >> lane & 1 ? lane : 0);
        set_bounds(lanes, lane, talus_diamond_bounds(boards->tree, board->level, centre));
    }
}

static TALUS_INLINE void load(const talus_boards *boards, const talus_board *board)
{
    const talus_bintree *const tree = boards->tree;
    talus_lanes *const lanes = &boards->lanes[board - boards->all];
    const ptrdiff_t south = tree->terrain->width;
    if (!board->inland)
        load_coastal(boards, board, lanes);
    else if (board->level < tree->shape.levels - 1)
        load_records(boards, board, lanes);
    else if (board->origin.x % 2)
        load_finest(boards, board, lanes, 1, south);
    else
        load_finest(boards, board, lanes, south, 1);
    float low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++) {
        low = talus_minf(low, lanes->lows[lane]);
        high = talus_maxf(high, lanes->highs[lane]);
    }
    talus_shelf *const shelf = talus_shelf_of(boards, board);
    shelf->low[board->place % TALUS_SHELF] = low;
    shelf->high[board->place % TALUS_SHELF] = high;
    talus_board_unsettle(boards, board);
}

static TALUS_AVX2 void load_avx2(const talus_boards *boards, const talus_board *board)
{
    load(boards, board);
}

static void load_bounds(const talus_boards *boards, const talus_board *board)
{
    if (talus_use_avx2(boards->tree->compute))
        load_avx2(boards, board);
    else
        load(boards, board);
}

void talus_boards_reload(talus_boards *boards)
{
    for (int level = 0; level < boards->tree->shape.levels; level++)
        for (size_t i = 0; i < boards->tiers[level].count; i++)
            load_bounds(boards, &boards->all[talus_tier_board(&boards->tiers[level], i)]);
}

/* A board is freed only when none of its triangles is drawn, so a used one has no slots either. */
static talus_board_id take_free(talus_boards *boards, talus_error *error)
{
    const talus_board_id id = boards->first_free;
    if (id) {
        boards->first_free = boards->all[id].place;
        return id;
    }
    if (boards->count == MAX_BOARDS)
        return talus_fail(error, TALUS_ERROR_MEMORY, "too many triangles for a lasting mesh");
    if (!make_room(boards, boards->count + 1, error))
        return 0;
    for (int half = 0; half < 2 * TALUS_BOARD_LANES; half++)
        boards->lanes[boards->count].slots[half] = TALUS_NO_SLOT;
    return (talus_board_id)boards->count++;
}

static bool extend(talus_tier *tier, talus_error *error)
{
    const size_t shelf = tier->count / TALUS_SHELF;
    if (tier->count % TALUS_SHELF)
        return true;
    if (!talus_reserve(&tier->shelves, &tier->shelf_capacity, shelf + 1, sizeof *tier->shelves,
                       error))
        return false;
    /* Whole shelves are read, and the empty places ignored. */
    memset(&tier->shelves[shelf], 0, sizeof *tier->shelves);
    return true;
}

talus_board_id talus_boards_add(talus_boards *boards, int level, talus_point centre,
                                talus_error *error)
{
    const talus_shape *const shape = &boards->tree->shape;
    talus_tier *const tier = &boards->tiers[level];
    const talus_board_id id = extend(tier, error) ? take_free(boards, error) : 0;
    if (!id)
        return 0;
    const int32_t across = (TALUS_BOARD_SIDE - 1) << tier->shift;
    const talus_point origin = {centre.x & ~across, centre.y & ~across};
    const talus_point last = {centre.x | across, centre.y | across};
    const int margin = talus_maxi(talus_level_half(shape, level), 1);
    talus_board *const board = &boards->all[id];
    *board = (talus_board){
        .origin = origin,
        .first_sample = talus_point_number(shape, origin),
        .place = (uint32_t)tier->count++,
        .level = (uint8_t)level,
        .lattice = (uint8_t)talus_lattice_of(tier, level, centre),
        .shift = (uint8_t)tier->shift,
        .inland = talus_is_inland(shape, origin, margin) && talus_is_inland(shape, last, margin),
    };
    board->live = live_lanes(shape, board);
    boards->directory[talus_boards_entry(boards, level, centre)] = id;

    talus_shelf *const shelf = talus_shelf_of(boards, board);
    const size_t at = board->place % TALUS_SHELF;
    shelf->ids[at] = id;
    shelf->x[at] = (float)origin.x;
    shelf->y[at] = (float)origin.y;
    shelf->seen[at] = TALUS_SEEN_NOT;
    /* A cell is seen whenever the diamond above it is. */
    if (level == shape->levels)
        board->visible = board->live;
    else
        load_bounds(boards, board);
    return id;
}

/* The tier's last board takes its place. */
void talus_boards_remove(talus_boards *boards, talus_board_id id)
{
    talus_board *const board = &boards->all[id];
    talus_tier *const tier = &boards->tiers[board->level];
    tier->count--;
    const talus_shelf *const last = &tier->shelves[tier->count / TALUS_SHELF];
    talus_shelf *const shelf = talus_shelf_of(boards, board);
    const size_t from = tier->count % TALUS_SHELF, to = board->place % TALUS_SHELF;
    shelf->ids[to] = last->ids[from];
    shelf->x[to] = last->x[from];
    shelf->y[to] = last->y[from];
    shelf->low[to] = last->low[from];
    shelf->high[to] = last->high[from];
    shelf->seen[to] = last->seen[from];
    shelf->whole_error[to] = INFINITY;
    boards->all[shelf->ids[to]].place = board->place;

    boards->directory[talus_boards_entry(boards, board->level, board->origin)] = 0;
    board->is_free = true;
    board->place = boards->first_free;
    boards->first_free = id;
}
