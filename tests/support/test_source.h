/* A source of heights that delays, reorders and fails reads. */
#ifndef TALUS_TESTS_TEST_SOURCE_H
#define TALUS_TESTS_TEST_SOURCE_H

#include "talus/paged.h"

#include <stdatomic.h>

/* Set `terrain`, whose voids stay voids. It and this must outlive the paged terrain. */
typedef struct test_source {
    const talus_terrain *terrain;
    const char *name; /* of its index, in the folder "index"; NULL: in memory */
    uint64_t version, memory;
    talus_region failing; /* reads that touch it fail, while `fails` */
    atomic_bool fails;
    atomic_int most_delay_us; /* each read waits for a random time, so threads pass one another */
    atomic_int reads, releases;
} test_source;

talus_height_source height_source_of(test_source *source);

/* Ends the test on failure. Pages are read on three threads. */
talus_paged *page_source(test_source *source);

/* Updates and waits until no page is pending, with all of them wanted. */
void load_all_pages(talus_paged *paged);

#endif
