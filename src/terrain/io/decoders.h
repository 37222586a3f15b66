/* One decoder for each image format. Each reads the loader's stream from its start. */
#ifndef TALUS_TERRAIN_IO_DECODERS_H
#define TALUS_TERRAIN_IO_DECODERS_H

#include "terrain/io/decoded_image.h"

bool talus_png_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_pcx_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_pnm_decode(const talus_loader *loader, talus_decoded_image *image);
bool talus_stb_decode(const talus_loader *loader, talus_decoded_image *image);

/* Fails if the file is a JPEG that is cut off, or unsafe to decode. Any other passes. */
bool talus_jpeg_check(const talus_loader *loader);

/* The number of pixels that a PNG's header claims. It leaves the stream at its start. */
double talus_png_pixels(const talus_loader *loader);

#endif
