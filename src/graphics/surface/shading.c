#include "talus/shading.h"

#include "graphics/surface/paint.h"
#include "terrain/terrain.h"

/* The share of light that the haze scatters over the terrain's size, as an optical depth. */
static const double HAZE_DEPTH = 0.55;

static void store(float out[3], talus_paint paint)
{
    out[0] = paint.r;
    out[1] = paint.g;
    out[2] = paint.b;
}

/* Sunlight loses its blue on the long way through the air. */
static talus_paint sunlight(float elevation)
{
    const float air = 1 / (sinf((float)talus_radians(talus_maxf(elevation, 0))) + 0.07F);
    const talus_paint left = {expf(-0.015F * air), expf(-0.075F * air), expf(-0.18F * air)};
    /* As an eye would, make up for some of the light that a low sun denies to level ground. */
    const float exposure = talus_mixf(2.1F, 1.0F, talus_ease(-10, 70, elevation));
    return talus_brighten(left, exposure * talus_ease(-3, 1, elevation));
}

/* The fog lies low, so an eye above the highest ground looks through less of it. */
static float fog_density(const talus_terrain *terrain, double eye_z)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const float density =
        (float)(HAZE_DEPTH / talus_max(talus_max(extent.x, extent.y), 2 * extent.z));
    const double above = talus_max(eye_z - terrain->max * terrain->exaggeration, 0);
    return (float)(density / (1 + 4 * density * above));
}

talus_shading_constants talus_shading_at(const talus_terrain *terrain, talus_sun sun,
                                         talus_look look, double eye_z)
{
    const double azimuth = talus_radians(fmod(sun.azimuth, 360));
    const double rise = talus_radians(sun.elevation);
    const float elevation = (float)sun.elevation;
    talus_shading_constants shading = {
        .to_sun = {(float)(sin(azimuth) * cos(rise)), (float)(cos(azimuth) * cos(rise)),
                   (float)sin(rise)},
        .fog_density = terrain && !look.no_fog ? fog_density(terrain, eye_z) : 0};
    store(shading.sun_light, sunlight(elevation));
    store(shading.sky_light, talus_daytime(0x121a33, 0x41466e, 0x465b84, elevation));
    store(shading.fog_colour, talus_daytime(0x1c253d, 0xd4ad92, 0xb4cbe4, elevation));
    store(shading.untextured_albedo, talus_hex(0xb8b5ad));
    return shading;
}
