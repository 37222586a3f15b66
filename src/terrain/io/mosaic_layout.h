/* Where each tile lies, and which grid the terrain gets. Tiles on one grid form a layer. Boxes of
 * samples include their last column and row, and have the lowest row as `south`. */
#ifndef TALUS_TERRAIN_IO_MOSAIC_LAYOUT_H
#define TALUS_TERRAIN_IO_MOSAIC_LAYOUT_H

#include "math/affine.h"
#include "terrain/io/mosaic_systems.h"

typedef struct talus_mosaic_layer {
    const talus_system *system;
    talus_affine transform;
    talus_box extent; /* the samples that its tiles cover */
    talus_box wanted; /* those that the terrain needs */
    talus_box target; /* the terrain's samples that they become */
    bool warped;      /* its grid is not the terrain's */
    double cell_area; /* in square metres, roughly */
    size_t order;     /* in which it was found */
} talus_mosaic_layer;

/* A tile in a layer. One that goes round the world may lie there twice. */
typedef struct talus_placement {
    talus_mosaic_tile *tile;
    size_t layer; /* its `order` */
    talus_box samples;
} talus_placement;

typedef struct talus_mosaic_layout {
    talus_systems systems;
    talus_mosaic_layer *layers; /* coarsest first */
    talus_placement *placements;
    size_t layer_count, layer_capacity, placement_count, placement_capacity;

    /* The terrain's: */
    const talus_system *system;
    talus_affine transform;
    int width, height;
} talus_mosaic_layout;

/* A box of samples, counted from the corner of another. */
static inline talus_region talus_box_region(talus_box samples, talus_box within)
{
    return (talus_region){(int)(samples.west - within.west), (int)(samples.south - within.south),
                          (int)(samples.east - samples.west + 1),
                          (int)(samples.north - samples.south + 1)};
}

/* Like talus_terrain_size_fits. */
typedef bool talus_size_check(int64_t width, int64_t height, talus_error *error);

/* The samples of a warped layer that it takes to make those of the terrain. */
bool talus_layer_needed_for(const talus_mosaic_layout *layout, const talus_mosaic_layer *layer,
                            talus_box target, talus_box *needed, talus_error *error);

/* Release the layout also after a failure. */
bool talus_mosaic_lay_out(talus_mosaic_layout *layout, const talus_tiles *tiles,
                          talus_loader *loader, talus_size_check *fits);
void talus_mosaic_layout_release(talus_mosaic_layout *layout);

#endif
