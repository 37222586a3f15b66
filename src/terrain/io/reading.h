/* One file on its way to becoming a terrain: what the readers of all formats share.
 *
 * A reader leaves the file's own values in `terrain`, north row first, with NaN where the file says
 * that there are none. Their errors do not name the file; the caller adds that. */
#ifndef TALUS_TERRAIN_IO_READING_H
#define TALUS_TERRAIN_IO_READING_H

#include "talus/load.h"
#include "terrain/terrain.h"
#include "util/error.h"

#include <stdio.h>

typedef struct talus_reading {
    const talus_load_desc *desc;
    FILE *stream;
    size_t size; /* of the file, in bytes */
    talus_error *error;
    talus_terrain *terrain;
    double scale, offset; /* the file's own, from its values to heights */
    bool for_colours;     /* the file is wanted as a picture, and makes no terrain */
    bool has_cells;       /* the reader has set the terrain's cell sizes */
    bool settled;         /* the reader has dealt with `nodata=` and filled the voids */
    double stage_from, stage_to;
} talus_reading;

/* The options that only some kinds of file have a use for. */
typedef enum talus_load_key {
    TALUS_KEY_LAYOUT = 1, /* the size, `bits` and `endian` */
    TALUS_KEY_ENCODING = 2,
    TALUS_KEY_UNITS = 4,
    TALUS_KEY_GRID = 8
} talus_load_key;

/* Fails if an option other than `keys` was given. `kind` is like "a RAW file". */
bool talus_reading_accept(const talus_reading *reading, unsigned keys, const char *kind);

/* Makes the terrain that the reader is to fill. */
bool talus_reading_begin(talus_reading *reading, int64_t width, int64_t height);

/* Starts a stage that takes the whole load as far as `to`, and returns its listener. */
talus_progress talus_reading_stage(talus_reading *reading, double to);

/* Reports how far the present stage has come. */
bool talus_reading_report(const talus_reading *reading, double fraction);

/* Reads the next `size` bytes, or fails because the file is cut off. */
bool talus_reading_bytes(const talus_reading *reading, void *bytes, size_t size);

/* Sets the error for a file that ends too soon, and returns false. */
static inline bool talus_reading_cut_off(const talus_reading *reading)
{
    return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                      "is cut off: it ends too soon, after %zu bytes", reading->size);
}

/* Whether a text file's last line is complete. */
bool talus_reading_ends_with_line_end(const talus_reading *reading);

void talus_reading_note(const talus_reading *reading, const char *format, ...) TALUS_PRINTF(2);
void talus_reading_warn(const talus_reading *reading, const char *format, ...) TALUS_PRINTF(2);

/* Turns the values that stand for "no data" into NaN. */
void talus_reading_mark_nodata(const talus_reading *reading, float *values, size_t count);

/* talus_terrain_load for a file that is open already. */
talus_terrain *talus_terrain_read(const talus_load_desc *desc, FILE *stream, size_t size,
                                  talus_error *error);

#endif
