/* Oklab (B. Ottosson, "A perceptual color space for image processing", 2020), in which the distance
 * between two colours is close to the difference that is seen. */
#ifndef TALUS_MATH_OKLAB_H
#define TALUS_MATH_OKLAB_H

#include "math/scalar.h"
#include "talus/base.h"

/* A colour is a talus_vec3 of L, a and b. `hue` is in degrees. */
static inline talus_vec3 talus_oklab_from_polar(double lightness, double chroma, double hue)
{
    return (talus_vec3){lightness, chroma * cos(talus_radians(hue)),
                        chroma * sin(talus_radians(hue))};
}

static inline uint8_t talus_srgb_encode(double linear)
{
    const double value = talus_clamp(linear, 0, 1);
    return (uint8_t)lround(
        255 * (value <= 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055));
}

static inline talus_rgba talus_oklab_to_rgba(talus_vec3 lab)
{
    const double l = pow(lab.x + 0.3963377774 * lab.y + 0.2158037573 * lab.z, 3);
    const double m = pow(lab.x - 0.1055613458 * lab.y - 0.0638541728 * lab.z, 3);
    const double s = pow(lab.x - 0.0894841775 * lab.y - 1.2914855480 * lab.z, 3);
    return (talus_rgba){talus_srgb_encode(4.0767416621 * l - 3.3077115913 * m + 0.2309699292 * s),
                        talus_srgb_encode(-1.2684380046 * l + 2.6097574011 * m - 0.3413193965 * s),
                        talus_srgb_encode(-0.0041960863 * l - 0.7034186147 * m + 1.7076147010 * s),
                        255};
}

#endif
