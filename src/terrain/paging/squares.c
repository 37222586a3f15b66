/* For a triangle T, the ground h and any mesh M that has T's edges among its own,
 *
 *     |h - T| <= |M - T| + |h - M|
 *
 * and |M - T| is greatest at a vertex of M. So the samples of a base level, with the errors of its
 * cells, bound a large triangle's error on all the data. */
#include "terrain/paging/squares.h"

#include "platform/simd.h"
#include "util/memory.h"

#include <stdlib.h>

enum { MAX_SIDE = 2 << TALUS_BASE_STEP, CELL = 1 << TALUS_BASE_STEP };

static talus_short_error larger(talus_short_error a, talus_short_error b)
{
    return a > b ? a : b;
}

/* The base's samples under one square. */
typedef struct footprint {
    const float *heights;
    size_t stride;
    int side;                                /* in cells, before clamping */
    int columns, rows;                       /* of cells that are on the terrain */
    bool rising;                             /* its hypotenuse runs from south-west to north-east */
    float slack[MAX_SIDE + 1][MAX_SIDE + 1]; /* the largest error of a cell at each sample */
} footprint;

static void gather_slack(footprint *under, const talus_patch *base, int column, int row)
{
    for (int y = 0; y <= under->side; y++)
        memset(under->slack[y], 0, (size_t)(under->side + 1) * sizeof(float));
    for (int y = 0; y < under->rows; y += 2)
        for (int x = 0; x < under->columns; x += 2) {
            const float cells =
                talus_widen_error(talus_patch_square(base, (column + x) / 2, (row + y) / 2)->cells);
            for (int j = y; j <= y + 2; j++)
                for (int i = x; i <= x + 2; i++)
                    under->slack[j][i] = talus_maxf(under->slack[j][i], cells);
        }
}

/* The same for a square that lies wholly on the terrain. */
static TALUS_INLINE void gather_whole_slack(footprint *under, const talus_patch *base, int column,
                                            int row, int side)
{
    float along[MAX_SIDE / 2][MAX_SIDE + 1]; /* for each row of the base's squares */
    for (int j = 0; j < side / 2; j++) {
        const talus_square *const squares = talus_patch_square(base, column / 2, row / 2 + j);
#pragma GCC unroll 17
        for (int x = 0; x <= side; x++)
            along[j][x] = talus_widen_error(larger(squares[talus_maxi(x - 1, 0) / 2].cells,
                                                   squares[talus_mini(x, side - 1) / 2].cells));
    }
    for (int y = 0; y <= side; y++)
        for (int x = 0; x <= side; x++)
            under->slack[y][x] = talus_maxf(along[talus_maxi(y - 1, 0) / 2][x],
                                            along[talus_mini(y, side - 1) / 2][x]);
}

/* The quarters are the halves plus a pyramid that lifts the centre to its height. */
static TALUS_INLINE void measure_whole(footprint *under, const talus_patch *base, int column,
                                       int row, int side, talus_square *square)
{
    if (base->level > 0)
        gather_whole_slack(under, base, column, row, side);
    const float *const north = under->heights, *const south = north + (size_t)side * under->stride;
    const double nw = north[0], east = north[side] - nw, down = south[0] - nw;
    const double twist = south[side] - nw - east - down;
    const double lift = north[(size_t)(side / 2) * under->stride + (size_t)(side / 2)] - nw -
                        (east + down + (under->rising ? 0 : twist)) / 2;
    double halves = 0, quarters[TALUS_SIDES] = {0};
    const double rising_twist = under->rising ? twist : 0, falling_twist = twist - rising_twist;
#pragma GCC unroll 9
    for (int y = 0; y <= side; y++)
#pragma GCC unroll 17
        for (int x = 0; x <= side; x++) {
            const double fold =
                rising_twist * talus_maxi(x + y - side, 0) + falling_twist * talus_mini(x, y);
            const double off = north[(size_t)y * under->stride + (size_t)x] - nw -
                               (east * x + down * y + fold) / side;
            const int across = abs(2 * x - side), along = abs(2 * y - side);
            const double own =
                fabs(off - lift * (side - talus_maxi(across, along)) / side) + under->slack[y][x];
            halves = talus_max(halves, fabs(off) + under->slack[y][x]);
            if (side - 2 * y >= across)
                quarters[TALUS_NORTH] = talus_max(quarters[TALUS_NORTH], own);
            if (2 * y - side >= across)
                quarters[TALUS_SOUTH] = talus_max(quarters[TALUS_SOUTH], own);
            if (side - 2 * x >= along)
                quarters[TALUS_WEST] = talus_max(quarters[TALUS_WEST], own);
            if (2 * x - side >= along)
                quarters[TALUS_EAST] = talus_max(quarters[TALUS_EAST], own);
        }
    square->halves = talus_shorten_error(halves);
    for (int k = 0; k < TALUS_SIDES; k++)
        square->quarters[k] = talus_shorten_error(quarters[k]);
}

