/* Billboards that stand on the ground. */
#ifndef TALUS_GRAPHICS_SPRITES_H
#define TALUS_GRAPHICS_SPRITES_H

#include "platform/system.h"
#include "talus/shading.h"
#include "talus/sources.h"

enum { MAX_SPRITES = 1000000, MAX_SPRITE_IMAGES = 64, MAX_SPRITE_SIDE = 4096 };

typedef struct sprite {
    double x, y, size;
} sprite;

/* The sprites that share an image, and so a draw call. */
typedef struct sprite_batch {
    talus_image image;
    bool tree; /* the image is a built-in one */
    sprite *items;
    size_t count, capacity;
} sprite_batch;

/* An image that has been read or baked, and need not be again. */
typedef struct sprite_origin {
    char *path; /* NULL for a built-in tree */
    talus_tree_species species;
    talus_file_status status;
    int batch;
} sprite_origin;

/* All zeros is an empty set. */
typedef struct sprite_set {
    sprite_batch batches[MAX_SPRITE_IMAGES];
    int batch_count;
    sprite_origin *origins;
    size_t origin_count, origin_capacity;
    talus_sources *sources; /* the terrain's, which lists the origins' files too */
    size_t count;
    uint64_t revision;
} sprite_set;

/* `path` is an image file, or NULL for a spruce. A `size` of 0 is two cells, or for the spruce a
 * natural height if the terrain has units. */
bool sprites_add(sprite_set *set, const talus_terrain *terrain, sprite where, const char *path,
                 talus_error *error);

/* Plants groves on gentle slopes, the same ones every time; fewer if there is too little room. */
bool sprites_scatter(sprite_set *set, const talus_surface *surface, size_t count,
                     talus_error *error);

void sprites_clear(sprite_set *set);

#endif
