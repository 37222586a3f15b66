/* The inside of a paged terrain. */
#ifndef TALUS_TERRAIN_PAGING_PAGED_H
#define TALUS_TERRAIN_PAGING_PAGED_H

#include "terrain/fine_ground.h"
#include "terrain/paging/cache.h"
#include "terrain/paging/window.h"

/* What any thread may use. */
typedef struct talus_paged_shared {
    talus_levels levels;
    talus_mutex *mutex; /* for the settings */
    talus_paged_settings settings;
} talus_paged_shared;

/* The page of level 0 that the exact ground read last. */
typedef struct talus_last_read {
    bool tried;
    talus_page_key key;
    talus_page *page; /* NULL if that failed */
} talus_last_read;

struct talus_paged {
    talus_paged_shared *shared;
    /* Neither has heights. `whole` never changes, and is not exaggerated; `frame` has the settings.
     */
    talus_terrain whole, frame;
    talus_terrain *overview;
    talus_terrain exact_overview; /* shares all the overview's memory */
    talus_fine_ground known_ground, exact_ground;
    talus_last_read last_read;
    talus_page_cache *cache;
    talus_region focus;
    uint64_t memory;
    bool has_voids, index_was_built, damage_told;
};

/* The parts of the memory limit, in tenths. The rest is for a clipmap's windows. */
enum { TALUS_PAGE_TENTHS = 5, TALUS_SOURCE_TENTHS = 2 };

/* Like talus_terrain_size_fits. */
bool talus_paged_size_fits(int64_t width, int64_t height, talus_error *error);

/* Copies and checks the options. */
bool talus_paging_take(talus_paging *paging, const talus_paging *given, talus_error *error);

/* The memory that a paged terrain uses when it is given so much, or 0. */
uint64_t talus_paged_memory(uint64_t given);

/* The first half of talus_paged_create, which opens or builds the index and finds the range of
 * heights. `georeference` may be NULL. The cells of `whole` may be changed before the second. */
talus_paged *talus_paged_begin(const talus_paged_desc *desc, const talus_georeference *georeference,
                               talus_error *error);

/* On failure, destroy the terrain. */
bool talus_paged_finish(talus_paged *paged, talus_error *error);

talus_paged_settings talus_paged_settings_of(const talus_paged *paged);

/* The height of voids under those settings, as in talus_page_request. */
static inline float talus_flood_height(talus_paged_settings settings)
{
    return settings.void_mode == TALUS_VOIDS_SEA ? (float)settings.sea.level : NAN;
}

static inline talus_last_sample talus_paged_last(const talus_paged *paged)
{
    return paged->shared->levels.index.last;
}

#endif
