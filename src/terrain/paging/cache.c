/* Each update walks the pages from the coarsest down, best first, and marks those that it keeps or
 * asks for. A page is marked only after its *parents*, the coarser pages that touch it. Evicting by
 * the oldest mark, and the finest first, therefore never takes a parent from under a page. */
#include "terrain/paging/cache.h"

#include "platform/parallel.h"
#include "util/changes.h"
#include "util/hash.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    BUCKETS = 1 << 13,
    KEPT_CHANGES = 1 << 12,
    MAX_FAILURES = 16, /* causes that are reported */
    PAGE_BYTES = TALUS_PAGE_DIAMONDS * sizeof(talus_page_bounds) +
                 (TALUS_PAGE_CELLS + 1) * (TALUS_PAGE_CELLS + 1) * 9 / 2
};

typedef enum page_state {
    QUEUED,  /* or being read */
    ARRIVED, /* but not yet shown, as a parent is not */
    SHOWN,
    FAILED
} page_state;

typedef struct entry {
    struct entry *next;
    talus_page_key key;
    page_state state;
    talus_page *page;
    uint64_t mark;                 /* the last update that wanted it */
    talus_page_bounds children[4]; /* the page's, so that a walk need not touch it */
} entry;

typedef struct candidate {
    double priority;
    talus_page_key key;
} candidate;

struct talus_page_cache {
    talus_levels *levels;
    talus_page_queue *queue;
    entry *buckets[BUCKETS];
    int first_whole; /* the finest level that is a single page */
    float flood;
    uint64_t updates, revision;
    talus_page_key changes[KEPT_CHANGES];
    talus_page_counts counts;
    size_t loaded, marked, room; /* in pages */
    talus_page_request *requests;
    candidate *heap;
    size_t request_count, request_capacity, heap_count, heap_capacity;
    talus_error failures[MAX_FAILURES];
    size_t failure_count, failures_told;
};

static size_t bucket_of(talus_page_key key)
{
    const uint64_t number = (uint64_t)key.level << 48 | (uint64_t)key.j << 24 | (uint64_t)key.i;
    return (size_t)(talus_hash_word(0, number) % BUCKETS);
}

static entry *find(const talus_page_cache *cache, talus_page_key key)
{
    entry *at = cache->buckets[bucket_of(key)];
    while (at && (at->key.level != key.level || at->key.i != key.i || at->key.j != key.j))
        at = at->next;
    return at;
}

static entry *add(talus_page_cache *cache, talus_page_key key, talus_error *error)
{
    entry *const added = talus_allocate(1, sizeof *added, error);
    if (added) {
        *added = (entry){cache->buckets[bucket_of(key)], key, .state = QUEUED};
        cache->buckets[bucket_of(key)] = added;
    }
    return added;
}

static void record_change(talus_page_cache *cache, talus_page_key key)
{
    cache->changes[cache->revision++ % KEPT_CHANGES] = key;
}

static void set_page(talus_page_cache *cache, entry *holder, talus_page *page)
{
    cache->counts.bytes += page ? page->bytes : 0;
    cache->counts.bytes -= holder->page ? holder->page->bytes : 0;
    cache->loaded = cache->loaded + (page != NULL) - (holder->page != NULL);
    free(holder->page);
    holder->page = page;
    if (page)
        memcpy(holder->children, page->children, sizeof holder->children);
}

static void discard(talus_page_cache *cache, entry *gone)
{
    entry **link = &cache->buckets[bucket_of(gone->key)];
    while (*link != gone)
        link = &(*link)->next;
    *link = gone->next;
    if (gone->state == SHOWN)
        record_change(cache, gone->key);
    set_page(cache, gone, NULL);
    free(gone);
}

static void discard_below(talus_page_cache *cache, int level)
{
    for (size_t i = 0; i < BUCKETS; i++)
        for (entry *at = cache->buckets[i], *next; at; at = next) {
            next = at->next;
            if (at->key.level < level)
                discard(cache, at);
        }
}

void talus_page_cache_add_failure(talus_page_cache *cache, const talus_error *error)
{
    for (size_t i = 0; i < cache->failure_count; i++)
        if (strcmp(cache->failures[i].message, error->message) == 0)
            return;
    if (cache->failure_count < MAX_FAILURES)
        cache->failures[cache->failure_count++] = *error;
}

