/* Reading an image between its pixels. */
#ifndef TALUS_TERRAIN_IO_RESAMPLE_IMAGE_H
#define TALUS_TERRAIN_IO_RESAMPLE_IMAGE_H

#include "math/affine.h"
#include "talus/load.h"

/* Bilinear, with each pixel weighted by its alpha too. `at` is in pixels from the image's corner.
 * Transparent outside the image. */
talus_rgba talus_image_colour_at(const talus_image *image, talus_vec2 at);

/* Paints `to` from an image with those edges, whose outer pixels repeat beyond them. */
void talus_image_resample(const talus_drape *to, talus_image image, talus_box edges,
                          talus_compute compute);

#endif