/* A square that the terrain's edge cuts short, with the places of its columns and rows. */
typedef struct clamped {
    const footprint *under;
    bool is_finest;
    double x[MAX_SIDE + 1], y[MAX_SIDE + 1];
} clamped;

typedef struct corner {
    int x, y;
} corner;

static double height_under(const footprint *under, corner at)
{
    return under->heights[(size_t)at.y * under->stride + (size_t)at.x];
}

static double twice_area(const clamped *cut, corner a, corner b, corner c)
{
    return (cut->x[b.x] - cut->x[a.x]) * (cut->y[c.y] - cut->y[a.y]) -
           (cut->y[b.y] - cut->y[a.y]) * (cut->x[c.x] - cut->x[a.x]);
}

/* A clamped triangle's edges cut through cells. Above level 0, every corner of a cell that it
 * overlaps therefore counts, against the triangle's plane. */
static double clamped_error(const clamped *cut, corner a, corner b, corner c)
{
    const footprint *const under = cut->under;
    const double area = twice_area(cut, a, b, c), first = height_under(under, a);
    const double to_b = height_under(under, b) - first, to_c = height_under(under, c) - first;
    double worst = 0;
    for (int cell = 0; area != 0 && cell < under->columns * under->rows; cell++) {
        double in_cell = 0;
        unsigned inside_edges = 0;
        for (int k = 0; k < 4; k++) {
            const corner at = {cell % under->columns + k % 2, cell / under->columns + k / 2};
            const double u = twice_area(cut, at, b, c) / area, v = twice_area(cut, a, at, c) / area,
                         w = twice_area(cut, a, b, at) / area;
            inside_edges |= (unsigned)((u > 0) | (v > 0) << 1 | (w > 0) << 2);
            if (!cut->is_finest || (u >= 0 && v >= 0 && w >= 0))
                in_cell =
                    talus_max(in_cell, fabs(height_under(under, at) - first - v * to_b - w * to_c) +
                                           under->slack[at.y][at.x]);
        }
        worst = inside_edges == 7 ? talus_max(worst, in_cell) : worst;
    }
    return worst;
}

static void measure_clamped(footprint *under, const talus_patch *base, int column, int row,
                            talus_square *square)
{
    if (base->level > 0)
        gather_slack(under, base, column, row);
    clamped cut = {under, .is_finest = base->level == 0};
    for (int k = 0; k <= under->side; k++) {
        cut.x[k] = talus_level_position(base->last.column, base->level, column + k);
        cut.y[k] = talus_level_position(base->last.row, base->level, row + k);
    }
    const int east = under->columns, south = under->rows;
    const corner ring[TALUS_SIDES] = {{0, 0}, {east, 0}, {east, south}, {0, south}};
    const corner centre = {talus_mini(under->side / 2, east), talus_mini(under->side / 2, south)};
    const corner from = ring[under->rising], to = ring[under->rising + 2];
    square->halves =
        talus_shorten_error(talus_max(clamped_error(&cut, from, to, ring[!under->rising]),
                                      clamped_error(&cut, from, to, ring[!under->rising + 2])));
    for (int k = 0; k < TALUS_SIDES; k++)
        square->quarters[k] =
            talus_shorten_error(clamped_error(&cut, ring[k], ring[(k + 1) % TALUS_SIDES], centre));
}

