/* The material tiles of talus/shading.h. Each is painted as a height field and a tone, and the
 * slopes are taken from the heights. Every noise has the tile's side as its period, and shapes wrap
 * round its edges, so a tile repeats without a seam. Tiles get no mipmaps, so little in them is
 * narrower than two texels. */
#include "graphics/surface/bake.h"

#include "graphics/surface/rgb.h"
#include "math/random.h"
#include "platform/parallel.h"
#include "terrain/generate/noise.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { SIDE = TALUS_MATERIAL_SIDE, WRAP = SIDE - 1, TEXELS = SIDE * SIDE, PITCH = SIDE + 1 };

typedef struct canvas {
    const float *patches; /* smooth noise with a standard deviation of 1, the same in each tile */
    float height[TEXELS]; /* in texels */
    float tone[TEXELS];   /* the albedo's relative change */
    float noise[TEXELS];  /* for the painter's own use */
    talus_random random;
    talus_compute compute;
} canvas;

static int texel_at(int x, int y)
{
    return (y & WRAP) * SIDE + (x & WRAP);
}

static float uniform(canvas *tile, float low, float high)
{
    return (float)talus_random_real(&tile->random, low, high);
}

static void draw_noise(canvas *tile, float grid[TEXELS], int finest, int coarsest, float gain)
{
    const uint32_t seed = (uint32_t)talus_random_bits(&tile->random);
    memset(grid, 0, TEXELS * sizeof *grid);
    talus_noise_add(grid, SIDE, SIDE, (talus_noise){seed, finest, coarsest, gain, SIDE}, 1,
                    tile->compute);
}

/* |noise| has sharp creases where the noise is 0. A negative `depth` turns them into crests. */
static void add_creases(canvas *tile, int octave, float depth, float darkness)
{
    draw_noise(tile, tile->noise, 1, octave, 2.3F);
    for (int k = 0; k < TEXELS; k++) {
        tile->height[k] += depth * fabsf(tile->noise[k]);
        tile->tone[k] -= darkness * talus_smoothstep(0.45F, 0, fabsf(tile->noise[k]));
    }
}

/* Mostly fine, since the layer before has the coarser shapes. */
static void start_with_grain(canvas *tile, float height, float tone)
{
    draw_noise(tile, tile->noise, 0, 3, 0.7F);
    for (int k = 0; k < TEXELS; k++) {
        tile->height[k] = height * tile->noise[k];
        tile->tone[k] = tone * tile->noise[k];
    }
}

/* Knolls and gullies, faint enough not to hide the true relief, which is little larger. */
static void paint_land(canvas *tile)
{
    start_with_grain(tile, 0.17F, 0.055F);
    add_creases(tile, 4, -0.9F, -0.015F);
    add_creases(tile, 2, 0.33F, 0.05F);
}

/* A block of rock: a tilted plane over the texels that are nearest to its centre. */
typedef struct block {
    float x, y, height, east, south, tone;
} block;

enum { BLOCK_WIDTH = 32, BLOCK_HEIGHT = 16, BLOCKS_ACROSS = 8, BLOCKS_DOWN = 16 };

