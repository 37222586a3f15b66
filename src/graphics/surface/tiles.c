/* Bakes what depends only on the heights nearby: the cosine between the normal and the sun, ambient
 * occlusion, and the albedo.
 *
 * Each tile of TALUS_TILE x TALUS_TILE texels first copies its heights into a buffer with a margin
 * of TALUS_BAKE_RADIUS. It reads no other height, so tiles can be baked in any order, and an edit
 * changes only the tiles within that radius.
 *
 * The occlusion is horizon-based, as in Bavoil, Sainz and Dimitrov, "Image-space horizon-based
 * ambient occlusion" (2008), but on the height field: the visible fraction of the sky is the mean,
 * over eight directions, of 1 - sin(the horizon's elevation). */
#include "graphics/surface/bake.h"

#include "graphics/surface/cover.h"
#include "graphics/surface/rgb.h"
#include "graphics/surface/water.h"
#include "platform/parallel.h"
#include "terrain/hole_queries.h"
#include "terrain/terrain.h"
#include "util/bits.h"

#include <string.h>

enum {
    MARGIN = TALUS_BAKE_RADIUS,
    PITCH = TALUS_TILE + 2 * MARGIN, /* the side of a tile's buffer of heights */
    DIRECTIONS = 8,
    TAPS = 5,              /* the heights that are read in each direction */
    SMALL_VOID = 4,        /* a void narrower than this many texels keeps the procedural cover */
    MOST_SERIAL_TILES = 16 /* too few to be worth waking threads for */
};

typedef struct horizon_tap {
    ptrdiff_t offset;  /* in the buffer of heights */
    float to_gradient; /* exaggeration / distance */
} horizon_tap;

typedef struct tile_bake {
    const talus_surface *surface;
    talus_height_view view;
    const uint8_t *hidden;                      /* see talus_hidden_samples */
    talus_rgba *light, *albedo, *export_albedo; /* each NULL if it is not baked */
    int columns, rows;                          /* of texels, in both maps */
    talus_region tiles;                         /* to be baked */
    float per_x, per_y;                         /* texels in a world unit */
    float to_sun[3];
    horizon_tap taps[DIRECTIONS][TAPS];
} tile_bake;

/* Distances grow geometrically up to the margin. They are staggered from one direction to the next,
 * and the angles jittered, or a ridge would cast a band of occlusion at each distance. */
static void place_taps(tile_bake *bake)
{
    const double growth = pow(MARGIN, 1.0 / TAPS);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int k = 0; k < TAPS; k++) {
            const double distance = pow(growth, k + (direction % 4 * 3 % 4 + 0.5) / 4);
            const double angle = (direction + (k % 3 - 1) * 0.25) * 2 * M_PI / DIRECTIONS;
            const int x = (int)lround(distance * cos(angle));
            const int y = (int)lround(distance * sin(angle));
            const double length = hypot(x / (double)bake->per_x, y / (double)bake->per_y);
            bake->taps[direction][k] = (horizon_tap){
                y * PITCH + x, (float)(bake->surface->terrain->exaggeration / length)};
        }
}

/* The sample under texel (i, j) is (column_under(i), row_under(j)). */
static int column_under(const tile_bake *bake, int i)
{
    return talus_clampi(i * bake->surface->step_x, 0, bake->view.region.width - 1);
}

static int row_under(const tile_bake *bake, int j)
{
    return talus_clampi(j * bake->surface->step_y, 0, bake->view.region.height - 1);
}

/* Fills the rows or columns outside `first` to `last` by odd reflection, h(edge + d) = 2 h(edge) -
 * h(edge - d), so that a plane stays a plane. `across` is the stride from one to the next. */
static void extrapolate(float *heights, int first, int last, ptrdiff_t across, ptrdiff_t along)
{
    for (int line = 0; line < PITCH; line++) {
        const int edge = talus_clampi(line, first, last);
        const int mirror = talus_clampi(2 * edge - line, first, last);
        for (int k = 0; line != edge && k < PITCH; k++)
            heights[line * across + k * along] =
                2 * heights[edge * across + k * along] - heights[mirror * across + k * along];
    }
}

