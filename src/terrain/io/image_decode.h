/* Hands an image file to the decoder for its format. */
#ifndef TALUS_TERRAIN_IO_IMAGE_DECODE_H
#define TALUS_TERRAIN_IO_IMAGE_DECODE_H

#include "terrain/io/decoders.h"
#include "terrain/io/formats.h"

/* Fails with TALUS_ERROR_FORMAT for a format that is not an image's. */
bool talus_image_decode(const talus_loader *loader, talus_format format,
                        talus_decoded_image *image);

#endif
