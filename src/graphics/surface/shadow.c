/* Soft cast shadows, by sweeping parallel lines over the height field, away from the sun.
 *
 * Each line carries the height of the shadow that the ground behind it casts. With `drop` the fall
 * of a ray of light over one step,
 *
 *   shadow(t) = max(shadow(t - 1) - drop, ground(t))
 *
 * so a texel costs the same however long the shadows are. A line carries two such heights, for rays
 * from the top and from the bottom of the sun's disc. Ground below the first is in the umbra,
 * ground above the second is fully lit, and between them the visible fraction of the sun is linear.
 *
 * Lines do not depend on each other, so after an edit only those that cross it are swept again. */
#include "graphics/surface/bake.h"

#include "graphics/surface/layer.h"
#include "graphics/surface/rgb.h"
#include "platform/parallel.h"
#include "terrain/hole_queries.h"
#include "terrain/terrain.h"
#include "util/bits.h"

/* Lines are swept in batches. A texel is filtered from four neighbouring lines, so batches overlap
 * by three, and no two write the same texel. */
enum {
    LINES = 64,
    OVERLAP = 3,
    BATCH_TEXELS = LINES - OVERLAP, /* that a batch writes at each step */
    MOST_SERIAL_BATCHES = 4         /* too few to be worth waking threads for */
};

static const double SUN_RADIUS = 2.0; /* in degrees, and larger than life for softer edges */
static const float NO_GROUND = -1e30F;

/* The x or the y axis of the grid. */
typedef struct axis {
    int texels, samples, step;
    size_t sample_stride, texel_stride;
} axis;

/* Texels along and across the sweep, with both ends included. */
typedef struct bounds {
    int along_low, along_high, across_low, across_high;
} bounds;

/* `along` is the axis nearer to the light's direction. At its texel t, line k is at k + t * skew on
 * the `across` axis. */
typedef struct sweep {
    const float *heights;
    const uint8_t *hidden;            /* see talus_hidden_samples */
    const talus_surroundings *around; /* of a clipmap's window; else NULL */
    float water_level;
    talus_rgba *light;
    axis along, across;
    bool along_x, backwards, avx2;
    double skew;
    float umbra_drop, penumbra_drop; /* in a step, of rays from the sun's top and bottom */
    float bias;                      /* against self-shadowing: ground this far under is lit */
    int first_line;
    bounds *changed; /* one for each thread */
} sweep;

typedef struct line_batch {
    float umbra[LINES], penumbra[LINES]; /* the heights that they reach up to */
    float visible[LINES];                /* the fraction of the sun, at the present step */
} line_batch;

static TALUS_INLINE bounds unite(bounds a, bounds b)
{
    return (bounds){talus_mini(a.along_low, b.along_low), talus_maxi(a.along_high, b.along_high),
                    talus_mini(a.across_low, b.across_low),
                    talus_maxi(a.across_high, b.across_high)};
}

static TALUS_INLINE size_t sample_offset(axis direction, int texel)
{
    return (size_t)talus_clampi(texel * direction.step, 0, direction.samples - 1) *
           direction.sample_stride;
}

/* Whether ground that is drawn lies under each line. */
static void find_drawn(bool drawn[LINES], const sweep *pass, int t, int first)
{
    const size_t start = sample_offset(pass->along, t);
    bool before = talus_bit(pass->hidden, start + sample_offset(pass->across, first));
    for (int k = 0; k < LINES; k++) {
        const bool after =
            talus_bit(pass->hidden, start + sample_offset(pass->across, first + k + 1));
        drawn[k] = !before && !after;
        before = after;
    }
}

