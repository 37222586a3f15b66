/* What covers the ground, from its height, steepness, hollowness and aspect. Noise enters before
 * each threshold, so that edges are broken and follow gullies and crests. */
#include "graphics/surface/bake.h"

#include "graphics/surface/paint.h"

/* One texel, with its figures scaled so that the rules hold for any terrain. */
typedef struct spot {
    float level;         /* 0 at the foot of the land and 1 at its top */
    float steep;         /* 1 where soil gives way to rock */
    float shady;         /* from -1 facing south to 1 facing north */
    float gully, valley; /* from -1 on a crest to 1 in a hollow */
    float patches, tint, speckle;
} spot;

typedef struct ground {
    talus_paint paint;
    float rock;
} ground;

static TALUS_INLINE ground overlay(ground below, talus_paint paint, float rock, float share)
{
    return (ground){talus_blend(below.paint, paint, share), talus_mixf(below.rock, rock, share)};
}

/* A wave from 0 to 1 with a period of 1, for a phase above -64. */
static TALUS_INLINE float wave(float phase)
{
    const float positive = phase + 64;
    return 2 * fabsf(positive - (float)(int)positive - 0.5F);
}

/* Meadow, broken by woods up to the tree line. `cold` is 1 on the highest peaks. Lowland has
 * little relief to show, so there the colour follows the height and the woods are fainter. */
static TALUS_INLINE ground vegetation(spot at, float cold, float lowland)
{
    const float upland = lowland * (at.level - 0.35F);
    const float dry =
        0.24F * at.tint - 0.4F * at.gully - 0.3F * at.shady + 1.5F * cold + 0.9F * upland;
    talus_paint grass =
        talus_blend(talus_hex(0x587a3a), talus_hex(0x76854a), talus_ease(-0.4F, 0.6F, dry));
    grass = talus_blend(grass, talus_hex(0x837e56), talus_ease(0.45F, 1.2F, dry));
    const ground meadow = {talus_brighten(grass, 1 + 0.03F * at.speckle + 0.02F * at.patches), 0};

    const float wooded = 0.4F * at.patches + 0.2F * at.speckle + 0.25F * at.shady +
                         0.15F * at.gully + talus_minf(2.2F * at.steep, 0.7F) - 0.33F -
                         0.7F * upland - 0.2F * lowland - 1.9F * talus_ease(0.2F, 0.62F, cold);
    const talus_paint trees =
        talus_blend(talus_hex(0x25402c), talus_hex(0x405a30), talus_ease(-2, 2, at.tint));
    return overlay(meadow, talus_brighten(trees, 1 + 0.2F * at.speckle), 0.2F,
                   (1 - 0.35F * lowland) * talus_ease(-0.08F, 0.1F, wooded));
}

/* Scree in the high gullies, rock on cliffs and crests, and snow wherever it can lie. */
static TALUS_INLINE ground temperate(spot at, talus_climate climate)
{
    /* Gentle mountains would hold snow everywhere, so theirs starts higher. */
    const float summit = 0.3F + climate.alpine * (0.45F + 0.2F * climate.steep);
    const float cold = at.level * summit + 0.03F * at.patches + 0.05F * at.shady;
    ground top = vegetation(at, cold, 1 - climate.alpine);

    const float loose = cold + at.steep * (0.14F + 0.18F * at.gully) + 0.03F * at.speckle;
    top = overlay(top, talus_brighten(talus_hex(0x989389), 1 + 0.03F * (at.tint + at.speckle)),
                  0.55F, talus_ease(0.54F, 0.67F, loose));

    const float bare =
        at.steep + 1.1F * cold - 0.25F * at.gully + 0.1F * at.tint + 0.12F * at.speckle;
    const float bed = wave(at.level * 19 + 0.1F * at.patches + 0.1F * at.tint);
    const talus_paint stone = talus_blend(talus_hex(0x58595b), talus_hex(0x84807a),
                                          talus_ease(-1.5F, 3.5F, at.tint + 2 * bed));
    top = overlay(top, talus_brighten(stone, 1 + 0.09F * at.speckle - 0.12F * at.gully), 1,
                  talus_ease(1.3F, 1.4F, bare));

    const float snowy = cold + 0.13F * at.gully + 0.06F * at.valley + 0.025F * at.speckle -
                        0.36F * talus_maxf(at.steep - 0.7F, 0);
    return overlay(top, talus_hex(0xe8edf4), 0, talus_ease(0.58F, 0.62F, snowy));
}

