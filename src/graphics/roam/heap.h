/* A binary heap of diamonds, with the largest key on top. */
#ifndef TALUS_GRAPHICS_ROAM_HEAP_H
#define TALUS_GRAPHICS_ROAM_HEAP_H

#include "talus/base.h"

typedef struct talus_heap_entry {
    double key;
    uint32_t diamond;
} talus_heap_entry;

typedef struct talus_heap {
    talus_heap_entry *entries;
    size_t count, capacity;
} talus_heap;

/* All zeros if the heap is empty. */
static inline talus_heap_entry talus_heap_top(const talus_heap *heap)
{
    return heap->count ? heap->entries[0] : (talus_heap_entry){0, 0};
}

/* There must be room. */
static inline void talus_heap_push(talus_heap *heap, talus_heap_entry entry)
{
    size_t at = heap->count++;
    for (; at > 0 && heap->entries[(at - 1) / 2].key < entry.key; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static inline void talus_heap_pop(talus_heap *heap)
{
    const talus_heap_entry last = heap->entries[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
        child += heap->entries[child + 1].key > heap->entries[child].key;
        if (child >= heap->count || heap->entries[child].key <= last.key)
            break;
        heap->entries[at] = heap->entries[child];
    }
    heap->entries[at] = last;
}

#endif