/* Advances the lines to step `t`, where line k is at first + k + fraction across. */
static TALUS_INLINE void advance(line_batch *restrict lines, const sweep *restrict pass, int t,
                                 int first, float fraction, bool has_holes)
{
    const float *const heights = pass->heights + sample_offset(pass->along, t);
    const axis across = pass->across;
    float ground[LINES + 1];
    if (first >= 0 && first + LINES < across.texels - 1) {
        const float *const start = heights + sample_offset(across, first);
        for (size_t k = 0; k <= LINES; k++)
            ground[k] = start[k * (size_t)across.step * across.sample_stride];
    } else {
        for (int k = 0; k <= LINES; k++)
            ground[k] = heights[sample_offset(across, first + k)];
    }
    for (int k = 0; pass->water_level > -INFINITY && k <= LINES; k++)
        ground[k] = talus_maxf(ground[k], pass->water_level);
    bool drawn[LINES];
    if (has_holes)
        find_drawn(drawn, pass, t, first);
    for (int k = 0; k < LINES; k++) {
        const float height = talus_mixf(ground[k], ground[k + 1], fraction);
        const float umbra = lines->umbra[k] - pass->umbra_drop;
        const float penumbra = lines->penumbra[k] - pass->penumbra_drop;
        lines->visible[k] =
            talus_clampf((height - umbra + 2 * pass->bias) / (penumbra - umbra + pass->bias), 0, 1);
        const bool outside =
            (first + k < -1) | (first + k >= across.texels) | (has_holes && !drawn[k]);
        const float occluder = outside ? NO_GROUND : height;
        lines->umbra[k] = talus_maxf(umbra, occluder);
        lines->penumbra[k] = talus_maxf(penumbra, occluder);
    }
}

/* Blurs the lines, and interpolates them at the texels from `first` + 2 on. */
static TALUS_INLINE void write_texels(const line_batch *lines, const sweep *pass, int t, int first,
                                      float fraction, bounds *changed)
{
    uint8_t sun[LINES];
    for (int k = 0; k < BATCH_TEXELS; k++) {
        const float *const visible = lines->visible + k;
        const float before = 0.2F * (visible[0] + visible[2]) + 0.6F * visible[1];
        const float after = 0.2F * (visible[1] + visible[3]) + 0.6F * visible[2];
        sun[k] = talus_unorm8(talus_mixf(after, before, fraction));
    }
    const int start = first + 2;
    const int low = talus_maxi(start, 0);
    const int high = talus_mini(start + BATCH_TEXELS, pass->across.texels) - 1;
    talus_rgba *const light = pass->light + (size_t)t * pass->along.texel_stride;
    const size_t stride = pass->across.texel_stride;
    int difference = 0;
    for (int k = low; k <= high; k++) {
        difference |= light[(size_t)k * stride].g ^ sun[k - start];
        light[(size_t)k * stride].g = sun[k - start];
    }
    if (difference)
        *changed = unite(*changed, (bounds){t, t, low, high});
}

/* Gives each line that enters the map at step `t` the shadow that it brings from outside. `waiting`
 * has a bit for each that has yet to. */
static void enter(line_batch *lines, uint64_t *waiting, const sweep *pass, int t, int first,
                  double fraction)
{
    const double back = pass->backwards ? 1 : -1;
    for (int k = 0; k < LINES; k++) {
        if (!(*waiting >> k & 1) || first + k < -1 || first + k >= pass->across.texels)
            continue;
        *waiting ^= (uint64_t)1 << k;
        const double across = first + k + fraction;
        const talus_range shadow = talus_surroundings_shadow(
            pass->around, pass->along_x ? (talus_vec2){t, across} : (talus_vec2){across, t},
            pass->along_x ? (talus_vec2){back, back * pass->skew}
                          : (talus_vec2){back * pass->skew, back},
            (talus_range){pass->umbra_drop, pass->penumbra_drop});
        lines->umbra[k] = shadow.low + pass->umbra_drop;
        lines->penumbra[k] = shadow.high + pass->penumbra_drop;
    }
}

static TALUS_INLINE void sweep_batch(const sweep *pass, int first_line, bounds *changed)
{
    line_batch lines;
    for (int k = 0; k < LINES; k++)
        lines.umbra[k] = lines.penumbra[k] = NO_GROUND;
    uint64_t waiting = pass->around ? UINT64_MAX : 0;
    for (int done = 0; done < pass->along.texels; done++) {
        const int t = pass->backwards ? pass->along.texels - 1 - done : done;
        const double shift = t * pass->skew, whole = floor(shift);
        const int first = first_line + (int)whole;
        if (first + LINES < 0 || first >= pass->across.texels)
            continue;
        if (waiting)
            enter(&lines, &waiting, pass, t, first, shift - whole);
        if (pass->hidden)
            advance(&lines, pass, t, first, (float)(shift - whole), true);
        else
            advance(&lines, pass, t, first, (float)(shift - whole), false);
        write_texels(&lines, pass, t, first, (float)(shift - whole), changed);
    }
}

