#ifndef TALUS_GRAPHICS_ROAM_DEFAULT_VARIANCE_H
#define TALUS_GRAPHICS_ROAM_DEFAULT_VARIANCE_H

#include "graphics/roam/bintree.h"

/* The least variance, to two digits, at which the whole terrain fits the default max_count. */
double talus_default_variance(const talus_bintree *tree);

#endif
