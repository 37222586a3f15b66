/* The state of loading one file, which the readers of all formats share.
 *
 * A reader leaves the file's own values in `terrain`, north row first, with NaN where the file says
 * that there are none. Their errors do not name the file; the caller adds that. */
#ifndef TALUS_TERRAIN_IO_LOADER_H
#define TALUS_TERRAIN_IO_LOADER_H

#include "math/affine.h"
#include "talus/load.h"
#include "terrain/terrain.h"
#include "util/error.h"

#include <stdio.h>

/* What a file's header says of its samples, with the north row first. */
typedef struct talus_raster_header {
    int width, height;
    bool narrow; /* it is a picture, or has 8 bits a sample */
    bool has_transform;
    talus_affine transform;
    char *crs; /* as WKT, to be given to free(); or NULL */
    bool in_degrees;
    talus_vec2 metres_per_unit; /* unless it is in degrees */
    int block_width;            /* the least that its reader unpacks, or 0 */
} talus_raster_header;

/* Round the outer edges of its cells. */
static inline talus_box talus_grid_bounds(const talus_raster_header *grid)
{
    return talus_affine_bounds(&grid->transform,
                               (talus_box){-0.5, grid->width - 0.5, -0.5, grid->height - 0.5});
}

/* What a reader keeps of a file between the many windows that paging reads. */
typedef struct talus_kept_file {
    struct talus_gdal *gdal; /* its open dataset, or NULL */
    uint64_t cache_bytes;    /* that GDAL's cache of blocks may hold after a read */
    /* NULL, or room for the next window, which a reader may use as its terrain's heights. */
    float *destination;
} talus_kept_file;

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
    bool error_has_name;         /* the error names its file already */

    /* A file that is to be joined, cropped or warped is read twice, as a tile. */
    bool is_tile;
    const char *member; /* of the archive, that is to be read; or NULL */
    /* The first time, a reader that can read a part of its file fills this in and makes no terrain.
     * Another may stop once its terrain is placed, and set `header_only`. */
    talus_raster_header *header;
    bool header_only;
    talus_region window;   /* the second time, the part that such a reader is to read */
    talus_kept_file *kept; /* if more windows will follow; else NULL */
} talus_loader;

static inline bool talus_loader_has_bbox(const talus_loader *loader)
{
    const talus_degree_bounds bbox = loader->options.bbox;
    return bbox.west != 0 || bbox.south != 0 || bbox.east != 0 || bbox.north != 0;
}

/* Whether even one file is not simply read as it is. */
static inline bool talus_loader_reshapes(const talus_loader *loader)
{
    return talus_loader_has_bbox(loader) || loader->options.window.width != 0 ||
           loader->options.crs;
}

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

void talus_loader_note(const talus_loader *loader, const char *format, ...) TALUS_PRINTF(2);
void talus_loader_warn(const talus_loader *loader, const char *format, ...) TALUS_PRINTF(2);

/* Whether it is one of the values, such as -9999, that files often use for "no data". */
bool talus_is_customary_nodata(double value);

/* Whether values that were read as unsigned 16-bit integers were probably signed. */
bool talus_values_look_signed(const float *values, size_t count);

/* Turns the values that stand for "no data" into NaN. */
void talus_loader_mark_nodata(const talus_loader *loader, float *values, size_t count);

/* From the reader's values to heights, with zscale= and zoffset=. */
void talus_loader_scale(const talus_loader *loader, float *values, size_t count);

/* Puts the load's paths before its error, unless that names a file already. */
void talus_loader_name_error(const talus_loader *loader);

/* talus_terrain_load_with; or with a stream, the same for just that file. */
talus_terrain *talus_terrain_read(const talus_load_desc *desc, const talus_load_options *options,
                                  FILE *stream, size_t size, talus_error *error);

#endif
