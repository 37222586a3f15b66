/* Where on the Earth a terrain lies. */
#ifndef TALUS_TERRAIN_PLACE_H
#define TALUS_TERRAIN_PLACE_H

#include "talus/terrain.h"

enum { TALUS_PLACE_NODES = 17 };

typedef struct talus_xy {
    double x, y;
} talus_xy;

/* From a grid to a file's own coordinates. */
typedef struct talus_affine {
    talus_xy origin;      /* of the sample in column 0, row 0 */
    talus_xy column, row; /* the step to the next of each */
} talus_affine;

typedef struct talus_place {
    bool known; /* whether there is a frame; it may still be nowhere in particular */
    talus_affine frame;
    char system[4096];     /* the frame's coordinate system as WKT, or empty */
    double degrees_a_unit; /* if x and y are longitude and latitude; else 0 */
    /* For a map projection: the planet's vertical, at nodes spread evenly from corner to corner.
     * Blending these has no trouble with poles or the date line, and needs no library. */
    bool has_verticals;
    talus_vec3 verticals[TALUS_PLACE_NODES][TALUS_PLACE_NODES];
} talus_place;

typedef struct talus_ellipsoid {
    double radius, flattening;
} talus_ellipsoid;

#define TALUS_WGS84 ((talus_ellipsoid){6378137, 1 / 298.257223563})

/* The latitude and longitude, in degrees north and east, of a point of the terrain's world.
 * Returns false if the terrain is not georeferenced. Quick enough for every frame. */
bool talus_terrain_latitude_longitude(const talus_terrain *terrain, double x, double y,
                                      double *latitude, double *longitude);

/* The metres in a degree of longitude (x) and of latitude (y). */
talus_xy talus_metres_a_degree(talus_ellipsoid planet, double latitude);

talus_vec3 talus_vertical_at(double latitude, double longitude);

static inline talus_xy talus_affine_at(const talus_affine *frame, double column, double row)
{
    return (talus_xy){frame->origin.x + column * frame->column.x + row * frame->row.x,
                      frame->origin.y + column * frame->column.y + row * frame->row.y};
}

#endif