/* Fills the buffer whose first texel is (west, north), which may lie outside the maps. */
static void copy_heights(float heights[PITCH * PITCH], const tile_bake *bake, int west, int north)
{
    const int left = talus_maxi(-west, 0), right = talus_mini(PITCH, bake->columns - west) - 1;
    const int top = talus_maxi(-north, 0), bottom = talus_mini(PITCH, bake->rows - north) - 1;
    const bool contiguous = bake->surface->step_x == 1 && right - left == PITCH - 1;
    for (int y = 0; y < PITCH; y++) {
        const float *const source = talus_heights_from(&bake->view, 0, row_under(bake, north + y));
        float *const out = heights + (ptrdiff_t)y * PITCH;
        if (contiguous)
            memcpy(out, source + west, PITCH * sizeof *out);
        else
            for (int x = 0; x < PITCH; x++)
                out[x] = source[column_under(bake, west + x)];
    }
    extrapolate(heights, left, right, 1, PITCH);
    extrapolate(heights, top, bottom, PITCH, 1);
    const float level = talus_water_level(bake->surface->terrain);
    for (int k = 0; level > -INFINITY && k < PITCH * PITCH; k++)
        heights[k] = talus_maxf(heights[k], level);
}

/* A copy of that buffer in which ground that is not drawn is too low to hide any sky. */
static void copy_occluders(float occluders[PITCH * PITCH], const float *heights,
                           const tile_bake *bake, int west, int north)
{
    for (int y = 0; y < PITCH; y++)
        for (int x = 0; x < PITCH; x++) {
            const size_t sample = talus_height_index(&bake->view, column_under(bake, west + x),
                                                     row_under(bake, north + y));
            occluders[y * PITCH + x] = talus_bit(bake->hidden, sample) ? bake->surface->terrain->min
                                                                       : heights[y * PITCH + x];
        }
}

/* For the tile whose first texel is (i, j). With no level set, the voids alone are water. */
static void measure_water(talus_water_tile *water, const tile_bake *bake, int i, int j)
{
    const float level = talus_water_level(bake->surface->terrain);
    for (int y = 0; y < TALUS_WATER_PITCH; y++)
        for (int x = 0; x < TALUS_WATER_PITCH; x++) {
            const int column = column_under(bake, i + x - TALUS_WATER_MARGIN);
            const int row = row_under(bake, j + y - TALUS_WATER_MARGIN);
            const float height = talus_height_at(&bake->view, column, row);
            if (level > -INFINITY)
                water->depth[y][x] = level - height;
            else
                water->depth[y][x] =
                    talus_height_is_void(&bake->view, column, row) ? 0 : -talus_maxf(height, 1e-3F);
        }
    talus_water_blur(water);
}

/* The change in height for each texel along the stride `ahead`. On quantized heights a central
 * difference shows terraces, and is wrong by up to half a step. So a wider, smoother estimate is
 * used, clamped to that range. */
static TALUS_INLINE float derivative(const float *at, ptrdiff_t ahead, ptrdiff_t aside,
                                     float quantization)
{
    const float central = (at[ahead] - at[-ahead]) * 0.5F;
    const float wide = ((at[2 * ahead + aside] - at[-2 * ahead + aside]) +
                        (at[2 * ahead - aside] - at[-2 * ahead - aside]) +
                        (at[3 * ahead] - at[-3 * ahead]) + (at[ahead] - at[-ahead])) *
                       (1.0F / 16);
    return talus_clampf(wide, central - 0.5F * quantization, central + 0.5F * quantization);
}

/* The mean height of eight points about `radius` texels away, less the height here. */
static TALUS_INLINE float depth_below_ring(const float *at, ptrdiff_t radius)
{
    const ptrdiff_t leg = (radius * 5 + 3) / 7; /* about radius / sqrt(2) */
    const float axial = (at[radius] + at[-radius]) + (at[radius * PITCH] + at[-radius * PITCH]);
    const float diagonal = (at[leg * (PITCH + 1)] + at[-leg * (PITCH + 1)]) +
                           (at[leg * (PITCH - 1)] + at[-leg * (PITCH - 1)]);
    return (axial + diagonal) * 0.125F - *at;
}

