/* Priority-flood (Barnes, Lehman and Mulla, 2014): the flood rises from the edge, and lifts each
 * point that it reaches above the point that it came from. Buckets stand in for the priority queue.
 */
#include "terrain/generate/erosion.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>

enum { DRY = 0, LAST = -1 };

/* Each bucket is a first-in, first-out list of points, numbered from 1. */
typedef struct flood {
    float *heights;
    int32_t *next; /* for each point: the one after it in its bucket, LAST, or DRY */
    struct bucket {
        int32_t head, tail;
    } * buckets;
    int bucket_count;
    float lowest, buckets_a_metre;
} flood;

static void reach(const flood *water, int32_t point, float least_height)
{
    if (water->next[point] != DRY)
        return;
    const float height = water->heights[point] = talus_maxf(water->heights[point], least_height);
    const int place = (int)((height - water->lowest) * water->buckets_a_metre);
    struct bucket *const bucket = &water->buckets[talus_mini(place, water->bucket_count - 1)];
    *(bucket->head ? &water->next[bucket->tail - 1] : &bucket->head) = point + 1;
    bucket->tail = point + 1;
    water->next[point] = LAST;
}

static void rise(const flood *water, int width, int height, float least_drop)
{
    for (int x = 0; x < width; x++) {
        reach(water, x, water->lowest);
        reach(water, (height - 1) * width + x, water->lowest);
    }
    for (int y = 0; y < height; y++) {
        reach(water, y * width, water->lowest);
        reach(water, y * width + width - 1, water->lowest);
    }
    /* A step off the side lands on the far edge, which is already wet. */
    const int32_t steps[] = {-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1};
    for (int place = 0; place < water->bucket_count; place++)
        for (int32_t entry = water->buckets[place].head; entry > 0;
             entry = water->next[entry - 1]) {
            const float above = water->heights[entry - 1] + least_drop;
            for (size_t k = 0; k < TALUS_COUNT(steps); k++) {
                const int32_t neighbour = entry - 1 + steps[k];
                if (neighbour >= 0 && neighbour < width * height)
                    reach(water, neighbour, above);
            }
        }
}

bool talus_fill_pits(talus_grid heights, float least_drop, talus_error *error)
{
    const size_t count = talus_grid_count(heights);
    float lowest = heights.at[0], highest = lowest;
    for (size_t k = 0; k < count; k++) {
        lowest = talus_minf(heights.at[k], lowest);
        highest = talus_maxf(heights.at[k], highest);
    }
    flood water = {.heights = heights.at, .bucket_count = 8192, .lowest = lowest};
    water.buckets_a_metre = (float)water.bucket_count / (highest - lowest + 1);
    water.next = talus_allocate(count, sizeof *water.next, error);
    water.buckets = talus_allocate((size_t)water.bucket_count, sizeof *water.buckets, error);
    const bool ready = water.next && water.buckets;
    if (ready)
        rise(&water, heights.width, heights.height, least_drop);
    free(water.next);
    free(water.buckets);
    return ready;
}
