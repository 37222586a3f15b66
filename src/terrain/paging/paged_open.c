/* Making a paged terrain: its index is opened or built, and gives the overview. */
#include "terrain/paging/index_build.h"
#include "terrain/paging/paged_ground.h"
#include "terrain/voids.h"
#include "util/description.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/memory.h"

#include <inttypes.h>
#include <stdlib.h>

enum { OVERVIEW_SIDE = 1025, PATH_SIZE = 4200, MEGABYTE = 1 << 20 };

typedef struct opening {
    talus_paged *paged;
    talus_levels *levels;
    talus_paged_desc desc;
    talus_paging paging;
    talus_error *error;
} opening;

static void tell(const opening *job, bool warning, const char *text)
{
    if (job->desc.notes.note)
        job->desc.notes.note(job->desc.notes.user, warning, text);
}

bool talus_paged_size_fits(int64_t width, int64_t height, talus_error *error)
{
    if (width < 2 || height < 2)
        return talus_terrain_size_fits(width, height, error);
    return (width <= TALUS_MAX_PAGED_SIDE && height <= TALUS_MAX_PAGED_SIDE) ||
           talus_fail(error, TALUS_ERROR_LIMIT,
                      "%" PRId64 "x%" PRId64 " is past the limit of %d samples a side", width,
                      height, TALUS_MAX_PAGED_SIDE);
}

static int overview_level(talus_last_sample last)
{
    int level = 0;
    while (talus_level_cells(talus_maxi(last.column, last.row), level) >= OVERVIEW_SIDE)
        level++;
    return level;
}

static talus_terrain *read_preview(const opening *job)
{
    const talus_height_source *const source = &job->levels->source.source;
    const talus_terrain *const whole = &job->paged->whole;
    const talus_last_sample last = job->levels->index.last;
    const int level = overview_level(last);
    const talus_window_place place =
        talus_window_fitted(last, level, talus_level_samples(last, level));
    talus_terrain *const preview =
        source->read_preview ? talus_window_begin(whole, &place, NULL) : NULL;
    if (preview &&
        source->read_preview(source->user, preview->width, preview->height, preview->heights) &&
        talus_voids_fill(preview, whole->compute, (talus_progress){0}, NULL))
        return talus_window_finish(preview, whole, &place,
                                   (talus_paged_settings){.exaggeration = 1}, NULL);
    talus_terrain_destroy(preview);
    return NULL;
}

/* Makes the folder, and names the index's file in it. */
static bool find_path(const opening *job, char path[PATH_SIZE], talus_error *error)
{
    const char *const given = job->paging.index_folder;
    char *const cache = given ? NULL : talus_cache_folder();
    if (!given && !cache)
        return talus_fail(error, TALUS_ERROR_FILE, "neither XDG_CACHE_HOME nor HOME is set");
    snprintf(path, PATH_SIZE, "%.4100s%s", given ? given : cache, given ? "" : "/talus");
    free(cache);
    if (!talus_folder_create_all(path))
        return talus_file_fail(path, error);
    const size_t length = strlen(path);
    snprintf(path + length, PATH_SIZE - length, "/%016" PRIx64 ".index",
             talus_hash_text(0, job->levels->source.source.name));
    return true;
}

/* The one square of the top level has the range of all the heights. */
static bool read_range(const opening *job, talus_error *error)
{
    talus_patch top;
    bool read = talus_levels_read(job->levels, job->levels->index.levels - 1,
                                  (talus_region){0, 0, 1, 1}, TALUS_WITH_SQUARES, &top, error);
    if (read) {
        job->paged->whole.min = top.squares->low;
        job->paged->whole.max = top.squares->high;
        job->paged->has_voids = top.squares->flags & TALUS_HAS_VOIDS;
        read = top.squares->flags & TALUS_HAS_DATA ||
               talus_fail(error, TALUS_ERROR_FORMAT, "has no heights: every sample is nodata");
    }
    talus_patch_release(&top);
    return read;
}

static bool build(const opening *job, bool *unwritable, talus_error *error)
{
    return talus_index_build(job->levels, job->paged->memory / 2, job->desc.progress, unwritable,
                             error);
}

/* False with `*unwritable` if only the disk is at fault. */
static bool build_file(const opening *job, const char *path, bool *unwritable, talus_error *error)
{
    talus_index *const index = &job->levels->index;
    *unwritable = true;
    if (!talus_index_begin_file(index, path, error) || !build(job, unwritable, error))
        return false;
    *unwritable = true;
    if (!talus_index_finish(index, error))
        return false;
    char text[PATH_SIZE + 64];
    snprintf(text, sizeof text, "built its index of %.0f MB, %s",
             ceil((double)index->size / MEGABYTE), path);
    tell(job, false, text);
    return true;
}

