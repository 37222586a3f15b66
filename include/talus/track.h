/* Lines and named points from GPX, KML and GeoJSON files, in a terrain's world. They have no
 * heights: they lie on the ground. */
#ifndef TALUS_TRACK_H
#define TALUS_TRACK_H

#include "talus/load.h"

#define TALUS_MAX_TRACK_BYTES (256 << 20) /* of a file, also after unpacking */
#define TALUS_MAX_TRACK_POINTS 2000000
#define TALUS_MAX_TRACK_NAME 255 /* bytes; a longer name is cut short */

typedef struct talus_track talus_track;

typedef struct talus_track_desc {
    size_t size;
    const char *path;
    talus_progress progress;
} talus_track_desc;

/* A name is UTF-8 with no control characters, and may be empty. */

/* A recorded segment, a route or a polygon's ring, or a piece of one that the terrain's edge has
 * cut off. The parts of one feature follow each other, and share their `name` pointer. */
typedef struct talus_track_line {
    const char *name;
    const talus_vec2 *points; /* with more between any that lie over 0.05 degrees apart */
    size_t count;             /* 2 or more */
} talus_track_line;

typedef struct talus_track_mark {
    const char *name;
    talus_vec2 position;
} talus_track_mark;

/* All is in the file's order. The pointers live as long as the track. */
typedef struct talus_track_info {
    const talus_track_line *lines;
    const talus_track_mark *marks;
    size_t line_count, mark_count;
    size_t point_count; /* of all the lines */
    double length;      /* likewise, on the map, in world units */
    size_t unplaced;    /* features left out, as they have no coordinates or a null or NaN one */
    bool clipped;       /* some of the file lay off the terrain, and was left out */
} talus_track_info;

/* Whether a file starts like GPX, KML or GeoJSON, or is named .kmz. */
TALUS_API bool talus_is_track_file(const char *path);

/* Reads that one file, and follows none of its links. The track keeps no pointer to the terrain,
 * and the terrain's heights are not read. Fails with any talus_status: TALUS_ERROR_UNSUPPORTED
 * without GDAL or for a terrain that has no degrees, and TALUS_ERROR_ARGUMENT, saying where each of
 * them lies, if nothing in the file is on the terrain. */
TALUS_API talus_track *talus_track_load(const talus_track_desc *desc, const talus_terrain *terrain,
                                        talus_error *error);

TALUS_API void talus_track_destroy(talus_track *track);

TALUS_API talus_track_info talus_track_describe(const talus_track *track);

#endif
