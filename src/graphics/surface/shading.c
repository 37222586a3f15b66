/* The constants of the shading formula in talus/shading.h. */
#include "talus/shading.h"

#include "graphics/surface/rgb.h"
#include "graphics/surface/surface.h"
#include "graphics/surface/water.h"
#include "terrain/terrain.h"

/* The fog's optical depth across the terrain: exp(-0.55) = 58% of the light passes. */
static const double FOG_DEPTH = 0.55;

/* In metres. On a paged terrain that is wider, the fog has that depth over this distance. */
static const double CLEAREST_AIR = 100e3;

static void store(float out[3], talus_rgb colour)
{
    out[0] = colour.r;
    out[1] = colour.g;
    out[2] = colour.b;
}

/* The Beer-Lambert law for each channel. Air scatters blue the most, so a low sun is red. */
static talus_rgb sunlight(float elevation)
{
    const float air_mass = 1 / (sinf((float)talus_radians(talus_maxf(elevation, 0))) + 0.07F);
    const talus_rgb transmitted = {expf(-0.015F * air_mass), expf(-0.075F * air_mass),
                                   expf(-0.18F * air_mass)};
    /* Raises the exposure under a low sun, which would else leave level ground too dark. */
    const float exposure = talus_mixf(2.1F, 1.0F, talus_smoothstep(-10, 70, elevation));
    return talus_rgb_scale(transmitted, exposure * talus_smoothstep(-3, 1, elevation));
}

/* The fog lies low, so an eye above the highest ground looks through less of it. */
static float fog_density(const talus_terrain *terrain, double eye_z, double widest)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const float density =
        (float)(FOG_DEPTH /
                talus_max(talus_min(talus_max(extent.x, extent.y), widest), 2 * extent.z));
    const double above = talus_max(eye_z - terrain->max * terrain->exaggeration, 0);
    return (float)(density / (1 + 4 * density * above));
}

talus_shading_constants talus_shading_at(const talus_terrain *terrain, talus_sun sun,
                                         talus_look look, double eye_z)
{
    const double azimuth = talus_radians(fmod(sun.azimuth, 360));
    const double radians_up = talus_radians(sun.elevation);
    const float elevation = (float)sun.elevation;
    talus_shading_constants shading = {
        .to_sun = {(float)(sin(azimuth) * cos(radians_up)), (float)(cos(azimuth) * cos(radians_up)),
                   (float)sin(radians_up)},
        .fog_density = terrain && !look.no_fog ? fog_density(terrain, eye_z, INFINITY) : 0};
    store(shading.sun_light, sunlight(elevation));
    store(shading.sky_light, talus_rgb_by_elevation(0x121a33, 0x41466e, 0x465b84, elevation));
    store(shading.fog_colour, talus_rgb_by_elevation(0x1c253d, 0xd4ad92, 0xb4cbe4, elevation));
    store(shading.untextured_albedo, talus_hex(0xb8b5ad));
    store(shading.water_albedo, talus_hex(TALUS_OPEN_WATER));
    return shading;
}

/* White light that is exactly 1 on open, level ground. Beside a ramp the sun has the smaller share,
 * so that slopes that face it keep their hue, and those in shadow stay legible. */
static void whiten(talus_shading_constants *shading, talus_colouring colouring)
{
    const float sun_share = colouring == TALUS_COLOUR_SHADE ? 0.7F : 0.45F;
    const float sine = talus_maxf(shading->to_sun[2], 0);
    const float sun = sine > 0 ? sun_share / talus_maxf(sine, 0.42F) : 0;
    const float sky = 1 - sun * sine;
    store(shading->sun_light, (talus_rgb){sun, sun, sun});
    store(shading->sky_light, (talus_rgb){sky, sky, sky});
}

talus_shading_constants talus_shading_under(const talus_surface *surface, talus_sun sun,
                                            talus_look look, double eye_z)
{
    look.no_fog |= talus_surface_has_ramp(surface);
    talus_shading_constants shading = talus_shading_at(surface->terrain, sun, look, eye_z);
    if (surface->paging.paged && !surface->terrain->unitless && !look.no_fog)
        shading.fog_density = fog_density(surface->terrain, eye_z, CLEAREST_AIR);
    if (talus_surface_has_ramp(surface))
        whiten(&shading, surface->ramps.scale.colouring);
    return shading;
}

talus_shading_constants talus_surface_shading(const talus_surface *surface, talus_look look,
                                              double eye_z)
{
    return surface ? talus_shading_under(surface, surface->lighting.sun, look, eye_z)
                   : (talus_shading_constants){0};
}
