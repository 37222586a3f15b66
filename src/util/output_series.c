#include "util/output_series.h"

#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { DIGITS = 5, MAX_FOLDER_BYTES = 4000 };

struct talus_output_series {
    char *folder; /* with no slash at its end, and not a symbolic link */
    const char *prefix, *ending;
    const talus_sources *sources;
    bool exists;
    FILE *spool;
    int64_t *ends; /* of each file in the spool */
    size_t count, capacity;

    int *older; /* the numbers that are in the folder already */
    size_t older_count, older_capacity;
    bool refused;
    talus_error *error; /* of the call under way */
};

typedef struct path_text {
    char text[MAX_FOLDER_BYTES + 200];
} path_text;

/* On the folder's file system, as renaming needs: in it or, until it exists, beside it. */
static path_text temporary(const talus_output_series *series, const char *ending)
{
    const int length =
        series->exists ? (int)strlen(series->folder) : talus_path_folder_length(series->folder);
    path_text path;
    snprintf(path.text, sizeof path.text, "%.*s%s.talus-%ld-%p.%s", length, series->folder,
             series->exists ? "/" : "", talus_process_id(), (const void *)series, ending);
    return path;
}

static path_text file_in(const talus_output_series *series, const char *folder, int number)
{
    path_text path;
    snprintf(path.text, sizeof path.text, "%.4100s/%s%0*d%s", folder, series->prefix, DIGITS,
             number, series->ending);
    return path;
}

static void note_older(void *user, const char *name)
{
    talus_output_series *const series = user;
    const size_t start = strlen(series->prefix);
    if (series->refused || strncmp(name, series->prefix, start) != 0 ||
        strspn(name + start, "0123456789") != DIGITS ||
        strcmp(name + start + DIGITS, series->ending) != 0)
        return;
    const int number = (int)strtol(name + start, NULL, 10);
    series->refused = !talus_output_check(file_in(series, series->folder, number).text,
                                          series->sources, series->error) ||
                      !talus_reserve(&series->older, &series->older_capacity,
                                     series->older_count + 1, sizeof number, series->error);
    if (!series->refused)
        series->older[series->older_count++] = number;
}

static bool inspect_folder(talus_output_series *series)
{
    talus_file_status status;
    series->older_count = 0;
    series->exists = talus_path_status(series->folder, &status);
    if (!series->exists)
        return errno == ENOENT || talus_file_fail(series->folder, series->error);
    if (status.kind != TALUS_FILE_FOLDER)
        return talus_fail(series->error, TALUS_ERROR_FILE, "%.800s: is not a folder",
                          series->folder);
    if (!talus_path_is_writable(series->folder))
        return talus_fail(series->error, TALUS_ERROR_FILE, "%.800s: is read-only", series->folder);
    talus_folder_list(series->folder, note_older, series);
    return !series->refused;
}

talus_output_series *talus_output_series_begin(const char *folder, const char *prefix,
                                               const char *ending, const talus_sources *sources,
                                               talus_error *error)
{
    talus_output_series *const series = talus_allocate(1, sizeof *series, error);
    if (!series)
        return NULL;
    *series = (talus_output_series){
        .prefix = prefix, .ending = ending, .sources = sources, .error = error};
    size_t length = strlen(folder);
    const size_t root = (size_t)talus_path_drive_length(folder) + 1;
    while (length > root && talus_is_path_separator(folder[length - 1]))
        length--;
    path_text bare;
    snprintf(bare.text, sizeof bare.text, "%.*s", (int)length, folder);
    errno = ENAMETOOLONG;
    series->folder = length < MAX_FOLDER_BYTES ? talus_path_follow_links(bare.text) : NULL;
    if (!series->folder) {
        talus_file_fail(folder, error);
    } else if (inspect_folder(series)) {
        series->spool = talus_stream_open_unnamed(temporary(series, "spool").text);
        if (series->spool)
            return series;
        talus_file_fail(folder, error);
    }
    talus_output_series_release(series);
    return NULL;
}

FILE *talus_output_series_stream(const talus_output_series *series)
{
    return series->spool;
}

bool talus_output_series_end_file(talus_output_series *series, talus_error *error)
{
    if (fflush(series->spool) != 0 || ferror(series->spool))
        return talus_file_fail(series->folder, error);
    if (!talus_reserve(&series->ends, &series->capacity, series->count + 1, sizeof *series->ends,
                       error))
        return false;
    series->ends[series->count++] = talus_stream_position(series->spool);
    return true;
}

static bool unpack_up_to(FILE *spool, int64_t end, const char *path)
{
    size_t left = (size_t)(end - talus_stream_position(spool));
    FILE *const file = talus_stream_open(path, "wb");
    if (!file)
        return false;
    char block[1 << 16];
    for (size_t part; (part = left < sizeof block ? left : sizeof block) > 0; left -= part)
        if (fread(block, part, 1, spool) != 1 || fwrite(block, part, 1, file) != 1)
            break;
    return fclose(file) == 0 && left == 0;
}

/* Moves up to `count` files, and returns how many. With no `numbers`, they count from 0. */
static size_t move_files(const talus_output_series *series, const int *numbers, size_t count,
                         const char *from, const char *to)
{
    for (size_t i = 0; i < count; i++) {
        const int number = numbers ? numbers[i] : (int)i;
        if (!talus_path_rename(file_in(series, from, number).text,
                               file_in(series, to, number).text))
            return i;
    }
    return count;
}

static void remove_folder(const talus_output_series *series, const int *numbers, size_t count,
                          const char *folder)
{
    for (size_t i = 0; i < count; i++)
        talus_path_remove(file_in(series, folder, numbers ? numbers[i] : (int)i).text);
    talus_path_remove(folder);
}

/* The older files are kept aside until all the new ones are in. */
static bool exchange(const talus_output_series *series, const char *staged)
{
    const path_text aside = temporary(series, "old");
    if (!talus_folder_create(aside.text))
        return talus_file_fail(series->folder, series->error);
    const size_t count = series->count;
    const size_t gone =
        move_files(series, series->older, series->older_count, series->folder, aside.text);
    const size_t placed =
        gone == series->older_count ? move_files(series, NULL, count, staged, series->folder) : 0;
    if (placed < count) {
        talus_file_fail(series->folder, series->error);
        move_files(series, NULL, placed, series->folder, staged);
        move_files(series, series->older, gone, aside.text, series->folder);
    }
    remove_folder(series, series->older, placed == count ? gone : 0, aside.text);
    return placed == count;
}

static bool commit(void *user)
{
    const talus_output_series *const series = user;
    const path_text staged = temporary(series, "new");
    bool whole = talus_folder_create(staged.text);
    for (size_t i = 0; whole && i < series->count; i++)
        whole =
            unpack_up_to(series->spool, series->ends[i], file_in(series, staged.text, (int)i).text);
    if (whole && !series->exists && talus_path_rename(staged.text, series->folder))
        return true;
    whole = whole && series->exists ? exchange(series, staged.text)
                                    : talus_file_fail(series->folder, series->error);
    remove_folder(series, NULL, series->count, staged.text);
    return whole;
}

bool talus_output_series_finish(talus_output_series *series, talus_error *error)
{
    series->error = error;
    if (!talus_stream_seek(series->spool, 0, SEEK_SET))
        return talus_file_fail(series->folder, error);
    return inspect_folder(series) && talus_uninterrupted(commit, series);
}

void talus_output_series_release(talus_output_series *series)
{
    if (!series)
        return;
    if (series->spool)
        fclose(series->spool);
    free(series->folder);
    free(series->ends);
    free(series->older);
    free(series);
}
