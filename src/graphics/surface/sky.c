/* The sky's image: a gradient from the horizon to the zenith, the sun's disc and glow, and one
 * layer of clouds made from fractal noise. It is chosen for its look, and is no model of
 * scattering. At the horizon it equals the fog's colour, so that distant ground fades into it. */
#include "graphics/surface/bake.h"

#include "graphics/surface/rgb.h"
#include "platform/parallel.h"
#include "terrain/generate/noise.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum {
    SIDE = 1008, /* with a power of two, a column of texels would fall into one set of the cache */
    CLOUD_SIDE = 512,
    BATCH = SIDE / 9
};

typedef struct sky_bake {
    float sun_x, sun_y, sun_z;
    talus_rgb horizon, middle, zenith, glow, lit_cloud, shaded_cloud;
    float sun_strength;
    const float *clouds; /* their density: noise that repeats after CLOUD_SIDE */
    talus_rgba *pixels;
    bool avx2;
} sky_bake;

/* For some pixels of a row: their unit directions, and the clouds' density there and a little
 * nearer to the sun. */
typedef struct pixel_batch {
    float x[BATCH], y[BATCH], z[BATCH];
    float cloud[BATCH], sunward[BATCH];
} pixel_batch;

/* Bilinear, for u and v that are not negative. */
static TALUS_INLINE float cloud_at(const float *clouds, float u, float v)
{
    const int i = (int)u, j = (int)v, wrap = CLOUD_SIDE - 1;
    const int north = (j & wrap) * CLOUD_SIDE, south = ((j + 1) & wrap) * CLOUD_SIDE;
    const int west = i & wrap, east = (i + 1) & wrap;
    return talus_mixf(talus_mixf(clouds[north + west], clouds[north + east], u - (float)i),
                      talus_mixf(clouds[south + west], clouds[south + east], u - (float)i),
                      v - (float)j);
}

static TALUS_INLINE void sample_clouds(pixel_batch *restrict batch, const sky_bake *bake,
                                       int column, int row)
{
    /* The inverse of the stereographic projection. */
    const float north = 1 - (float)(2 * row + 1) / SIDE;
    for (int k = 0; k < BATCH; k++) {
        const float east = (float)(2 * (column + k) + 1) / SIDE - 1;
        const float scale = 2 / (1 + east * east + north * north);
        batch->x[k] = east * scale;
        batch->y[k] = north * scale;
        batch->z[k] = talus_maxf(scale - 1, 0);
    }
    const float *const clouds = bake->clouds;
    for (int k = 0; k < BATCH; k++) {
        /* A flat layer would be at 170 / z; the 0.16 bends it down to the horizon. The noise is
         * rotated by (0.8, 0.6) to hide its axes. */
        const float distance = 170 / (batch->z[k] + 0.16F);
        const float u = 4 * CLOUD_SIDE + (0.8F * batch->x[k] + 0.6F * batch->y[k]) * distance;
        const float v = 4 * CLOUD_SIDE + (0.8F * batch->y[k] - 0.6F * batch->x[k]) * distance;
        batch->cloud[k] = cloud_at(clouds, u, v);
        batch->sunward[k] = cloud_at(clouds, u + 4 * (0.8F * bake->sun_x + 0.6F * bake->sun_y),
                                     v + 4 * (0.8F * bake->sun_y - 0.6F * bake->sun_x));
    }
}

static TALUS_INLINE talus_rgb sky_colour(const sky_bake *bake, const pixel_batch *batch, int k)
{
    const float z = batch->z[k];
    talus_rgb colour = talus_rgb_mix(bake->horizon, bake->middle, 1.16F * z / (z + 0.16F));
    colour = talus_rgb_mix(colour, bake->zenith,
                           talus_smoothstep(-0.1F, 0.9F, z) * talus_smoothstep(0, 0.2F, z));

    /* 1 - cos(the angle from the sun). */
    const float from_sun =
        1 - (batch->x[k] * bake->sun_x + batch->y[k] * bake->sun_y + z * bake->sun_z);
    const float glow_strength = talus_smoothstep(0, 0.06F, z) * bake->sun_strength;
    const float halo = 0.45F / (1 + 9 * fabsf(from_sun)) + 0.55F / (1 + 350 * fabsf(from_sun));
    colour = talus_rgb_mix(colour, bake->glow, halo * glow_strength);

    /* A cloud is dark where it is dense, and where it is denser towards the sun. */
    const float cloud = batch->cloud[k];
    const float shaded = 0.35F * cloud + 1.1F * (batch->sunward[k] - cloud);
    talus_rgb cloud_colour =
        talus_rgb_mix(bake->lit_cloud, bake->shaded_cloud, talus_smoothstep(0, 1.2F, shaded));
    cloud_colour = talus_rgb_mix(cloud_colour, bake->glow, halo * glow_strength);
    const float opacity =
        0.1F * talus_smoothstep(-0.6F, 0.6F, cloud) + 0.85F * talus_smoothstep(0.4F, 1.3F, cloud);
    colour = talus_rgb_mix(colour, cloud_colour, opacity * talus_smoothstep(0.01F, 0.2F, z));

    const float disc = talus_smoothstep(2.2e-4F, 0.8e-4F, from_sun) * talus_smoothstep(0, 0.01F, z);
    return talus_rgb_mix(colour, talus_hex(0xfffdf4), disc);
}

