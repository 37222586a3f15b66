/* What is known of each ray segment for all the rays of one sector: which source they read, which
 * of its cells they cross, and how high the ground there can be. The march skips a segment whose
 * ceiling is hidden, and prefetches the cells of the others. */
#ifndef TALUS_GRAPHICS_VOXEL_SECTOR_SEGMENTS_H
#define TALUS_GRAPHICS_VOXEL_SECTOR_SEGMENTS_H

#include "graphics/voxel/sector.h"

typedef struct talus_sector_segment {
    talus_ray_segment steps;
    const talus_frame *source; /* whose heights and colours it reads */
    talus_region cells;        /* of the source's terrain; empty across a seam or a tile map */
    float ceiling;             /* no height that it reads has a greater rise, before curvature */
} talus_sector_segment;

/* Fills in the segments in which any of the sector's rays may see ground, and returns their number.
 */
int talus_sector_segments_plan(talus_sector_segment segments[TALUS_MAX_RAY_SEGMENTS],
                               const talus_frame *frame, const talus_sector *sector);

#endif
