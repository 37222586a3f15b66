/* All that follows from the shape of the ground nearby, a tile at a time: the sun's cosine,
 * ambient occlusion and the colours. */
#include "graphics/surface/bake.h"

#include "graphics/surface/paint.h"
#include "platform/parallel.h"
#include "terrain/terrain.h"
#include "util/memory.h"

#include <string.h>

enum {
    REACH = TALUS_BAKE_REACH,
    SPAN = TALUS_TILE + 2 * REACH,
    BEARINGS = 8,
    PROBES = 5,    /* for each bearing */
    VOID_REACH = 4 /* a void narrower than this many texels is coloured like its rim */
};

typedef struct probe {
    ptrdiff_t offset; /* in a tile's heights */
    float nearness;   /* turns a difference in height into an exaggerated gradient */
} probe;

typedef struct ground_bake {
    const talus_surface *surface;
    talus_image *light, *albedo;
    int columns, rows;
    float per_x, per_y; /* texels in a world unit */
    float to_sun[3];
    probe probes[BEARINGS][PROBES];
} ground_bake;

/* Each bearing has its own distances, or a ridge would leave echoes of itself. */
static void place_probes(ground_bake *bake)
{
    const double growth = pow(REACH, 1.0 / PROBES);
    for (int bearing = 0; bearing < BEARINGS; bearing++)
        for (int k = 0; k < PROBES; k++) {
            const double distance = pow(growth, k + (bearing % 4 * 3 % 4 + 0.5) / 4);
            const double angle = (bearing + (k % 3 - 1) * 0.25) * 2 * M_PI / BEARINGS;
            const int x = (int)lround(distance * cos(angle));
            const int y = (int)lround(distance * sin(angle));
            const double length = hypot(x / (double)bake->per_x, y / (double)bake->per_y);
            bake->probes[bearing][k] =
                (probe){y * SPAN + x, (float)(bake->surface->terrain->exaggeration / length)};
        }
}

static size_t sample_under(const ground_bake *bake, int i, int j)
{
    const talus_terrain *const terrain = bake->surface->terrain;
    return talus_sample_number(terrain,
                               talus_clampi(i * bake->surface->step_x, 0, terrain->width - 1),
                               talus_clampi(j * bake->surface->step_y, 0, terrain->height - 1));
}

/* Fills in the texels beyond the terrain by turning the ground about its edge, so that a slope
 * runs on. `first` and `last` are the lines that hold real heights. */
static void extend(float *heights, int first, int last, ptrdiff_t across, ptrdiff_t along)
{
    for (int line = 0; line < SPAN; line++) {
        const int edge = talus_clampi(line, first, last);
        const int mirror = talus_clampi(2 * edge - line, first, last);
        for (int k = 0; line != edge && k < SPAN; k++)
            heights[line * across + k * along] =
                2 * heights[edge * across + k * along] - heights[mirror * across + k * along];
    }
}

static void gather(float heights[SPAN * SPAN], const ground_bake *bake, int west, int north)
{
    const float *const source = bake->surface->terrain->heights;
    const int left = talus_maxi(-west, 0), right = talus_mini(SPAN, bake->columns - west) - 1;
    const int top = talus_maxi(-north, 0), bottom = talus_mini(SPAN, bake->rows - north) - 1;
    const bool dense = bake->surface->step_x == 1 && right - left == SPAN - 1;
    for (int y = 0; y < SPAN; y++) {
        float *const out = heights + (ptrdiff_t)y * SPAN;
        if (dense)
            memcpy(out, source + sample_under(bake, west, north + y), SPAN * sizeof *out);
        else
            for (int x = 0; x < SPAN; x++)
                out[x] = source[sample_under(bake, west + x, north + y)];
    }
    extend(heights, left, right, 1, SPAN);
    extend(heights, top, bottom, SPAN, 1);
}

/* The rise in a texel. Rounded heights make terraces, so the wide estimate is taken as far as
 * rounding can explain its difference from the narrow one. */
static TALUS_INLINE float rise(const float *at, ptrdiff_t ahead, ptrdiff_t aside, float quantum)
{
    const float narrow = (at[ahead] - at[-ahead]) * 0.5F;
    const float wide = ((at[2 * ahead + aside] - at[-2 * ahead + aside]) +
                        (at[2 * ahead - aside] - at[-2 * ahead - aside]) +
                        (at[3 * ahead] - at[-3 * ahead]) + (at[ahead] - at[-ahead])) *
                       (1.0F / 16);
    return talus_clampf(wide, narrow - 0.5F * quantum, narrow + 0.5F * quantum);
}