static void measure_square(footprint *under, const talus_patch *patch, const talus_patch *base,
                           int i, int j)
{
    talus_square *const square = talus_patch_square(patch, i, j);
    const int side = under->side, column = i * side, row = j * side;
    under->heights = base->heights + talus_region_index(base->samples, column, row);
    under->columns = talus_mini(side, base->samples.column + base->samples.width - 1 - column);
    under->rows = talus_mini(side, base->samples.row + base->samples.height - 1 - row);
    under->rising = (i + j) % 2;
    if ((i + 1) << (patch->level + 1) > patch->last.column ||
        (j + 1) << (patch->level + 1) > patch->last.row)
        measure_clamped(under, base, column, row, square);
    else if (side == 2) /* with a constant side, the loops unroll and their branches go */
        measure_whole(under, base, column, row, 2, square);
    else if (side == 4)
        measure_whole(under, base, column, row, 4, square);
    else if (side == 8)
        measure_whole(under, base, column, row, 8, square);
    else
        measure_whole(under, base, column, row, MAX_SIDE, square);
}

/* Sets `halves` and `quarters`. */
static void measure_errors(talus_patch *patch, const talus_patch *base)
{
    footprint under = {.stride = (size_t)base->samples.width,
                       .side = 2 << (patch->level - base->level)};
    for (int j = patch->area.row; j < patch->area.row + patch->area.height; j++)
        for (int i = patch->area.column; i < patch->area.column + patch->area.width; i++)
            measure_square(&under, patch, base, i, j);
}

static const talus_square EMPTY_SQUARE = {.low = INFINITY, .high = -INFINITY};

/* Takes in one of the square's cells. */
static void add_cell(talus_square *square, const talus_square *cell)
{
    square->low = talus_minf(square->low, cell->low);
    square->high = talus_maxf(square->high, cell->high);
    square->cells = larger(square->cells, cell->halves);
    square->finer = larger(square->finer, larger(cell->halves, cell->finer));
    for (int k = 0; k < TALUS_SIDES; k++)
        square->finer = larger(square->finer, cell->quarters[k]);
    square->flags |= cell->flags;
}

static talus_region block_of(const talus_patch *finest, int i, int j, int side)
{
    return talus_region_meet((talus_region){i * side, j * side, side + 1, side + 1},
                             finest->samples);
}

static uint16_t flags_of(const talus_patch *finest, talus_region block)
{
    if (!finest->voids)
        return TALUS_HAS_DATA;
    int voids = 0;
    for (int row = block.row; row < block.row + block.height; row++) {
        const uint8_t *const marks =
            finest->voids + talus_region_index(finest->samples, block.column, row);
        for (int x = 0; x < block.width; x++)
            voids += marks[x];
    }
    return (voids > 0 ? TALUS_HAS_VOIDS : 0) |
           (voids < block.width * block.height ? TALUS_HAS_DATA : 0);
}

static talus_square range_of(const talus_patch *finest, talus_region block)
{
    talus_square square = EMPTY_SQUARE;
    for (int row = block.row; row < block.row + block.height; row++) {
        const float *const heights =
            finest->heights + talus_region_index(finest->samples, block.column, row);
        for (int x = 0; x < block.width; x++) {
            square.low = talus_minf(square.low, heights[x]);
            square.high = talus_maxf(square.high, heights[x]);
        }
    }
    square.flags = flags_of(finest, block);
    return square;
}

