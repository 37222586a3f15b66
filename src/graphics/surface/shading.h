/* Superseded by talus/shading.h, and to be deleted with its last user. */
#ifndef TALUS_GRAPHICS_SURFACE_SHADING_H
#define TALUS_GRAPHICS_SURFACE_SHADING_H

#include "talus/shading.h"

#include <math.h>
#include <string.h>

typedef struct talus_shading {
    float to_sun[3];
    float sun_light[3], sky_light[3];
    float haze[3], plain[3];
    float fog_density;
} talus_shading;

static inline talus_shading talus_shading_for(const talus_terrain *terrain, talus_sun sun,
                                              talus_look look)
{
    const talus_shading_constants constants = talus_shading_at(terrain, sun, look, -INFINITY);
    talus_shading shading;
    memcpy(&shading, &constants, sizeof shading);
    return shading;
}

static inline float talus_fog_seen_from(const talus_shading *shading, const talus_terrain *terrain,
                                        double eye_z)
{
    const talus_look look = {.no_fog = shading->fog_density == 0};
    return talus_shading_at(terrain, (talus_sun){0}, look, eye_z).fog_density;
}

#endif
