/* Decides whether points in any order lie on a regular lattice, so that they need no interpolation.
 * Each axis is tested alone: its distinct coordinates, here called lines, must be whole steps apart
 * to within the rounding of the file. */
#include "terrain/lattice.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <float.h>
#include <stdlib.h>

enum {
    MAX_BUCKETS = 1 << 20, /* sixteen for each line of the largest grid */
    MAX_NODES_PER_POINT = 64
};

/* The different values among the coordinates, in rising order, by a bucket sort. Returns how many
 * it left in `lines`, which has room for `buckets`. */
static size_t find_lines(const double *values, size_t count, double low, double high, double *lines,
                         size_t buckets)
{
    const double scale = (double)(buckets - 1) / (high - low);
    for (size_t i = 0; i < buckets; i++)
        lines[i] = NAN;
    for (size_t i = 0; i < count; i++)
        lines[(int64_t)((values[i] - low) * scale)] = values[i];
    size_t found = 0;
    for (size_t i = 0; i < buckets; i++)
        if (!isnan(lines[i]) && (found == 0 || (lines[i] - lines[found - 1]) * scale > 1))
            lines[found++] = lines[i];
    return found;
}

/* The mean of the gaps that are a single step, which rounding makes unequal. */
static double guess_step(const double *lines, size_t count)
{
    double least = INFINITY, sum = 0, steps = 0;
    for (size_t i = 1; i < count; i++)
        least = talus_min(least, lines[i] - lines[i - 1]);
    for (size_t i = 1; i < count; i++)
        if (lines[i] - lines[i - 1] < 1.6 * least) {
            sum += lines[i] - lines[i - 1];
            steps++;
        }
    return sum / steps;
}

/* How far writing the lines down, in few decimals or by way of floats, may have moved them. */
static double rounding_of(const double *lines, size_t count)
{
    double scale = 1;
    for (size_t i = 0; i < count; i++)
        while (scale < 1e9 && fabs(remainder(lines[i] * scale, 1)) > 1e-4)
            scale *= 10;
    const double largest = talus_max(fabs(lines[0]), fabs(lines[count - 1]));
    return (scale > 1 ? 1 / scale : 0) + largest * FLT_EPSILON;
}

/* The number of evenly spaced nodes that the lines lie on, or 0. */
static int count_nodes(const double *lines, size_t count)
{
    if (count < 2)
        return 0;
    const double guess = guess_step(lines, count);
    double steps = 0;
    for (size_t i = 1; i < count; i++)
        steps += round((lines[i] - lines[i - 1]) / guess);
    const double step = (lines[count - 1] - lines[0]) / steps;
    const double slack = talus_clamp(rounding_of(lines, count), 0.02 * step, 0.4 * step);
    for (size_t i = 0; i < count; i++)
        if (fabs(remainder(lines[i] - lines[0], step)) > slack)
            return 0;
    return (int)steps + 1;
}

static size_t node_of(const talus_lattice *lattice, double x, double y)
{
    const talus_box box = lattice->bounds;
    const double columns = (x - box.west) * ((lattice->width - 1) / (box.east - box.west));
    const double rows = (box.north - y) * ((lattice->height - 1) / (box.north - box.south));
    return (size_t)((int64_t)floor(rows + 0.5) * lattice->width + (int64_t)floor(columns + 0.5));
}

static bool has_bit(const uint8_t *bits, size_t number)
{
    return bits[number / 8] >> number % 8 & 1;
}

/* Rounded coordinates put any points on a fine lattice. On a true one, most points have a neighbour
 * in their row, and most have one in their column. */
static bool is_dense(talus_lattice *lattice, const talus_points *points, uint8_t *taken)
{
    const size_t width = (size_t)lattice->width, nodes = width * (size_t)lattice->height;
    for (size_t i = 0; i < points->count; i++) {
        const size_t node = node_of(lattice, points->x[i], points->y[i]);
        lattice->taken += !has_bit(taken, node);
        taken[node / 8] |= (uint8_t)(1U << node % 8);
    }
    size_t in_row = 0, in_column = 0;
    for (size_t node = 0; lattice->taken < nodes && node < nodes; node++)
        if (has_bit(taken, node)) {
            in_row += (node % width > 0 && has_bit(taken, node - 1)) ||
                      ((node + 1) % width > 0 && has_bit(taken, node + 1));
            in_column += (node >= width && has_bit(taken, node - width)) ||
                         (node + width < nodes && has_bit(taken, node + width));
        }
    return lattice->taken == nodes ||
           (2 * in_row > lattice->taken && 2 * in_column > lattice->taken);
}

bool talus_lattice_find(talus_lattice *lattice, const talus_points *points, talus_box bounds,
                        talus_error *error)
{
    *lattice = (talus_lattice){.bounds = bounds};
    const size_t count = points->count, max_nodes = count * MAX_NODES_PER_POINT;
    const size_t buckets = max_nodes < MAX_BUCKETS ? max_nodes : MAX_BUCKETS;
    double *const lines = talus_allocate(buckets, sizeof *lines, error);
    if (!lines)
        return false;
    talus_lattice found = *lattice;
    found.width =
        count_nodes(lines, find_lines(points->x, count, bounds.west, bounds.east, lines, buckets));
    if (found.width > 0)
        found.height = count_nodes(
            lines, find_lines(points->y, count, bounds.south, bounds.north, lines, buckets));
    free(lines);
    const size_t nodes = (size_t)found.width * (size_t)found.height;
    if (nodes == 0 || nodes > max_nodes)
        return true;
    uint8_t *const taken = talus_allocate(nodes / 8 + 1, 1, error);
    if (!taken)
        return false;
    if (is_dense(&found, points, taken))
        *lattice = found;
    free(taken);
    return true;
}

bool talus_lattice_fill(const talus_lattice *lattice, const talus_points *points,
                        talus_terrain *terrain, talus_error *error)
{
    float *const heights = terrain->heights;
    uint16_t *const counts = talus_allocate(talus_sample_count(terrain), sizeof *counts, error);
    if (!counts)
        return false;
    for (size_t i = 0; i < points->count; i++) {
        const size_t node = node_of(lattice, points->x[i], points->y[i]);
        if (!isnan(points->z[i]) && counts[node] < UINT16_MAX)
            heights[node] += (points->z[i] - heights[node]) / (float)++counts[node];
    }
    for (size_t node = 0; node < talus_sample_count(terrain); node++)
        heights[node] = counts[node] > 0 ? heights[node] : NAN;
    free(counts);
    return true;
}
