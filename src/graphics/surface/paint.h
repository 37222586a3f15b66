/* Colours as three floats from 0 to 1, in forms that loops can vectorise. */
#ifndef TALUS_GRAPHICS_SURFACE_PAINT_H
#define TALUS_GRAPHICS_SURFACE_PAINT_H

#include "math/scalar.h"
#include "platform/simd.h"
#include "talus/base.h"

typedef struct talus_paint {
    float r, g, b;
} talus_paint;

/* The ground where there is no data, or no picture. */
#define TALUS_NEUTRAL_GROUND 0x8f8c85

/* From 0xRRGGBB. */
static TALUS_INLINE talus_paint talus_hex(int code)
{
    return (talus_paint){(float)(code >> 16) / 255, (float)(code >> 8 & 255) / 255,
                         (float)(code & 255) / 255};
}

static TALUS_INLINE talus_paint talus_blend(talus_paint from, talus_paint to, float share)
{
    return (talus_paint){talus_mixf(from.r, to.r, share), talus_mixf(from.g, to.g, share),
                         talus_mixf(from.b, to.b, share)};
}

static TALUS_INLINE talus_paint talus_brighten(talus_paint paint, float factor)
{
    return (talus_paint){paint.r * factor, paint.g * factor, paint.b * factor};
}

/* Eases from 0 where `value` is `from` to 1 where it is `to`, which may be the smaller. */
static TALUS_INLINE float talus_ease(float from, float to, float value)
{
    /* A clamp would do, but GCC makes branches of it and then cannot vectorise. */
    const float along = (value - from) * (0.5F / (to - from));
    const float share = fabsf(along) - fabsf(along - 0.5F) + 0.5F;
    return share * share * (3 - 2 * share);
}

/* A colour that follows the sun's elevation in degrees, from three codes for talus_hex. */
static inline talus_paint talus_daytime(int night, int dusk, int day, float elevation)
{
    const talus_paint low =
        talus_blend(talus_hex(night), talus_hex(dusk), talus_ease(-14, 2, elevation));
    return talus_blend(low, talus_hex(day), talus_ease(0, 20, elevation));
}

static TALUS_INLINE uint8_t talus_byte(float share)
{
    return (uint8_t)(int)talus_clampf(share * 255 + 0.5F, 0, 255);
}

static TALUS_INLINE talus_rgba talus_opaque(talus_paint paint)
{
    return (talus_rgba){talus_byte(paint.r), talus_byte(paint.g), talus_byte(paint.b), 255};
}

#endif
