/* The inside of a terrain, for the rest of the engine. */
#ifndef TALUS_TERRAIN_TERRAIN_H
#define TALUS_TERRAIN_TERRAIN_H

#include "talus/terrain.h"
#include "terrain/place.h"
#include "terrain/pyramid.h"
#include "util/changes.h"

struct talus_terrain {
    int width, height;
    double cell_x, cell_y;
    double exaggeration;
    float *heights; /* north row first, all finite */
    float min, max;
    size_t void_count;
    uint8_t *voids;      /* a bit a sample, set where there was no data; NULL if there was none */
    talus_image colours; /* none, or a pixel a sample, laid over the automatic colours */
    talus_place place;
    talus_pyramid pyramid;
    talus_changes changes;
};

/* For readers and generators: a terrain of zero heights and unit cells, to be filled in and then
 * finished. It refuses a size past the limits, or past memory, before allocating. */
talus_terrain *talus_terrain_begin(int64_t width, int64_t height, talus_error *error);

/* Checks the heights and cells, and measures the ground. On failure, destroy the terrain. */
bool talus_terrain_finish(talus_terrain *terrain, talus_compute compute, talus_error *error);

/* The check that talus_terrain_begin makes, for use before decoding a file. */
bool talus_terrain_size_fits(int64_t width, int64_t height, talus_error *error);

static inline size_t talus_sample_count(const talus_terrain *terrain)
{
    return (size_t)terrain->width * (size_t)terrain->height;
}

static inline size_t talus_sample_number(const talus_terrain *terrain, int column, int row)
{
    return (size_t)row * (size_t)terrain->width + (size_t)column;
}

static inline float talus_sample(const talus_terrain *terrain, int column, int row)
{
    return terrain->heights[talus_sample_number(terrain, column, row)];
}

static inline bool talus_sample_is_void(const talus_terrain *terrain, size_t number)
{
    return terrain->voids && (terrain->voids[number / 8] >> (number % 8) & 1);
}

static inline talus_region talus_terrain_whole(const talus_terrain *terrain)
{
    return (talus_region){0, 0, terrain->width, terrain->height};
}

/* The grid's x is the column, its y the row, and its z the height before exaggeration. */
static inline talus_vec3 talus_grid_to_world(const talus_terrain *terrain, talus_vec3 grid)
{
    return (talus_vec3){(grid.x - (terrain->width - 1) / 2.0) * terrain->cell_x,
                        ((terrain->height - 1) / 2.0 - grid.y) * terrain->cell_y,
                        grid.z * terrain->exaggeration};
}

static inline talus_vec3 talus_world_to_grid(const talus_terrain *terrain, talus_vec3 world)
{
    return (talus_vec3){world.x / terrain->cell_x + (terrain->width - 1) / 2.0,
                        (terrain->height - 1) / 2.0 - world.y / terrain->cell_y,
                        world.z / terrain->exaggeration};
}

/* The terrain's size in the world: west to east, south to north, and lowest to highest. */
static inline talus_vec3 talus_terrain_extent(const talus_terrain *terrain)
{
    return (talus_vec3){(terrain->width - 1) * terrain->cell_x,
                        (terrain->height - 1) * terrain->cell_y,
                        ((double)terrain->max - terrain->min) * terrain->exaggeration};
}

#endif
