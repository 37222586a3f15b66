/* Pit filling, as in Barnes, Lehman and Mulla, "Priority-flood: an optimal depression-filling and
 * watershed-labeling algorithm for digital elevation models" (2014). Points are visited from the
 * edge inwards, lowest first, and each is raised above the point that it was reached from. So every
 * visited point has a path down to the edge.
 *
 * The priority queue is an array of buckets by height. Within one the order is first in, first out,
 * so a pit may be filled by up to a bucket's height too much. */
#include "terrain/generate/erosion.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>

enum { UNVISITED = 0, LAST = -1 };

/* Each bucket is a linked list. A link is a point's index + 1, so that 0 is free to mean none. */
typedef struct bucket_queue {
    float *heights;
    int32_t *next; /* for each point: a link to the next in its bucket, LAST, or UNVISITED */
    struct bucket {
        int32_t head, tail;
    } * buckets;
    int bucket_count;
    float lowest, buckets_per_metre;
} bucket_queue;

/* Raises a point that is not yet visited to `least_height`, and queues it. */
static void visit(const bucket_queue *queue, int32_t point, float least_height)
{
    if (queue->next[point] != UNVISITED)
        return;
    const float height = queue->heights[point] = talus_maxf(queue->heights[point], least_height);
    const int index = (int)((height - queue->lowest) * queue->buckets_per_metre);
    struct bucket *const bucket = &queue->buckets[talus_mini(index, queue->bucket_count - 1)];
    *(bucket->head ? &queue->next[bucket->tail - 1] : &bucket->head) = point + 1;
    bucket->tail = point + 1;
    queue->next[point] = LAST;
}

static void flood(const bucket_queue *queue, int width, int height, float least_drop)
{
    for (int x = 0; x < width; x++) {
        visit(queue, x, queue->lowest);
        visit(queue, (height - 1) * width + x, queue->lowest);
    }
    for (int y = 0; y < height; y++) {
        visit(queue, y * width, queue->lowest);
        visit(queue, y * width + width - 1, queue->lowest);
    }
    /* A step off the west or east edge wraps to the other, which is already visited. */
    const int32_t steps[] = {-1, 1, -width, width, -width - 1, -width + 1, width - 1, width + 1};
    for (int index = 0; index < queue->bucket_count; index++)
        for (int32_t entry = queue->buckets[index].head; entry > 0;
             entry = queue->next[entry - 1]) {
            const float above = queue->heights[entry - 1] + least_drop;
            for (size_t k = 0; k < TALUS_COUNT(steps); k++) {
                const int32_t neighbour = entry - 1 + steps[k];
                if (neighbour >= 0 && neighbour < width * height)
                    visit(queue, neighbour, above);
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
    bucket_queue queue = {.heights = heights.at, .bucket_count = 8192, .lowest = lowest};
    queue.buckets_per_metre = (float)queue.bucket_count / (highest - lowest + 1);
    queue.next = talus_allocate(count, sizeof *queue.next, error);
    queue.buckets = talus_allocate((size_t)queue.bucket_count, sizeof *queue.buckets, error);
    const bool ready = queue.next && queue.buckets;
    if (ready)
        flood(&queue, heights.width, heights.height, least_drop);
    free(queue.next);
    free(queue.buckets);
    return ready;
}