/* Sets all the inputs but the noises. */
static TALUS_INLINE void measure_shape(talus_cover_inputs *restrict inputs, const tile_bake *bake,
                                       const float *restrict row)
{
    const float per_x = bake->per_x, per_y = bake->per_y, per_unit = (per_x + per_y) / 2;
    const float quantization = bake->surface->climate.quantization;
    for (int x = 0; x < TALUS_TILE; x++) {
        inputs->height[x] = row[x];
        inputs->east[x] = derivative(row + x, 1, PITCH, quantization) * per_x;
        inputs->north[x] = derivative(row + x, -PITCH, 1, quantization) * per_y;
    }
    for (int x = 0; x < TALUS_TILE; x++)
        inputs->near_concavity[x] = depth_below_ring(row + x, 3) * (per_unit / 3);
    for (int x = 0; x < TALUS_TILE; x++)
        inputs->far_concavity[x] = depth_below_ring(row + x, 14) * (per_unit / 14);
}

/* max(tan(the horizon's elevation), 0) in one direction, seen from the height `eye`. */
static TALUS_INLINE float horizon_gradient(const float *at, const horizon_tap taps[TAPS], float eye)
{
    float highest = (at[taps[0].offset] - eye) * taps[0].to_gradient;
    for (int k = 1; k < TAPS; k++)
        highest = talus_maxf((at[taps[k].offset] - eye) * taps[k].to_gradient, highest);
    return 0.5F * (highest + fabsf(highest));
}

/* Adds the visible fraction of the sky to `sky`. As one loop, GCC would not vectorise it. */
static TALUS_INLINE void measure_sky(float *restrict sky, const tile_bake *restrict bake,
                                     const float *restrict row, const float *restrict occluders)
{
    /* Keeps the terraces of quantized heights from occluding each other. */
    const float bias = bake->surface->climate.quantization * 0.5F;
    float horizons[DIRECTIONS][TALUS_TILE];
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int x = 0; x < TALUS_TILE; x++)
            horizons[direction][x] =
                horizon_gradient(occluders + x, bake->taps[direction], row[x] + bias);
    for (int direction = 0; direction < DIRECTIONS; direction++)
        for (int x = 0; x < TALUS_TILE; x++) {
            const float horizon = horizons[direction][x];
            /* Close to 1 - sin(atan(horizon)), with no square root. */
            sky[x] += (1.0F / DIRECTIONS) / (1 + horizon * (0.9F + horizon));
        }
}

/* Leaves g, the shadow, as it is. */
static TALUS_INLINE void light_row(talus_rgba *restrict light, int count, const tile_bake *bake,
                                   const float *row, const float *occluders,
                                   const talus_cover_inputs *restrict inputs,
                                   const talus_rgba *restrict cover)
{
    float sky[TALUS_TILE] = {0};
    measure_sky(sky, bake, row, occluders);
    const float exaggeration = (float)bake->surface->terrain->exaggeration;
    const float sun_x = bake->to_sun[0], sun_y = bake->to_sun[1], sun_z = bake->to_sun[2];
    for (int x = 0; x < count; x++) {
        /* The normal is along (-east, -north, 1). */
        const float east = inputs->east[x] * exaggeration, north = inputs->north[x] * exaggeration;
        const float cosine =
            (sun_z - east * sun_x - north * sun_y) / sqrtf(1 + east * east + north * north);
        light[x] = (talus_rgba){talus_unorm8(cosine), light[x].g, talus_unorm8(sky[x]), cover[x].a};
    }
}

static bool is_void_under(const tile_bake *bake, int i, int j)
{
    return talus_height_is_void(&bake->view, column_under(bake, i), row_under(bake, j));
}

/* The opacity of the neutral colour: 0 where there is data or a small void, 1 in a large void. */
static float void_opacity(const tile_bake *bake, int i, int j)
{
    if (!is_void_under(bake, i, j))
        return 0;
    int void_neighbours = -1; /* the loop counts (i, j) too */
    for (int y = j - SMALL_VOID; y <= j + SMALL_VOID; y += SMALL_VOID)
        for (int x = i - SMALL_VOID; x <= i + SMALL_VOID; x += SMALL_VOID)
            void_neighbours += is_void_under(bake, x, y);
    /* A thin line of voids accounts for two. */
    return talus_clampf((float)(void_neighbours - 2) / 2, 0, 1);
}

