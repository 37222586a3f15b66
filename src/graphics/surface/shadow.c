/* Cast shadows. Parallel lines are swept away from the sun, each carrying the height of the shadow
 * cast so far by the sun's upper limb and by its lower; between the two lies the penumbra. Lines do
 * not depend on each other, so after an edit only those that cross it are swept again. */
#include "graphics/surface/bake.h"

#include "graphics/surface/paint.h"
#include "platform/parallel.h"
#include "terrain/terrain.h"

enum {
    LINES = 64, /* swept together */
    BLUR = 3,   /* a texel blends this many lines and one more */
    BAND = LINES - BLUR
};

static const double SUN_RADIUS = 2.0; /* in degrees, and larger than life for softer edges */
static const float NO_GROUND = -1e30F;

/* One direction of the grid. */
typedef struct axis {
    int texels, samples, step;
    size_t sample_stride, texel_stride;
} axis;

/* At texel t of the `along` axis, line k is at k + t * slant on the `across` axis. */
typedef struct sweep {
    const float *heights;
    talus_rgba *light;
    axis along, across;
    bool backwards;
    double slant;
    float upper_drop, lower_drop; /* how far each limb's shadow sinks from texel to texel */
    float lift;                   /* ground this far inside a shadow is still lit */
} sweep;

/* Texels, with both ends included. */
typedef struct extent {
    int along_low, along_high, across_low, across_high;
} extent;

static TALUS_INLINE size_t sample_offset(axis direction, int texel)
{
    return (size_t)talus_clampi(texel * direction.step, 0, direction.samples - 1) *
           direction.sample_stride;
}

typedef struct band {
    float upper[LINES], lower[LINES]; /* the shadows' heights */
    float lit[LINES];
} band;

/* Advances the lines to texel `t`, where the first is `share` of a texel past `first`. */
static TALUS_INLINE void advance(band *restrict lines, const sweep *restrict pass, int t, int first,
                                 float share)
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
    for (int k = 0; k < LINES; k++) {
        const float height = talus_mixf(ground[k], ground[k + 1], share);
        const float upper = lines->upper[k] - pass->upper_drop;
        const float lower = lines->lower[k] - pass->lower_drop;
        lines->lit[k] =
            talus_clampf((height - upper + 2 * pass->lift) / (lower - upper + pass->lift), 0, 1);
        const bool outside = (first + k < -1) | (first + k >= across.texels);
        const float caster = outside ? NO_GROUND : height;
        lines->upper[k] = talus_maxf(upper, caster);
        lines->lower[k] = talus_maxf(lower, caster);
    }
}

/* Blends the lines into the texels between them, from `first` + 2 on. */
static TALUS_INLINE void deposit(const band *lines, const sweep *pass, int t, int first,
                                 float share, extent *changed)
{
    uint8_t sun[LINES];
    for (int k = 0; k < BAND; k++) {
        const float *const lit = lines->lit + k;
        const float before = 0.2F * (lit[0] + lit[2]) + 0.6F * lit[1];
        const float after = 0.2F * (lit[1] + lit[3]) + 0.6F * lit[2];
        sun[k] = talus_byte(talus_mixf(after, before, share));
    }
    const int start = first + 2;
    const int low = talus_maxi(start, 0), high = talus_mini(start + BAND, pass->across.texels) - 1;
    talus_rgba *const light = pass->light + (size_t)t * pass->along.texel_stride;
    const size_t stride = pass->across.texel_stride;
    int difference = 0;
    for (int k = low; k <= high; k++) {
        difference |= light[(size_t)k * stride].g ^ sun[k - start];
        light[(size_t)k * stride].g = sun[k - start];
    }
    if (difference)
        *changed =
            (extent){talus_mini(changed->along_low, t), talus_maxi(changed->along_high, t),
                     talus_mini(changed->across_low, low), talus_maxi(changed->across_high, high)};
}

