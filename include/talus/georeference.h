/* Where on the Earth a terrain lies, as its file told it. */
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

/* A point of the terrain's world in degrees north and east, on the CRS's own datum. False, leaving
 * both as they were, unless the terrain has a CRS or its coordinates are degrees. Either pointer
 * may be NULL. It is quick enough for every frame. */
TALUS_API bool talus_terrain_latitude_longitude(const talus_terrain *terrain, double x, double y,
                                                double *latitude, double *longitude);

#endif