/* Alpha-blends a colour over the cover, whose own fourth channel is not alpha and stays. */
static talus_rgba blend_over(talus_rgba cover, talus_rgba over)
{
    const int rest = 255 - over.a;
    return (talus_rgba){(uint8_t)((cover.r * rest + over.r * over.a) / 255),
                        (uint8_t)((cover.g * rest + over.g * over.a) / 255),
                        (uint8_t)((cover.b * rest + over.b * over.a) / 255), cover.a};
}

/* Blends in the terrain's own colours (a file's palette, or rivers). */
static void add_own_colours(talus_rgba *cover, int count, const tile_bake *bake, int i, int j)
{
    const talus_image *const own = &bake->surface->terrain->colours;
    const size_t row_start = (size_t)row_under(bake, j) * (size_t)own->width;
    for (int x = 0; own->pixels && x < count; x++) {
        const talus_rgba colour = own->pixels[row_start + (size_t)column_under(bake, i + x)];
        if (colour.a > 0)
            cover[x] = blend_over(cover[x], colour);
    }
}

static void add_grey_over_voids(talus_rgba *cover, int count, const tile_bake *bake, int i, int j)
{
    talus_rgba neutral = talus_opaque(talus_hex(TALUS_NEUTRAL_GROUND));
    for (int x = 0; x < count; x++) {
        neutral.a = talus_unorm8(void_opacity(bake, i + x, j));
        if (neutral.a > 0)
            cover[x] = blend_over(cover[x], neutral);
    }
}

/* Writes the row of `count` texels that starts at (i, j). */
static TALUS_INLINE void write_albedo(const tile_bake *bake, const talus_rgba *cover, int count,
                                      int i, int j)
{
    const size_t first = (size_t)j * (size_t)bake->columns + (size_t)i;
    talus_rgba *const albedo = bake->albedo + first;
    for (int x = 0; x < count; x++)
        albedo[x] = (talus_rgba){cover[x].r, cover[x].g, cover[x].b, 255};
    const talus_void_mode mode = bake->surface->terrain->void_mode;
    if (mode == TALUS_VOIDS_FILL && bake->view.voids)
        add_grey_over_voids(albedo, count, bake, i, j);
    if (!bake->export_albedo)
        return;
    memcpy(bake->export_albedo + first, albedo, (size_t)count * sizeof *albedo);
    if (mode == TALUS_VOIDS_AUTO)
        add_grey_over_voids(bake->export_albedo + first, count, bake, i, j);
}

static talus_jacobian jacobian_of_tile(const tile_bake *bake, int i, int j)
{
    const talus_vec3 centre = talus_grid_to_world(
        bake->surface->terrain, (talus_vec3){column_under(bake, i + TALUS_TILE / 2),
                                             row_under(bake, j + TALUS_TILE / 2), 0});
    return talus_jacobian_estimate(bake->surface->terrain, centre.x, centre.y);
}

