/* The sky's colour in a direction, from the surface's stereographic image of it. */

/* Pixels' view directions in the world, scaled to a depth of 1. */
typedef struct directions {
    floats x, y, z;
} directions;

/* In 256ths of a texel, from the centre of texel (0, 0). */
typedef struct sky_points {
    ints x, y;
} sky_points;

KERNEL floats length_of(directions view)
{
    return sqrt_floats(view.x * view.x + view.y * view.y + view.z * view.z);
}

/* For a unit direction, (x, -y) / (1 + z) in radii from the image's centre. */
KERNEL sky_points project_to_sky(const talus_image *sky, directions view)
{
    const float radius = (float)sky->width * 128, last = (float)(sky->width - 1) * 256 - 1;
    const floats scale = radius / (length_of(view) + view.z);
    return (sky_points){to_ints(clamp_floats(radius - 128 + view.x * scale, 0, last)),
                        to_ints(clamp_floats(radius - 128 - view.y * scale, 0, last))};
}

KERNEL words sky_colour(const talus_image *sky, sky_points at, bool filter)
{
    if (filter)
        return pack_opaque(bilinear(sky->pixels, splat_int(0), splat_int(sky->width), at.x, at.y));
    return gather(sky->pixels, ((at.y + 128) >> 8) * sky->width + ((at.x + 128) >> 8));
}
