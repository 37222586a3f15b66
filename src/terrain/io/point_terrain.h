/* Terrain from a file's points, which either lie on a lattice or are scattered. */
#ifndef TALUS_TERRAIN_IO_POINT_TERRAIN_H
#define TALUS_TERRAIN_IO_POINT_TERRAIN_H

#include "math/points.h"
#include "terrain/io/loader.h"

#define TALUS_MAX_COORDINATE 1e12

enum { TALUS_MAX_TITLE_LINES = 1000 }; /* a count of lines may pass that of the points by so much */

typedef enum talus_axis { TALUS_AXIS_X, TALUS_AXIS_Y, TALUS_AXIS_Z, TALUS_AXES } talus_axis;

/* What the names of the columns say. */
typedef struct talus_point_labels {
    talus_units units;         /* of x and y */
    double metres[TALUS_AXES]; /* in each column's unit, or 0 if it names none */
    bool is_depth;
} talus_point_labels;

typedef struct talus_point_file {
    talus_points points; /* one with no height has a z of NaN */
    uint32_t *lines;     /* each point's line in the file */
    bool has_rows;       /* those are an array's rows, from 0 */
    talus_point_labels labels;
    bool unfinished; /* the file is text, and its last line has no line end */
} talus_point_file;

/* Makes room for `capacity` points, within the limits. Release the file also after a failure. */
bool talus_point_file_allocate(talus_point_file *file, size_t capacity, talus_error *error);
void talus_point_file_release(talus_point_file *file);

/* Fails, because there are more than TALUS_MAX_POINTS. */
bool talus_point_file_refuse_count(talus_error *error);

static inline void talus_point_file_add(talus_point_file *file, talus_vec3 point, size_t line)
{
    talus_points *const points = &file->points;
    file->lines[points->count] = (uint32_t)line;
    points->x[points->count] = point.x;
    points->y[points->count] = point.y;
    points->z[points->count++] = (float)point.z;
}

/* Makes the loader's terrain, and fills its voids. It uses the points up. */
bool talus_point_file_to_terrain(talus_loader *loader, talus_point_file *file);

#endif
