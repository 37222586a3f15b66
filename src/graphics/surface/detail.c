/* The detail texture, which multiplies the albedo close up. Soil and rock are each fractal noise
 * plus the shading of a bump map, lit from the south-west whatever the sun. Every noise has the
 * texture's side as its period, so the texture repeats without a seam. */
#include "graphics/surface/bake.h"

#include "graphics/surface/rgb.h"
#include "terrain/generate/noise.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = TALUS_DETAIL_SIDE, TEXELS = SIDE * SIDE };

typedef struct scratch {
    float value[TEXELS]; /* of the channel being made */
    float noise[TEXELS];
} scratch;

static void draw_noise(float grid[TEXELS], uint32_t seed, int finest, int coarsest, float gain)
{
    memset(grid, 0, TEXELS * sizeof *grid);
    talus_noise_add(grid, SIDE, SIDE, (talus_noise){seed, finest, coarsest, gain, SIDE}, 1,
                    (talus_compute){.threads = 1});
}

/* Takes `noise` as a bump map, and adds its slope towards the north-east. */
static void add_bump_shading(scratch *work, float strength)
{
    for (ptrdiff_t y = 0; y < SIDE; y++) {
        const float *const bumps = work->noise + y * SIDE;
        const float *const south = work->noise + (y + 1) % SIDE * SIDE;
        float *const value = work->value + y * SIDE;
        value[0] += strength * (bumps[0] - south[SIDE - 1]);
        for (int x = 1; x < SIDE; x++)
            value[x] += strength * (bumps[x] - south[x - 1]);
    }
}

/* Tussocks and patches of scrub. */
static void draw_soil(scratch *work)
{
    draw_noise(work->value, 11, 0, 5, 1);
    draw_noise(work->noise, 12, 2, 4, 1);
    for (int k = 0; k < TEXELS; k++) {
        work->noise[k] = talus_smoothstep(0.3F, 1.5F, work->noise[k]);
        work->value[k] -= 2 * work->noise[k];
    }
    add_bump_shading(work, 1.8F);
}

/* |noise| has sharp creases where the noise is 0, which look like cracks. */
static void draw_rock(scratch *work)
{
    draw_noise(work->value, 13, 0, 5, 1.2F);
    for (int octave = 4; octave <= 6; octave++) {
        draw_noise(work->noise, 14 + (uint32_t)octave, 1, octave, 2.2F);
        for (int k = 0; k < TEXELS; k++) {
            work->noise[k] = fabsf(work->noise[k]);
            work->value[k] -= 1.3F * talus_smoothstep(0.22F, 0, work->noise[k]);
        }
        add_bump_shading(work, 0.24F * (float)(1 << octave));
    }
}

/* Writes 128 + 255 * contrast * (value - its mean). Summing by columns vectorises. */
static void store_channel(talus_image *detail, size_t channel, const float value[TEXELS],
                          float contrast)
{
    float columns[SIDE] = {0}, sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            columns[x] += value[y * SIDE + x];
    for (int x = 0; x < SIDE; x++)
        sum += columns[x];
    const float middle = 128.0F / 255 - contrast * sum / TEXELS;
    for (size_t y = 0; y < SIDE; y++) {
        uint8_t bytes[SIDE];
        for (size_t x = 0; x < SIDE; x++)
            bytes[x] = talus_unorm8(middle + contrast * value[y * SIDE + x]);
        for (size_t x = 0; x < SIDE; x++)
            ((uint8_t *)&detail->pixels[y * SIDE + x])[channel] = bytes[x];
    }
}

bool talus_bake_detail(talus_image *detail, talus_error *error)
{
    scratch *const work = talus_allocate(1, sizeof *work, error);
    if (!work || !talus_image_allocate(detail, SIDE, SIDE, error)) {
        free(work);
        return false;
    }
    draw_soil(work);
    store_channel(detail, offsetof(talus_rgba, r), work->value, 0.032F);
    draw_rock(work);
    store_channel(detail, offsetof(talus_rgba, g), work->value, 0.036F);
    draw_noise(work->value, 21, 1, 4, 1.4F);
    store_channel(detail, offsetof(talus_rgba, b), work->value, 0.17F);
    draw_noise(work->value, 22, 1, 4, 1.4F);
    store_channel(detail, offsetof(talus_rgba, a), work->value, 0.17F);
    free(work);
    return true;
}