/* Adds the blocks to the texels of one cell of their jittered grid, which `noise` warps. */
static void draw_blocks(canvas *tile, const block *blocks, int column, int row)
{
    for (int y = 0; y < BLOCK_HEIGHT; y++) {
        const int first = texel_at(column * BLOCK_WIDTH, row * BLOCK_HEIGHT + y);
        float nearest[BLOCK_WIDTH], second[BLOCK_WIDTH], height[BLOCK_WIDTH], tone[BLOCK_WIDTH];
        for (int x = 0; x < BLOCK_WIDTH; x++)
            nearest[x] = second[x] = height[x] = tone[x] = 1e9F;
        for (int k = 0; k < 9; k++) {
            const int i = k % 3 - 1, j = k / 3 - 1;
            const block at = blocks[((row + j) & (BLOCKS_DOWN - 1)) * BLOCKS_ACROSS +
                                    ((column + i) & (BLOCKS_ACROSS - 1))];
            for (int x = 0; x < BLOCK_WIDTH; x++) {
                const float east =
                    (float)(x - i * BLOCK_WIDTH) - at.x + 2 * tile->patches[first + x];
                const float south =
                    (float)(y - j * BLOCK_HEIGHT) - at.y + 1.3F * tile->noise[first + x];
                const float distance = 0.5F * fabsf(east) + fabsf(south);
                const float plane = at.height + at.east * east + at.south * south;
                height[x] = distance < nearest[x] ? plane : height[x];
                tone[x] = distance < nearest[x] ? at.tone : tone[x];
                second[x] = talus_minf(second[x], talus_maxf(nearest[x], distance));
                nearest[x] = talus_minf(nearest[x], distance);
            }
        }
        for (int x = 0; x < BLOCK_WIDTH; x++) {
            /* Only some of the joints are open. */
            const float joint = talus_smoothstep(2.2F, 0, second[x] - nearest[x]) *
                                talus_smoothstep(-0.3F, 1, tile->noise[first + x]);
            tile->height[first + x] += height[x] - 0.4F * joint;
            tile->tone[first + x] += tone[x] - 0.2F * joint;
        }
    }
}

/* Jointed blocks that are wider than they are high, so that on a cliff they lie in beds. */
static void paint_rock(canvas *tile)
{
    start_with_grain(tile, 0.17F, 0.06F);
    add_creases(tile, 3, -0.5F, -0.05F);
    block blocks[BLOCKS_ACROSS * BLOCKS_DOWN];
    for (size_t k = 0; k < TALUS_COUNT(blocks); k++) {
        blocks[k].x = uniform(tile, 0, BLOCK_WIDTH);
        blocks[k].y = uniform(tile, 0, BLOCK_HEIGHT);
        blocks[k].height = uniform(tile, -0.4F, 0.4F);
        blocks[k].east = uniform(tile, -0.17F, 0.17F);
        blocks[k].south = uniform(tile, -0.27F, 0.27F);
        blocks[k].tone = uniform(tile, -0.06F, 0.06F);
    }
    draw_noise(tile, tile->noise, 1, 4, 1.7F);
    for (int k = 0; k < BLOCKS_ACROSS * BLOCKS_DOWN; k++)
        draw_blocks(tile, blocks, k % BLOCKS_ACROSS, k / BLOCKS_ACROSS);
}

/* A convex stone with a few sloping faces and a tilted top, where it is higher than what is there.
 * The ground round its foot is darker. */
static void draw_stone(canvas *tile, float radius, float tone)
{
    enum { FACES = 5 };
    static const float OUTWARD[FACES][2] = {
        {1, 0}, {0.31F, 0.95F}, {-0.81F, 0.59F}, {-0.81F, -0.59F}, {0.31F, -0.95F}};
    const int centre_x = talus_random_int(&tile->random, 0, WRAP);
    const int centre_y = talus_random_int(&tile->random, 0, WRAP);
    const float tilt_x = uniform(tile, -0.2F, 0.2F), tilt_y = uniform(tile, -0.2F, 0.2F);
    float faces[FACES][2];
    for (int face = 0; face < FACES; face++) {
        const float scale = uniform(tile, 0.95F, 1.6F) / radius, turn = uniform(tile, -0.4F, 0.4F);
        faces[face][0] = scale * (OUTWARD[face][0] - turn * OUTWARD[face][1]);
        faces[face][1] = scale * (OUTWARD[face][1] + turn * OUTWARD[face][0]);
    }
    const int extent = (int)(1.3F * radius) + 2;
    for (int y = -extent; y <= extent; y++)
        for (int x = -extent; x <= extent; x++) {
            float out = 0; /* 1 on the outline */
            for (int face = 0; face < FACES; face++)
                out = talus_maxf(out, faces[face][0] * (float)x + faces[face][1] * (float)y);
            const int k = texel_at(centre_x + x, centre_y + y);
            const float top = 0.42F * radius + tilt_x * (float)x + tilt_y * (float)y;
            const float height =
                talus_minf(0.6F * radius * (1 - out), top) + 0.04F * tile->noise[k];
            if (out < 1 && height > tile->height[k]) {
                tile->height[k] = height;
                tile->tone[k] = tone + 0.035F * tile->noise[k];
            } else if (out >= 1) {
                tile->tone[k] -= 0.2F * talus_maxf(1 - (out - 1) * radius * 0.45F, 0);
            }
        }
}