static bool find_index(const opening *job)
{
    talus_index *const index = &job->levels->index;
    const bool is_named = job->levels->source.source.name != NULL;
    char path[PATH_SIZE];
    talus_error cause;
    const bool has_path = is_named && find_path(job, path, &cause);
    if (has_path && talus_index_open(index, path)) {
        if (read_range(job, NULL))
            return true;
        talus_index_close(index);
    }
    job->paged->index_was_built = true;
    if (job->paging.preview)
        job->paging.preview(job->paging.user, read_preview(job));
    bool unwritable = true;
    if (has_path && build_file(job, path, &unwritable, &cause))
        return read_range(job, job->error);
    if (!unwritable)
        return talus_fail(job->error, cause.code, "%s", cause.message);
    talus_index_close(index);
    if (is_named) {
        char text[sizeof cause.message + 128];
        snprintf(text, sizeof text,
                 "its index cannot be stored, so each load reads every sample: %s", cause.message);
        tell(job, true, text);
    }
    return talus_index_begin_memory(index, job->paged->memory / 4, job->error) &&
           build(job, &unwritable, job->error) && read_range(job, job->error);
}

static bool begin(opening *job, const talus_height_source *source,
                  const talus_georeference *georeference)
{
    talus_paged *const paged = job->paged;
    talus_paged_shared *const shared = paged->shared;
    talus_levels *const levels = job->levels = &shared->levels;
    if (!talus_given(source->read, job->error) ||
        !talus_paged_size_fits(source->width, source->height, job->error) ||
        !talus_paging_take(&job->paging, job->desc.paging, job->error))
        return false;
    paged->memory = talus_paged_memory(job->paging.memory);
    levels->source.last = (talus_last_sample){source->width - 1, source->height - 1};
    levels->index = talus_index_for(levels->source.last, source->version);
    levels->compute = job->desc.compute;
    paged->whole = (talus_terrain){.width = source->width,
                                   .height = source->height,
                                   .cell_x = source->cell_x != 0 ? source->cell_x : 1,
                                   .unitless = source->cell_x == 0,
                                   .exaggeration = 1,
                                   .compute = job->desc.compute};
    paged->whole.cell_y = source->cell_y != 0 ? source->cell_y : paged->whole.cell_x;
    if (georeference)
        paged->whole.georeference = *georeference;
    levels->source.mutex = talus_mutex_create();
    shared->mutex = talus_mutex_create();
    if (!levels->source.mutex || !shared->mutex)
        return talus_fail(job->error, TALUS_ERROR_MEMORY, "out of memory");
    return talus_terrain_check_cells(&paged->whole, job->error) && find_index(job);
}

talus_paged *talus_paged_begin(const talus_paged_desc *desc, const talus_georeference *georeference,
                               talus_error *error)
{
    opening job = {.error = error};
    talus_height_source source;
    if (!talus_given(desc, error) ||
        !talus_description_copy(&job.desc, sizeof job.desc, desc, error) ||
        !talus_given(job.desc.source, error) ||
        !talus_description_copy(&source, sizeof source, job.desc.source, error))
        return NULL;
    job.paged = talus_allocate(1, sizeof *job.paged, error);
    talus_paged_shared *const shared = talus_allocate(1, sizeof *shared, error);
    if (!job.paged || !shared) {
        free(job.paged);
        free(shared);
        if (source.release)
            source.release(source.user);
        return NULL;
    }
    job.paged->shared = shared;
    shared->levels.source.source = source;
    if (!begin(&job, &source, georeference)) {
        talus_paged_destroy(job.paged);
        return NULL;
    }
    shared->levels.mends = true;
    atomic_store(&shared->levels.found_damage, false);
    return job.paged;
}

bool talus_paged_finish(talus_paged *paged, talus_error *error)
{
    talus_levels *const levels = &paged->shared->levels;
    const int level = overview_level(levels->index.last);
    talus_patch patch;
    if (talus_levels_read(levels, level, talus_level_area(levels->index.last, level),
                          TALUS_HEIGHTS_ONLY, &patch, error))
        paged->overview = talus_window_of_level(
            &paged->whole, &patch, (talus_paged_settings){.exaggeration = 1}, true, error);
    talus_patch_release(&patch);
    paged->cache = paged->overview ? talus_page_cache_create(levels, error) : NULL;
    if (!paged->cache)
        return false;
    paged->known_ground = talus_known_ground(paged);
    paged->exact_ground = talus_exact_ground(paged);
    paged->overview->fine = &paged->known_ground;
    paged->overview->unitless = paged->whole.unitless;
    talus_paged_sync(paged);
    return true;
}

talus_paged *talus_paged_create(const talus_paged_desc *desc, talus_error *error)
{
    talus_paged *const paged = talus_paged_begin(desc, NULL, error);
    if (paged && talus_paged_finish(paged, error))
        return paged;
    talus_paged_destroy(paged);
    return NULL;
}
