#include "graphics/mip_level.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>

enum { CHANNELS = 4, ONE = 256 };

/* A box filter: texel i covers texels 2i and 2i + 1 of an even side, and parts of three of an odd
 * one. The weights add up to ONE. */
typedef struct box {
    uint16_t first, second, third;
} box;

static box box_of(int i, int side)
{
    if (side % 2 == 0)
        return (box){ONE / 2, ONE / 2, 0};
    if (side == 1)
        return (box){ONE, 0, 0};
    const int first = ONE * (side / 2 - i) / side, third = ONE * (i + 1) / side;
    return (box){(uint16_t)first, (uint16_t)(ONE - first - third), (uint16_t)third};
}

static const uint8_t *clamped_row(const talus_image *image, int row)
{
    return &image->pixels[(size_t)talus_mini(row, image->height - 1) * (size_t)image->width].r;
}

static void filter_down(uint8_t *restrict out, const talus_image *image, int row)
{
    const box weights = box_of(row, image->height);
    const uint8_t *const a = clamped_row(image, 2 * row),
                         *const b = clamped_row(image, 2 * row + 1),
                         *const c = clamped_row(image, 2 * row + 2);
    const int count = CHANNELS * image->width;
    for (int i = 0; i < count; i++) {
        const uint16_t sum = (uint16_t)(weights.first * a[i] + weights.second * b[i] +
                                        weights.third * c[i] + ONE / 2);
        out[i] = (uint8_t)(sum / ONE);
    }
}

/* Filters the even and then the odd channels of a texel together, each in 16 bits. */
static void filter_across(uint32_t *restrict out, const uint32_t *in, const box *boxes, int count)
{
    const uint32_t even = 0x00ff00ff, rounding = 0x00800080;
    for (int i = 0; i < count; i++, in += 2) {
        const box w = boxes[i];
        const uint32_t low =
            w.first * (in[0] & even) + w.second * (in[1] & even) + w.third * (in[2] & even);
        const uint32_t high = w.first * (in[0] >> 8 & even) + w.second * (in[1] >> 8 & even) +
                              w.third * (in[2] >> 8 & even);
        out[i] = ((low + rounding) >> 8 & even) | ((high + rounding) & ~even);
    }
}

bool mip_level_make(talus_image *half, const talus_image *image, talus_error *error)
{
    const int width = talus_maxi(image->width / 2, 1), height = talus_maxi(image->height / 2, 1);
    /* Taps of weight 0 reach up to two texels past the row. */
    uint32_t *const row = talus_allocate((size_t)image->width + 2, sizeof *row, error);
    box *const boxes = row ? talus_allocate((size_t)width, sizeof *boxes, error) : NULL;
    const bool made = boxes && talus_image_allocate(half, width, height, error);
    for (int i = 0; made && i < width; i++)
        boxes[i] = box_of(i, image->width);
    for (int j = 0; made && j < height; j++) {
        filter_down((uint8_t *)row, image, j);
        filter_across((void *)(half->pixels + (size_t)j * (size_t)width), row, boxes, width);
    }
    free(boxes);
    free(row);
    return made;
}
