/* The inside of a georeference, and the geodesy that the readers need to fill one in. */
#ifndef TALUS_TERRAIN_GEOREFERENCE_H
#define TALUS_TERRAIN_GEOREFERENCE_H

#include "talus/georeference.h"

enum { TALUS_NORMAL_NODES = 17 };

typedef struct talus_ellipsoid {
    double radius, flattening;
} talus_ellipsoid;

#define TALUS_WGS84 ((talus_ellipsoid){6378137, 1 / 298.257223563})

typedef struct talus_georeference {
    bool has_transform; /* without a CRS, its coordinates may be measured from anywhere */
    talus_affine transform;
    char crs[4096];          /* as WKT, or empty */
    char crs_code[32];       /* such as "EPSG:32612", or empty */
    double degrees_per_unit; /* if x and y are longitude and latitude; else 0 */
    talus_ellipsoid body;    /* zeros for the Earth */

    /* The rest is for a CRS that GDAL has to convert: a projection, or a datum other than WGS 84.
     */
    bool needs_gdal;
    double period; /* the x that goes once round the body, in a cylindrical projection; else 0 */
    /* The ellipsoid's unit normal, or NaN, on a grid of nodes spread evenly from corner to corner
     * of the terrain. Unlike latitude and longitude, normals can be interpolated across a pole or
     * the date line. */
    talus_vec3 normals[TALUS_NORMAL_NODES][TALUS_NORMAL_NODES];
} talus_georeference;

static inline bool talus_is_on_earth(const talus_georeference *georeference)
{
    return georeference->body.radius == 0;
}

/* The one that its latitudes and longitudes are on. */
static inline talus_ellipsoid talus_ellipsoid_of(const talus_georeference *georeference)
{
    return talus_is_on_earth(georeference) ? TALUS_WGS84 : georeference->body;
}

/* The metres in a degree of longitude (x) and of latitude (y). */
talus_vec2 talus_metres_per_degree(talus_ellipsoid ellipsoid, double latitude);

/* In Earth-centred axes, from a geodetic latitude and longitude in degrees. */
talus_vec3 talus_ellipsoid_normal(double latitude, double longitude);

#endif
