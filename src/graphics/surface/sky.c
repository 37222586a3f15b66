/* The sky: a gradient, the sun with its glow, and a layer of clouds lit from the sun's side. */
#include "talus/shading.h"

#include "graphics/surface/paint.h"
#include "platform/parallel.h"
#include "terrain/generate/noise.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { SIDE = 1024, CLOUD_SIDE = 512, RUN = 64 };

typedef struct sky_bake {
    float sun_x, sun_y, sun_z;
    talus_paint haze, middle, zenith, glow, cloud_lit, cloud_shade;
    float sun_strength;
    const float *clouds; /* noise that tiles */
} sky_bake;

/* The directions of a run of pixels, and the clouds there and a little nearer to the sun. */
typedef struct sky_run {
    float x[RUN], y[RUN], z[RUN];
    float cloud[RUN], sunward[RUN];
} sky_run;

static TALUS_INLINE float cloud_at(const float *clouds, float u, float v)
{
    const int i = (int)u, j = (int)v, wrap = CLOUD_SIDE - 1;
    const int north = (j & wrap) * CLOUD_SIDE, south = ((j + 1) & wrap) * CLOUD_SIDE;
    const int west = i & wrap, east = (i + 1) & wrap;
    return talus_mixf(talus_mixf(clouds[north + west], clouds[north + east], u - (float)i),
                      talus_mixf(clouds[south + west], clouds[south + east], u - (float)i),
                      v - (float)j);
}

static TALUS_INLINE void look_up(sky_run *restrict run, const sky_bake *bake, int column, int row)
{
    const float north = 1 - (float)(2 * row + 1) / SIDE;
    for (int k = 0; k < RUN; k++) {
        const float east = (float)(2 * (column + k) + 1) / SIDE - 1;
        const float scale = 2 / (1 + east * east + north * north);
        run->x[k] = east * scale;
        run->y[k] = north * scale;
        run->z[k] = talus_maxf(scale - 1, 0);
    }
    const float *const clouds = bake->clouds;
    for (int k = 0; k < RUN; k++) {
        /* The layer curves down to the horizon, as it does round the Earth. */
        const float range = 170 / (run->z[k] + 0.16F);
        const float u = 4 * CLOUD_SIDE + (0.8F * run->x[k] + 0.6F * run->y[k]) * range;
        const float v = 4 * CLOUD_SIDE + (0.8F * run->y[k] - 0.6F * run->x[k]) * range;
        run->cloud[k] = cloud_at(clouds, u, v);
        run->sunward[k] = cloud_at(clouds, u + 4 * (0.8F * bake->sun_x + 0.6F * bake->sun_y),
                                   v + 4 * (0.8F * bake->sun_y - 0.6F * bake->sun_x));
    }
}

static TALUS_INLINE talus_paint sky_colour(const sky_bake *bake, const sky_run *run, int k)
{
    const float z = run->z[k];
    talus_paint paint = talus_blend(bake->haze, bake->middle, 1.16F * z / (z + 0.16F));
    paint = talus_blend(paint, bake->zenith, talus_ease(-0.1F, 0.9F, z) * talus_ease(0, 0.2F, z));

    /* Half the square of the angle from the sun, near it. */
    const float away = 1 - (run->x[k] * bake->sun_x + run->y[k] * bake->sun_y + z * bake->sun_z);
    const float clear = talus_ease(0, 0.06F, z) * bake->sun_strength;
    const float halo = 0.45F / (1 + 9 * fabsf(away)) + 0.55F / (1 + 350 * fabsf(away));
    paint = talus_blend(paint, bake->glow, halo * clear);

    const float cloud = run->cloud[k];
    const float shaded = 0.35F * cloud + 1.1F * (run->sunward[k] - cloud);
    talus_paint vapour =
        talus_blend(bake->cloud_lit, bake->cloud_shade, talus_ease(0, 1.2F, shaded));
    vapour = talus_blend(vapour, bake->glow, halo * clear);
    const float cover =
        0.1F * talus_ease(-0.6F, 0.6F, cloud) + 0.85F * talus_ease(0.4F, 1.3F, cloud);
    paint = talus_blend(paint, vapour, cover * talus_ease(0.01F, 0.2F, z));

    const float disc = talus_ease(2.2e-4F, 0.8e-4F, away) * talus_ease(0, 0.01F, z);
    return talus_blend(paint, talus_hex(0xfffdf4), disc);
}

static TALUS_INLINE void bake_row(talus_rgba *restrict pixels, sky_bake bake, int row)
{
    for (int column = 0; column < SIDE; column += RUN) {
        sky_run run;
        look_up(&run, &bake, column, row);
        for (int k = 0; k < RUN; k++)
            pixels[column + k] = talus_opaque(sky_colour(&bake, &run, k));
    }
}

TALUS_AVX2 static void bake_row_avx2(talus_rgba *pixels, const sky_bake *bake, int row)
{
    bake_row(pixels, *bake, row);
}

static sky_bake mix_colours(talus_sun sun)
{
    const talus_shading_constants shading = talus_shading_at(NULL, sun, (talus_look){0}, 0);
    const float elevation = (float)sun.elevation;
    return (sky_bake){
        .sun_x = shading.to_sun[0],
        .sun_y = shading.to_sun[1],
        .sun_z = shading.to_sun[2],
        .haze = {shading.fog_colour[0], shading.fog_colour[1], shading.fog_colour[2]},
        .middle = talus_daytime(0x0d1428, 0x7f8db8, 0x6ba0dc, elevation),
        .zenith = talus_daytime(0x050917, 0x2f4a82, 0x2f66bd, elevation),
        .glow = talus_daytime(0xc8603a, 0xffb866, 0xfff8e6, elevation),
        .cloud_lit = talus_daytime(0x232a3e, 0xffc9a0, 0xfffefb, elevation),
        .cloud_shade = talus_daytime(0x10152a, 0x85738c, 0xb4c1d6, elevation),
        .sun_strength = talus_ease(-14, 0, elevation),
    };
}

bool talus_sky_bake(talus_image *sky, talus_sun sun, const talus_compute *wanted,
                    talus_error *error)
{
    if (!talus_given(sky, error))
        return false;
    const talus_compute compute = wanted ? *wanted : (talus_compute){0};
    if (!isfinite(sun.azimuth) || !(fabs(sun.elevation) <= 90))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the sun needs an azimuth in degrees, and an elevation from -90 to 90");
    float *const clouds = talus_allocate((size_t)CLOUD_SIDE * CLOUD_SIDE, sizeof *clouds, error);
    if (!clouds || !talus_image_allocate(sky, SIDE, SIDE, error)) {
        free(clouds);
        return false;
    }
    const talus_noise noise = {.seed = 5, .coarsest = 6, .gain = 1.8F, .period = CLOUD_SIDE};
    talus_noise_add(clouds, CLOUD_SIDE, CLOUD_SIDE, noise, 1, compute);
    sky_bake bake = mix_colours(sun);
    bake.clouds = clouds;
    const bool avx2 = talus_use_avx2(compute);
#pragma omp parallel for schedule(dynamic, 32) num_threads(talus_thread_count(compute))
    for (int row = 0; row < SIDE; row++) {
        talus_rgba *const pixels = sky->pixels + (size_t)row * SIDE;
        if (avx2)
            bake_row_avx2(pixels, &bake, row);
        else
            bake_row(pixels, bake, row);
    }
    free(clouds);
    return true;
}
