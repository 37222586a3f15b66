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

/* The share of water in the 3x3 texels round one, weighted 1, 2, 1 along each axis. */
static float share_of_neighbours(const talus_water_tile *tile, int x, int y)
{
    int sum = 0;
    for (int j = -1; j <= 1; j++)
        for (int i = -1; i <= 1; i++)
            sum += tile->depth[y + j][x + i] >= 0 ? 4 >> (i * i + j * j) : 0;
    return (float)sum / 16;
}

/* How much of a texel beside the shore is water. It passes 1/2 on the shore, so interpolation puts
 * that between the samples. Depth over gradient is the distance from it, in texels. A sea with no
 * floor gives none, and there the share of neighbours rounds off the cells' corners. */
static float wetness(const talus_water_tile *tile, int x, int y, float share)
{
    const float depth = tile->depth[y][x];
    bool has_floor = false;
    for (int k = 0; k < 9; k++)
        has_floor |= tile->depth[y + k / 3 - 1][x + k % 3 - 1] > 0;
    if (!has_floor)
        return depth < 0 ? talus_minf(share, 0.45F) : talus_maxf(share, 0.55F);
    const float east = tile->depth[y][x + 1] - tile->depth[y][x - 1];
    const float south = tile->depth[y + 1][x] - tile->depth[y - 1][x];
    return talus_clampf(0.5F + depth / talus_maxf(hypotf(east, south), 1e-20F), 0, 1);
}

static talus_rgb water_colour(float darkness)
{
    const talus_rgb shallows = talus_rgb_mix(talus_hex(0x62a5a4), talus_hex(0x37809b),
                                             talus_smoothstep(-0.1F, 0.6F, darkness));
    return talus_rgb_mix(shallows, talus_hex(TALUS_OPEN_WATER),
                         talus_smoothstep(0.3F, 1, darkness));
}

void talus_water_row(talus_rgba cover[TALUS_TILE], const talus_water_tile *tile, int y,
                     const talus_cover_inputs *inputs, const talus_climate *climate)
{
    const float half_dark_depth = 0.03F * climate->relief;
    for (int x = 0; x < TALUS_TILE; x++) {
        const float nearby = tile->nearby[y + MARGIN][x + MARGIN];
        const float share =
            nearby == 0 || nearby == 1 ? nearby : share_of_neighbours(tile, x + MARGIN, y + MARGIN);
        if (share == 0) {
            cover[x].a = (uint8_t)(128 + cover[x].a / 2);
            continue;
        }
        const float depth = talus_maxf(tile->depth[y + MARGIN][x + MARGIN], 0);
        const float offshore =
            talus_smoothstep(0.2F, 1, nearby * (1 + 0.1F * (1 - nearby) * inputs->patch_noise[x]));
        const float darkness = 1 - (1 - offshore) * half_dark_depth / (half_dark_depth + depth);
        const talus_rgb water =
            talus_rgb_scale(water_colour(darkness), 1 + 0.012F * inputs->shade_noise[x]);

        const float gradient =
            sqrtf(inputs->east[x] * inputs->east[x] + inputs->north[x] * inputs->north[x]);
        const float sand = talus_smoothstep(0, 0.3F, share) *
                           talus_smoothstep(0.7F, 0.1F, gradient / climate->rock_gradient);
        const talus_rgb soil = talus_hex(cover[x].r << 16 | cover[x].g << 8 | cover[x].b);
        const talus_rgb land = talus_rgb_mix(soil, talus_hex(0xbfb18b), 0.8F * sand);
        const float wet = share == 1 ? 1 : wetness(tile, x + MARGIN, y + MARGIN, share);
        cover[x] = talus_opaque(talus_rgb_mix(land, water, talus_smoothstep(0.15F, 0.85F, wet)));
        cover[x].a = (uint8_t)(128 * (1 - wet));
    }
}
