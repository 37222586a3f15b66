/* Stream-power erosion, solved down the drainage tree as in Braun and Willett (2013). Where uplift
 * and erosion balance, a stream's gradient falls as its catchment grows; each round moves every
 * point part of the way to that balance. Water picks among the ways down at random, round by round,
 * which hides the grid's eight directions. */
#include "terrain/generate/erosion.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/generate/noise.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { NOWHERE = 0, WAYS = 9, RUN = 64, THREADED_POINTS = 60000 };

static const int WAY_X[WAYS] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
static const int WAY_Y[WAYS] = {0, 0, 0, 1, -1, 1, -1, -1, 1};
static const float WAY_LENGTH[WAYS] = {0, 1, 1, 1, 1, 1.4142F, 1.4142F, 1.4142F, 1.4142F};

static const float WANDER = 0.6F;   /* how far chance can favour one way down over another */
static const float STEEPEST = 1.1F; /* the gradient below a crest, for an uplift of 1 */
/* Catchments, as the roots of their areas in metres, at which streams begin to flatten out. */
static const float GULLY_SPAN = 200, RIVER_SPAN = 6000;

typedef struct drainage {
    int32_t offsets[WAYS];
    uint8_t *way;     /* that water leaves each point by */
    uint8_t *inflows; /* how many neighbours have yet to drain into it */
    int32_t *order;   /* every point before the one it drains to */
    float *area;      /* of its catchment, in points */
} drainage;

static int thread_count(const talus_erosion *erosion)
{
    return talus_grid_count(erosion->heights) > THREADED_POINTS
               ? talus_thread_count(erosion->compute)
               : 1;
}

static void route_row(uint8_t *restrict ways, talus_grid heights, int y, uint32_t seed)
{
    for (int first = 0; first < heights.width; first += RUN) {
        const int count = talus_mini(RUN, heights.width - first);
        const float *const here = talus_grid_row(heights, y) + first;
        float best[RUN] = {0}, lean_x[RUN], lean_y[RUN];
        int32_t choice[RUN];
        for (int x = 0; x < RUN; x++) {
            lean_x[x] = WANDER * talus_white_noise(seed, (uint32_t)(first + x), (uint32_t)y);
            lean_y[x] = WANDER * talus_white_noise(~seed, (uint32_t)(first + x), (uint32_t)y);
            choice[x] = NOWHERE;
        }
        for (int way = NOWHERE + 1; way < WAYS; way++) {
            if (y + WAY_Y[way] < 0 || y + WAY_Y[way] >= heights.height)
                continue;
            const float *const there = talus_grid_row(heights, y + WAY_Y[way]) + first;
            const float nearness = 1 / WAY_LENGTH[way];
            const float east = (float)WAY_X[way] * nearness, south = (float)WAY_Y[way] * nearness;
            const int aside = WAY_X[way], end = talus_mini(count, heights.width - first - aside);
            for (int x = first + aside < 0; x < end; x++) {
                const float pull = (here[x] - there[x + aside]) * nearness *
                                   (1 + east * lean_x[x] + south * lean_y[x]);
                /* Later ways have larger numbers, so this needs no branch. */
                choice[x] = talus_maxi(choice[x], -(pull > best[x]) & way);
                best[x] = talus_maxf(pull, best[x]);
            }
        }
        for (int x = 0; x < count; x++)
            ways[first + x] = (uint8_t)choice[x];
    }
}

static void route(const drainage *flow, const talus_erosion *erosion, int round)
{
    const talus_grid heights = erosion->heights;
#pragma omp parallel for num_threads(thread_count(erosion))
    for (int y = 0; y < heights.height; y++)
        route_row(flow->way + (size_t)y * (size_t)heights.width, heights, y,
                  erosion->seed + (uint32_t)round);
}

/* Orders the points from the springs down, adding up catchments on the way. */
static void gather(drainage flow, int32_t count)
{
    memset(flow.inflows, 0, (size_t)count);
    for (int32_t point = 0; point < count; point++) {
        if (flow.way[point] != NOWHERE)
            flow.inflows[point + flow.offsets[flow.way[point]]]++;
        flow.area[point] = 1;
    }
    int32_t queued = 0;
    for (int32_t point = 0; point < count; point++) {
        flow.order[queued] = point;
        queued += flow.inflows[point] == 0;
    }
    for (int32_t done = 0; done < queued; done++) {
        const int32_t point = flow.order[done], below = point + flow.offsets[flow.way[point]];
        if (below == point)
            continue;
        flow.area[below] += flow.area[point];
        flow.order[queued] = below;
        queued += --flow.inflows[below] == 0;
    }
}

/* Turns each catchment into the drop to the next point downstream that balances the uplift. */
static void balance(const drainage *flow, const talus_erosion *erosion)
{
    const size_t count = talus_grid_count(erosion->heights);
    const float cell = erosion->cell, *const uplift = erosion->uplift;
    float *const area = flow->area;
#pragma omp parallel for num_threads(thread_count(erosion))
    for (size_t point = 0; point < count; point++) {
        const float span = sqrtf(area[point]) * cell;
        area[point] = STEEPEST * cell * uplift[point] /
                      sqrtf((1 + span / GULLY_SPAN) * (1 + span / RIVER_SPAN));
    }
}

static void carve(drainage flow, float *heights, int32_t count, float pace)
{
    for (int32_t k = count - 1; k >= 0; k--) {
        const int32_t point = flow.order[k];
        const int way = flow.way[point];
        const float below = heights[point + flow.offsets[way]];
        const float drop = flow.area[point] * WAY_LENGTH[way];
        const float height = talus_mixf(heights[point], below + drop, pace);
        heights[point] = talus_maxf(height, below + 0.05F * drop);
    }
}

bool talus_erode(const talus_erosion *erosion, talus_error *error)
{
    const size_t count = talus_grid_count(erosion->heights);
    drainage flow = {.way = talus_allocate(count, sizeof *flow.way, error),
                     .inflows = talus_allocate(count, sizeof *flow.inflows, error),
                     .order = talus_allocate(count + 1, sizeof *flow.order, error),
                     .area = talus_allocate(count, sizeof *flow.area, error)};
    for (int way = 0; way < WAYS; way++)
        flow.offsets[way] = WAY_Y[way] * erosion->heights.width + WAY_X[way];
    bool going = flow.way && flow.inflows && flow.order && flow.area &&
                 talus_fill_pits(erosion->heights, erosion->cell * 1e-3F, error);
    for (int round = 0; going && round < erosion->rounds; round++) {
        route(&flow, erosion, round);
        gather(flow, (int32_t)count);
        if (erosion->rivers.pixels && round == erosion->rounds - 1)
            talus_paint_rivers(erosion->rivers, flow.area, erosion->cell);
        balance(&flow, erosion);
        carve(flow, erosion->heights.at, (int32_t)count, erosion->pace);
        going = talus_progress_report(erosion->progress, (round + 1.0) / erosion->rounds, error);
    }
    free(flow.way);
    free(flow.inflows);
    free(flow.order);
    free(flow.area);
    return going;
}
