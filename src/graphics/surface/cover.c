/* Land cover by rules on height, slope, concavity and aspect. Each material has a score, a weighted
 * sum of these, and a smoothstep of the score is its opacity over the materials before it. Noise is
 * added to the score and not to the result, so that edges are ragged but still follow gullies and
 * crests. The weights are chosen for their look, and model nothing. */
#include "graphics/surface/cover.h"

#include "graphics/surface/rgb.h"

/* One texel's inputs, normalised by the climate so that the rules hold for any terrain. */
typedef struct site {
    float altitude;                      /* 0 at the climate's `low`, and 1 at `low + relief` */
    float steepness;                     /* 1 where soil gives way to rock */
    float northness;                     /* from -1 facing south to 1 facing north */
    float near_concavity, far_concavity; /* from -1 on a crest to 1 in a hollow */
    float patch_noise, shade_noise, white_noise;
} site;

typedef struct material {
    talus_rgb colour;
    float rock; /* from 0 for soil to 1 for bare rock */
} material;

static TALUS_INLINE material overlay(material below, talus_rgb colour, float rock, float opacity)
{
    return (material){talus_rgb_mix(below.colour, colour, opacity),
                      talus_mixf(below.rock, rock, opacity)};
}

/* From 0 to 1 with a period of 1. The phase must be above -64, as the cast stands for floor. */
static TALUS_INLINE float triangle_wave(float phase)
{
    const float positive = phase + 64;
    return 2 * fabsf(positive - (float)(int)positive - 0.5F);
}

/* Meadow, with woods up to the tree line. `cold` grows with altitude, to about 1 on the highest
 * peaks. `lowland` is 1 - alpine: there shading shows little relief, so the colour follows the
 * altitude and the woods are fainter. */
static TALUS_INLINE material vegetation(site at, float cold, float lowland)
{
    const float upland = lowland * (at.altitude - 0.35F);
    const float dry = 0.24F * at.shade_noise - 0.4F * at.near_concavity - 0.3F * at.northness +
                      1.5F * cold + 0.9F * upland;
    talus_rgb grass =
        talus_rgb_mix(talus_hex(0x587a3a), talus_hex(0x76854a), talus_smoothstep(-0.4F, 0.6F, dry));
    grass = talus_rgb_mix(grass, talus_hex(0x837e56), talus_smoothstep(0.45F, 1.2F, dry));
    const material meadow = {
        talus_rgb_scale(grass, 1 + 0.03F * at.white_noise + 0.02F * at.patch_noise), 0};

    const float wooded = 0.4F * at.patch_noise + 0.2F * at.white_noise + 0.25F * at.northness +
                         0.15F * at.near_concavity + talus_minf(2.2F * at.steepness, 0.7F) - 0.33F -
                         0.7F * upland - 0.2F * lowland -
                         1.9F * talus_smoothstep(0.2F, 0.62F, cold);
    const talus_rgb trees = talus_rgb_mix(talus_hex(0x25402c), talus_hex(0x405a30),
                                          talus_smoothstep(-2, 2, at.shade_noise));
    return overlay(meadow, talus_rgb_scale(trees, 1 + 0.2F * at.white_noise), 0.2F,
                   (1 - 0.35F * lowland) * talus_smoothstep(-0.08F, 0.1F, wooded));
}

