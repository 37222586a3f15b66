/* A height field: making one, asking about its ground, and editing it.
 *
 * Sample (column, row) lies at x = (column - (width - 1) / 2) * cell_x and
 * y = ((height - 1) / 2 - row) * cell_y. Its z is its height times the exaggeration.
 * Height units are those of the heights, before exaggeration. */
#ifndef TALUS_TERRAIN_H
#define TALUS_TERRAIN_H

#include "talus/base.h"
#include "talus/heights.h"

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
    size_t voids;         /* samples that had no data and were filled in, less those edited */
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

/* The same, within a limit on threads, which the terrain keeps. */
TALUS_API talus_terrain *talus_terrain_create_with(const talus_terrain_desc *desc,
                                                   talus_compute compute, talus_error *error);

/* Sets the limit for the long calls that take this terrain and no talus_compute: edits,
 * talus_drape_load and talus_arrays_error. Until then it is the one that it was made with. */
TALUS_API void talus_terrain_set_compute(talus_terrain *terrain, talus_compute compute);

/* Destroy what was made from the terrain first. */
TALUS_API void talus_terrain_destroy(talus_terrain *terrain);

TALUS_API talus_terrain_info talus_terrain_describe(const talus_terrain *terrain);

/* Whether a world unit is taken to be a metre. False if nothing gave the size of its cells: its
 * description left them 0, and it came from no file that has one. */
TALUS_API bool talus_terrain_has_units(const talus_terrain *terrain);

/* All its samples, so that an index is a sample's number. The view follows edits, and is good for
 * as long as the terrain lives. */
TALUS_API talus_height_view talus_terrain_heights(const talus_terrain *terrain);

/* Scales the world's z. Fails with TALUS_ERROR_ARGUMENT outside the limits above. */
TALUS_API bool talus_terrain_exaggerate(talus_terrain *terrain, double factor, talus_error *error);

/* Its size in the world: west to east, south to north, and lowest to highest. */
TALUS_API talus_vec3 talus_terrain_extent(const talus_terrain *terrain);

/* Between the world and the grid, whose x is the column, y the row, and z the height before
 * exaggeration. Neither is limited to the terrain or to whole numbers. */
TALUS_API talus_vec3 talus_terrain_to_grid(const talus_terrain *terrain, talus_vec3 world);
TALUS_API talus_vec3 talus_terrain_to_world(const talus_terrain *terrain, talus_vec3 grid);

/* Bounds on the heights of a region, before exaggeration, in constant time. They also take in some
 * samples round it, so they may be loose. The region is clamped to the terrain. */
TALUS_API talus_range talus_terrain_bounds(const talus_terrain *terrain, talus_region region);

/* Queries are exact on the finest mesh. */

TALUS_API bool talus_terrain_contains(const talus_terrain *terrain, double x, double y);

/* The ground's z. Beyond the terrain, that of the nearest point of its edge. */
TALUS_API double talus_terrain_height(const talus_terrain *terrain, double x, double y);

/* The same before exaggeration. Like talus_terrain_bounds, it may run on one thread while another
 * is in talus_terrain_exaggerate. */
TALUS_API double talus_terrain_elevation(const talus_terrain *terrain, double x, double y);

/* The upward unit normal of the triangle there. */
TALUS_API talus_vec3 talus_terrain_normal(const talus_terrain *terrain, double x, double y);

/* An upward unit normal that does not jump at the triangles' edges, for a vehicle or for shading.
 * At a sample it comes from central differences, and between samples it is interpolated. */
TALUS_API talus_vec3 talus_terrain_smooth_normal(const talus_terrain *terrain, double x, double y);

/* Where origin + t * direction first touches the ground, from above or below, for t >= 0.
 * False for a miss. `hit` may be NULL. With TALUS_VOIDS_HOLE it passes through holes. */
TALUS_API bool talus_terrain_ray(const talus_terrain *terrain, talus_vec3 origin,
                                 talus_vec3 direction, talus_vec3 *hit);

/* The same, but a miss if the ground is more than `max_length` world units from the origin,
 * whatever the direction's length. The search stops there, so a short ray is a cheap one. */
TALUS_API bool talus_terrain_ray_within(const talus_terrain *terrain, talus_vec3 origin,
                                        talus_vec3 direction, double max_length, talus_vec3 *hit);

/* Replaces the heights of a region with `heights`, given north row first. Its samples are then
 * voids no longer. What was made from the terrain follows at its next `_sync`. Fails with
 * TALUS_ERROR_ARGUMENT, changing nothing, if the region leaves the terrain or a height is not a
 * number within TALUS_MAX_HEIGHT. */
TALUS_API bool talus_terrain_edit(talus_terrain *terrain, talus_region region, const float *heights,
                                  talus_error *error);

/* An edit that digs a round bowl, or with a negative depth raises a hill. Lengths are in world
 * units. Only the samples that it moves stop being voids. Fails with TALUS_ERROR_ARGUMENT if it
 * reaches no sample, or with TALUS_ERROR_MEMORY. */
TALUS_API bool talus_terrain_crater(talus_terrain *terrain, double x, double y, double radius,
                                    double depth, talus_error *error);

/* How many edits there have been. */
TALUS_API uint64_t talus_terrain_revision(const talus_terrain *terrain);

/* Keeps a copy of the heights up to date: gives the region of the first edit after `*revision`
 * and advances that, or returns false if there is none. Only the latest edits are remembered, so a
 * caller who is far behind gets the whole terrain, once. */
TALUS_API bool talus_terrain_next_edit(const talus_terrain *terrain, uint64_t *revision,
                                       talus_region *region);

#endif
