#include "graphics/roam/fifo_threshold.h"

#include "util/memory.h"

#include <stdlib.h>

enum { BIN_SHIFT = 16, BITS_OF_ONE = 0x3f800000, LAST_BIN = TALUS_PRIORITY_BINS - 1 };

/* For a priority of 1 or more. */
static int bin_of(float priority)
{
    int32_t bits;
    memcpy(&bits, &priority, sizeof bits);
    return talus_mini((bits - BITS_OF_ONE) >> BIN_SHIFT, LAST_BIN);
}

static float start_of_bin(int bin)
{
    const int32_t bits = BITS_OF_ONE + (bin << BIN_SHIFT);
    float priority;
    memcpy(&priority, &bits, sizeof priority);
    return priority;
}

static int cost_of(const talus_shape *shape, const talus_fifo_queue *queue,
                   const talus_fifo_run *run, size_t i)
{
    return run->kind == TALUS_FIFO_BOUNDARY
               ? talus_diamond_split_cost(shape, run->level, queue->centres[i])
               : 2;
}

void talus_threshold_begin(talus_fifo_threshold *threshold)
{
    memset(threshold->bins, 0, sizeof threshold->bins);
    threshold->required = 2;
}

void talus_threshold_add(talus_fifo_threshold *threshold, const talus_shape *shape,
                         const talus_fifo_queue *queue, const talus_fifo_run *run)
{
    size_t required = 0;
    for (size_t i = run->begin; i < run->end; i++) {
        const float priority = queue->priorities[i].own;
        const size_t cost = (size_t)cost_of(shape, queue, run, i);
        const size_t if_required = cost * (priority == INFINITY);
        required += if_required;
        threshold->bins[bin_of(priority)] += cost - if_required;
    }
    threshold->required += required;
}

/* The bin in which the budget runs out, or -1. `above` gets the triangles of higher priority. */
static int last_bin_begun(const talus_fifo_threshold *threshold, size_t budget, size_t *above)
{
    int bin = LAST_BIN;
    for (*above = threshold->required; bin >= 0 && *above + threshold->bins[bin] <= budget; bin--)
        *above += threshold->bins[bin];
    return bin;
}

float talus_threshold_so_far(const talus_fifo_threshold *threshold, size_t budget)
{
    size_t above;
    const int bin = last_bin_begun(threshold, budget, &above);
    return bin < 0 ? 0 : start_of_bin(bin);
}

static int by_falling_priority(const void *a, const void *b)
{
    const talus_priced_split *const first = a, *const second = b;
    return (first->priority < second->priority) - (first->priority > second->priority);
}

float talus_threshold_exact(talus_fifo_threshold *threshold, const talus_split_criterion *criterion,
                            const talus_fifo_queue queues[TALUS_FIFO_QUEUES],
                            const talus_fifo_run *runs, size_t run_count, talus_error *error)
{
    size_t triangles, count = 0;
    const int bin = last_bin_begun(threshold, criterion->max_count, &triangles);
    for (const talus_fifo_run *run = runs; run < runs + run_count; run++) {
        const talus_fifo_queue *const queue = &queues[run->kind];
        if (!talus_reserve(&threshold->splits, &threshold->capacity, count + run->end - run->begin,
                           sizeof *threshold->splits, error))
            return 0;
        for (size_t i = run->begin; i < run->end; i++) {
            const float priority = queue->priorities[i].own;
            if (bin_of(priority) == bin && priority < INFINITY)
                threshold->splits[count++] =
                    (talus_priced_split){priority, cost_of(&criterion->tree->shape, queue, run, i)};
        }
    }
    qsort(threshold->splits, count, sizeof *threshold->splits, by_falling_priority);
    const talus_priced_split *split = threshold->splits;
    while ((triangles += (size_t)split->cost) <= criterion->max_count)
        split++;
    return split->priority;
}

void talus_fifo_keep_above(talus_fifo_queue *queue, talus_fifo_run *run, float priority)
{
    size_t kept = queue->tail;
    for (size_t i = run->begin; i < run->end; i++) {
        const talus_fifo_priorities *const priorities = &queue->priorities[i];
        int dropped = 0;
#pragma GCC unroll 4
        for (int k = 0; k < TALUS_CHILDREN; k++)
            dropped |= (priorities->children[k] <= priority) << TALUS_CHILD_BITS * k;
        queue->centres[kept] = queue->centres[i];
        queue->children[kept] =
            (talus_children)(queue->children[i] & ~(dropped * TALUS_CHILD_SPLIT));
        kept += priorities->own > priority;
    }
    run->begin = queue->tail;
    run->end = queue->tail = kept;
}
