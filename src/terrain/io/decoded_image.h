/* A decoded image, with every bit and palette index that its file had. */
#ifndef TALUS_TERRAIN_IO_DECODED_IMAGE_H
#define TALUS_TERRAIN_IO_DECODED_IMAGE_H

#include "terrain/io/loader.h"

enum { TALUS_PALETTE_SIZE = 256 };

typedef struct talus_decoded_image {
    int width, height;
    int channels;     /* 1: grey or an index, 2: grey and alpha, 3: RGB, 4: RGBA */
    int max_value;    /* the greatest value of a channel; past 255, the samples are uint16_t */
    void *samples;    /* top row first; to be given to free(), also after a failure */
    bool floating;    /* the samples are floats, of linear light, and max_value means nothing */
    bool spare_alpha; /* an alpha channel that is 0 throughout is padding, also in a texture */
    bool indexed;
    talus_rgba palette[TALUS_PALETTE_SIZE];
} talus_decoded_image;

static inline size_t talus_decoded_pixels(const talus_decoded_image *image)
{
    return (size_t)image->width * (size_t)image->height;
}

static inline size_t talus_decoded_sample_size(const talus_decoded_image *image)
{
    return image->floating ? sizeof(float) : image->max_value > UINT8_MAX ? sizeof(uint16_t) : 1;
}

static inline void *talus_decoded_row(const talus_decoded_image *image, int row)
{
    return (uint8_t *)image->samples + (size_t)row * (size_t)image->width *
                                           (size_t)image->channels *
                                           talus_decoded_sample_size(image);
}

/* Refuses a size that is past the limits or past memory. */
bool talus_decoded_fits(const talus_decoded_image *image, talus_error *error);

/* Checks the size, and allocates the samples. */
bool talus_decoded_allocate(talus_decoded_image *image, talus_error *error);

enum { TALUS_MIRRORED = 2, TALUS_LAST_ORIENTATION = 8 };

/* Turns upright an image that is stored in one of Exif's orientations, from 1 to 8. */
bool talus_decoded_orient(talus_decoded_image *image, int orientation, talus_error *error);

/* Gives `rgba` new pixels, of 8 bits a channel. */
bool talus_decoded_to_rgba(const talus_decoded_image *image, talus_image *rgba, talus_error *error);

/* Makes the loader's terrain from the image. */
bool talus_decoded_to_terrain(const talus_decoded_image *image, talus_loader *loader);

#endif
