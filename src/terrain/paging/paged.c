/* A paged terrain from frame to frame: its settings, its memory and its pages. */
#include "terrain/paging/paged.h"

#include "terrain/paging/pages.h"
#include "util/description.h"

#include <stdlib.h>

enum { FOCUS_CELLS = 32, POLL_MS = 1 };

static const double MOST_BY_DEFAULT = 1 << 30;

static bool check_memory(uint64_t bytes, talus_error *error)
{
    return bytes == 0 || bytes >= TALUS_MIN_PAGED_MEMORY ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "the memory must be at least %d MB",
                      TALUS_MIN_PAGED_MEMORY >> 20);
}

bool talus_paging_take(talus_paging *paging, const talus_paging *given, talus_error *error)
{
    return talus_description_copy(paging, sizeof *paging, given, error) &&
           ((unsigned)paging->mode <= TALUS_PAGING_OFF ||
            talus_fail(error, TALUS_ERROR_ARGUMENT, "paged= is auto, on or off")) &&
           check_memory(paging->memory, error);
}

double talus_resident_bytes(int width, int height)
{
    return (double)width * height * TALUS_BYTES_PER_SAMPLE;
}

uint64_t talus_paged_memory(uint64_t given)
{
    return given ? given : (uint64_t)talus_min(talus_memory_limit() / 2, MOST_BY_DEFAULT);
}

bool talus_paged_set_memory(talus_paged *paged, uint64_t bytes, talus_error *error)
{
    if (!talus_given(paged, error) || !check_memory(bytes, error))
        return false;
    paged->memory = talus_paged_memory(bytes);
    return true;
}

void talus_paged_destroy(talus_paged *paged)
{
    if (!paged)
        return;
    talus_levels *const levels = &paged->shared->levels;
    atomic_store(&levels->source.stopping, true);
    talus_page_cache_destroy(paged->cache);
    free(paged->last_read.page);
    talus_terrain_destroy(paged->overview);
    talus_index_close(&levels->index);
    if (levels->source.source.release)
        levels->source.source.release(levels->source.source.user);
    if (levels->source.mutex)
        talus_mutex_destroy(levels->source.mutex);
    if (paged->shared->mutex)
        talus_mutex_destroy(paged->shared->mutex);
    free(paged->shared);
    free(paged);
}

/* The overview, and the index if it is in memory. */
static uint64_t fixed_bytes(const talus_paged *paged)
{
    const talus_index *const index = &paged->shared->levels.index;
    return talus_sample_count(paged->overview) * sizeof(float) + (index->memory ? index->size : 0);
}

talus_paged_info talus_paged_describe(const talus_paged *paged)
{
    if (!paged)
        return (talus_paged_info){0};
    const talus_index *const index = &paged->shared->levels.index;
    const talus_page_counts counts = talus_page_cache_counts(paged->cache);
    return (talus_paged_info){
        .width = paged->frame.width,
        .height = paged->frame.height,
        .levels = index->levels,
        .cell_x = paged->frame.cell_x,
        .cell_y = paged->frame.cell_y,
        .min = paged->frame.min,
        .max = paged->frame.max,
        .has_voids = paged->has_voids,
        .index_bytes = index->size,
        .index_is_stored = index->file != NULL,
        .index_was_built = paged->index_was_built,
        .memory = paged->memory,
        .resident_bytes = counts.bytes + fixed_bytes(paged),
        .pending = counts.pending,
        .failed = counts.failed,
        .refused = counts.refused,
        .revision = counts.revision,
    };
}

talus_terrain *talus_paged_overview(const talus_paged *paged)
{
    return paged ? paged->overview : NULL;
}

const talus_terrain *talus_paged_exact_overview(const talus_paged *paged)
{
    return paged ? &paged->exact_overview : NULL;
}

const talus_terrain *talus_paged_frame(const talus_paged *paged)
{
    return &paged->frame;
}

talus_paged_settings talus_paged_settings_of(const talus_paged *paged)
{
    talus_mutex_lock(paged->shared->mutex);
    const talus_paged_settings settings = paged->shared->settings;
    talus_mutex_unlock(paged->shared->mutex);
    return settings;
}

/* Every frame syncs, and meanwhile an export's thread may be reading. */
static void copy_if_changed(void *to, const void *from, size_t size)
{
    if (memcmp(to, from, size) != 0)
        memcpy(to, from, size);
}