static TALUS_INLINE void bake_row(talus_rgba *restrict pixels, sky_bake bake, int row)
{
    for (int column = 0; column < SIDE; column += BATCH) {
        pixel_batch batch;
        sample_clouds(&batch, &bake, column, row);
        for (int k = 0; k < BATCH; k++)
            pixels[column + k] = talus_opaque(sky_colour(&bake, &batch, k));
    }
}

TALUS_AVX2 static void bake_row_avx2(talus_rgba *pixels, const sky_bake *bake, int row)
{
    bake_row(pixels, *bake, row);
}

static void bake_rows(const void *context, talus_chunk rows)
{
    const sky_bake *const bake = context;
    for (int row = rows.begin; row < rows.end; row++) {
        talus_rgba *const pixels = bake->pixels + (size_t)row * SIDE;
        if (bake->avx2)
            bake_row_avx2(pixels, bake, row);
        else
            bake_row(pixels, *bake, row);
    }
}

static sky_bake plan_sky(talus_sun sun)
{
    const talus_shading_constants shading = talus_shading_at(NULL, sun, (talus_look){0}, 0);
    const float elevation = (float)sun.elevation;
    return (sky_bake){
        .sun_x = shading.to_sun[0],
        .sun_y = shading.to_sun[1],
        .sun_z = shading.to_sun[2],
        .horizon = {shading.fog_colour[0], shading.fog_colour[1], shading.fog_colour[2]},
        .middle = talus_rgb_by_elevation(0x0d1428, 0x7f8db8, 0x6ba0dc, elevation),
        .zenith = talus_rgb_by_elevation(0x050917, 0x2f4a82, 0x2f66bd, elevation),
        .glow = talus_rgb_by_elevation(0xc8603a, 0xffb866, 0xfff8e6, elevation),
        .lit_cloud = talus_rgb_by_elevation(0x232a3e, 0xffc9a0, 0xfffefb, elevation),
        .shaded_cloud = talus_rgb_by_elevation(0x10152a, 0x85738c, 0xb4c1d6, elevation),
        .sun_strength = talus_smoothstep(-14, 0, elevation),
    };
}

bool talus_sun_check(talus_sun sun, talus_error *error)
{
    return (isfinite(sun.azimuth) && fabs(sun.elevation) <= 90) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT,
                      "the sun needs an azimuth in degrees, and an elevation from -90 to 90");
}

bool talus_sky_bake(talus_image *sky, talus_sun sun, const talus_compute *compute,
                    talus_error *error)
{
    if (!talus_given(sky, error) || !talus_sun_check(sun, error))
        return false;
    const talus_compute used = compute ? *compute : (talus_compute){0};
    float *const clouds = talus_allocate((size_t)CLOUD_SIDE * CLOUD_SIDE, sizeof *clouds, error);
    if (!clouds || !talus_image_allocate(sky, SIDE, SIDE, error)) {
        free(clouds);
        return false;
    }
    const talus_noise noise = {.seed = 5, .coarsest = 6, .gain = 1.8F, .period = CLOUD_SIDE};
    talus_noise_add(clouds, CLOUD_SIDE, CLOUD_SIDE, noise, 1, used);
    sky_bake bake = plan_sky(sun);
    bake.clouds = clouds;
    bake.pixels = sky->pixels;
    bake.avx2 = talus_use_avx2(used);
    talus_parallel_for(used, 0, SIDE, 32, bake_rows, &bake);
    free(clouds);
    return true;
}
