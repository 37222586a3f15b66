/* Terrain and images from files. */
#ifndef TALUS_LOAD_H
#define TALUS_LOAD_H

#include "talus/georeference.h"
#include "talus/terrain.h"

#define TALUS_MAX_POINTS 50000000 /* in a text file */
#define TALUS_MAX_JOINED 20000    /* tiles in one load */

typedef enum talus_endian { TALUS_ENDIAN_AUTO, TALUS_ENDIAN_LITTLE, TALUS_ENDIAN_BIG } talus_endian;

typedef enum talus_encoding {
    TALUS_ENCODING_AUTO,
    TALUS_ENCODING_GREY,
    TALUS_ENCODING_TERRAIN_RGB,
    TALUS_ENCODING_TERRARIUM
} talus_encoding;

typedef enum talus_units { TALUS_UNITS_AUTO, TALUS_UNITS_DEGREES, TALUS_UNITS_METRES } talus_units;

/* Receives, a line at a time, what a load had to assume, and warnings about what looks wrong. */
typedef struct talus_notes {
    void (*note)(void *user, bool warning, const char *text);
    void *user;
} talus_notes;

typedef struct talus_load_desc {
    const char *path;      /* a file, or a folder, pattern or archive of tiles to be joined */
    int width, height;     /* of a RAW file; 0: worked out, if it is square */
    int bits;              /* of a RAW file: 8, 16, or 32 for floats; 0: from its name and size */
    talus_endian endian;   /* of a RAW file */
    double cell_x, cell_y; /* 0: the file's, or one that suits the relief; cell_x for y */
    double z_scale;        /* height = value * z_scale + z_offset; 0: 1 */
    double z_offset;
    int grid; /* samples along the longer side, for scattered points */
    bool has_nodata;
    double nodata;           /* the file's value for "no data here" */
    talus_encoding encoding; /* of an image */
    talus_units units;       /* of x and y, where the file does not say */
    talus_compute compute;
    talus_progress progress;
    talus_notes notes;
} talus_load_desc;

/* Fails with any talus_status: TALUS_ERROR_ARGUMENT for an option that this kind of file has no use
 * for, and TALUS_ERROR_UNSUPPORTED for a file that needs GDAL where there is none. */
TALUS_API talus_terrain *talus_terrain_load(const talus_load_desc *desc, talus_error *error);

/* What a table of numbers is: a point on each row, or a height in each cell. */
typedef enum talus_layout {
    TALUS_LAYOUT_AUTO, /* whichever it plainly is; a table that could be either is refused */
    TALUS_LAYOUT_POINTS,
    TALUS_LAYOUT_GRID
} talus_layout;

/* What becomes of points that lie far from all the others. */
typedef enum talus_strays {
    TALUS_STRAYS_WARN, /* they are kept, with a warning */
    TALUS_STRAYS_KEEP,
    TALUS_STRAYS_DROP
} talus_strays;

/* The options that talus_load_desc has no room for. */
typedef struct talus_load_options {
    size_t size;
    talus_layout layout;
    talus_strays strays;
    /* Further paths like `path`, to be joined to it. Where tiles overlap, the finest has the say,
     * and of those on one grid the last. */
    const char *const *more_paths;
    size_t more_path_count;
    /* Only the samples in this box, or in this region of the grid that would else be loaded. At
     * most one of the two may be other than zeros. */
    talus_degree_bounds bbox;
    talus_region window;
    /* A code such as "EPSG:32612", or WKT: the CRS to reproject to, and that of any file that has
     * coordinates but no CRS. */
    const char *crs;
} talus_load_options;

/* talus_terrain_load with more options, which may be NULL. It fails in the same ways. */
TALUS_API talus_terrain *talus_terrain_load_with(const talus_load_desc *desc,
                                                 const talus_load_options *options,
                                                 talus_error *error);

/* An image laid over a terrain. */
typedef struct talus_drape {
    talus_image image;
    /* Where its outer edges lie, in the terrain's world. All 0: on the terrain's own edges. */
    double west, east, south, north;
} talus_drape;

/* Reads an image, and positions it by its coordinates if both it and the terrain have them.
 * `terrain` may be NULL, which leaves the edges 0. An image past the size limit is reduced.
 * Release `drape->image` afterwards. Fails with any talus_status. */
TALUS_API bool talus_drape_load(talus_drape *drape, const char *path, const talus_terrain *terrain,
                                talus_error *error);

typedef struct talus_drape_desc {
    size_t size;
    const char *const *paths; /* files, folders, patterns or archives; several need coordinates */
    size_t path_count;
    const talus_terrain *terrain; /* as for talus_drape_load */
    /* Images that GDAL reads are halved until they fit so many pixels a side, through their
     * overviews if they have any. 0: 8193, which is all that a surface keeps by default. */
    int max_side;
    talus_progress progress;
    talus_notes notes;
} talus_drape_desc;

/* talus_drape_load with more options. It fails in the same ways. */
TALUS_API bool talus_drape_load_with(talus_drape *drape, const talus_drape_desc *desc,
                                     talus_error *error);

/* Reads an image. Release it afterwards. Fails with any talus_status. */
TALUS_API bool talus_image_load(talus_image *image, const char *path, talus_error *error);

/* Frees the pixels of an image that the library made, and zeroes it. */
TALUS_API void talus_image_release(talus_image *image);

#endif