TALUS_AVX2 static void sweep_batch_avx2(const sweep *pass, int first_line, bounds *changed)
{
    sweep_batch(pass, first_line, changed);
}

static void sweep_batches(const void *context, talus_chunk chunk)
{
    /* A copy, which the compiler knows that the bytes written to the light map cannot alias. */
    const sweep pass = *(const sweep *)context;
    bounds changed = pass.changed[chunk.thread];
    for (int batch = chunk.begin; batch < chunk.end; batch++)
        if (pass.avx2)
            sweep_batch_avx2(&pass, pass.first_line + batch * BATCH_TEXELS, &changed);
        else
            sweep_batch(&pass, pass.first_line + batch * BATCH_TEXELS, &changed);
    pass.changed[chunk.thread] = changed;
}

static sweep plan_sweep(const talus_surface *surface, talus_lighting *lighting)
{
    const talus_terrain *const terrain = surface->terrain;
    const talus_height_view view = talus_terrain_heights(terrain);
    const talus_image light = lighting->light;
    const axis x = {light.width, view.region.width, surface->step_x, 1, 1};
    const axis y = {light.height, view.region.height, surface->step_y, view.stride,
                    (size_t)light.width};
    /* The texels that the light crosses in a world unit on the map. */
    const double azimuth = talus_radians(fmod(lighting->sun.azimuth, 360));
    const double columns = -sin(azimuth) / (terrain->cell_x * x.step);
    const double rows = cos(azimuth) / (terrain->cell_y * y.step);
    const bool along_x = fabs(columns) > fabs(rows);
    const double along = along_x ? columns : rows, across = along_x ? rows : columns;
    /* A step's length on the map, in the units of the heights before exaggeration. */
    const double run = 1 / (fabs(along) * terrain->exaggeration);
    const double elevation = talus_clamp(lighting->sun.elevation, 0, 89.9 - SUN_RADIUS);
    return (sweep){.heights = view.samples,
                   .hidden = talus_hidden_samples(terrain),
                   .around = surface->paging.around,
                   .water_level = talus_water_level(terrain),
                   .light = light.pixels,
                   .along = along_x ? x : y,
                   .across = along_x ? y : x,
                   .along_x = along_x,
                   .backwards = along < 0,
                   .avx2 = talus_use_avx2(surface->compute),
                   .skew = across / along,
                   .umbra_drop = (float)(run * tan(talus_radians(elevation + SUN_RADIUS))),
                   .penumbra_drop = (float)(run * tan(talus_radians(elevation - SUN_RADIUS))),
                   .bias = (float)(run * 0.05) + surface->climate.quantization * 0.3F};
}

/* Between the map's axes and the sweep's, in which columns count along it. */
static talus_region swap_axes(const sweep *pass, talus_region region)
{
    return pass->along_x ? region
                         : (talus_region){region.row, region.column, region.height, region.width};
}

talus_region talus_bake_shadows(const talus_surface *surface, talus_lighting *lighting,
                                talus_region region)
{
    sweep pass = plan_sweep(surface, lighting);
    region = swap_axes(&pass, region);
    bounds all = {region.column, region.column + region.width - 1, region.row,
                  region.row + region.height - 1};

    /* The lines that cross the region, and those that are filtered together with them. */
    const double low_shift = all.along_low * pass.skew, high_shift = all.along_high * pass.skew;
    pass.first_line = all.across_low - (int)floor(talus_max(low_shift, high_shift)) - 2 * OVERLAP;
    const int last_line = all.across_high - (int)floor(talus_min(low_shift, high_shift)) + OVERLAP;
    const int batches = (last_line - pass.first_line) / BATCH_TEXELS + 1;

    bounds changed[TALUS_MAX_THREADS];
    const int threads = talus_thread_count(surface->compute);
    for (int thread = 0; thread < threads; thread++)
        changed[thread] = all;
    pass.changed = changed;
    talus_parallel_for(surface->compute, 0, batches,
                       batches > MOST_SERIAL_BATCHES ? 1 : MOST_SERIAL_BATCHES, sweep_batches,
                       &pass);
    for (int thread = 0; thread < threads; thread++)
        all = unite(all, changed[thread]);
    return swap_axes(&pass, (talus_region){all.along_low, all.across_low,
                                           all.along_high + 1 - all.along_low,
                                           all.across_high + 1 - all.across_low});
}
