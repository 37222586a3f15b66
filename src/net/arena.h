/* The terrain as all players share it: unexaggerated, and with the sizes that the game scales by.
 * Every position in the network code is in this world, unless it is called `cells`. */
#ifndef TALUS_NET_ARENA_H
#define TALUS_NET_ARENA_H

#include "net/protocol.h"
#include "terrain/terrain.h"

typedef struct talus_arena {
    talus_terrain terrain; /* borrows the heights; a copy, so the exaggeration is free to change */
    double side;           /* the longer one: the measure of distances on the map */
    double tall;           /* the measure of heights: the side, or the relief if that is more */
} talus_arena;

typedef struct talus_pose {
    talus_vec3 position;
    double heading, pitch;
} talus_pose;

talus_arena talus_arena_of(const talus_terrain *terrain);

talus_vec3 talus_arena_to_cells(const talus_arena *arena, talus_vec3 position);
talus_vec3 talus_arena_from_cells(const talus_arena *arena, talus_vec3 cells);

/* No ground between two places is higher than this. */
double talus_arena_ceiling(const talus_arena *arena, talus_vec3 from, talus_vec3 to);

/* Reads every height. */
talus_identity talus_arena_identify(const talus_arena *arena);

/* Fails, saying how they differ, unless the two are the same terrain. */
bool talus_identity_check(const talus_identity *own, const talus_identity *servers,
                          talus_error *error);

#endif
