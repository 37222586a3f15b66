/* Colours as three floats from 0 to 1, written without branches so that loops vectorise. */
#ifndef TALUS_GRAPHICS_SURFACE_RGB_H
#define TALUS_GRAPHICS_SURFACE_RGB_H

#include "math/scalar.h"
#include "platform/simd.h"
#include "talus/base.h"

typedef struct talus_rgb {
    float r, g, b;
} talus_rgb;

/* The albedo of a large void, and of ground that a draped image does not cover. */
#define TALUS_NEUTRAL_GROUND 0x8f8c85

/* From 0xRRGGBB. */
static TALUS_INLINE talus_rgb talus_hex(int code)
{
    return (talus_rgb){(float)(code >> 16) / 255, (float)(code >> 8 & 255) / 255,
                       (float)(code & 255) / 255};
}

static TALUS_INLINE talus_rgb talus_rgb_mix(talus_rgb from, talus_rgb to, float t)
{
    return (talus_rgb){talus_mixf(from.r, to.r, t), talus_mixf(from.g, to.g, t),
                       talus_mixf(from.b, to.b, t)};
}

static TALUS_INLINE talus_rgb talus_rgb_scale(talus_rgb colour, float factor)
{
    return (talus_rgb){colour.r * factor, colour.g * factor, colour.b * factor};
}

/* GLSL's smoothstep: 0 where `value` is `from` and 1 where it is `to`, which may be the smaller. */
static TALUS_INLINE float talus_smoothstep(float from, float to, float value)
{
    /* clamp(2h, 0, 1) = |h| - |h - 0.5| + 0.5. GCC would make branches of the clamp. */
    const float half = (value - from) * (0.5F / (to - from));
    const float t = fabsf(half) - fabsf(half - 0.5F) + 0.5F;
    return t * t * (3 - 2 * t);
}

/* Blends three 0xRRGGBB colours by the sun's elevation in degrees. */
static inline talus_rgb talus_rgb_by_elevation(int night, int dusk, int day, float elevation)
{
    const talus_rgb twilight =
        talus_rgb_mix(talus_hex(night), talus_hex(dusk), talus_smoothstep(-14, 2, elevation));
    return talus_rgb_mix(twilight, talus_hex(day), talus_smoothstep(0, 20, elevation));
}

/* From 0..1 to 0..255, rounded and clamped. */
static TALUS_INLINE uint8_t talus_unorm8(float value)
{
    return (uint8_t)(int)talus_clampf(value * 255 + 0.5F, 0, 255);
}

static TALUS_INLINE talus_rgba talus_opaque(talus_rgb colour)
{
    return (talus_rgba){talus_unorm8(colour.r), talus_unorm8(colour.g), talus_unorm8(colour.b),
                        255};
}

#endif
