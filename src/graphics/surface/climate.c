#include "graphics/surface/climate.h"

#include "graphics/surface/rgb.h"
#include "terrain/terrain.h"

#include <stdlib.h>

/* The terrain is probed on a grid of SIDE x SIDE. */
enum { SIDE = 40, PROBES = SIDE * SIDE };

/* Dry land reaches down to -430 m, but very little of it is lower than this. */
static const float SEA_FLOOR_BELOW = -150;

typedef struct probe {
    float height, gradient;
} probe;

static int by_height(const void *a, const void *b)
{
    const probe *const first = a, *const second = b;
    if (first->height != second->height)
        return first->height < second->height ? -1 : 1;
    return (first->gradient > second->gradient) - (first->gradient < second->gradient);
}

static probe read_probe(const talus_terrain *terrain, const talus_height_view *view, int column,
                        int row)
{
    const float height = talus_height_at(view, column, row);
    const double east = (talus_height_at(view, column + 1, row) - height) / terrain->cell_x;
    const double south = (talus_height_at(view, column, row + 1) - height) / terrain->cell_y;
    return (probe){height, (float)talus_min(sqrt(east * east + south * south), 2)};
}

/* Reads the probes that have data, sorted by height, and returns their number. */
static int read_probes(const talus_terrain *terrain, probe probes[PROBES])
{
    const talus_height_view view = talus_terrain_heights(terrain);
    int count = 0;
    for (int k = 0; k < PROBES; k++) {
        const int column = (terrain->width - 1) * (2 * (k % SIDE) + 1) / (2 * SIDE);
        const int row = (terrain->height - 1) * (2 * (k / SIDE) + 1) / (2 * SIDE);
        if (!talus_height_is_void(&view, column, row))
            probes[count++] = read_probe(terrain, &view, column, row);
    }
    qsort(probes, (size_t)count, sizeof *probes, by_height);
    return count;
}

static float mean_gradient(const probe *probes, int count)
{
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += probes[k].gradient;
    return sum / (float)count;
}

static float round_to(float value, float unit)
{
    return roundf(value / unit) * unit;
}

/* A power of two from 1/32 to 1/16 of the span. */
static float rounding_unit(float span)
{
    return ldexpf(1, ilogbf(talus_maxf(span, 1e-6F)) - 4);
}

/* There is a sea if 4% of the ground is sea floor, or if from 4% to 90% of it is flat at
 * height 0, which is how elevation models store water. */
static float sea_depth(const probe *probes, int count)
{
    int flat = 0;
    for (int k = 0; k < count; k++)
        flat += probes[k].height == 0 && probes[k].gradient == 0;
    const float sea_floor = probes[count / 25].height;
    if (sea_floor < SEA_FLOOR_BELOW)
        return round_to(-sea_floor, rounding_unit(-sea_floor));
    return flat > count / 25 && flat < count - count / 10 ? 0 : -1;
}

static float quantization(const probe *probes, int count)
{
    int whole = 0;
    for (int k = 0; k < count; k++)
        whole += probes[k].height == floorf(probes[k].height);
    return whole > count / 2 ? 1 : 0;
}

static void classify_land(talus_climate *climate, const probe *land, int count)
{
    const float low = land[count / 50].height, high = land[count - 1 - count / 100].height;
    const float unit = rounding_unit(high - low);
    climate->low = round_to(low, unit);
    climate->relief = talus_maxf(round_to(high - low, unit), unit);

    /* The mean gradients of the highest third of the land and of the rest. Mountains are
     * steeper above, and a plateau cut by canyons is steeper below. */
    const int third = (count + 2) / 3;
    const float upper = climate->slope_gain * mean_gradient(land + count - third, third);
    const float lower = climate->slope_gain * mean_gradient(land, count - third + 1);
    const float tall = talus_smoothstep(80, 160, high - low);
    const float plateau = talus_smoothstep(0.75F, 0.6F, upper / talus_maxf(lower, 0.01F));
    climate->arid = round_to(plateau * tall * talus_smoothstep(0.15F, 0.25F, lower), 0.5F);
    /* A great range is often mapped in cells so large that they flatten its slopes. */
    const float rugged = upper * (1 + talus_smoothstep(600, 1800, high - low));
    climate->alpine =
        round_to(tall * talus_smoothstep(0.28F, 0.55F, rugged) * (1 - climate->arid), 0.25F);
    climate->rock_gradient =
        talus_clampf(round_to(1.3F * talus_maxf(upper, lower), 0.125F), 0.5F, 1.25F);
}

talus_climate talus_climate_of(const talus_terrain *terrain, float slope_gain)
{
    talus_climate climate = {
        .relief = 1, .rock_gradient = 1, .sea_depth = -1, .slope_gain = slope_gain};
    probe probes[PROBES];
    const int count = read_probes(terrain, probes);
    if (count == 0)
        return climate;
    climate.quantization = quantization(probes, count);
    const talus_sea sea = terrain->sea;
    const float depth = sea.mode == TALUS_SEA_OFF ? -1 : sea_depth(probes, count);
    climate.sea_depth = sea.mode == TALUS_SEA_AUTO ? depth : -1;
    /* Land keeps its colours as the water rises over it. */
    const double shore = talus_min(sea.level, 0);
    int submerged = 0;
    while (depth >= 0 && submerged < count && probes[submerged].height <= shore)
        submerged++;
    if (submerged < count)
        classify_land(&climate, probes + submerged, count - submerged);
    return climate;
}

bool talus_climate_equal(const talus_climate *a, const talus_climate *b)
{
    return a->low == b->low && a->relief == b->relief && a->rock_gradient == b->rock_gradient &&
           a->alpine == b->alpine && a->arid == b->arid && a->sea_depth == b->sea_depth &&
           a->quantization == b->quantization;
}