static bool is_same_flood(float a, float b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void take_result(talus_page_cache *cache, talus_page_result *result)
{
    entry *const asked = find(cache, result->request.key);
    if (!asked || asked->state != QUEUED || !is_same_flood(result->request.flood, cache->flood)) {
        free(result->page);
        return;
    }
    asked->state = result->page ? ARRIVED : FAILED;
    set_page(cache, asked, result->page);
    if (!result->page)
        talus_page_cache_add_failure(cache, &result->error);
}

/* Afterwards, an entry is QUEUED only while it is being read. */
static void collect(talus_page_cache *cache)
{
    size_t begun;
    talus_page_result *results = talus_page_queue_recall(cache->queue, &begun);
    for (size_t i = begun; i < cache->request_count; i++) {
        entry *const recalled = find(cache, cache->requests[i].key);
        if (recalled && recalled->state == QUEUED)
            discard(cache, recalled);
    }
    cache->request_count = 0;
    for (talus_page_result *result; (result = results); free(result)) {
        results = result->next;
        take_result(cache, result);
    }
}

static void push(talus_page_cache *cache, candidate added)
{
    if (!talus_reserve_small_pages(&cache->heap, &cache->heap_capacity, cache->heap_count + 1,
                                   sizeof added, NULL)) {
        cache->counts.refused++;
        return;
    }
    size_t at = cache->heap_count++;
    for (; at > 0 && cache->heap[(at - 1) / 2].priority < added.priority; at = (at - 1) / 2)
        cache->heap[at] = cache->heap[(at - 1) / 2];
    cache->heap[at] = added;
}

static talus_page_key pop(talus_page_cache *cache)
{
    candidate *const heap = cache->heap;
    const talus_page_key best = heap[0].key;
    const candidate moved = heap[--cache->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < cache->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < cache->heap_count && heap[child + 1].priority > heap[child].priority;
        if (heap[child].priority <= moved.priority)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return best;
}

static void consider_children(talus_page_cache *cache, const entry *parent,
                              const talus_page_wishes *wishes)
{
    const talus_last_sample last = cache->levels->index.last;
    const int level = parent->key.level - 1;
    if (level < 0 || !wishes->criterion)
        return;
    const talus_region pages = talus_level_pages(last, level);
    for (int k = 0; k < 4; k++) {
        const talus_page_key key = {level, 2 * parent->key.i + k % 2, 2 * parent->key.j + k / 2};
        if (key.i >= pages.width || key.j >= pages.height)
            continue;
        const double priority = wishes->criterion(wishes->user, key, parent->children[k]);
        if (priority > 0)
            push(cache, (candidate){priority, key});
    }
}

static entry *request(talus_page_cache *cache, talus_page_key key)
{
    entry *const added =
        talus_reserve_small_pages(&cache->requests, &cache->request_capacity,
                                  cache->request_count + 1, sizeof *cache->requests, NULL)
            ? add(cache, key, NULL)
            : NULL;
    if (added)
        cache->requests[cache->request_count++] = (talus_page_request){key, cache->flood};
    return added;
}

/* Marks a page and its ancestors. NULL if it cannot be had, for a failure or for lack of room. */
static const entry *want(talus_page_cache *cache, talus_page_key key,
                         const talus_page_wishes *wishes)
{
    entry *wanted = find(cache, key);
    if (wanted && wanted->mark == cache->updates)
        return wanted->state == FAILED ? NULL : wanted;
    if (wanted && wanted->state == FAILED) {
        wanted->mark = cache->updates;
        cache->counts.failed++;
        return NULL;
    }
    const talus_region touched =
        talus_region_grow((talus_region){key.i, key.j, 1, 1}, 1,
                          talus_level_pages(cache->levels->index.last, key.level));
    const talus_region parents = talus_area_coarser(touched, 1);
    bool may_show = true;
    for (int k = 0; k < parents.width * parents.height; k++) {
        const talus_page_key above = {key.level + 1, parents.column + k % parents.width,
                                      parents.row + k / parents.width};
        const entry *const parent = want(cache, above, wishes);
        if (!parent)
            return NULL;
        may_show &= parent->state == SHOWN;
    }
    if (cache->marked >= cache->room || !(wanted = wanted ? wanted : request(cache, key))) {
        cache->counts.refused++;
        return NULL;
    }
    wanted->mark = cache->updates;
    cache->marked++;
    if (wanted->state == ARRIVED && may_show) {
        wanted->state = SHOWN;
        record_change(cache, key);
    }
    if (wanted->state == SHOWN)
        consider_children(cache, wanted, wishes);
    else
        cache->counts.pending++;
    return wanted;
}

static int oldest_first(const void *a, const void *b)
{
    const entry *const s = *(entry *const *)a, *const t = *(entry *const *)b;
    return s->mark != t->mark ? (s->mark > t->mark) - (s->mark < t->mark)
                              : s->key.level - t->key.level;
}

/* Makes room for the pages that have been asked for. */
static void evict(talus_page_cache *cache)
{
    if (cache->loaded + cache->request_count <= cache->room)
        return;
    entry **const unwanted = talus_allocate(cache->loaded, sizeof(entry *), NULL);
    size_t count = 0;
    for (size_t i = 0; unwanted && i < BUCKETS; i++)
        for (entry *at = cache->buckets[i]; at; at = at->next)
            if (at->page && at->mark != cache->updates)
                unwanted[count++] = at;
    if (count > 0)
        qsort((void *)unwanted, count, sizeof(entry *), oldest_first);
    for (size_t i = 0; i < count && cache->loaded + cache->request_count > cache->room; i++)
        discard(cache, unwanted[i]);
    free((void *)unwanted);
}

void talus_page_cache_update(talus_page_cache *cache, const talus_page_wishes *wishes)
{
    collect(cache);
    cache->updates++;
    cache->counts = (talus_page_counts){.bytes = cache->counts.bytes};
    cache->room = (size_t)(wishes->memory / PAGE_BYTES);
    cache->marked = 0;
    for (int level = cache->first_whole; level < cache->levels->index.levels; level++) {
        entry *const whole = find(cache, (talus_page_key){level, 0, 0});
        whole->mark = cache->updates;
        cache->marked++;
        if (level == cache->first_whole)
            consider_children(cache, whole, wishes);
    }
    const talus_region focus = wishes->focus;
    for (int k = 0; k < focus.width * focus.height; k++)
        want(cache,
             (talus_page_key){0, focus.column + k % focus.width, focus.row + k / focus.width},
             wishes);
    while (cache->heap_count > 0)
        want(cache, pop(cache), wishes);
    evict(cache);
    talus_page_queue_submit(cache->queue, cache->requests, cache->request_count);
}

static bool read_whole_levels(talus_page_cache *cache, talus_error *error)
{
    for (int level = cache->first_whole; level < cache->levels->index.levels; level++) {
        const talus_page_key key = {level, 0, 0};
        entry *const whole = find(cache, key) ? find(cache, key) : add(cache, key, error);
        talus_page *const page =
            whole ? talus_page_read(cache->levels, (talus_page_request){key, cache->flood}, error)
                  : NULL;
        if (!page)
            return false;
        whole->state = SHOWN;
        set_page(cache, whole, page);
    }
    cache->revision += KEPT_CHANGES + 1; /* which stands for a change to everything */
    return true;
}

talus_page_cache *talus_page_cache_create(talus_levels *levels, talus_error *error)
{
    talus_page_cache *const cache = talus_allocate(1, sizeof *cache, error);
    if (!cache)
        return NULL;
    cache->levels = levels;
    cache->flood = NAN;
    while (talus_region_size(talus_level_pages(levels->index.last, cache->first_whole)) > 1)
        cache->first_whole++;
    /* One core is left for the frame, but a second reader works while the first waits. */
    const int cores = talus_thread_count(levels->compute);
    if (read_whole_levels(cache, error))
        cache->queue = talus_page_queue_create(levels, cores > 2 ? cores - 1 : cores, error);
    if (cache->queue)
        return cache;
    talus_page_cache_destroy(cache);
    return NULL;
}

void talus_page_cache_destroy(talus_page_cache *cache)
{
    if (!cache)
        return;
    talus_page_queue_destroy(cache->queue);
    discard_below(cache, TALUS_PAGED_LEVELS);
    free(cache->requests);
    free(cache->heap);
    free(cache);
}

void talus_page_cache_flood(talus_page_cache *cache, float height)
{
    if (is_same_flood(height, cache->flood))
        return;
    collect(cache);
    cache->flood = height;
    discard_below(cache, cache->first_whole);
    talus_error error;
    if (!read_whole_levels(cache, &error))
        talus_page_cache_add_failure(cache, &error);
}

const talus_page *talus_page_cache_find(const talus_page_cache *cache, talus_page_key key)
{
    const entry *const found = find(cache, key);
    return found && found->state == SHOWN ? found->page : NULL;
}

talus_page_counts talus_page_cache_counts(const talus_page_cache *cache)
{
    talus_page_counts counts = cache->counts;
    counts.revision = cache->revision;
    return counts;
}

const talus_page_queue *talus_page_cache_queue(const talus_page_cache *cache)
{
    return cache->queue;
}

bool talus_page_cache_next_failure(talus_page_cache *cache, talus_error *error)
{
    if (cache->failures_told == cache->failure_count)
        return false;
    if (error)
        *error = cache->failures[cache->failures_told];
    cache->failures_told++;
    return true;
}

bool talus_page_cache_next_change(const talus_page_cache *cache, uint64_t *revision,
                                  talus_page_key *key)
{
    if (*revision == cache->revision)
        return false;
    const bool is_kept = cache->revision - *revision <= KEPT_CHANGES;
    *key = is_kept ? cache->changes[*revision % KEPT_CHANGES] : (talus_page_key){-1, 0, 0};
    *revision = is_kept ? *revision + 1 : cache->revision;
    return true;
}