/* Level beds of sandstone, scrub on the benches and pines on the high plateau. */
static TALUS_INLINE ground arid(spot at)
{
    const float depth = at.level + 0.006F * at.patches;
    talus_paint stone =
        talus_blend(talus_hex(0x6f5a52), talus_hex(0xa08a68), talus_ease(0.08F, 0.2F, depth));
    stone = talus_blend(stone, talus_hex(0xa66a4c), talus_ease(0.24F, 0.36F, depth));
    stone = talus_blend(stone, talus_hex(0xbfa37f), talus_ease(0.55F, 0.68F, depth));
    const float bed = wave(depth * 11) + 0.7F * wave(depth * 29);
    stone = talus_blend(talus_brighten(stone, 0.82F), talus_blend(stone, talus_hex(0xd4b894), 0.3F),
                        talus_ease(0.3F, 1.4F, bed));

    const talus_paint dust = talus_blend(stone, talus_hex(0xb09a74), 0.6F);
    ground top = {talus_brighten(dust, 1 + 0.025F * at.tint), 0.2F};
    const float green = 0.16F * at.patches + 0.2F * at.speckle + 0.5F * at.gully + 0.3F * at.shady +
                        1.3F * talus_ease(0.4F, 0.95F, at.level);
    top = overlay(top, talus_hex(0x7f8257), 0, 0.7F * talus_ease(-0.3F, 0.6F, green));
    top = overlay(top, talus_brighten(talus_hex(0x435535), 1 + 0.12F * at.speckle), 0.1F,
                  0.9F * talus_ease(0.5F, 1.3F, green));
    return overlay(top, talus_brighten(stone, 1 + 0.03F * at.speckle), 1,
                   talus_ease(0.5F, 1.1F, at.steep - 0.2F * at.gully + 0.05F * at.tint));
}

/* `depth` is 1 on the deep floor. */
static TALUS_INLINE talus_paint sea(spot at, float depth)
{
    const talus_paint shelf =
        talus_blend(talus_hex(0x4f93a3), talus_hex(0x35749b), talus_ease(0, 0.3F, depth));
    const talus_paint deep = talus_blend(shelf, talus_hex(0x1f4173), talus_ease(0.2F, 1.2F, depth));
    return talus_brighten(deep, 1 + 0.01F * at.tint - 0.1F * at.valley);
}

/* The figures of a row of `spot` that need scaling, laid out for vectors. */
typedef struct spot_row {
    float level[TALUS_TILE], steep[TALUS_TILE], shady[TALUS_TILE];
    float gully[TALUS_TILE], valley[TALUS_TILE];
    const talus_landform *land;
} spot_row;

static TALUS_INLINE void scale(spot_row *restrict spots, const talus_landform *restrict land,
                               talus_climate climate)
{
    const float per_steep = 1 / climate.steep, per_relief = 1 / climate.relief;
    spots->land = land;
    for (int x = 0; x < TALUS_TILE; x++) {
        const float gradient =
            sqrtf(land->east[x] * land->east[x] + land->north[x] * land->north[x]);
        spots->level[x] = talus_clampf((land->height[x] - climate.low) * per_relief, -1, 1.5F);
        spots->steep[x] = talus_minf(gradient * per_steep, 4);
        spots->shady[x] = talus_clampf(-land->north[x] * per_steep, -1, 1);
        spots->gully[x] = talus_clampf(land->gully[x] * 4 * per_steep, -1, 1);
        spots->valley[x] = talus_clampf(land->valley[x] * 4 * per_steep, -1, 1);
    }
}

static TALUS_INLINE spot spot_at(const spot_row *spots, int x)
{
    return (spot){.level = spots->level[x],
                  .steep = spots->steep[x],
                  .shady = spots->shady[x],
                  .gully = spots->gully[x],
                  .valley = spots->valley[x],
                  .patches = spots->land->patches[x],
                  .tint = spots->land->tint[x],
                  .speckle = spots->land->speckle[x]};
}

/* A row of `ground`, laid out for vectors. */
typedef struct ground_row {
    float r[TALUS_TILE], g[TALUS_TILE], b[TALUS_TILE], rock[TALUS_TILE];
} ground_row;

static TALUS_INLINE void lay(ground_row *row, int x, ground top, float share)
{
    row->r[x] = talus_mixf(row->r[x], top.paint.r, share);
    row->g[x] = talus_mixf(row->g[x], top.paint.g, share);
    row->b[x] = talus_mixf(row->b[x], top.paint.b, share);
    row->rock[x] = talus_mixf(row->rock[x], top.rock, share);
}

static TALUS_INLINE void cover_row(talus_rgba *restrict cover, const talus_landform *restrict land,
                                   talus_climate climate)
{
    spot_row spots;
    scale(&spots, land, climate);
    ground_row row = {0};
    if (climate.arid < 1)
        for (int x = 0; x < TALUS_TILE; x++)
            lay(&row, x, temperate(spot_at(&spots, x), climate), 1);
    if (climate.arid > 0)
        for (int x = 0; x < TALUS_TILE; x++)
            lay(&row, x, arid(spot_at(&spots, x)), climate.arid);
    if (climate.sea_depth >= 0)
        for (int x = 0; x < TALUS_TILE; x++) {
            const float depth = talus_minf(fabsf(1 - land->height[x]) / (climate.sea_depth + 3), 2);
            lay(&row, x, (ground){sea(spot_at(&spots, x), depth), 0}, land->height[x] <= 0 ? 1 : 0);
        }
    for (int x = 0; x < TALUS_TILE; x++)
        cover[x] = (talus_rgba){talus_byte(row.r[x]), talus_byte(row.g[x]), talus_byte(row.b[x]),
                                talus_byte(row.rock[x])};
}

TALUS_AVX2 static void cover_row_avx2(talus_rgba *cover, const talus_landform *land,
                                      const talus_climate *climate)
{
    cover_row(cover, land, *climate);
}

void talus_cover_row(talus_rgba cover[TALUS_TILE], const talus_landform *land,
                     const talus_climate *climate, talus_compute compute)
{
    if (talus_use_avx2(compute))
        cover_row_avx2(cover, land, climate);
    else
        cover_row(cover, land, *climate);
}
