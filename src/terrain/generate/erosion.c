/* Stream-power erosion. Where uplift U and erosion balance, a stream's gradient falls as its
 * drainage area A grows. Here that steady gradient is
 *
 *   S = MAX_GRADIENT * U / sqrt((1 + sqrt(A) / GULLY_LENGTH) * (1 + sqrt(A) / RIVER_LENGTH))
 *
 * which tends to the stream-power law's S ~ U / sqrt(A) for large rivers. Each iteration
 *
 *   1. gives each point a receiver, the one of its eight neighbours that it drains to (D8);
 *   2. orders the points from the sources down, and adds up their drainage areas;
 *   3. from the outlets up, moves each point towards its receiver's new height + S * distance.
 *
 * Step 3 leaves every point above its receiver, so it makes no new pit. Ordering the drainage tree
 * makes each iteration O(n), as in Braun and Willett, "A very efficient O(n), implicit and parallel
 * method to solve the stream power equation governing fluvial incision and landscape evolution"
 * (2013). */
#include "terrain/generate/erosion.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/generate/noise.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    OUTLET = 0, /* the direction of a point with no lower neighbour, which is its own receiver */
    DIRECTIONS = 9,
    BATCH = 64,                /* points routed together */
    MOST_SERIAL_POINTS = 60000 /* too few to be worth waking threads for */
};

static const int STEP_X[DIRECTIONS] = {0, 1, -1, 0, 0, 1, -1, 1, -1};
static const int STEP_Y[DIRECTIONS] = {0, 0, 0, 1, -1, 1, -1, -1, 1};
static const float STEP_LENGTH[DIRECTIONS] = {0, 1, 1, 1, 1, 1.4142F, 1.4142F, 1.4142F, 1.4142F};

static const float JITTER = 0.6F; /* each component of the bias in route_row is within this */
static const float MAX_GRADIENT = 1.1F;
static const float GULLY_LENGTH = 200, RIVER_LENGTH = 6000; /* metres */

typedef struct drainage {
    const talus_erosion *erosion;
    uint32_t seed;               /* of this iteration */
    int32_t offsets[DIRECTIONS]; /* from a point to its neighbour */
    uint8_t *direction;          /* from each point to its receiver */
    uint8_t *donors; /* how many of the points that drain to it are not yet in `order` */
    int32_t *order;  /* every point before its receiver */
    float *area;     /* in points, until find_steady_drops overwrites it */
} drainage;

/* Picks the neighbour with the greatest gradient * (1 + direction . bias). The bias is random for
 * each point and iteration, or valleys would follow the grid's eight directions. */
static void route_row(uint8_t *restrict directions, talus_grid heights, int y, uint32_t seed)
{
    for (int first = 0; first < heights.width; first += BATCH) {
        const int count = talus_mini(BATCH, heights.width - first);
        const float *const here = talus_grid_row(heights, y) + first;
        float best[BATCH] = {0}, bias_x[BATCH], bias_y[BATCH];
        int32_t choice[BATCH];
        for (int x = 0; x < BATCH; x++) {
            bias_x[x] = JITTER * talus_white_noise(seed, (uint32_t)(first + x), (uint32_t)y);
            bias_y[x] = JITTER * talus_white_noise(~seed, (uint32_t)(first + x), (uint32_t)y);
            choice[x] = OUTLET;
        }
        for (int direction = OUTLET + 1; direction < DIRECTIONS; direction++) {
            const int dx = STEP_X[direction], dy = STEP_Y[direction];
            if (y + dy < 0 || y + dy >= heights.height)
                continue;
            const float *const there = talus_grid_row(heights, y + dy) + first;
            const float per_length = 1 / STEP_LENGTH[direction];
            const float east = (float)dx * per_length, south = (float)dy * per_length;
            /* Leaves out a point whose neighbour is off the west or the east edge. */
            const int begin = first + dx < 0, end = talus_mini(count, heights.width - first - dx);
            for (int x = begin; x < end; x++) {
                const float score = (here[x] - there[x + dx]) * per_length *
                                    (1 + east * bias_x[x] + south * bias_y[x]);
                /* if (score > best) choice = direction, with no branch: directions only grow. */
                choice[x] = talus_maxi(choice[x], -(score > best[x]) & direction);
                best[x] = talus_maxf(score, best[x]);
            }
        }
        for (int x = 0; x < count; x++)
            directions[first + x] = (uint8_t)choice[x];
    }
}