/* Many small ones and a few large. */
static void scatter_stones(canvas *tile, int count, float largest, float darkest, float lightest)
{
    for (int stone = 0; stone < count; stone++) {
        const float radius = 1.2F / sqrtf(uniform(tile, 1.44F / (largest * largest), 1));
        draw_stone(tile, radius, uniform(tile, darkest, lightest));
    }
}

/* Hummocks, with darker tussocks and shrubs. */
static void paint_heath(canvas *tile)
{
    start_with_grain(tile, 0.2F, 0.085F);
    scatter_stones(tile, 900, 4, -0.26F, 0.04F);
    for (int k = 0; k < TEXELS; k++)
        tile->height[k] = 0.7F * tile->height[k] + 0.2F * tile->patches[k];
}

static void paint_gravel(canvas *tile)
{
    start_with_grain(tile, 0.09F, 0.04F);
    scatter_stones(tile, 1000, 10, -0.1F, 0.3F);
}

/* One blade, which rises and lightens towards its tip. */
static void draw_blade(canvas *tile, float x, float y, float tone)
{
    float east = uniform(tile, -1, 1), south = uniform(tile, -1, 1);
    const float length = talus_maxf(sqrtf(east * east + south * south), 0.1F);
    const float bend = uniform(tile, -0.05F, 0.05F);
    const int steps = 5 + (int)(8 * length);
    east /= length;
    south /= length;
    for (int step = 0; step < steps; step++) {
        const float along = (float)step / (float)steps;
        const int k = texel_at((int)x, (int)y);
        if (along > tile->height[k]) {
            tile->height[k] = along;
            tile->tone[k] = tone + 0.42F * along;
        }
        x += east;
        y += south;
        east -= bend * south;
        south += bend * east;
    }
}

/* Tufts of blades over dark soil. */
static void paint_grass(canvas *tile)
{
    start_with_grain(tile, 0, 0.05F);
    for (int tuft = 0; tuft < 1300; tuft++) {
        const float x = uniform(tile, SIDE, 2 * SIDE), y = uniform(tile, SIDE, 2 * SIDE);
        const float tone = uniform(tile, 0, 0.2F);
        for (int blade = 0; blade < 7; blade++)
            draw_blade(tile, x + (float)(blade % 3), y + 0.4F * (float)blade, tone);
    }
    for (int k = 0; k < TEXELS; k++)
        tile->height[k] *= 0.6F;
}

/* Crests cut by the wind. */
static void paint_snow(canvas *tile)
{
    start_with_grain(tile, 0.05F, 0.01F);
    add_creases(tile, 4, -0.8F, 0);
}

/* Waves of many lengths round one heading. Each fits the tile a whole number of times. */
static void paint_ripples(canvas *tile)
{
    enum { WAVES = 24 };
    float sines[SIDE];
    for (int k = 0; k < SIDE; k++)
        sines[k] = sinf((float)k * (float)(2 * M_PI / SIDE));
    start_with_grain(tile, 0.03F, 0);
    for (int wave = 0; wave < WAVES; wave++) {
        const float frequency = 8 * powf(5, (float)wave / WAVES);
        const float heading = uniform(tile, -0.5F, 1.5F);
        const int east = (int)(frequency * cosf(heading)), south = (int)(frequency * sinf(heading));
        const int phase = talus_random_int(&tile->random, 0, WRAP);
        /* sin(a + b) = sin a cos b + cos a sin b, with a along the row. */
        float sin_a[SIDE], cos_a[SIDE];
        for (int x = 0; x < SIDE; x++) {
            sin_a[x] = sines[(x * east + phase) & WRAP] * 1.6F / frequency;
            cos_a[x] = sines[(x * east + phase + SIDE / 4) & WRAP] * 1.6F / frequency;
        }
        for (int y = 0; y < SIDE; y++) {
            const float sin_b = sines[y * south & WRAP];
            const float cos_b = sines[(y * south + SIDE / 4) & WRAP];
            for (int x = 0; x < SIDE; x++)
                tile->height[y * SIDE + x] += sin_a[x] * cos_b + cos_a[x] * sin_b;
        }
    }
}

