/* The world that a view's `wrap` and `tilemap` lay out. Without a tile map, the whole terrain is
 * its one tile. */
#ifndef TALUS_GRAPHICS_VOXEL_WORLD_H
#define TALUS_GRAPHICS_VOXEL_WORLD_H

#include "talus/voxel.h"

typedef struct talus_world {
    const talus_terrain *terrain;
    const talus_tilemap *tilemap;
    bool wrap;
    talus_vec2 half; /* of its size, before any wrapping */
} talus_world;

/* `settings` may be NULL. False if there is no terrain, or the tile map does not suit it. */
bool talus_world_of(talus_world *world, const talus_terrain *terrain,
                    const talus_cast_settings *settings);

/* The point itself, or the nearest on the world's edge. */
talus_vec2 talus_world_clamp(const talus_world *world, talus_vec2 at);

typedef struct talus_world_tile {
    talus_vec2 low, high; /* its corners in the world */
    talus_vec2 shift;     /* from a point of it to the terrain's point that it shows */
} talus_world_tile;

/* The tile at a point, or the nearest. */
talus_world_tile talus_world_tile_at(const talus_world *world, talus_vec2 at);

/* The terrain's point that is shown at a point of the world, or at the nearest on its edge. */
talus_vec2 talus_world_source(const talus_world *world, talus_vec2 at);

/* The z of the water, or -INFINITY. */
double talus_world_water(const talus_world *world);

/* The z of the ground or the water at talus_world_source, in a hole too. */
double talus_world_surface(const talus_world *world, talus_vec2 at);

/* False in a hole, and beyond the edge. */
bool talus_world_is_drawn(const talus_world *world, talus_vec2 at);

#endif
