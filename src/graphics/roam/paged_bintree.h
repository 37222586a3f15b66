#ifndef TALUS_GRAPHICS_ROAM_PAGED_BINTREE_H
#define TALUS_GRAPHICS_ROAM_PAGED_BINTREE_H

#include "graphics/roam/bintree.h"

/* talus_bintree_sync. A change of the sea or of the voids' height counts as an edit. */
void talus_paged_bintree_sync(talus_bintree *tree);

#endif
