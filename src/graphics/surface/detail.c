/* The grain of the ground from close by. Each kind is a small relief, lit from the south-west. */
#include "graphics/surface/bake.h"

#include "graphics/surface/paint.h"
#include "terrain/generate/noise.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = TALUS_DETAIL_SIDE, TEXELS = SIDE * SIDE };

typedef struct canvas {
    float tone[TEXELS];
    float noise[TEXELS];
} canvas;

static void draw_noise(float grid[TEXELS], uint32_t seed, int finest, int coarsest, float gain)
{
    memset(grid, 0, TEXELS * sizeof *grid);
    talus_noise_add(grid, SIDE, SIDE, (talus_noise){seed, finest, coarsest, gain, SIDE}, 1,
                    (talus_compute){.threads = 1});
}

/* Adds the shading of the relief that `noise` holds. */
static void emboss(canvas *work, float strength)
{
    for (ptrdiff_t y = 0; y < SIDE; y++) {
        const float *const relief = work->noise + y * SIDE;
        const float *const south = work->noise + (y + 1) % SIDE * SIDE;
        float *const tone = work->tone + y * SIDE;
        tone[0] += strength * (relief[0] - south[SIDE - 1]);
        for (int x = 1; x < SIDE; x++)
            tone[x] += strength * (relief[x] - south[x - 1]);
    }
}

/* Tussocks and patches of scrub. */
static void draw_soil(canvas *work)
{
    draw_noise(work->tone, 11, 0, 5, 1);
    draw_noise(work->noise, 12, 2, 4, 1);
    for (int k = 0; k < TEXELS; k++) {
        work->noise[k] = talus_ease(0.3F, 1.5F, work->noise[k]);
        work->tone[k] -= 2 * work->noise[k];
    }
    emboss(work, 1.8F);
}

/* Noise folded at 0 has sharp creases, which pass for the joints between blocks. */
static void draw_rock(canvas *work)
{
    draw_noise(work->tone, 13, 0, 5, 1.2F);
    for (int octave = 4; octave <= 6; octave++) {
        draw_noise(work->noise, 14 + (uint32_t)octave, 1, octave, 2.2F);
        for (int k = 0; k < TEXELS; k++) {
            work->noise[k] = fabsf(work->noise[k]);
            work->tone[k] -= 1.3F * talus_ease(0.22F, 0, work->noise[k]);
        }
        emboss(work, 0.24F * (float)(1 << octave));
    }
}

/* Writes one channel, with a mean of 128. */
static void store(talus_image *detail, size_t channel, const float tone[TEXELS], float contrast)
{
    float columns[SIDE] = {0}, sum = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            columns[x] += tone[y * SIDE + x];
    for (int x = 0; x < SIDE; x++)
        sum += columns[x];
    const float middle = 128.0F / 255 - contrast * sum / TEXELS;
    for (size_t y = 0; y < SIDE; y++) {
        uint8_t bytes[SIDE];
        for (size_t x = 0; x < SIDE; x++)
            bytes[x] = talus_byte(middle + contrast * tone[y * SIDE + x]);
        for (size_t x = 0; x < SIDE; x++)
            ((uint8_t *)&detail->pixels[y * SIDE + x])[channel] = bytes[x];
    }
}

bool talus_detail_bake(talus_image *detail, talus_error *error)
{
    canvas *const work = talus_allocate(1, sizeof *work, error);
    if (!work || !talus_image_allocate(detail, SIDE, SIDE, error)) {
        free(work);
        return false;
    }
    draw_soil(work);
    store(detail, offsetof(talus_rgba, r), work->tone, 0.032F);
    draw_rock(work);
    store(detail, offsetof(talus_rgba, g), work->tone, 0.036F);
    draw_noise(work->tone, 21, 1, 4, 1.4F);
    store(detail, offsetof(talus_rgba, b), work->tone, 0.17F);
    draw_noise(work->tone, 22, 1, 4, 1.4F);
    store(detail, offsetof(talus_rgba, a), work->tone, 0.17F);
    free(work);
    return true;
}
