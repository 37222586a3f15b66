/* A decoded picture, with every bit and palette index that its file had. */
#ifndef TALUS_TERRAIN_IO_PICTURE_H
#define TALUS_TERRAIN_IO_PICTURE_H

#include "terrain/io/formats.h"

enum { TALUS_PALETTE_SIZE = 256 };

typedef struct talus_picture {
    int width, height;
    int channels;  /* 1: grey or an index, 2: grey and alpha, 3: RGB, 4: RGBA */
    int white;     /* the greatest value of a channel; past 255, the samples are uint16_t */
    void *samples; /* top row first; to be given to free(), also after a failure */
    bool indexed;
    talus_rgba palette[TALUS_PALETTE_SIZE];
} talus_picture;

static inline size_t talus_picture_pixels(const talus_picture *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

static inline size_t talus_picture_sample_size(const talus_picture *picture)
{
    return picture->white > UINT8_MAX ? sizeof(uint16_t) : 1;
}

/* Refuses a size that is past the limits or past memory. */
bool talus_picture_fits(const talus_picture *picture, talus_error *error);

/* Checks the size, and allocates the samples. */
bool talus_picture_allocate(talus_picture *picture, talus_error *error);

bool talus_picture_decode(const talus_reading *reading, talus_format format,
                          talus_picture *picture);

bool talus_png_decode(const talus_reading *reading, talus_picture *picture);
bool talus_pcx_decode(const talus_reading *reading, talus_picture *picture);
bool talus_pnm_decode(const talus_reading *reading, talus_picture *picture);
bool talus_stb_decode(const talus_reading *reading, talus_picture *picture);

/* Fails if the file is a JPEG that is cut off, or unsafe to decode. Any other passes. */
bool talus_jpeg_check(const talus_reading *reading);

/* The number of pixels that a PNG's header claims. It leaves the stream at its start. */
double talus_png_pixels(const talus_reading *reading);

bool talus_picture_to_image(const talus_picture *picture, talus_image *image, talus_error *error);

/* Makes the reading's terrain from the picture. */
bool talus_picture_to_terrain(const talus_picture *picture, talus_reading *reading);

#endif