/* How far the mean of eight points about `radius` texels away lies above this one. */
static TALUS_INLINE float hollow(const float *at, ptrdiff_t radius)
{
    const ptrdiff_t slant = (radius * 5 + 3) / 7;
    const float straight = (at[radius] + at[-radius]) + (at[radius * SPAN] + at[-radius * SPAN]);
    const float slanted = (at[slant * (SPAN + 1)] + at[-slant * (SPAN + 1)]) +
                          (at[slant * (SPAN - 1)] + at[-slant * (SPAN - 1)]);
    return (straight + slanted) * 0.125F - *at;
}

static TALUS_INLINE void read_landform(talus_landform *restrict land, const ground_bake *bake,
                                       const float *restrict row)
{
    const float per_x = bake->per_x, per_y = bake->per_y, per_texel = (per_x + per_y) / 2;
    const float quantum = bake->surface->climate.quantum;
    for (int x = 0; x < TALUS_TILE; x++) {
        land->height[x] = row[x];
        land->east[x] = rise(row + x, 1, SPAN, quantum) * per_x;
        land->north[x] = rise(row + x, -SPAN, 1, quantum) * per_y;
    }
    for (int x = 0; x < TALUS_TILE; x++)
        land->gully[x] = hollow(row + x, 3) * (per_texel / 3);
    for (int x = 0; x < TALUS_TILE; x++)
        land->valley[x] = hollow(row + x, 14) * (per_texel / 14);
}

/* The gradient up to the horizon on one bearing, or 0 if that is below the level. */
static TALUS_INLINE float horizon_of(const float *at, const probe probes[PROBES], float eye)
{
    float highest = (at[probes[0].offset] - eye) * probes[0].nearness;
    for (int k = 1; k < PROBES; k++)
        highest = talus_maxf((at[probes[k].offset] - eye) * probes[k].nearness, highest);
    return 0.5F * (highest + fabsf(highest));
}

/* The share of the sky that is above the horizon. As one loop, GCC would not vectorise it. */
static TALUS_INLINE void measure_sky(float *restrict sky, const ground_bake *restrict bake,
                                     const float *restrict row)
{
    const float lift = bake->surface->climate.quantum * 0.5F;
    float horizons[BEARINGS][TALUS_TILE];
    for (int bearing = 0; bearing < BEARINGS; bearing++)
        for (int x = 0; x < TALUS_TILE; x++)
            horizons[bearing][x] = horizon_of(row + x, bake->probes[bearing], row[x] + lift);
    for (int bearing = 0; bearing < BEARINGS; bearing++)
        for (int x = 0; x < TALUS_TILE; x++) {
            const float horizon = horizons[bearing][x];
            /* Close to 1 - sin(atan(horizon)), with no square root. */
            sky[x] += (1.0F / BEARINGS) / (1 + horizon * (0.9F + horizon));
        }
}

static TALUS_INLINE void light_row(talus_rgba *restrict light, int count, const ground_bake *bake,
                                   const float *row, const talus_landform *restrict land,
                                   const talus_rgba *restrict cover)
{
    float sky[TALUS_TILE] = {0};
    measure_sky(sky, bake, row);
    const float stretch = (float)bake->surface->terrain->exaggeration;
    const float sun_x = bake->to_sun[0], sun_y = bake->to_sun[1], sun_z = bake->to_sun[2];
    for (int x = 0; x < count; x++) {
        const float east = land->east[x] * stretch, north = land->north[x] * stretch;
        const float cosine =
            (sun_z - east * sun_x - north * sun_y) / sqrtf(1 + east * east + north * north);
        light[x] = (talus_rgba){talus_byte(cosine), light[x].g, talus_byte(sky[x]), cover[x].a};
    }
}

/* From 0 where there is data, or a small hole in it, to 1 in a large void. */
static float emptiness(const ground_bake *bake, int i, int j)
{
    const talus_terrain *const terrain = bake->surface->terrain;
    if (!talus_sample_is_void(terrain, sample_under(bake, i, j)))
        return 0;
    int around = -1;
    for (int y = j - VOID_REACH; y <= j + VOID_REACH; y += VOID_REACH)
        for (int x = i - VOID_REACH; x <= i + VOID_REACH; x += VOID_REACH)
            around += talus_sample_is_void(terrain, sample_under(bake, x, y));
    return talus_clampf((float)(around - 2) / 2, 0, 1);
}

/* Lays a colour over the cover, as thickly as its alpha says. */
static talus_rgba coat(talus_rgba cover, talus_rgba over)
{
    const int left = 255 - over.a;
    return (talus_rgba){(uint8_t)((cover.r * left + over.r * over.a) / 255),
                        (uint8_t)((cover.g * left + over.g * over.a) / 255),
                        (uint8_t)((cover.b * left + over.b * over.a) / 255), cover.a};
}

