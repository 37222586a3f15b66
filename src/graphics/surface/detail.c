/* The grain of the ground from close by. */
#include "talus/graphics/surface/shading.h"

#include "talus/graphics/surface/paint.h"
#include "talus/terrain/generate/noise.h"
#include "talus/util/memory.h"

enum { SIDE = TALUS_DETAIL_SIDE };

static void tiling_noise(talus_tile *tile, talus_noise noise, int column, int row)
{
    noise.period = SIDE;
    talus_noise_tile(tile, noise, column, row, (talus_compute){0});
}

static void bake_tile(talus_rgba *pixels, int column, int row)
{
    talus_tile fine, slabs, u, v;
    tiling_noise(&fine, (talus_noise){.seed = 11, .coarsest = 5, .gain = 1}, column, row);
    tiling_noise(&slabs, (talus_noise){.seed = 12, .coarsest = 5, .gain = 1.7F}, column, row);
    tiling_noise(&u, (talus_noise){.seed = 13, .finest = 1, .coarsest = 4, .gain = 1.4F}, column,
                 row);
    tiling_noise(&v, (talus_noise){.seed = 14, .finest = 1, .coarsest = 4, .gain = 1.4F}, column,
                 row);
    for (int y = 0; y < TALUS_TILE; y++)
        for (int x = 0; x < TALUS_TILE; x++) {
            const float soil = 0.04F * fine.at[y][x];
            const float ledge = slabs.at[y][x] * 1.2F + 100;
            const float rock = 0.035F * fine.at[y][x] + 0.16F * (ledge - (float)(int)ledge - 0.5F);
            pixels[(row + y) * SIDE + column + x] = (talus_rgba){
                talus_byte(0.502F + soil), talus_byte(0.502F + rock),
                talus_byte(0.502F + 0.17F * u.at[y][x]), talus_byte(0.502F + 0.17F * v.at[y][x])};
        }
}

bool talus_detail_bake(talus_image *detail, talus_error *error)
{
    if (!talus_image_allocate(detail, SIDE, SIDE, error))
        return false;
    for (int row = 0; row < SIDE; row += TALUS_TILE)
        for (int column = 0; column < SIDE; column += TALUS_TILE)
            bake_tile(detail->pixels, column, row);
    return true;
}