/* The tile whose first texel is (i, j). */
static TALUS_INLINE void bake_tile(const tile_bake *bake, int i, int j)
{
    const talus_compute compute = bake->surface->compute;
    float heights[PITCH * PITCH];
    copy_heights(heights, bake, i - MARGIN, j - MARGIN);
    float without_holes[PITCH * PITCH];
    const float *occluders = heights;
    if (bake->hidden && bake->light) {
        copy_occluders(without_holes, heights, bake, i - MARGIN, j - MARGIN);
        occluders = without_holes;
    }
    talus_water_tile water;
    if (bake->surface->water)
        measure_water(&water, bake, i, j);
    talus_tile patches, shades;
    /* The noises are fixed in the world, and the same on every level of a paged terrain. */
    const int level = bake->surface->paging.level;
    const int west = bake->surface->paging.column + i, north = bake->surface->paging.row + j;
    talus_noise_tile_on_level(&patches, (talus_noise){.seed = 1, .coarsest = 6, .gain = 1.28F},
                              level, west, north, compute);
    talus_noise_tile_on_level(&shades, (talus_noise){.seed = 2, .coarsest = 7, .gain = 1.15F},
                              level, west, north, compute);
    const int count = talus_mini(TALUS_TILE, bake->columns - i);
    const bool ramp = talus_surface_has_ramp(bake->surface);
    const talus_jacobian jacobian = ramp ? jacobian_of_tile(bake, i, j) : (talus_jacobian){0};
    for (int y = 0; y < talus_mini(TALUS_TILE, bake->rows - j); y++) {
        const float *const row = heights + (ptrdiff_t)(y + MARGIN) * PITCH + MARGIN;
        talus_cover_inputs inputs;
        measure_shape(&inputs, bake, row);
        for (int x = 0; x < TALUS_TILE; x++) {
            inputs.patch_noise[x] = patches.at[y][x];
            inputs.shade_noise[x] = shades.at[y][x];
            inputs.white_noise[x] =
                talus_white_noise(3, (uint32_t)(west + x), (uint32_t)(north + y));
        }
        talus_rgba cover[TALUS_TILE];
        if (ramp) {
            talus_ramps_row(cover, &bake->surface->ramps, bake->surface->terrain, &jacobian,
                            (talus_region){column_under(bake, i), row_under(bake, j + y), count, 1},
                            bake->surface->step_x);
        } else {
            talus_cover_row(cover, &inputs, &bake->surface->climate, compute);
            add_own_colours(cover, count, bake, i, j + y);
        }
        if (bake->surface->water)
            talus_water_row(cover, &water, y, &inputs, &bake->surface->climate);
        const size_t first = (size_t)(j + y) * (size_t)bake->columns + (size_t)i;
        if (bake->light)
            light_row(bake->light + first, count, bake, row, occluders + (row - heights), &inputs,
                      cover);
        if (bake->albedo)
            write_albedo(bake, cover, count, i, j + y);
    }
}

TALUS_AVX2 static void bake_tile_avx2(const tile_bake *bake, int i, int j)
{
    bake_tile(bake, i, j);
}

static void bake_tile_plain(const tile_bake *bake, int i, int j)
{
    bake_tile(bake, i, j);
}

static void bake_chunk(const void *context, talus_chunk chunk)
{
    const tile_bake *const bake = context;
    const talus_region tiles = bake->tiles;
    const bool avx2 = talus_use_avx2(bake->surface->compute);
    for (int k = chunk.begin; k < chunk.end; k++)
        (avx2 ? bake_tile_avx2 : bake_tile_plain)(bake,
                                                  (tiles.column + k % tiles.width) * TALUS_TILE,
                                                  (tiles.row + k / tiles.width) * TALUS_TILE);
}

static talus_region tiles_touching(talus_region texels)
{
    const int west = texels.column / TALUS_TILE, north = texels.row / TALUS_TILE;
    return (talus_region){west, north, (texels.column + texels.width - 1) / TALUS_TILE + 1 - west,
                          (texels.row + texels.height - 1) / TALUS_TILE + 1 - north};
}

void talus_bake_tiles(const talus_surface *surface, talus_lighting *lighting, bool albedo,
                      talus_region region)
{
    const talus_terrain *const terrain = surface->terrain;
    tile_bake bake = {.surface = surface,
                      .view = talus_terrain_heights(terrain),
                      .hidden = talus_hidden_samples(terrain),
                      .light = lighting ? lighting->light.pixels : NULL,
                      .albedo = albedo ? surface->albedo.pixels : NULL,
                      .export_albedo = surface->export_albedo.pixels,
                      .columns = surface->texels.width,
                      .rows = surface->texels.height,
                      .tiles = tiles_touching(region),
                      .per_x = (float)(1 / (terrain->cell_x * surface->step_x)),
                      .per_y = (float)(1 / (terrain->cell_y * surface->step_y))};
    if (lighting) {
        const talus_shading_constants shading =
            talus_shading_at(NULL, lighting->sun, (talus_look){0}, 0);
        memcpy(bake.to_sun, shading.to_sun, sizeof bake.to_sun);
    }
    place_taps(&bake);
    const int count = bake.tiles.width * bake.tiles.height;
    talus_parallel_for(surface->compute, 0, count,
                       count > MOST_SERIAL_TILES ? 8 : MOST_SERIAL_TILES, bake_chunk, &bake);
}
