#ifndef TALUS_TERRAIN_PAGING_PAGED_RAY_H
#define TALUS_TERRAIN_PAGING_PAGED_RAY_H

#include "talus/paged.h"

/* talus_terrain_ray_within, on the finest pages that are in memory. It never waits. */
bool talus_paged_known_ray(const talus_paged *paged, talus_vec3 origin, talus_vec3 direction,
                           double max_length, talus_vec3 *hit);

#endif
