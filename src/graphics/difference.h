/* The diff view: where, and by how much, the two renderers' depths differ. */
#ifndef TALUS_GRAPHICS_DIFFERENCE_H
#define TALUS_GRAPHICS_DIFFERENCE_H

#include "talus/base.h"

#define DIFFERENCE_FULL_SCALE 0.04 /* the relative difference at the ends of PALETTE_DIVERGING */
#define DIFFERENCE_TOLERANCE 0.02
#define DIFFERENCE_ONE_SIDED ((talus_rgba){255, 214, 10, 255}) /* only one renderer hit ground */

/* Overwrites the voxel renderer's colours. Returns the fraction of ground pixels whose relative
 * difference is within the tolerance. */
double difference_paint(talus_rgba *colours, const float *voxel_depths, const float *roam_depths,
                        size_t count);

#endif