bool talus_measure_finest(talus_patch *patch, talus_error *error)
{
    patch->squares = talus_allocate(talus_region_size(patch->area), sizeof(talus_square), error);
    if (!patch->squares)
        return false;
    for (int j = patch->area.row; j < patch->area.row + patch->area.height; j++)
        for (int i = patch->area.column; i < patch->area.column + patch->area.width; i++)
            *talus_patch_square(patch, i, j) = range_of(patch, block_of(patch, i, j, 2));
    measure_errors(patch, patch);
    return true;
}

static bool begin_coarser(const talus_patch *finer, int steps, talus_patch *coarser,
                          talus_error *error)
{
    *coarser =
        talus_patch_over(finer->last, finer->level + steps, talus_area_coarser(finer->area, steps));
    if (!talus_patch_allocate(coarser, true, error))
        return false;
    for (size_t i = 0; i < talus_region_size(coarser->area); i++)
        coarser->squares[i] = EMPTY_SQUARE;
    return talus_patch_copy(coarser, finer, error);
}

bool talus_measure_next(const talus_patch *base, const talus_patch *finer, talus_patch *coarser,
                        talus_error *error)
{
    if (!begin_coarser(finer, 1, coarser, error))
        return false;
    for (int j = finer->area.row; j < finer->area.row + finer->area.height; j++)
        for (int i = finer->area.column; i < finer->area.column + finer->area.width; i++)
            add_cell(talus_patch_square(coarser, i / 2, j / 2), talus_patch_square(finer, i, j));
    measure_errors(coarser, base);
    return true;
}

enum { RUN = 32 }; /* cells side by side that are measured together */

/* For each column of a run: the range of its heights, and of how far they lie off their cell. */
typedef struct column_ranges {
    float low[RUN * CELL + 1], high[RUN * CELL + 1], below[RUN * CELL + 1], above[RUN * CELL + 1];
} column_ranges;

/* Down a column, a cell's triangles are a line with one bend: from `top` it falls by `slope` a row,
 * and by `twist` more for each row past `bend`. The last column is the east edge of the last cell.
 */
static TALUS_INLINE void scan_run(const float *north, size_t stride, int cells, int parity,
                                  column_ranges *restrict ranges)
{
    float origin[RUN * CELL + CELL], top[RUN * CELL + CELL], slope[RUN * CELL + CELL];
    float twist[RUN * CELL + CELL], bend[RUN * CELL + CELL];
    const float *const south = north + CELL * stride;
    const int last = cells * CELL;
    for (int west = 0; west <= last; west += CELL) {
        const int east = talus_mini(west + CELL, last);
        const float nw = north[west], across = north[east] - nw;
        const float down_west = (south[west] - nw) / CELL;
        const float down_east = (south[east] - north[east]) / CELL;
        const bool rising = (parity + west / CELL) % 2;
#pragma omp simd
        for (int x = 0; x < CELL; x++) {
            origin[west + x] = nw;
            top[west + x] = across * ((float)x / CELL);
            slope[west + x] = rising ? down_west : down_east;
            twist[west + x] = rising ? down_east - down_west : down_west - down_east;
            bend[west + x] = rising ? (float)(CELL - x) : (float)x;
        }
    }
#pragma omp simd
    for (int x = 0; x <= last; x++) {
        float low = INFINITY, high = -INFINITY, below = 0, above = 0;
#pragma GCC unroll 9
        for (int y = 0; y <= CELL; y++) {
            const float height = north[(size_t)y * stride + (size_t)x];
            const float off = (height - origin[x]) - (top[x] + slope[x] * (float)y +
                                                      twist[x] * talus_maxf((float)y - bend[x], 0));
            low = talus_minf(low, height);
            high = talus_maxf(high, height);
            below = talus_minf(below, off);
            above = talus_maxf(above, off);
        }
        ranges->low[x] = low;
        ranges->high[x] = high;
        ranges->below[x] = below;
        ranges->above[x] = above;
    }
}

