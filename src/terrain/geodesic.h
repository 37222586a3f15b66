/* The shortest line between two points of an ellipsoid. */
#ifndef TALUS_TERRAIN_GEODESIC_H
#define TALUS_TERRAIN_GEODESIC_H

#include "math/scalar.h"
#include "terrain/georeference.h"

/* The direction of a vector, in degrees clockwise from north: at least 0 and under 360. */
static inline double talus_compass_degrees(double east, double north)
{
    return fmod(talus_degrees(atan2(east, north)) + 360, 360);
}

typedef struct talus_geodesic {
    double length;  /* in metres */
    double bearing; /* at the start */

    /* It is solved mirrored and reversed, so that it runs east from a southern point that is at
     * least as far from the equator as its other end. */
    bool reversed;
    double east, north;     /* -1 where it was mirrored; else 1 */
    double first_longitude; /* of that point */
    talus_ellipsoid ellipsoid;
    double sin_alpha0, cos_alpha0; /* of its azimuth at the equator */
    double sigma[2];               /* the arcs from the equator to its ends */
    double omega[2];               /* their longitudes on the auxiliary sphere */
} talus_geodesic;

talus_geodesic talus_geodesic_between(talus_ellipsoid ellipsoid, talus_lat_lon from,
                                      talus_lat_lon to);

/* The point at a fraction of its arc, from 0 to 1, and that point's distance from the start. */
talus_lat_lon talus_geodesic_point(const talus_geodesic *line, double fraction, double *distance);

/* The radius of the circle that fits it half way along. */
double talus_geodesic_radius(const talus_geodesic *line);

#endif
