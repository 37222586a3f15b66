/* How far a frame's rays go, and in what steps. */
#ifndef TALUS_GRAPHICS_VOXEL_RAY_SEGMENTS_H
#define TALUS_GRAPHICS_VOXEL_RAY_SEGMENTS_H

#include "graphics/voxel/frame.h"

enum { TALUS_MAX_WRAPPED_RANGE = 32000 }; /* cells; positions must fit in 31 bits */

/* Sets the frame's ranges and its segments. The rest of it must be filled in. */
void talus_ray_segments_plan(talus_frame *frame,
                             talus_ray_segment segments[TALUS_MAX_RAY_SEGMENTS]);

/* The segment between two distances, with the mip levels that it reads in one source. */
talus_ray_segment talus_ray_segment_in(const talus_frame *source, double start, double end);

#endif