void talus_paged_sync(talus_paged *paged)
{
    if (!paged)
        return;
    const talus_terrain *const overview = paged->overview;
    const talus_paged_settings settings = {overview->exaggeration, overview->sea,
                                           overview->void_mode};
    talus_mutex_lock(paged->shared->mutex);
    paged->shared->settings = settings;
    talus_mutex_unlock(paged->shared->mutex);
    const float flood = talus_paged_flood(paged);
    talus_terrain frame = paged->whole, exact = *overview;
    frame.exaggeration = settings.exaggeration;
    frame.sea = settings.sea;
    frame.void_mode = settings.void_mode;
    frame.min = fminf(frame.min, flood);
    frame.max = fmaxf(frame.max, flood);
    exact.fine = &paged->exact_ground;
    copy_if_changed(&paged->frame, &frame, sizeof frame);
    copy_if_changed(&paged->exact_overview, &exact, sizeof exact);
    talus_page_cache_flood(paged->cache, flood);
    free(paged->last_read.page);
    paged->last_read = (talus_last_read){0};
}

void talus_paged_focus(talus_paged *paged, double x, double y)
{
    if (!paged)
        return;
    const talus_last_sample last = talus_paged_last(paged);
    const talus_region point = {(int)talus_clamp(talus_column_at(&paged->whole, x), 0, last.column),
                                (int)talus_clamp(talus_row_at(&paged->whole, y), 0, last.row), 1,
                                1};
    const talus_region cells =
        talus_region_grow(point, FOCUS_CELLS, (talus_region){0, 0, last.column, last.row});
    paged->focus = talus_area_coarser(cells, TALUS_PAGE_SHIFT);
}

void talus_pages_update(talus_paged *paged, talus_page_criterion *criterion, void *user)
{
    const talus_index *const index = &paged->shared->levels.index;
    const uint64_t share = paged->memory / 10 * TALUS_PAGE_TENTHS;
    const uint64_t taken = index->memory ? index->size : 0;
    talus_page_cache_update(paged->cache, &(talus_page_wishes){paged->focus, criterion, user,
                                                               share > taken ? share - taken : 0});
}

void talus_paged_update(talus_paged *paged)
{
    if (paged)
        talus_pages_update(paged, NULL, NULL);
}

bool talus_paged_wait(const talus_paged *paged, talus_progress progress, talus_error *error)
{
    if (!talus_given(paged, error))
        return false;
    const talus_page_queue *const queue = talus_page_cache_queue(paged->cache);
    const size_t first = talus_page_queue_length(queue);
    for (size_t left = first; left > 0; left = talus_page_queue_length(queue)) {
        if (!talus_progress_report(progress, talus_max(1 - (double)left / (double)first, 0), error))
            return false;
        talus_sleep_ms(POLL_MS);
    }
    return true;
}

bool talus_paged_next_failure(talus_paged *paged, talus_error *error)
{
    if (!paged)
        return false;
    if (paged->damage_told || !atomic_load(&paged->shared->levels.found_damage))
        return talus_page_cache_next_failure(paged->cache, error);
    talus_error_set(error, TALUS_ERROR_FORMAT,
                    "the index is damaged; those parts are built again from the source");
    paged->damage_told = true;
    return true;
}

const talus_page *talus_pages_find(const talus_paged *paged, talus_page_key key)
{
    return talus_page_cache_find(paged->cache, key);
}

talus_page *talus_pages_read(const talus_paged *paged, talus_page_key key, talus_error *error)
{
    return talus_page_read(&paged->shared->levels,
                           (talus_page_request){key, talus_paged_flood(paged)}, error);
}

float talus_paged_flood(const talus_paged *paged)
{
    return paged->has_voids ? talus_flood_height(paged->shared->settings) : NAN;
}

bool talus_pages_next_change(const talus_paged *paged, uint64_t *revision, talus_page_key *key)
{
    return talus_page_cache_next_change(paged->cache, revision, key);
}

bool talus_pages_bounds(const talus_paged *paged, int column, int row, talus_page_bounds *bounds)
{
    const int level = __builtin_ctz((unsigned)(column | row));
    const int x = column >> level, y = row >> level;
    const talus_region all = talus_level_samples(talus_paged_last(paged), level);
    const talus_region cells = talus_region_meet(
        (talus_region){x - 1, y - 1, 2, 2}, (talus_region){0, 0, all.width - 1, all.height - 1});
    const talus_region pages = talus_area_coarser(cells, TALUS_PAGE_SHIFT);
    const talus_page *const page =
        talus_pages_find(paged, (talus_page_key){level, pages.column, pages.row});
    const talus_page_key other = {level, pages.column + pages.width - 1,
                                  pages.row + pages.height - 1};
    if (!page || (talus_region_size(pages) > 1 && !talus_pages_find(paged, other)))
        return false;
    *bounds = page->bounds[talus_page_bounds_index(x - page->heights.region.column,
                                                   y - page->heights.region.row)];
    return true;
}
