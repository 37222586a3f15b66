/* The state of loading one file, which the readers of all formats share.
 *
 * A reader leaves the file's own values in `terrain`, north row first, with NaN where the file says
 * that there are none. Their errors do not name the file; the caller adds that. */
#ifndef TALUS_TERRAIN_IO_LOADER_H
#define TALUS_TERRAIN_IO_LOADER_H

#include "talus/load.h"
#include "terrain/terrain.h"
#include "util/error.h"

#include <stdio.h>

typedef struct talus_loader {
    const talus_load_desc *desc;
    talus_load_options options;
    FILE *stream;
    size_t size; /* of the file, in bytes */
    talus_error *error;
    talus_terrain *terrain;
    struct talus_sources *parts; /* the other files that this one points to, or NULL */
    double scale, offset;        /* the file's own, from its values to heights */
    bool image_only;             /* the file is wanted as an image, and makes no terrain */
    bool has_cells;              /* the reader has set the terrain's cell sizes */
    bool voids_filled;           /* the reader has dealt with `nodata=` and filled the voids */
    bool has_spikes;             /* which a warning has named */
    double stage_from, stage_to; /* the part of the progress from 0 to 1 that this stage covers */
} talus_loader;

/* The options that only some kinds of file have a use for. */
typedef enum talus_load_key {
    TALUS_KEY_RAW = 1, /* the size, `bits` and `endian` */
    TALUS_KEY_ENCODING = 2,
    TALUS_KEY_UNITS = 4,
    TALUS_KEY_GRID = 8,
    TALUS_KEY_LAYOUT = 16,
    TALUS_KEY_STRAYS = 32,
    TALUS_POINT_KEYS = TALUS_KEY_UNITS | TALUS_KEY_GRID | TALUS_KEY_LAYOUT | TALUS_KEY_STRAYS
} talus_load_key;

/* Fails if an option other than `keys` was given. `kind` is like "a RAW file". */
bool talus_loader_allow_options(const talus_loader *loader, unsigned keys, const char *kind);

/* Makes the terrain that the reader is to fill. */
bool talus_loader_begin_terrain(talus_loader *loader, int64_t width, int64_t height);

/* Starts a stage that takes the load's progress as far as `to`. Returns a talus_progress that maps
 * the stage's own 0 to 1 into that part. */
talus_progress talus_loader_begin_stage(talus_loader *loader, double to);

/* Notes that the file points to another, which must not be written over either. A name that is no
 * file, such as a member of an archive, is passed over. */
bool talus_loader_add_part(talus_loader *loader, const char *path);

/* Reports how far the present stage has come. */
bool talus_loader_report(const talus_loader *loader, double fraction);

/* Reads the next `size` bytes, or fails because the file is cut off. */
bool talus_loader_read(const talus_loader *loader, void *bytes, size_t size);

/* Sets the error for a file that ends too soon, and returns false. */
static inline bool talus_loader_fail_cut_off(const talus_loader *loader)
{
    return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                      "is cut off: it ends too soon, after %zu bytes", loader->size);
}

/* Whether a text file's last line is complete. */
bool talus_loader_ends_with_line_end(const talus_loader *loader);

void talus_loader_note(const talus_loader *loader, const char *format, ...) TALUS_PRINTF(2);
void talus_loader_warn(const talus_loader *loader, const char *format, ...) TALUS_PRINTF(2);

/* Whether it is one of the values, such as -9999, that files often use for "no data". */
bool talus_is_customary_nodata(double value);

/* Turns the values that stand for "no data" into NaN. */
void talus_loader_mark_nodata(const talus_loader *loader, float *values, size_t count);

/* talus_terrain_load_with for a file that is open already. */
talus_terrain *talus_terrain_read(const talus_load_desc *desc, const talus_load_options *options,
                                  FILE *stream, size_t size, talus_error *error);

#endif