static void route_rows(const void *context, talus_chunk rows)
{
    const drainage *const flow = context;
    const talus_grid heights = flow->erosion->heights;
    for (int y = rows.begin; y < rows.end; y++)
        route_row(flow->direction + (size_t)y * (size_t)heights.width, heights, y, flow->seed);
}

/* A topological sort of the drainage tree, with `order` as its queue. A point is always written,
 * and kept by advancing `queued`, which spares a branch that cannot be predicted. */
static void accumulate_flow(drainage flow, int32_t count)
{
    memset(flow.donors, 0, (size_t)count);
    for (int32_t point = 0; point < count; point++) {
        if (flow.direction[point] != OUTLET)
            flow.donors[point + flow.offsets[flow.direction[point]]]++;
        flow.area[point] = 1;
    }
    int32_t queued = 0;
    for (int32_t point = 0; point < count; point++) {
        flow.order[queued] = point;
        queued += flow.donors[point] == 0;
    }
    for (int32_t done = 0; done < queued; done++) {
        const int32_t point = flow.order[done];
        const int32_t receiver = point + flow.offsets[flow.direction[point]];
        if (receiver == point)
            continue;
        flow.area[receiver] += flow.area[point];
        flow.order[queued] = receiver;
        queued += --flow.donors[receiver] == 0;
    }
}

/* Replaces each drainage area with S * cell, the steady drop over one cell. */
static void find_steady_drops(const void *context, talus_chunk rows)
{
    const drainage *const flow = context;
    const size_t width = (size_t)flow->erosion->heights.width;
    const float cell = flow->erosion->cell, *const uplift = flow->erosion->uplift;
    float *const area = flow->area;
    for (size_t point = (size_t)rows.begin * width; point < (size_t)rows.end * width; point++) {
        const float length = sqrtf(area[point]) * cell;
        area[point] = MAX_GRADIENT * cell * uplift[point] /
                      sqrtf((1 + length / GULLY_LENGTH) * (1 + length / RIVER_LENGTH));
    }
}

static void relax_heights(drainage flow, float *heights, int32_t count, float relaxation)
{
    const float *const steady_drops = flow.area;
    for (int32_t k = count - 1; k >= 0; k--) {
        const int32_t point = flow.order[k];
        const int direction = flow.direction[point];
        const float below = heights[point + flow.offsets[direction]];
        const float drop = steady_drops[point] * STEP_LENGTH[direction];
        const float height = talus_mixf(heights[point], below + drop, relaxation);
        heights[point] = talus_maxf(height, below + 0.05F * drop);
    }
}

static void for_all_rows(const drainage *flow, talus_loop_body *body)
{
    const talus_grid heights = flow->erosion->heights;
    const int chunk_size = talus_grid_count(heights) > MOST_SERIAL_POINTS
                               ? talus_rows_a_chunk(heights.width)
                               : heights.height;
    talus_parallel_for(flow->erosion->compute, 0, heights.height, chunk_size, body, flow);
}

bool talus_erode(const talus_erosion *erosion, talus_error *error)
{
    const size_t count = talus_grid_count(erosion->heights);
    drainage flow = {.erosion = erosion,
                     .direction = talus_allocate(count, sizeof *flow.direction, error),
                     .donors = talus_allocate(count, sizeof *flow.donors, error),
                     .order = talus_allocate(count + 1, sizeof *flow.order, error),
                     .area = talus_allocate(count, sizeof *flow.area, error)};
    for (int direction = 0; direction < DIRECTIONS; direction++)
        flow.offsets[direction] = STEP_Y[direction] * erosion->heights.width + STEP_X[direction];
    bool ok = flow.direction && flow.donors && flow.order && flow.area &&
              talus_fill_pits(erosion->heights, erosion->cell * 1e-3F, error);
    for (int iteration = 0; ok && iteration < erosion->iterations; iteration++) {
        flow.seed = erosion->seed + (uint32_t)iteration;
        for_all_rows(&flow, route_rows);
        accumulate_flow(flow, (int32_t)count);
        if (erosion->rivers.pixels && iteration == erosion->iterations - 1)
            talus_draw_rivers(erosion->rivers, flow.area, erosion->cell);
        for_all_rows(&flow, find_steady_drops);
        relax_heights(flow, erosion->heights.at, (int32_t)count, erosion->relaxation);
        ok = talus_progress_report(erosion->progress, (iteration + 1.0) / erosion->iterations,
                                   error);
    }
    free(flow.direction);
    free(flow.donors);
    free(flow.order);
    free(flow.area);
    return ok;
}
