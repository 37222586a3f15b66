/* The shared world: the terrain without exaggeration, which is each player's own choice. Every
 * position in the network code is in this world, unless it is called `cells`. */
#ifndef TALUS_NET_SHARED_WORLD_H
#define TALUS_NET_SHARED_WORLD_H

#include "talus/terrain.h"

/* The network's threads read the terrain while the game's may be exaggerating it. So they take
 * sizes from here, and ask the terrain only what does not depend on the exaggeration. */
typedef struct talus_shared_world {
    const talus_terrain *terrain;
    int columns, rows;
    double cell_x, cell_y;
    talus_vec3 extent;
    /* The rules give lengths in "sides", so that they suit a terrain of any size. */
    double side;          /* for x and y: the terrain's longer side */
    double vertical_side; /* for z: the same, or the relief if that is more */
} talus_shared_world;

typedef struct talus_pose {
    talus_vec3 position;
    double heading, pitch;
} talus_pose;

talus_shared_world talus_shared_world_of(const talus_terrain *terrain);

/* Packets give x and y in cells from the terrain's centre, and z as it is. */
talus_vec3 talus_position_to_cells(const talus_shared_world *world, talus_vec3 position);
talus_vec3 talus_position_from_cells(const talus_shared_world *world, talus_vec3 cells);

/* No ground between the two positions is higher than this. */
double talus_ground_upper_bound(const talus_shared_world *world, talus_vec3 from, talus_vec3 to);

#endif
