/* A height field: making one, asking about its ground, and editing it.
 *
 * Sample (column, row) lies at x = (column - (width - 1) / 2) * cell_x and
 * y = ((height - 1) / 2 - row) * cell_y. Its z is its height times the exaggeration. */
#ifndef TALUS_TERRAIN_H
#define TALUS_TERRAIN_H

#include "talus/base.h"

#define TALUS_MAX_SIDE 65535
#define TALUS_MAX_SAMPLES (1 << 30)
#define TALUS_MAX_HEIGHT 1e9 /* either side of zero */
#define TALUS_MIN_CELL 1e-6
#define TALUS_MAX_CELL 1e7
#define TALUS_MIN_EXAGGERATION 1e-3
#define TALUS_MAX_EXAGGERATION 1e3

typedef struct talus_terrain talus_terrain;

typedef struct talus_terrain_desc {
    int width, height;     /* in samples, 2 or more */
    const float *heights;  /* north row first; copied */
    double cell_x, cell_y; /* the distance between samples; 0: 1 for x, and cell_x for y */
} talus_terrain_desc;

typedef struct talus_terrain_info {
    int width, height;
    double cell_x, cell_y;
    double min, max; /* of the heights, not exaggerated */
    double exaggeration;
    size_t voids;         /* samples that had no data and were filled in */
    const float *heights; /* lives as long as the terrain */
} talus_terrain_info;

/* Triangles over a terrain, as vertex and index arrays for any renderer. */
typedef struct talus_arrays {
    size_t vertex_count, triangle_count;
    const float *positions;  /* x, y and z for each vertex */
    const uint32_t *samples; /* each vertex's sample number */
    const uint32_t *indices; /* three for each triangle, counter-clockwise from above */
} talus_arrays;

/* Fails with TALUS_ERROR_ARGUMENT, TALUS_ERROR_LIMIT or TALUS_ERROR_MEMORY. */
TALUS_API talus_terrain *talus_terrain_create(const talus_terrain_desc *desc, talus_error *error);

/* Destroy what was made from the terrain first. */
TALUS_API void talus_terrain_destroy(talus_terrain *terrain);

TALUS_API talus_terrain_info talus_terrain_describe(const talus_terrain *terrain);

/* Scales the world's z. Fails with TALUS_ERROR_ARGUMENT outside the limits above. */
TALUS_API bool talus_terrain_exaggerate(talus_terrain *terrain, double factor, talus_error *error);

/* Queries are exact on the finest mesh. */

TALUS_API bool talus_terrain_contains(const talus_terrain *terrain, double x, double y);

/* The ground's z. Beyond the terrain, that of the nearest point of its edge. */
TALUS_API double talus_terrain_height(const talus_terrain *terrain, double x, double y);

/* The upward unit normal of the triangle there. */
TALUS_API talus_vec3 talus_terrain_normal(const talus_terrain *terrain, double x, double y);

/* Where origin + t * direction first touches the ground, from above or below, for t >= 0.
 * False for a miss. `hit` may be NULL. */
TALUS_API bool talus_terrain_ray(const talus_terrain *terrain, talus_vec3 origin,
                                 talus_vec3 direction, talus_vec3 *hit);

/* Replaces the heights of a region with `heights`, given north row first. What was made from the
 * terrain follows at its next `_sync`. Fails with TALUS_ERROR_ARGUMENT, changing nothing, if the
 * region leaves the terrain or a height is not a number within TALUS_MAX_HEIGHT. */
TALUS_API bool talus_terrain_edit(talus_terrain *terrain, talus_region region, const float *heights,
                                  talus_error *error);

/* An edit that digs a round bowl, or with a negative depth raises a hill. Lengths are in world
 * units. Fails with TALUS_ERROR_ARGUMENT if it reaches no sample, or with TALUS_ERROR_MEMORY. */
TALUS_API bool talus_terrain_crater(talus_terrain *terrain, double x, double y, double radius,
                                    double depth, talus_error *error);

#endif