static TALUS_INLINE void sweep_band(const sweep *pass, int first_line, extent *changed)
{
    band lines;
    for (int k = 0; k < LINES; k++)
        lines.upper[k] = lines.lower[k] = NO_GROUND;
    for (int done = 0; done < pass->along.texels; done++) {
        const int t = pass->backwards ? pass->along.texels - 1 - done : done;
        const double shift = t * pass->slant, whole = floor(shift);
        const int first = first_line + (int)whole;
        if (first + LINES < 0 || first >= pass->across.texels)
            continue;
        advance(&lines, pass, t, first, (float)(shift - whole));
        deposit(&lines, pass, t, first, (float)(shift - whole), changed);
    }
}

TALUS_AVX2 static void sweep_band_avx2(const sweep *pass, int first_line, extent *changed)
{
    sweep_band(pass, first_line, changed);
}

static sweep plan(const talus_surface *surface, talus_daylight *daylight, bool *eastwest)
{
    const talus_terrain *const terrain = surface->terrain;
    const talus_image light = daylight->light;
    const axis x = {light.width, terrain->width, surface->step_x, 1, 1};
    const axis y = {light.height, terrain->height, surface->step_y, (size_t)terrain->width,
                    (size_t)light.width};
    /* The texels that the light crosses in a world unit. */
    const double azimuth = talus_radians(fmod(daylight->sun.azimuth, 360));
    const double columns = -sin(azimuth) / (terrain->cell_x * x.step);
    const double rows = cos(azimuth) / (terrain->cell_y * y.step);
    *eastwest = fabs(columns) > fabs(rows);
    const double ahead = *eastwest ? columns : rows, aside = *eastwest ? rows : columns;
    const double run = 1 / (fabs(ahead) * terrain->exaggeration);
    const double elevation = talus_clamp(daylight->sun.elevation, 0, 89.9 - SUN_RADIUS);
    return (sweep){.heights = terrain->heights,
                   .light = light.pixels,
                   .along = *eastwest ? x : y,
                   .across = *eastwest ? y : x,
                   .backwards = ahead < 0,
                   .slant = aside / ahead,
                   .upper_drop = (float)(run * tan(talus_radians(elevation + SUN_RADIUS))),
                   .lower_drop = (float)(run * tan(talus_radians(elevation - SUN_RADIUS))),
                   .lift = (float)(run * 0.05) + surface->climate.quantum * 0.3F};
}

static talus_region transpose_unless(bool eastwest, talus_region region)
{
    return eastwest ? region
                    : (talus_region){region.row, region.column, region.height, region.width};
}

talus_region talus_bake_shadows(const talus_surface *surface, talus_daylight *daylight,
                                talus_region region)
{
    bool eastwest;
    const sweep pass = plan(surface, daylight, &eastwest);
    const talus_region turned = transpose_unless(eastwest, region);
    int along_low = turned.column, along_high = turned.column + turned.width - 1;
    int across_low = turned.row, across_high = turned.row + turned.height - 1;
    const double near = along_low * pass.slant, far = along_high * pass.slant;
    const int first = across_low - (int)floor(talus_max(near, far)) - 2 * BLUR;
    const int last = across_high - (int)floor(talus_min(near, far)) + BLUR;
    const bool avx2 = talus_use_avx2(surface->compute);
#pragma omp parallel for schedule(dynamic) num_threads(talus_thread_count(surface->compute))       \
    reduction(min                                                                                  \
              : along_low, across_low)                                                             \
        reduction(max                                                                              \
                  : along_high, across_high) if (last - first > 4 * BAND)
    for (int line = first; line <= last; line += BAND) {
        extent changed = {along_low, along_high, across_low, across_high};
        if (avx2)
            sweep_band_avx2(&pass, line, &changed);
        else
            sweep_band(&pass, line, &changed);
        along_low = changed.along_low;
        along_high = changed.along_high;
        across_low = changed.across_low;
        across_high = changed.across_high;
    }
    return transpose_unless(eastwest,
                            (talus_region){along_low, across_low, along_high + 1 - along_low,
                                           across_high + 1 - across_low});
}
