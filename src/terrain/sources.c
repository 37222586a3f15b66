#include "terrain/sources.h"

#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

typedef struct source {
    char *given, *resolved;   /* its path as it was added, and made absolute */
    talus_file_status status; /* when it was added */
    bool is_part;             /* of the last file before it that is not one */
} source;

struct talus_sources {
    talus_mutex *mutex;
    source *items;
    size_t count, capacity;
};

talus_sources *talus_sources_create(talus_error *error)
{
    talus_sources *const sources = talus_allocate(1, sizeof *sources, error);
    if (!sources)
        return NULL;
    sources->mutex = talus_mutex_create();
    if (sources->mutex)
        return sources;
    free(sources);
    talus_error_set(error, TALUS_ERROR_MEMORY, "out of memory");
    return NULL;
}

static void release(const source *item)
{
    free(item->given);
    free(item->resolved);
}

void talus_sources_destroy(talus_sources *sources)
{
    if (!sources)
        return;
    for (size_t i = 0; i < sources->count; i++)
        release(&sources->items[i]);
    talus_mutex_destroy(sources->mutex);
    free(sources->items);
    free(sources);
}

bool talus_sources_add(talus_sources *sources, const char *path, talus_error *error)
{
    return talus_given(sources, error) && talus_given(path, error) &&
           talus_sources_add_with(sources, path, NULL, error);
}

bool talus_sources_add_with(talus_sources *sources, const char *path, talus_sources *parts,
                            talus_error *error)
{
    source item = {0};
    if (!talus_path_status(path, &item.status) && !parts)
        return talus_file_fail(path, error);
    /* A file in memory, reached through /proc, has no path to resolve. */
    item.resolved = talus_path_resolve(path);
    item.given = strdup(path);
    talus_mutex_lock(sources->mutex);
    const bool added = item.given ? talus_reserve(&sources->items, &sources->capacity,
                                                  sources->count + 1 + (parts ? parts->count : 0),
                                                  sizeof item, error)
                                  : talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    if (added)
        sources->items[sources->count++] = item;
    else
        release(&item);
    while (added && parts && parts->count > 0) {
        item = parts->items[--parts->count];
        item.is_part = true;
        sources->items[sources->count++] = item;
    }
    talus_mutex_unlock(sources->mutex);
    return added;
}

void talus_sources_remove(talus_sources *sources, const char *path)
{
    if (!sources || !path)
        return;
    talus_mutex_lock(sources->mutex);
    source *const items = sources->items;
    size_t first = 0;
    while (first < sources->count &&
           (items[first].is_part || strcmp(items[first].given, path) != 0))
        first++;
    size_t end = first;
    while (end < sources->count && (end == first || items[end].is_part))
        release(&items[end++]);
    if (end > first)
        memmove(items + first, items + end, (sources->count - end) * sizeof *items);
    sources->count -= end - first;
    talus_mutex_unlock(sources->mutex);
}

void talus_sources_visit(const talus_sources *sources, void (*visit)(void *user, const char *path),
                         void *user)
{
    talus_mutex_lock(sources->mutex);
    for (size_t i = 0; i < sources->count; i++)
        if (sources->items[i].resolved)
            visit(user, sources->items[i].resolved);
    talus_mutex_unlock(sources->mutex);
}

/* A source may have been renamed since it was read, or saved again as a new file of the same name.
 * Its old identity alone would not do, as a deleted file's passes to the next one made. */
static bool is_source(const source *item, const talus_file_status *file)
{
    talus_file_status now;
    return talus_file_is_unchanged(&item->status, file) ||
           (item->resolved && talus_path_status(item->resolved, &now) &&
            talus_file_is_same(&now, file));
}

bool talus_sources_check(const talus_sources *sources, const char *path, talus_error *error)
{
    if (!talus_given(sources, error) || !talus_given(path, error))
        return false;
    talus_file_status file;
    if (!talus_path_status(path, &file))
        return true;
    bool spared = true;
    talus_mutex_lock(sources->mutex);
    for (size_t i = 0; spared && i < sources->count; i++)
        if (is_source(&sources->items[i], &file))
            spared = talus_fail(error, TALUS_ERROR_FILE,
                                "would write over %.400s, which is loaded; choose another name",
                                sources->items[i].given);
    talus_mutex_unlock(sources->mutex);
    if (!spared)
        talus_error_prefix(error, path);
    return spared;
}
