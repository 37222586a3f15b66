/* The next mip level of an image, with the size and placement that OpenGL gives it. */
#ifndef TALUS_GRAPHICS_MIP_LEVEL_H
#define TALUS_GRAPHICS_MIP_LEVEL_H

#include "talus/load.h"

/* Each side is halved and rounded down, to no less than 1. Release `half` afterwards. */
bool mip_level_make(talus_image *half, const talus_image *image, talus_error *error);

#endif