/* Scree in the high gullies, rock on cliffs and crests, and snow wherever it can lie. */
static TALUS_INLINE material temperate(site at, talus_climate climate)
{
    /* `cold` at altitude 1. It is less for gentle mountains, which would else be all snow. */
    const float summit = 0.3F + climate.alpine * (0.45F + 0.2F * climate.rock_gradient);
    const float cold = at.altitude * summit + 0.03F * at.patch_noise + 0.05F * at.northness;
    material top = vegetation(at, cold, 1 - climate.alpine);

    const float scree =
        cold + at.steepness * (0.14F + 0.18F * at.near_concavity) + 0.03F * at.white_noise;
    top = overlay(
        top, talus_rgb_scale(talus_hex(0x989389), 1 + 0.03F * (at.shade_noise + at.white_noise)),
        0.55F, talus_smoothstep(0.54F, 0.67F, scree));

    const float bare = at.steepness + 1.1F * cold - 0.25F * at.near_concavity +
                       0.1F * at.shade_noise + 0.12F * at.white_noise;
    const float strata =
        triangle_wave(at.altitude * 19 + 0.1F * at.patch_noise + 0.1F * at.shade_noise);
    const talus_rgb stone =
        talus_rgb_mix(talus_hex(0x58595b), talus_hex(0x84807a),
                      talus_smoothstep(-1.5F, 3.5F, at.shade_noise + 2 * strata));
    top =
        overlay(top, talus_rgb_scale(stone, 1 + 0.09F * at.white_noise - 0.12F * at.near_concavity),
                1, talus_smoothstep(1.3F, 1.4F, bare));

    const float snowy = cold + 0.13F * at.near_concavity + 0.06F * at.far_concavity +
                        0.025F * at.white_noise - 0.36F * talus_maxf(at.steepness - 0.7F, 0);
    return overlay(top, talus_hex(0xe8edf4), 0, talus_smoothstep(0.58F, 0.62F, snowy));
}

/* Horizontal strata of sandstone, scrub on the gentle slopes and pines on the high plateau. */
static TALUS_INLINE material arid(site at)
{
    const float layer = at.altitude + 0.006F * at.patch_noise;
    talus_rgb stone = talus_rgb_mix(talus_hex(0x6f5a52), talus_hex(0xa08a68),
                                    talus_smoothstep(0.08F, 0.2F, layer));
    stone = talus_rgb_mix(stone, talus_hex(0xa66a4c), talus_smoothstep(0.24F, 0.36F, layer));
    stone = talus_rgb_mix(stone, talus_hex(0xbfa37f), talus_smoothstep(0.55F, 0.68F, layer));
    const float strata = triangle_wave(layer * 11) + 0.7F * triangle_wave(layer * 29);
    stone = talus_rgb_mix(talus_rgb_scale(stone, 0.82F),
                          talus_rgb_mix(stone, talus_hex(0xd4b894), 0.3F),
                          talus_smoothstep(0.3F, 1.4F, strata));

    const talus_rgb dust = talus_rgb_mix(stone, talus_hex(0xb09a74), 0.6F);
    material top = {talus_rgb_scale(dust, 1 + 0.025F * at.shade_noise), 0.2F};
    const float green = 0.16F * at.patch_noise + 0.2F * at.white_noise + 0.5F * at.near_concavity +
                        0.3F * at.northness + 1.3F * talus_smoothstep(0.4F, 0.95F, at.altitude);
    top = overlay(top, talus_hex(0x7f8257), 0, 0.7F * talus_smoothstep(-0.3F, 0.6F, green));
    top = overlay(top, talus_rgb_scale(talus_hex(0x435535), 1 + 0.12F * at.white_noise), 0.1F,
                  0.9F * talus_smoothstep(0.5F, 1.3F, green));
    return overlay(
        top, talus_rgb_scale(stone, 1 + 0.03F * at.white_noise), 1,
        talus_smoothstep(0.5F, 1.1F,
                         at.steepness - 0.2F * at.near_concavity + 0.05F * at.shade_noise));
}

/* `depth` is 1 on the deep floor. */
static TALUS_INLINE talus_rgb sea(site at, float depth)
{
    const talus_rgb shelf =
        talus_rgb_mix(talus_hex(0x4f93a3), talus_hex(0x35749b), talus_smoothstep(0, 0.3F, depth));
    const talus_rgb deep =
        talus_rgb_mix(shelf, talus_hex(0x1f4173), talus_smoothstep(0.2F, 1.2F, depth));
    return talus_rgb_scale(deep, 1 + 0.01F * at.shade_noise - 0.1F * at.far_concavity);
}

/* A row of `site` as a structure of arrays. The noises are read from `inputs`. */
typedef struct site_row {
    float altitude[TALUS_TILE], steepness[TALUS_TILE], northness[TALUS_TILE];
    float near_concavity[TALUS_TILE], far_concavity[TALUS_TILE];
    const talus_cover_inputs *inputs;
} site_row;

