/* Kernel: the background. */
#ifndef TALUS_GRAPHICS_VOXEL_SKY_H
#define TALUS_GRAPHICS_VOXEL_SKY_H

#include "graphics/voxel/colour.h"

/* Where pixels look. */
typedef struct directions {
    floats x, y, z;
} directions;

KERNEL floats length_of(directions look)
{
    return square_root(look.x * look.x + look.y * look.y + look.z * look.z);
}

/* Where a direction lies on the sky's picture, in 256ths of a texel. */
KERNEL places sky_place(const talus_image *sky, directions look)
{
    const float radius = (float)sky->width * 128, last = (float)(sky->width - 1) * 256 - 1;
    const floats scale = radius / (length_of(look) + look.z);
    return (places){to_ints(clamp_floats(radius - 128 + look.x * scale, 0, last)),
                    to_ints(clamp_floats(radius - 128 - look.y * scale, 0, last))};
}

KERNEL ints sky_texel(const talus_image *sky, places at)
{
    return ((at.y + 128) >> 8) * sky->width + ((at.x + 128) >> 8);
}

KERNEL words sky_colour(const talus_image *sky, places at, bool filter)
{
    return filter ? pack(bilinear(sky->pixels, same_ints(0), same_ints(sky->width), at.x, at.y))
                  : gather(sky->pixels, sky_texel(sky, at));
}

#endif
