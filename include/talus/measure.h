/* Measuring the ground: at a point, and along a line.
 *
 * No figure here is exaggerated. If the terrain has degrees, lengths are metres on the body's
 * ellipsoid, and a *bearing* is clockwise from true north. If not, lengths are world units, and
 * a bearing is the same as a *heading*, which is clockwise from the world's y axis. */
#ifndef TALUS_MEASURE_H
#define TALUS_MEASURE_H

#include "talus/georeference.h"

typedef struct talus_probe {
    talus_lat_lon degrees; /* NaN if the terrain has none */
    double height;
    bool invented; /* the height depends on a sample that had no data */
    /* In degrees. At a sample they come from central differences, which are interpolated between
     * samples. The aspect is the bearing straight downhill, or NaN on level ground. */
    double slope, aspect;
} talus_probe;

/* Fails with TALUS_ERROR_ARGUMENT off the terrain, or like talus_terrain_to_degrees. */
TALUS_API bool talus_terrain_probe(const talus_terrain *terrain, double x, double y,
                                   talus_probe *probe, talus_error *error);

/* The heading that a bearing has at a point. They differ by a projection's grid convergence and a
 * grid's rotation. Fails like talus_terrain_probe. */
TALUS_API bool talus_terrain_heading(const talus_terrain *terrain, double x, double y,
                                     double bearing, double *heading, talus_error *error);

typedef struct talus_profile_desc {
    size_t size;
    talus_vec2 from, to;
    double eye_height; /* of both ends of the line of sight, over the ground; 0: 2 */
} talus_profile_desc;

typedef struct talus_profile_point {
    double distance; /* from the start */
    talus_vec2 at;
    talus_lat_lon degrees; /* NaN if the terrain has none */
    double height;
    double sight_height; /* of the line of sight, which sags as the body curves away under it */
    bool invented;       /* the height depends on a void, or the geodesic is off the terrain */
} talus_profile_point;

/* The ground along the geodesic, or the straight line, between two points. */
typedef struct talus_profile {
    double distance, ground_distance; /* on the level, and over the ground */
    double bearing;                   /* at the start */
    double rise;                      /* the end's height less the start's */
    double ascent, descent;           /* all that goes up, and all that goes down */
    bool visible;  /* no ground is above the line of sight, which is not refracted */
    bool invented; /* any point is */
    /* Both ends, and a point at least wherever the line crosses an edge of the finest mesh. */
    size_t count;
    talus_profile_point *points;
} talus_profile;

/* Fails like talus_terrain_probe, leaving `profile` all zeros. */
TALUS_API bool talus_profile_measure(const talus_terrain *terrain, const talus_profile_desc *desc,
                                     talus_profile *profile, talus_error *error);

/* Frees the points, and leaves all zeros. */
TALUS_API void talus_profile_release(talus_profile *profile);

/* Writes the points as CSV, like talus_export: whole or not at all, and never over a source of the
 * terrain. Fails with TALUS_ERROR_ARGUMENT, TALUS_ERROR_FILE or TALUS_ERROR_MEMORY. */
TALUS_API bool talus_profile_write(const talus_profile *profile, const talus_terrain *terrain,
                                   const char *path, talus_error *error);

#endif