static uint8_t signed_byte(float value)
{
    return talus_unorm8(128.0F / 255 + 0.5F * value);
}

/* Each row and each tile ends with a copy of its first texel or row. */
static void store_tile(talus_rgba *pixels, const canvas *tile)
{
    float columns[SIDE] = {0}, mean = 0;
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            columns[x] += tile->tone[y * SIDE + x];
    for (int x = 0; x < SIDE; x++)
        mean += columns[x] / TEXELS;
    for (ptrdiff_t y = 0; y < SIDE; y++) {
        float row[SIDE + 2];
        memcpy(row + 1, tile->height + y * SIDE, SIDE * sizeof *row);
        row[0] = row[SIDE];
        row[SIDE + 1] = row[1];
        const float *const before = tile->height + ((y - 1) & WRAP) * SIDE;
        const float *const after = tile->height + ((y + 1) & WRAP) * SIDE;
        for (int x = 0; x < SIDE; x++)
            pixels[y * PITCH + x] = (talus_rgba){signed_byte(tile->tone[y * SIDE + x] - mean),
                                                 signed_byte(0.5F * (row[x + 2] - row[x])),
                                                 signed_byte(0.5F * (after[x] - before[x])),
                                                 signed_byte(0.3F * tile->patches[y * SIDE + x])};
        pixels[y * PITCH + SIDE] = pixels[y * PITCH];
    }
    memcpy(pixels + (ptrdiff_t)SIDE * PITCH, pixels, PITCH * sizeof *pixels);
}

typedef struct material_bake {
    canvas *canvases; /* one for each thread */
    const float *patches;
    talus_rgba *pixels;
    talus_compute compute;
} material_bake;

static void bake_materials(const void *context, talus_chunk materials)
{
    static void (*const PAINTERS[TALUS_MATERIAL_COUNT])(canvas *) = {
        [TALUS_MATERIAL_LAND] = paint_land,      [TALUS_MATERIAL_HEATH] = paint_heath,
        [TALUS_MATERIAL_GRASS] = paint_grass,    [TALUS_MATERIAL_GRAVEL] = paint_gravel,
        [TALUS_MATERIAL_ROCK] = paint_rock,      [TALUS_MATERIAL_SNOW] = paint_snow,
        [TALUS_MATERIAL_RIPPLES] = paint_ripples};
    const material_bake *const bake = context;
    canvas *const tile = &bake->canvases[materials.thread];
    for (ptrdiff_t material = materials.begin; material < materials.end; material++) {
        tile->random = (talus_random){(uint64_t)material + 1};
        tile->compute = bake->compute;
        tile->patches = bake->patches;
        PAINTERS[material](tile);
        store_tile(bake->pixels + material * PITCH * PITCH, tile);
    }
}

bool talus_bake_materials(talus_image *tiles, talus_compute compute, talus_error *error)
{
    compute.threads = talus_mini(talus_thread_count(compute), TALUS_MATERIAL_COUNT);
    canvas *const canvases = talus_allocate((size_t)compute.threads, sizeof *canvases, error);
    float *const patches = canvases ? talus_allocate(TEXELS, sizeof *patches, error) : NULL;
    const bool allocated =
        patches && talus_image_allocate(tiles, PITCH, PITCH * TALUS_MATERIAL_COUNT, error);
    if (allocated) {
        material_bake bake = {canvases, patches, tiles->pixels, compute};
        bake.compute.threads = 1;
        talus_noise_add(patches, SIDE, SIDE, (talus_noise){1, 1, 4, 1.5F, SIDE}, 1, bake.compute);
        talus_parallel_for(compute, 0, TALUS_MATERIAL_COUNT, 1, bake_materials, &bake);
    }
    free(patches);
    free(canvases);
    return allocated;
}