/* Puts in the terrain's own colours, and where it has no data. */
static void override_cover(talus_rgba *cover, int count, const ground_bake *bake, int i, int j)
{
    const talus_terrain *const terrain = bake->surface->terrain;
    for (int x = 0; terrain->colours.pixels && x < count; x++) {
        const talus_rgba own = terrain->colours.pixels[sample_under(bake, i + x, j)];
        if (own.a > 0)
            cover[x] = coat(cover[x], own);
    }
    talus_rgba neutral = talus_opaque(talus_hex(TALUS_NEUTRAL_GROUND));
    for (int x = 0; terrain->voids && x < count; x++) {
        neutral.a = talus_byte(emptiness(bake, i + x, j));
        if (neutral.a > 0)
            cover[x] = coat(cover[x], neutral);
    }
}

static TALUS_INLINE void bake_tile(const ground_bake *bake, int i, int j)
{
    const talus_compute compute = bake->surface->compute;
    float heights[SPAN * SPAN];
    gather(heights, bake, i - REACH, j - REACH);
    talus_tile patches, tint;
    talus_noise_tile(&patches, (talus_noise){.seed = 1, .coarsest = 6, .gain = 1.28F}, i, j,
                     compute);
    talus_noise_tile(&tint, (talus_noise){.seed = 2, .coarsest = 7, .gain = 1.15F}, i, j, compute);
    const int count = talus_mini(TALUS_TILE, bake->columns - i);
    for (int y = 0; y < talus_mini(TALUS_TILE, bake->rows - j); y++) {
        const float *const row = heights + (ptrdiff_t)(y + REACH) * SPAN + REACH;
        talus_landform land;
        read_landform(&land, bake, row);
        for (int x = 0; x < TALUS_TILE; x++) {
            land.patches[x] = patches.at[y][x];
            land.tint[x] = tint.at[y][x];
            land.speckle[x] = talus_white_noise(3, (uint32_t)(i + x), (uint32_t)(j + y));
        }
        talus_rgba cover[TALUS_TILE];
        talus_cover_row(cover, &land, &bake->surface->climate, compute);
        override_cover(cover, count, bake, i, j + y);
        const size_t first = (size_t)(j + y) * (size_t)bake->columns + (size_t)i;
        if (bake->light)
            light_row(bake->light->pixels + first, count, bake, row, &land, cover);
        talus_rgba *const albedo = bake->albedo ? bake->albedo->pixels + first : NULL;
        for (int x = 0; albedo && x < count; x++)
            albedo[x] = (talus_rgba){cover[x].r, cover[x].g, cover[x].b, 255};
    }
}

TALUS_AVX2 static void bake_tile_avx2(const ground_bake *bake, int i, int j)
{
    bake_tile(bake, i, j);
}

static void bake_tile_plain(const ground_bake *bake, int i, int j)
{
    bake_tile(bake, i, j);
}

void talus_bake_ground(const talus_surface *surface, talus_daylight *daylight, talus_image *albedo,
                       talus_region region)
{
    const talus_terrain *const terrain = surface->terrain;
    ground_bake bake = {.surface = surface,
                        .light = daylight ? &daylight->light : NULL,
                        .albedo = albedo,
                        .columns = surface->daylight.light.width,
                        .rows = surface->daylight.light.height,
                        .per_x = (float)(1 / (terrain->cell_x * surface->step_x)),
                        .per_y = (float)(1 / (terrain->cell_y * surface->step_y))};
    if (daylight)
        memcpy(bake.to_sun, talus_shading_at(NULL, daylight->sun, (talus_look){0}, 0).to_sun,
               sizeof bake.to_sun);
    place_probes(&bake);
    const int west = region.column / TALUS_TILE, north = region.row / TALUS_TILE;
    const int across = (region.column + region.width - 1) / TALUS_TILE + 1 - west;
    const int tiles = across * ((region.row + region.height - 1) / TALUS_TILE + 1 - north);
    const bool avx2 = talus_use_avx2(surface->compute);
#pragma omp parallel for schedule(dynamic, 8)                                                      \
    num_threads(talus_thread_count(surface->compute)) if (tiles > 16)
    for (int tile = 0; tile < tiles; tile++)
        (avx2 ? bake_tile_avx2 : bake_tile_plain)(&bake, (west + tile % across) * TALUS_TILE,
                                                  (north + tile / across) * TALUS_TILE);
}