static TALUS_AVX2 void scan_run_avx2(const float *north, size_t stride, int cells, int parity,
                                     column_ranges *restrict ranges)
{
    scan_run(north, stride, cells, parity, ranges);
}

/* A smaller triangle has its corners on the ground, so it lies between `below` and `above` too. */
static talus_square cell_of(const column_ranges *ranges, int first)
{
    talus_square cell = EMPTY_SQUARE;
    float below = 0, above = 0;
    for (int x = first; x <= first + CELL; x++) {
        cell.low = talus_minf(cell.low, ranges->low[x]);
        cell.high = talus_maxf(cell.high, ranges->high[x]);
        below = talus_minf(below, ranges->below[x]);
        above = talus_maxf(above, ranges->above[x]);
    }
    const double rounding = ((double)cell.high - cell.low) * 0x1p-18;
    cell.halves = talus_shorten_error(talus_maxf(above, -below) + rounding);
    cell.finer = talus_shorten_error((double)above - below + rounding);
    return cell;
}

static void add_row_of_cells(const talus_patch *finest, int j, bool avx2, talus_patch *third)
{
    const int first = third->samples.column, end = first + third->samples.width - 1;
    const int whole_end =
        (j + 1) * CELL <= finest->last.row ? talus_mini(end, finest->last.column / CELL) : first;
    for (int i = first; i < whole_end; i += RUN) {
        const float *const north =
            finest->heights + talus_region_index(finest->samples, i * CELL, j * CELL);
        const int cells = talus_mini(RUN, whole_end - i);
        column_ranges ranges;
        if (avx2)
            scan_run_avx2(north, (size_t)finest->samples.width, cells, i + j, &ranges);
        else
            scan_run(north, (size_t)finest->samples.width, cells, i + j, &ranges);
        for (int k = 0; k < cells; k++) {
            talus_square cell = cell_of(&ranges, k * CELL);
            cell.flags = flags_of(finest, block_of(finest, i + k, j, CELL));
            add_cell(talus_patch_square(third, (i + k) / 2, j / 2), &cell);
        }
    }
    for (int i = whole_end; i < end; i++) { /* cut short by the terrain's edge */
        talus_square cell = range_of(finest, block_of(finest, i, j, CELL));
        cell.halves = talus_shorten_error(((double)cell.high - cell.low) * (1 + 0x1p-18));
        add_cell(talus_patch_square(third, i / 2, j / 2), &cell);
    }
}

bool talus_measure_third(const talus_patch *finest, talus_compute compute, talus_patch *third,
                         talus_error *error)
{
    if (!begin_coarser(finest, TALUS_BASE_STEP, third, error))
        return false;
    for (int j = third->samples.row; j < third->samples.row + third->samples.height - 1; j++)
        add_row_of_cells(finest, j, talus_use_avx2(compute), third);
    measure_errors(third, third);
    return true;
}

/* No triangle is further off than the range of its square. */
static void flood_square(talus_square *square, float level)
{
    if (!(square->flags & TALUS_HAS_DATA))
        *square = (talus_square){level, level, .flags = square->flags};
    square->low = talus_minf(square->low, level);
    square->high = talus_maxf(square->high, level);
    const talus_short_error range = talus_shorten_error((double)square->high - square->low);
    square->halves = larger(square->halves, range);
    square->finer = larger(square->finer, range);
    for (int k = 0; k < TALUS_SIDES; k++)
        square->quarters[k] = larger(square->quarters[k], range);
}

void talus_patch_flood(talus_patch *patch, float level)
{
    for (size_t i = 0; patch->voids && i < talus_region_size(patch->samples); i++)
        patch->heights[i] = patch->voids[i] ? level : patch->heights[i];
    for (size_t i = 0; patch->squares && i < talus_region_size(patch->area); i++)
        if (patch->squares[i].flags & TALUS_HAS_VOIDS)
            flood_square(&patch->squares[i], level);
}