static TALUS_INLINE void normalise(site_row *restrict sites,
                                   const talus_cover_inputs *restrict inputs, talus_climate climate)
{
    const float per_rock_gradient = climate.slope_gain / climate.rock_gradient;
    const float per_relief = 1 / climate.relief;
    sites->inputs = inputs;
    for (int x = 0; x < TALUS_TILE; x++) {
        const float gradient =
            sqrtf(inputs->east[x] * inputs->east[x] + inputs->north[x] * inputs->north[x]);
        sites->altitude[x] = talus_clampf((inputs->height[x] - climate.low) * per_relief, -1, 1.5F);
        sites->steepness[x] = talus_minf(gradient * per_rock_gradient, 4);
        sites->northness[x] = talus_clampf(-inputs->north[x] * per_rock_gradient, -1, 1);
        sites->near_concavity[x] =
            talus_clampf(inputs->near_concavity[x] * 4 * per_rock_gradient, -1, 1);
        sites->far_concavity[x] =
            talus_clampf(inputs->far_concavity[x] * 4 * per_rock_gradient, -1, 1);
    }
}

static TALUS_INLINE site site_at(const site_row *sites, int x)
{
    return (site){.altitude = sites->altitude[x],
                  .steepness = sites->steepness[x],
                  .northness = sites->northness[x],
                  .near_concavity = sites->near_concavity[x],
                  .far_concavity = sites->far_concavity[x],
                  .patch_noise = sites->inputs->patch_noise[x],
                  .shade_noise = sites->inputs->shade_noise[x],
                  .white_noise = sites->inputs->white_noise[x]};
}

/* A row of `material` as a structure of arrays. */
typedef struct material_row {
    float r[TALUS_TILE], g[TALUS_TILE], b[TALUS_TILE], rock[TALUS_TILE];
} material_row;

static TALUS_INLINE void blend_into(material_row *row, int x, material top, float opacity)
{
    row->r[x] = talus_mixf(row->r[x], top.colour.r, opacity);
    row->g[x] = talus_mixf(row->g[x], top.colour.g, opacity);
    row->b[x] = talus_mixf(row->b[x], top.colour.b, opacity);
    row->rock[x] = talus_mixf(row->rock[x], top.rock, opacity);
}

static TALUS_INLINE void cover_row(talus_rgba *restrict cover,
                                   const talus_cover_inputs *restrict inputs, talus_climate climate)
{
    site_row sites;
    normalise(&sites, inputs, climate);
    material_row row = {0};
    if (climate.arid < 1)
        for (int x = 0; x < TALUS_TILE; x++)
            blend_into(&row, x, temperate(site_at(&sites, x), climate), 1);
    if (climate.arid > 0)
        for (int x = 0; x < TALUS_TILE; x++)
            blend_into(&row, x, arid(site_at(&sites, x)), climate.arid);
    if (climate.sea_depth >= 0)
        for (int x = 0; x < TALUS_TILE; x++) {
            const float depth =
                talus_minf(fabsf(1 - inputs->height[x]) / (climate.sea_depth + 3), 2);
            blend_into(&row, x, (material){sea(site_at(&sites, x), depth), 0},
                       inputs->height[x] <= 0 ? 1 : 0);
        }
    for (int x = 0; x < TALUS_TILE; x++)
        cover[x] = (talus_rgba){talus_unorm8(row.r[x]), talus_unorm8(row.g[x]),
                                talus_unorm8(row.b[x]), talus_unorm8(row.rock[x])};
}

TALUS_AVX2 static void cover_row_avx2(talus_rgba *cover, const talus_cover_inputs *inputs,
                                      const talus_climate *climate)
{
    cover_row(cover, inputs, *climate);
}

void talus_cover_row(talus_rgba cover[TALUS_TILE], const talus_cover_inputs *inputs,
                     const talus_climate *climate, talus_compute compute)
{
    if (talus_use_avx2(compute))
        cover_row_avx2(cover, inputs, climate);
    else
        cover_row(cover, inputs, *climate);
}
