/* A ray cast that visits every cell on its way and meets each triangle in turn: the reference for
 * the engine's results, and the baseline for its speed. */
#ifndef TALUS_TESTS_STEPPING_RAY_H
#define TALUS_TESTS_STEPPING_RAY_H

#include "talus/terrain.h"

/* The t of the first hit of origin + t * direction, or infinity. With `early_out`, it first looks
 * whether the ray passes above all four corners of a cell. */
double stepping_ray(const talus_terrain *terrain, talus_vec3 origin, talus_vec3 direction,
                    bool early_out);

#endif
