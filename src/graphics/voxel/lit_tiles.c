#include "graphics/voxel/lit_tiles.h"

#include "math/scalar.h"

enum { SIDE = TALUS_MATERIAL_SIDE, PITCH = SIDE + 1 };

/* Of a texel's channels, in 256ths. */
typedef struct weights {
    int tone, slope_u, slope_v, noise;
} weights;

static void weigh_row(uint8_t *restrict values, const talus_rgba *restrict row, weights of)
{
    const int zero = 128 * 256 + 128 - 128 * (of.tone + of.slope_u + of.slope_v + of.noise);
    for (int x = 0; x < PITCH; x++) {
        const int sum = zero + of.tone * row[x].r + of.slope_u * row[x].g + of.slope_v * row[x].b +
                        of.noise * row[x].a;
        values[x] = (uint8_t)(talus_clampi(sum, 0, 0xffff) >> 8);
    }
}

static void fill_tile(talus_lit_texel lit[SIDE][TALUS_LIT_PITCH], const talus_image *tiles,
                      talus_material material, weights of)
{
    const talus_rgba *const texels = tiles->pixels + (ptrdiff_t)material * PITCH * PITCH;
    uint8_t rows[2][PITCH];
    weigh_row(rows[0], texels, of);
    for (ptrdiff_t y = 0; y < SIDE; y++) {
        const uint8_t *const row = rows[y % 2];
        uint8_t *const next = rows[1 - y % 2];
        weigh_row(next, texels + (y + 1) * PITCH, of);
        for (int x = 0; x < PITCH; x++)
            lit[y][x] = (talus_lit_texel){row[x], next[x]};
    }
}

void talus_lit_tiles_fill(talus_lit_tiles *lit, const talus_image *tiles, const talus_sun *sun)
{
    int relief[3] = {0};
    for (int axis = 0; axis < 3 && sun; axis++)
        relief[axis] = (int)lrintf(-0.6F * 256 *
                                   talus_shading_at(NULL, *sun, (talus_look){0}, 0).to_sun[axis]);
    const weights shade[TALUS_PROJECTIONS] = {[TALUS_ALONG_Z] = {256, relief[0], relief[1], 0},
                                              [TALUS_ALONG_Y] = {256, relief[0], relief[2], 0},
                                              [TALUS_ALONG_X] = {256, relief[1], relief[2], 0}};
    for (int along = 0; along < TALUS_PROJECTIONS; along++) {
        fill_tile(lit->texels[TALUS_LIT_LAND + along], tiles, TALUS_MATERIAL_LAND, shade[along]);
        fill_tile(lit->texels[TALUS_LIT_ROCK + along], tiles, TALUS_MATERIAL_ROCK, shade[along]);
    }
    fill_tile(lit->texels[TALUS_LIT_HEATH], tiles, TALUS_MATERIAL_HEATH, shade[TALUS_ALONG_Z]);
    fill_tile(lit->texels[TALUS_LIT_NOISE], tiles, TALUS_MATERIAL_LAND, (weights){.noise = 256});
}
