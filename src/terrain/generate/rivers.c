/* Rivers: a disc of water at each point whose drainage area is large enough. */
#include "terrain/generate/erosion.h"

#include "math/scalar.h"

static const float MIN_AREA = 6e5F;    /* square metres */
static const float WIDENING = 0.0028F; /* radius / sqrt(drainage area) */
static const float MAX_RADIUS = 45;    /* metres */
static const talus_rgba WATER = {0x68, 0x94, 0xad, 0};

/* An antialiased disc, with its radius in samples. One narrower than a sample is drawn fainter. */
static void draw_disc(talus_image colours, int column, int row, float radius)
{
    const int extent = (int)(radius + 0.5F);
    for (int y = talus_maxi(row - extent, 0); y <= talus_mini(row + extent, colours.height - 1);
         y++)
        for (int x = talus_maxi(column - extent, 0);
             x <= talus_mini(column + extent, colours.width - 1); x++) {
            const float distance =
                sqrtf((float)((x - column) * (x - column) + (y - row) * (y - row)));
            const float coverage = talus_minf(radius + 0.5F - distance, 2.6F * radius - 0.25F);
            const uint8_t alpha = (uint8_t)(255 * talus_clampf(coverage, 0, 1));
            talus_rgba *const pixel =
                &colours.pixels[(size_t)y * (size_t)colours.width + (size_t)x];
            if (alpha > pixel->a)
                *pixel = (talus_rgba){WATER.r, WATER.g, WATER.b, alpha};
        }
}

void talus_draw_rivers(talus_image colours, const float *drainage_areas, float cell)
{
    for (int row = 0; row < colours.height; row++)
        for (int column = 0; column < colours.width; column++) {
            const float area = *drainage_areas++ * cell * cell;
            if (area > MIN_AREA)
                draw_disc(colours, column, row,
                          talus_minf(WIDENING * sqrtf(area), MAX_RADIUS) / cell);
        }
}
