/* Where on the Earth, or on another body, a terrain lies, as its file told it.
 *
 * On the Earth, latitudes and longitudes are those of WGS 84, as a GPS receiver gives them,
 * whatever the file's datum. On another body they are those of the file's own datum. */
#ifndef TALUS_GEOREFERENCE_H
#define TALUS_GEOREFERENCE_H

#include "talus/terrain.h"

/* From a grid's columns and rows to map coordinates, with x the easting or longitude. */
typedef struct talus_affine {
    talus_vec2 origin;      /* of the sample in column 0, row 0: its centre, not its corner */
    talus_vec2 column, row; /* the step to the next of each */
} talus_affine;

static inline talus_vec2 talus_affine_at(const talus_affine *transform, double column, double row)
{
    const talus_vec2 at = {
        transform->origin.x + column * transform->column.x + row * transform->row.x,
        transform->origin.y + column * transform->column.y + row * transform->row.y};
    return at;
}

/* The transform to the file's own coordinates. False, leaving `transform` as it was, if the file
 * had none. `transform` may be NULL. */
TALUS_API bool talus_terrain_transform(const talus_terrain *terrain, talus_affine *transform);

/* The coordinate reference system (CRS) of those coordinates as WKT, which lives as long as the
 * terrain. NULL unless the file named a geographic or a projected one. */
TALUS_API const char *talus_terrain_crs(const talus_terrain *terrain);

/* The CRS's code, such as "EPSG:32612", which lives as long as the terrain. NULL if it has none. */
TALUS_API const char *talus_terrain_crs_code(const talus_terrain *terrain);

/* In degrees north and east. Longitudes come out from -180 to 180, and may go in as any number. */
typedef struct talus_lat_lon {
    double latitude, longitude;
} talus_lat_lon;

/* Across the date line, `west` is greater than `east`. Round a pole they are -180 and 180. */
typedef struct talus_degree_bounds {
    double west, south, east, north;
} talus_degree_bounds;

/* Whether it has latitudes and longitudes: it has a CRS, or its coordinates are degrees. */
TALUS_API bool talus_terrain_has_degrees(const talus_terrain *terrain);

/* Convert `count` points between degrees and the world's x and y, exactly, on or off the terrain.
 * A point for which the CRS has no place becomes NaN. A call may take a millisecond to set up, so
 * give it many points at once. They fail with TALUS_ERROR_UNSUPPORTED unless the terrain has
 * degrees, or with TALUS_ERROR_MEMORY. */
TALUS_API bool talus_terrain_from_degrees(const talus_terrain *terrain,
                                          const talus_lat_lon *degrees, size_t count,
                                          talus_vec2 *world, talus_error *error);
TALUS_API bool talus_terrain_to_degrees(const talus_terrain *terrain, const talus_vec2 *world,
                                        size_t count, talus_lat_lon *degrees, talus_error *error);

/* The box round all its samples. Fails like talus_terrain_to_degrees. */
TALUS_API bool talus_terrain_degree_bounds(const talus_terrain *terrain,
                                           talus_degree_bounds *bounds, talus_error *error);

/* talus_terrain_to_degrees for one point, quick enough for every frame. A projection is
 * interpolated, which is right to about a metre on a terrain 100 km wide. False, leaving both as
 * they were, if the point has no degrees. Either pointer may be NULL. */
TALUS_API bool talus_terrain_latitude_longitude(const talus_terrain *terrain, double x, double y,
                                                double *latitude, double *longitude);

#endif
