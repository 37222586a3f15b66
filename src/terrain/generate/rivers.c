/* Rivers, painted where erosion found that the water runs. */
#include "terrain/generate/erosion.h"

#include "math/scalar.h"

static const float LEAST_CATCHMENT = 6e5F;  /* square metres */
static const float RADIUS_A_SPAN = 0.0028F; /* a river widens as the root of its catchment */
static const float MOST_RADIUS = 45;        /* metres */
static const talus_rgba WATER = {0x68, 0x94, 0xad, 0};

/* A disc with a soft edge, and a radius in samples. One smaller than a sample is faint. */
static void dab(talus_image colours, int column, int row, float radius)
{
    const int reach = (int)(radius + 0.5F);
    for (int y = talus_maxi(row - reach, 0); y <= talus_mini(row + reach, colours.height - 1); y++)
        for (int x = talus_maxi(column - reach, 0);
             x <= talus_mini(column + reach, colours.width - 1); x++) {
            const float distance =
                sqrtf((float)((x - column) * (x - column) + (y - row) * (y - row)));
            const float cover = talus_minf(radius + 0.5F - distance, 2.6F * radius - 0.25F);
            const uint8_t alpha = (uint8_t)(255 * talus_clampf(cover, 0, 1));
            talus_rgba *const pixel =
                &colours.pixels[(size_t)y * (size_t)colours.width + (size_t)x];
            if (alpha > pixel->a)
                *pixel = (talus_rgba){WATER.r, WATER.g, WATER.b, alpha};
        }
}

void talus_paint_rivers(talus_image colours, const float *catchments, float cell)
{
    for (int row = 0; row < colours.height; row++)
        for (int column = 0; column < colours.width; column++) {
            const float area = *catchments++ * cell * cell;
            if (area > LEAST_CATCHMENT)
                dab(colours, column, row,
                    talus_minf(RADIUS_A_SPAN * sqrtf(area), MOST_RADIUS) / cell);
        }
}
