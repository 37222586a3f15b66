/* The inside of a terrain, for the rest of the engine. */
#ifndef TALUS_TERRAIN_TERRAIN_H
#define TALUS_TERRAIN_TERRAIN_H

#include "talus/terrain.h"
#include "terrain/georeference.h"
#include "terrain/holes.h"
#include "terrain/pyramid.h"
#include "util/changes.h"

#include <math.h>

/* In cells: a position this near a row or a column is taken to be on it. */
#define TALUS_GRID_TOLERANCE 1e-6

/* The heights, the pyramid and a bintree: a terrain that cannot be meshed is of no use. */
enum { TALUS_BYTES_PER_SAMPLE = 9 };

/* The most texels a side in a baked map, and so in a drape, unless a description says otherwise. */
enum { TALUS_DEFAULT_MAP_SIDE = 8193 };

/* The invented heights, kept while TALUS_VOIDS_SEA replaces them. */
typedef struct talus_saved_fill {
    uint8_t *voids; /* the terrain's, as they were then */
    float *heights; /* one for each of those, in order */
} talus_saved_fill;

struct talus_terrain {
    int width, height;
    double cell_x, cell_y;
    bool unitless; /* the cells are a default or a guess */
    double exaggeration;
    float *heights; /* north row first, all finite */
    float min, max;
    size_t void_count;
    uint8_t *voids;      /* a bit a sample, set where there was no data; NULL if there was none */
    talus_image colours; /* none, or a pixel a sample, from the file's palette or the generator */
    talus_georeference georeference;
    struct talus_sources *sources;
    talus_pyramid pyramid;
    talus_void_mode void_mode;
    talus_holes holes;
    talus_sea sea;
    talus_saved_fill saved_fill;
    talus_changes changes;
    talus_compute compute;                /* for the long calls that are given none */
    const struct talus_fine_ground *fine; /* NULL, except in a paged terrain's overview */
};

/* For readers and generators: a terrain of zero heights and unit cells, to be filled in and then
 * finished. It refuses a size past the limits, or past memory, before allocating. */
talus_terrain *talus_terrain_begin(int64_t width, int64_t height, talus_error *error);

/* Checks the heights and cells, builds the pyramid, and keeps `compute`. On failure, destroy the
 * terrain. */
bool talus_terrain_finish(talus_terrain *terrain, talus_compute compute, talus_error *error);

/* The first of those checks. */
bool talus_terrain_check_cells(const talus_terrain *terrain, talus_error *error);

/* Follows a change to the heights or the voids of a region, and records it as an edit. */
void talus_terrain_changed(talus_terrain *terrain, talus_region region);

/* The check that talus_terrain_begin makes, for use before decoding a file. */
bool talus_terrain_size_fits(int64_t width, int64_t height, talus_error *error);

/* The samples that an edit counts as data, so that they are voids no longer. */
typedef enum talus_edit_extent { TALUS_EDIT_WHOLE_REGION, TALUS_EDIT_CHANGED } talus_edit_extent;

/* talus_terrain_edit, also for a brush that does not fill its region. */
bool talus_terrain_replace(talus_terrain *terrain, talus_region region, const float *heights,
                           talus_edit_extent extent, talus_error *error);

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

/* The height that all lower ground is drawn at, or -INFINITY. */
static inline float talus_water_level(const talus_terrain *terrain)
{
    return terrain->sea.mode == TALUS_SEA_LEVEL ? (float)terrain->sea.level : -INFINITY;
}

static inline talus_region talus_terrain_whole(const talus_terrain *terrain)
{
    return (talus_region){0, 0, terrain->width, terrain->height};
}

/* talus_terrain_to_world and talus_terrain_to_grid, for inner loops. */
static inline talus_vec3 talus_grid_to_world(const talus_terrain *terrain, talus_vec3 grid)
{
    return (talus_vec3){(grid.x - (terrain->width - 1) / 2.0) * terrain->cell_x,
                        ((terrain->height - 1) / 2.0 - grid.y) * terrain->cell_y,
                        grid.z * terrain->exaggeration};
}

static inline double talus_column_at(const talus_terrain *terrain, double x)
{
    return x / terrain->cell_x + (terrain->width - 1) / 2.0;
}

static inline double talus_row_at(const talus_terrain *terrain, double y)
{
    return (terrain->height - 1) / 2.0 - y / terrain->cell_y;
}

static inline talus_vec3 talus_world_to_grid(const talus_terrain *terrain, talus_vec3 world)
{
    return (talus_vec3){talus_column_at(terrain, world.x), talus_row_at(terrain, world.y),
                        world.z / terrain->exaggeration};
}

#endif
