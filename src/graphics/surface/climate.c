#include "graphics/surface/climate.h"

#include "graphics/surface/paint.h"
#include "terrain/terrain.h"

#include <stdlib.h>

enum { SIDE = 40, STATIONS = SIDE * SIDE };

/* Dry land lies as low as -430 m, but hardly anywhere below this. */
static const float SURELY_SEA = -150;

typedef struct station {
    float height, gradient;
} station;

static int by_height(const void *a, const void *b)
{
    const station *const first = a, *const second = b;
    if (first->height != second->height)
        return first->height < second->height ? -1 : 1;
    return (first->gradient > second->gradient) - (first->gradient < second->gradient);
}

static station measure(const talus_terrain *terrain, int column, int row)
{
    const float height = talus_sample(terrain, column, row);
    const double east = (talus_sample(terrain, column + 1, row) - height) / terrain->cell_x;
    const double south = (talus_sample(terrain, column, row + 1) - height) / terrain->cell_y;
    return (station){height, (float)talus_min(sqrt(east * east + south * south), 2)};
}

/* The stations that have data, lowest first. */
static int survey(const talus_terrain *terrain, station stations[STATIONS])
{
    int count = 0;
    for (int k = 0; k < STATIONS; k++) {
        const int column = (terrain->width - 1) * (2 * (k % SIDE) + 1) / (2 * SIDE);
        const int row = (terrain->height - 1) * (2 * (k / SIDE) + 1) / (2 * SIDE);
        if (!talus_sample_is_void(terrain, talus_sample_number(terrain, column, row)))
            stations[count++] = measure(terrain, column, row);
    }
    qsort(stations, (size_t)count, sizeof *stations, by_height);
    return count;
}

static float mean_gradient(const station *stations, int count)
{
    float sum = 0;
    for (int k = 0; k < count; k++)
        sum += stations[k].gradient;
    return sum / (float)count;
}

static float round_to(float value, float unit)
{
    return roundf(value / unit) * unit;
}

/* A power of two from 1/32 to 1/16 of the span. */
static float unit_for(float span)
{
    return ldexpf(1, ilogbf(talus_maxf(span, 1e-6F)) - 4);
}

/* There is a sea if much of the ground is deep below 0, or dead level at 0 round some land. */
static float sea_depth(const station *stations, int count)
{
    int level = 0;
    for (int k = 0; k < count; k++)
        level += stations[k].height == 0 && stations[k].gradient == 0;
    const float floor = stations[count / 25].height;
    if (floor < SURELY_SEA)
        return round_to(-floor, unit_for(-floor));
    return level > count / 25 && level < count - count / 10 ? 0 : -1;
}

static float quantum(const station *stations, int count)
{
    int whole = 0;
    for (int k = 0; k < count; k++)
        whole += stations[k].height == floorf(stations[k].height);
    return whole > count / 2 ? 1 : 0;
}

static void judge_land(talus_climate *climate, const station *land, int count)
{
    const float low = land[count / 50].height, high = land[count - 1 - count / 100].height;
    const float unit = unit_for(high - low);
    climate->low = round_to(low, unit);
    climate->relief = talus_maxf(round_to(high - low, unit), unit);

    /* Mountains steepen towards their tops, and a tableland towards its foot. */
    const int third = (count + 2) / 3;
    const float upper = mean_gradient(land + count - third, third);
    const float lower = mean_gradient(land, count - third + 1);
    const float tall = talus_ease(80, 160, high - low);
    const float cut = talus_ease(0.75F, 0.6F, upper / talus_maxf(lower, 0.01F));
    climate->arid = round_to(cut * tall * talus_ease(0.15F, 0.25F, lower), 0.5F);
    /* A great range is often mapped in cells so large that they flatten its slopes. */
    const float rugged = upper * (1 + talus_ease(600, 1800, high - low));
    climate->alpine =
        round_to(tall * talus_ease(0.28F, 0.55F, rugged) * (1 - climate->arid), 0.25F);
    climate->steep = talus_clampf(round_to(1.3F * talus_maxf(upper, lower), 0.125F), 0.5F, 1.25F);
}

talus_climate talus_climate_of(const talus_terrain *terrain)
{
    talus_climate climate = {.relief = 1, .steep = 1, .sea_depth = -1};
    station stations[STATIONS];
    const int count = survey(terrain, stations);
    if (count == 0)
        return climate;
    climate.quantum = quantum(stations, count);
    climate.sea_depth = sea_depth(stations, count);
    int wet = 0;
    while (climate.sea_depth >= 0 && wet < count && stations[wet].height <= 0)
        wet++;
    if (wet < count)
        judge_land(&climate, stations + wet, count - wet);
    return climate;
}

bool talus_climate_equal(const talus_climate *a, const talus_climate *b)
{
    return a->low == b->low && a->relief == b->relief && a->steep == b->steep &&
           a->alpine == b->alpine && a->arid == b->arid && a->sea_depth == b->sea_depth &&
           a->quantum == b->quantum;
}
