/* Starts from the box that holds the middle nine tenths of the points, and takes in every point
 * within a few times its size, until no more come. A long tail, such as a ship's track, is taken in
 * step by step. What is left is cut off from the rest by a gap wider than they are. */
#include "terrain/strays.h"

#include "math/random.h"
#include "math/scalar.h"
#include "util/statistics.h"

enum {
    SAMPLE_SIZE = 1024,
    FEWEST_POINTS = 5,
    FEWEST_FOR_HEIGHTS = 20,
    POINTS_PER_STRAY_HEIGHT = 100, /* more than that are a tower or a pit */
    MAX_PASSES = 32
};

/* The gap that makes a stray, in sizes of the box. Few points give a poor idea of that size. */
static const double PLACE_GAP = 3, HEIGHT_GAP = 4, SMALL_SAMPLE_GAP = 200;

static const talus_inliers EVERYWHERE = {
    {-INFINITY, INFINITY, -INFINITY, INFINITY}, -INFINITY, INFINITY};

/* Leaves out a twentieth of the values at each end, and one at least. */
static void find_middle(double *values, size_t count, double *low, double *high)
{
    if (count < FEWEST_POINTS)
        return;
    talus_quantile(values, count, 0); /* to sort them */
    const size_t outer = 1 + count / 20;
    *low = values[outer];
    *high = values[count - 1 - outer];
}

static talus_inliers middle_of(const talus_points *points)
{
    double x[SAMPLE_SIZE], y[SAMPLE_SIZE], z[SAMPLE_SIZE];
    const bool all = points->count <= SAMPLE_SIZE;
    const size_t count = all ? points->count : SAMPLE_SIZE;
    size_t heights = 0;
    talus_random random = {1}; /* a fixed stride could match the width of a lattice */
    for (size_t i = 0; i < count; i++) {
        const size_t point = all ? i : talus_random_bits(&random) % points->count;
        x[i] = points->x[point];
        y[i] = points->y[point];
        z[heights] = points->z[point];
        heights += isnan(z[heights]) ? 0 : 1;
    }
    talus_inliers middle = EVERYWHERE;
    find_middle(x, count, &middle.box.west, &middle.box.east);
    find_middle(y, count, &middle.box.south, &middle.box.north);
    if (heights >= FEWEST_FOR_HEIGHTS)
        find_middle(z, heights, &middle.low, &middle.high);
    return middle;
}

/* With no size to measure a gap by, nothing is a stray. */
static double reach_of(double size, double gap, size_t count)
{
    return size > 0 ? size * (gap + SMALL_SAMPLE_GAP / (double)count) : INFINITY;
}

static talus_inliers widen(talus_inliers inner, size_t count)
{
    const talus_box box = inner.box;
    const double side = talus_max(box.east - box.west, box.north - box.south);
    const double across = reach_of(side, PLACE_GAP, count);
    const double up = reach_of(inner.high - inner.low, HEIGHT_GAP, count);
    return (talus_inliers){
        {box.west - across, box.east + across, box.south - across, box.north + across},
        inner.low - up,
        inner.high + up};
}

typedef struct strays {
    size_t places, heights;
} strays;

/* Grows `inner` to hold the points that lie within `outer`, and counts the others. */
static strays take_in(const talus_points *points, talus_inliers outer, talus_inliers *inner)
{
    strays left = {0};
    talus_inliers grown = *inner;
    for (size_t i = 0; i < points->count; i++) {
        const double x = points->x[i], y = points->y[i], z = points->z[i];
        if (!talus_inliers_hold_place(&outer, x, y)) {
            left.places++;
            continue;
        }
        const talus_box box = grown.box;
        grown.box = (talus_box){talus_min(box.west, x), talus_max(box.east, x),
                                talus_min(box.south, y), talus_max(box.north, y)};
        if (!talus_inliers_hold_height(&outer, z)) {
            left.heights++;
        } else if (!isnan(z)) {
            grown.low = talus_min(grown.low, z);
            grown.high = talus_max(grown.high, z);
        }
    }
    *inner = grown;
    return left;
}

bool talus_strays_find(const talus_points *points, talus_inliers *inliers)
{
    *inliers = middle_of(points);
    size_t earlier = SIZE_MAX;
    for (int pass = 0; pass < MAX_PASSES && earlier > 0; pass++) {
        const strays left = take_in(points, widen(*inliers, points->count), inliers);
        if (left.places + left.heights == earlier) {
            if (left.heights <= 1 + points->count / POINTS_PER_STRAY_HEIGHT)
                return true;
            *inliers = (talus_inliers){inliers->box, -INFINITY, INFINITY};
            return left.places > 0;
        }
        earlier = left.places + left.heights;
    }
    return false;
}
