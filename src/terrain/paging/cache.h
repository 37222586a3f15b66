/* Which pages are in memory. One thread uses a cache, and pages.h states what it keeps true. */
#ifndef TALUS_TERRAIN_PAGING_CACHE_H
#define TALUS_TERRAIN_PAGING_CACHE_H

#include "terrain/paging/page_queue.h"

typedef struct talus_page_cache talus_page_cache;

typedef struct talus_page_wishes {
    talus_region focus;              /* pages of level 0, which come first; may be empty */
    talus_page_criterion *criterion; /* may be NULL */
    void *user;
    uint64_t memory;
} talus_page_wishes;

typedef struct talus_page_counts {
    size_t pending, failed, refused;
    uint64_t bytes;
    uint64_t revision;
} talus_page_counts;

/* Reads the levels that have a single page, which stay for good. */
talus_page_cache *talus_page_cache_create(talus_levels *levels, talus_error *error);
void talus_page_cache_destroy(talus_page_cache *cache);

/* Sets the height of voids, as in talus_page_request. If that changes, all pages are read again. */
void talus_page_cache_flood(talus_page_cache *cache, float height);

void talus_page_cache_update(talus_page_cache *cache, const talus_page_wishes *wishes);

const talus_page *talus_page_cache_find(const talus_page_cache *cache, talus_page_key key);
talus_page_counts talus_page_cache_counts(const talus_page_cache *cache);
const talus_page_queue *talus_page_cache_queue(const talus_page_cache *cache);
/* Each cause is kept once. */
void talus_page_cache_add_failure(talus_page_cache *cache, const talus_error *error);
bool talus_page_cache_next_failure(talus_page_cache *cache, talus_error *error);
bool talus_page_cache_next_change(const talus_page_cache *cache, uint64_t *revision,
                                  talus_page_key *key);

#endif
