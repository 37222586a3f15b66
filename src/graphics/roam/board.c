#include "talus/graphics/roam/board.h"

#include "talus/util/error.h"

#include <stdlib.h>

/* So that the halves of all diamonds can be numbered in 32 bits. */
static const size_t MAX_BOARDS = UINT32_MAX / (2 * TALUS_BOARD_LANES);

bool talus_boards_open(talus_boards *boards, const talus_bintree *tree, size_t room,
                       talus_error *error)
{
    const talus_shape *const shape = &tree->shape;
    *boards = (talus_boards){.tree = tree, .count = 1};
    for (int level = 0; level <= shape->levels; level++) {
        talus_tier *const tier = &boards->tiers[level];
        const int half = talus_level_half(shape, level);
        tier->first = boards->entries;
        tier->shift = shape->order - level / 2;
        tier->columns = ((shape->last.x + half) >> (tier->shift + TALUS_BOARD_BITS)) + 1;
        const int rows = ((shape->last.y + half) >> (tier->shift + TALUS_BOARD_BITS)) + 1;
        boards->entries += (size_t)(tier->columns * rows) << level % 2;
    }
    boards->directory = talus_allocate(boards->entries, sizeof *boards->directory, error);
    return boards->directory &&
           talus_reserve(&boards->all, &boards->capacity, room + 1, sizeof *boards->all, error);
}

void talus_boards_release(talus_boards *boards)
{
    for (size_t level = 0; level < TALUS_COUNT(boards->tiers); level++)
        free(boards->tiers[level].boards.ids);
    free(boards->all);
    free(boards->directory);
    *boards = (talus_boards){0};
}

talus_mask talus_board_live(const talus_boards *boards, const talus_board *board)
{
    const talus_shape *const shape = &boards->tree->shape;
    const int before = talus_level_half(shape, board->level) - 1;
    const int shift = boards->tiers[board->level].shift;
    const int last_column = (shape->last.x + before - board->origin.x) >> shift;
    const int last_row = (shape->last.y + before - board->origin.y) >> shift;
    const talus_mask row = 0xffU >> talus_maxi(TALUS_BOARD_SIDE - 1 - last_column, 0);
    return row * (UINT64_C(0x0101010101010101) >>
                  TALUS_BOARD_SIDE * talus_maxi(TALUS_BOARD_SIDE - 1 - last_row, 0));
}

static TALUS_INLINE void set_bounds(talus_board *board, uint32_t lane, talus_bounds bounds)
{
    board->errors[lane] = bounds.error;
    board->ranges[lane] = (talus_range){bounds.low, bounds.high};
}

/* The loops below take a row of the board as one vector. */
static TALUS_INLINE void load_records(const talus_boards *boards, talus_board *restrict board)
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
        set_bounds(board, lane, talus_record_bounds(tree, records[lane]));
}

static TALUS_INLINE void load_finest(const talus_boards *boards, talus_board *restrict board,
                                     ptrdiff_t along, ptrdiff_t across)
{
    const talus_terrain *const terrain = boards->tree->terrain;
    for (uint32_t first = 0; first < TALUS_BOARD_LANES; first += TALUS_BOARD_SIDE) {
        const talus_point start = talus_lane_centre(boards, board, first);
        const float *restrict row =
            terrain->heights + talus_sample_number(terrain, start.x, start.y);
#pragma omp simd
        for (size_t i = 0; i < TALUS_BOARD_SIDE; i++)
            set_bounds(board, first + (uint32_t)i, talus_finest_bounds(row + 2 * i, along, across));
    }
}

/* Dead lanes repeat the first, which is live, so that they widen no range. */
static void load_coastal(const talus_boards *boards, talus_board *board)
{
    const talus_mask live = talus_board_live(boards, board);
    for (uint32_t lane = 0; lane < TALUS_BOARD_LANES; lane++) {
        const talus_point centre = talus_lane_centre(boards, board, live >> lane & 1 ? lane : 0);
        set_bounds(board, lane, talus_diamond_bounds(boards->tree, board->level, centre));
    }
}

static TALUS_INLINE void load(const talus_boards *boards, talus_board *board)
{
    const talus_bintree *const tree = boards->tree;
    const ptrdiff_t south = tree->terrain->width;
    if (!board->inland)
        load_coastal(boards, board);
    else if (board->level < tree->shape.levels - 1)
        load_records(boards, board);
    else if (board->origin.x % 2)
        load_finest(boards, board, 1, south);
    else
        load_finest(boards, board, south, 1);
    float low = INFINITY, high = -INFINITY;
#pragma omp simd reduction(min : low) reduction(max : high)
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++) {
        low = talus_minf(low, board->ranges[lane].low);
        high = talus_maxf(high, board->ranges[lane].high);
    }
    board->heights = (talus_range){low, high};
    board->gap = TALUS_UNKNOWN_GAP;
}

static TALUS_AVX2 void load_avx2(const talus_boards *boards, talus_board *board)
{
    load(boards, board);
}

static void load_bounds(const talus_boards *boards, talus_board *board)
{
    if (talus_use_avx2(boards->tree->compute))
        load_avx2(boards, board);
    else
        load(boards, board);
}

void talus_boards_reload(talus_boards *boards)
{
    for (int level = 0; level < boards->tree->shape.levels; level++)
        for (size_t i = 0; i < boards->tiers[level].boards.count; i++)
            load_bounds(boards, &boards->all[boards->tiers[level].boards.ids[i]]);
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
    if (!talus_reserve(&boards->all, &boards->capacity, boards->count + 1, sizeof *boards->all,
                       error))
        return 0;
    for (int half = 0; half < 2 * TALUS_BOARD_LANES; half++)
        boards->all[boards->count].slots[half] = TALUS_NO_SLOT;
    return (talus_board_id)boards->count++;
}

talus_board_id talus_boards_add(talus_boards *boards, int level, talus_point centre,
                                talus_error *error)
{
    const talus_shape *const shape = &boards->tree->shape;
    talus_tier *const tier = &boards->tiers[level];
    const talus_board_id id =
        talus_id_list_reserve(&tier->boards, 1, error) ? take_free(boards, error) : 0;
    if (!id)
        return 0;
    talus_board *const board = &boards->all[id];
    const int32_t across = (TALUS_BOARD_SIDE - 1) << tier->shift;
    const int margin = talus_maxi(talus_level_half(shape, level), 1);
    board->split = board->visible = board->sides[0] = board->sides[1] = 0;
    board->origin = (talus_point){centre.x & ~across, centre.y & ~across};
    board->place = (uint32_t)tier->boards.count;
    board->level = (uint8_t)level;
    board->inland =
        talus_is_inland(shape, board->origin, margin) &&
        talus_is_inland(shape, (talus_point){centre.x | across, centre.y | across}, margin);
    board->is_free = false;
    talus_id_list_push(&tier->boards, id);
    boards->directory[talus_boards_entry(boards, level, centre)] = id;
    /* A cell is seen whenever the diamond above it is. */
    if (level == shape->levels)
        board->visible = ~(talus_mask)0;
    else
        load_bounds(boards, board);
    return id;
}

void talus_boards_remove(talus_boards *boards, talus_board_id id)
{
    talus_board *const board = &boards->all[id];
    talus_id_list *const list = &boards->tiers[board->level].boards;
    const talus_board_id last = list->ids[--list->count];
    list->ids[board->place] = last;
    boards->all[last].place = board->place;
    boards->directory[talus_boards_entry(boards, board->level, board->origin)] = 0;
    board->is_free = true;
    board->place = boards->first_free;
    boards->first_free = id;
}
