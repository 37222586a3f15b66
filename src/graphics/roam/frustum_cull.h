/* Frustum culling of a persistent mesh, in two steps:
 *
 * 1. The bounds test classes each block's box as outside the frustum, inside it, or across some of
 *    its planes. A block that is outside or inside, as it was in the last update, is done.
 * 2. In a block that is across, each diamond's bounding volume is tested against those planes only.
 *
 * Invariant: afterwards each valid diamond's `visible` bit is the split criterion's
 * TALUS_FLAG_VISIBLE. */
#ifndef TALUS_GRAPHICS_ROAM_FRUSTUM_CULL_H
#define TALUS_GRAPHICS_ROAM_FRUSTUM_CULL_H

#include "graphics/roam/bounds_test.h"
#include "graphics/roam/persistent_mesh.h"

/* `tested` is NULL, or another mesh's blocks that have been through this with the same criterion.
 * Step 2 copies their masks where it can. */
bool talus_frustum_cull(talus_persistent_mesh *mesh, const talus_split_criterion *criterion,
                        talus_block_range range, const talus_blocks *tested, talus_error *error);

#endif
