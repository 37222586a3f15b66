/* Water and its shore, as in water.glsl. */

#define WATER_DIMMING 0.76F

/* From 0 to 1. */
typedef struct rgb {
    floats r, g, b;
} rgb;

KERNEL rgb splat_rgb(float r, float g, float b)
{
    return (rgb){splat_float(r), splat_float(g), splat_float(b)};
}

KERNEL rgb scale_rgb(rgb colour, floats factor)
{
    return (rgb){colour.r * factor, colour.g * factor, colour.b * factor};
}

KERNEL rgb mix_rgb(rgb from, rgb to, floats weight)
{
    return (rgb){mix_floats(from.r, to.r, weight), mix_floats(from.g, to.g, weight),
                 mix_floats(from.b, to.b, weight)};
}

KERNEL rgb rgb_of(channels colour)
{
    const texel_floats texel = floats_of(colour, 0, splat_float(1.0F / 255));
    return (rgb){texel.r, texel.g, texel.b};
}

KERNEL words byte_of(floats value)
{
    return (words)to_ints(clamp_floats(value * 255 + 0.5F, 0, 255));
}

KERNEL channels channels_of(rgb colour)
{
    return (channels){byte_of(colour.r) | byte_of(colour.b) << 16, byte_of(colour.g)};
}

KERNEL rgb shore_albedo(rgb land, rgb water, floats margin, floats wet, floats shore,
                        const layers *sum)
{
    const floats sand = shore * clamp_floats(0.82F + 2.3F * margin, 0, 0.7F);
    const floats damp = shore * clamp_floats(0.5F + 7 * margin, 0, 0.36F);
    const floats shallow = shore * max_floats(1 - 2.8F * margin, splat_float(0));
    const floats clear = shore * saturate(0.7F - 6 * margin);
    const floats foam =
        shore * wet * clamp_floats(0.7F - 22 * margin + 2.5F * sum->slope_u, 0, 0.7F);
    const rgb beach = scale_rgb(
        mix_rgb(land, scale_rgb(splat_rgb(0.62F, 0.57F, 0.46F), 1 + sum->tone), sand), 1 - damp);
    const rgb shallows = mix_rgb(water, splat_rgb(0.27F, 0.43F, 0.42F), shallow);
    return mix_rgb(mix_rgb(beach, shallows, wet * (1 - clear)), splat_rgb(0.9F, 0.9F, 0.9F), foam);
}

/* What a pixel's reflection depends on. */
typedef struct water_point {
    directions view;
    floats wet, sun_visible;
    floats clouds; /* 0 where only the low sky's colour is reflected */
} water_point;

KERNEL rgb reflect_sky(rgb colour, const talus_frame *frame, const water_point *at,
                       const layers *sum)
{
    const talus_ground_shading *const ground = &frame->ground;
    const floats to_unit = 1 / length_of(at->view);
    const directions view = {at->view.x * to_unit, at->view.y * to_unit, at->view.z * to_unit};
    const floats lean = 0.04F + 0.07F * sum->noise;
    const floats tilt_x = -0.4F * sum->slope_u - lean * view.x;
    const floats tilt_y = -0.4F * sum->slope_v - lean * view.y;
    const floats facing = view.x * tilt_x + view.y * tilt_y + view.z;
    const directions ray = {view.x - 2 * facing * tilt_x, view.y - 2 * facing * tilt_y,
                            abs_floats(view.z - 2 * facing)};
    const talus_image *const sky = frame->reflected_sky;
    const float radius = (float)sky->width / 2, last = (float)sky->width - 1;
    const floats scale = radius / (1 + ray.z);
    const ints texel = to_ints(clamp_floats(radius - ray.y * scale, 0, last)) * sky->width +
                       to_ints(clamp_floats(radius + ray.x * scale, 0, last));

    const floats resolved = sum->sharpness / (1 + sum->sharpness);
    const float *const fog = ground->fog_colour, *const sun = ground->sun_light;
    const rgb reflected =
        mix_rgb(splat_rgb(0.8F * fog[0], 0.88F * fog[1], 0.97F * fog[2]),
                rgb_of(unpack(gather(sky->pixels, texel))), at->clouds * (0.3F + 0.6F * resolved));
    const directions off = {ray.x - ground->to_sun[0], ray.y - ground->to_sun[1],
                            ray.z - ground->to_sun[2]};
    const floats lobe =
        1 / (1 + (4 * (off.x * off.x + off.y * off.y) + off.z * off.z) * (8 + 50 * resolved));
    const floats glint = lobe * lobe * (0.4F + 0.6F * resolved) * at->wet * at->sun_visible;
    const floats grazing = (1 - abs_floats(facing)) * (1 - abs_floats(facing));
    colour = mix_rgb(colour, reflected, (0.06F + 0.9F * grazing * grazing) * at->wet);
    return (rgb){colour.r + sun[0] * glint, colour.g + sun[1] * glint, colour.b + sun[2] * glint};
}
