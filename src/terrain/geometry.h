/* Turns triangles whose corners are sample numbers into vertex and index arrays. */
#ifndef TALUS_TERRAIN_GEOMETRY_H
#define TALUS_TERRAIN_GEOMETRY_H

#include "talus/terrain.h"
#include "util/number_map.h"

/* The memory behind a talus_arrays, kept from one use to the next. Start it as all zeros. */
typedef struct talus_geometry {
    talus_number_map vertices;
    float *positions;
    uint32_t *samples, *indices;
    size_t position_capacity, sample_capacity, index_capacity;
    size_t vertex_count, index_count;
} talus_geometry;

/* Starts anew, with room for this many triangles and vertices. */
bool talus_geometry_begin(talus_geometry *geometry, size_t triangles, size_t vertices,
                          talus_error *error);

void talus_geometry_add(talus_geometry *geometry, const talus_terrain *terrain,
                        const uint32_t *corners, size_t triangles);

/* For a caller that numbers the vertices itself. The first makes room, and the second finds the
 * positions of the vertices from `begin` up to `end` from their `samples`. */
bool talus_geometry_reserve(talus_geometry *geometry, size_t triangles, size_t vertices,
                            talus_error *error);
void talus_geometry_place(const talus_geometry *geometry, const talus_terrain *terrain,
                          size_t begin, size_t end);

talus_arrays talus_geometry_arrays(const talus_geometry *geometry);
void talus_geometry_release(talus_geometry *geometry);

#endif
