/* Water darkens with its depth and with its distance from land. The second matters where a sea has
 * no floor: elevation models store it as flat ground, or as voids. */
#include "graphics/surface/water.h"

#include "graphics/surface/rgb.h"

enum { PITCH = TALUS_WATER_PITCH, MARGIN = TALUS_WATER_MARGIN, BOX_RADIUS = MARGIN / 2 };

/* Sums each column over a box, and transposes. Sums of whole numbers are exact, so neighbouring
 * tiles agree. The rows within BOX_RADIUS of the border are left as 0. */
static void box_filter(float values[PITCH][PITCH])
{
    float sums[PITCH][PITCH] = {0};
    for (int y = BOX_RADIUS; y < PITCH - BOX_RADIUS; y++)
        for (int row = y - BOX_RADIUS; row <= y + BOX_RADIUS; row++)
            for (int x = 0; x < PITCH; x++)
                sums[y][x] += values[row][x];
    for (int y = 0; y < PITCH; y++)
        for (int x = 0; x < PITCH; x++)
            values[x][y] = sums[y][x];
}

void talus_water_blur(talus_water_tile *tile)
{
    int wet = 0;
    for (int y = 0; y < PITCH; y++)
        for (int x = 0; x < PITCH; x++) {
            wet += tile->depth[y][x] >= 0;
            tile->nearby[y][x] = tile->depth[y][x] >= 0 ? 1 : 0;
        }
    if (wet == 0 || wet == PITCH * PITCH)
        return;
    for (int pass = 0; pass < 4; pass++)
        box_filter(tile->nearby);
    const float box = (2 * BOX_RADIUS + 1) * (2 * BOX_RADIUS + 1);
    for (int y = 0; y < PITCH; y++)
        for (int x = 0; x < PITCH; x++)
            tile->nearby[y][x] /= box * box;
}

/* From a texel's centre to the shore, in texels: positive in the water. It is the depth over its
 * gradient, so it holds only close to the shore, and puts that between two samples. */
static float distance_from_shore(const talus_water_tile *tile, int x, int y)
{
    const float east = tile->depth[y][x + 1] - tile->depth[y][x - 1];
    const float south = tile->depth[y + 1][x] - tile->depth[y - 1][x];
    const float gradient = sqrtf(east * east + south * south) / 2, depth = tile->depth[y][x];
    return gradient > 0 ? depth / gradient : copysignf(MARGIN, depth);
}

static talus_rgb water_colour(float darkness)
{
    const talus_rgb shallows = talus_rgb_mix(talus_hex(0x62a5a4), talus_hex(0x37809b),
                                             talus_smoothstep(-0.1F, 0.6F, darkness));
    return talus_rgb_mix(shallows, talus_hex(TALUS_OPEN_WATER),
                         talus_smoothstep(0.3F, 1.05F, darkness));
}

void talus_water_row(talus_rgba cover[TALUS_TILE], const talus_water_tile *tile, int y,
                     const talus_cover_inputs *inputs, const talus_climate *climate)
{
    const float half_dark_depth = 0.03F * climate->relief;
    for (int x = 0; x < TALUS_TILE; x++) {
        const float rock = 128 + (float)cover[x].a * (127.0F / 255);
        const float nearby = tile->nearby[y + MARGIN][x + MARGIN];
        if (nearby == 0) {
            cover[x].a = (uint8_t)rock;
            continue;
        }
        const float distance = distance_from_shore(tile, x + MARGIN, y + MARGIN);
        const float depth = talus_maxf(tile->depth[y + MARGIN][x + MARGIN], 0);
        const float offshore =
            talus_smoothstep(0.25F, 1.1F, nearby * (1 + 0.03F * inputs->patch_noise[x]));
        const float darkness =
            1 - (1 - 0.9F * offshore) * half_dark_depth / (half_dark_depth + depth);
        const talus_rgb water =
            talus_rgb_scale(water_colour(darkness), 1 + 0.012F * inputs->shade_noise[x]);

        const float steepness = hypotf(inputs->east[x], inputs->north[x]) / climate->rock_gradient;
        const float sand = talus_smoothstep(-2, -0.5F, distance) *
                           talus_smoothstep(0.6F, 0.1F, steepness) *
                           talus_smoothstep(0, 0.25F, nearby);
        const talus_rgb soil = talus_hex(cover[x].r << 16 | cover[x].g << 8 | cover[x].b);
        const talus_rgb land = talus_rgb_mix(soil, talus_hex(0xc2b48e), 0.7F * sand);
        const float wet = talus_clampf(0.5F + distance, 0, 1);
        cover[x] = talus_opaque(talus_rgb_mix(land, water, wet));
        cover[x].a = (uint8_t)(rock * (1 - wet));
    }
}
