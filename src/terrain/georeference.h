/* The inside of a georeference, and the geodesy that the readers need to fill one in. */
#ifndef TALUS_TERRAIN_GEOREFERENCE_H
#define TALUS_TERRAIN_GEOREFERENCE_H

#include "talus/georeference.h"

enum { TALUS_NORMAL_NODES = 17 };

typedef struct talus_georeference {
    bool has_transform; /* without a CRS, its coordinates may be measured from anywhere */
    talus_affine transform;
    char crs[4096];          /* as WKT, or empty */
    double degrees_per_unit; /* if x and y are longitude and latitude; else 0 */
    /* For a projected CRS: the ellipsoid's unit normal, on a grid of nodes spread evenly from
     * corner to corner of the terrain. Unlike latitude and longitude, normals can be interpolated
     * across a pole or the date line, and that needs no projection library. */
    bool has_normals;
    talus_vec3 normals[TALUS_NORMAL_NODES][TALUS_NORMAL_NODES];
} talus_georeference;

typedef struct talus_ellipsoid {
    double radius, flattening;
} talus_ellipsoid;

#define TALUS_WGS84 ((talus_ellipsoid){6378137, 1 / 298.257223563})

/* The metres in a degree of longitude (x) and of latitude (y). */
talus_vec2 talus_metres_per_degree(talus_ellipsoid ellipsoid, double latitude);

/* In Earth-centred axes, from a geodetic latitude and longitude in degrees. */
talus_vec3 talus_ellipsoid_normal(double latitude, double longitude);

#endif
