/* Grids scattered points by natural-neighbour interpolation (Sibson, "A brief description of
 * natural neighbour interpolation", 1981):
 *
 * 1. A quadtree merges points that the grid cannot tell apart, and sorts the rest spatially.
 * 2. If the points lie close to a plane, that trend is subtracted.
 * 3. Two rings of ghost sites are added outside the grid, with heights extrapolated from their
 *    nearest points, so that every sample lies inside the Delaunay triangulation.
 * 4. Each sample is interpolated, or made void if it lies far outside the points.
 * 5. The voids are filled, and the trend is added back.
 *
 * Invariant: no sample leaves the range of the points' heights. */
#include "terrain/scatter.h"

#include "math/delaunay.h"
#include "math/quadtree.h"
#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/voids.h"
#include "util/error.h"
#include "util/memory.h"
#include "util/progress_part.h"

#include <stdlib.h>

enum {
    CORNERS = 4,
    RING_NEIGHBOURS = 12,
    BAND_ROWS = 8, /* a band is swept from west to east, which keeps its triangles in the cache */
    BANDS_PER_THREAD = 3, /* between reports */
    MAX_BANDS = 96
};

static const double LEAF_CELLS = 0.5;
static const double REACH_SPACINGS = 8;   /* how far the ground goes on past the outermost points */
static const double STRIP_BREADTH = 0.04; /* points of less breadth are wholly a strip */
static const double MAX_PLANAR_RESIDUAL =
    0.02; /* as a fraction of the relief; above it there is no trend */

typedef struct gridding {
    talus_terrain *terrain;
    talus_quadtree tree;
    talus_plane trend; /* taken off the points, and put back on the samples */
    talus_range range; /* of the points, without the trend */
    double spacing;    /* between points, in cells */
    int32_t unit;      /* a cell, in the triangulation's coordinates */
    talus_site *sites; /* the ghosts first */
    size_t ghost_count, site_count;
    talus_delaunay mesh;
} gridding;

/* Moves on to the next step, which ends at the fraction `to` of the whole. */
static talus_progress advance(talus_progress_part *part, double to)
{
    part->from += part->length;
    part->length = to - part->from;
    return talus_progress_of(part);
}

/* The slope across a strip of points, such as a river bank, says nothing of the ground beside it.
 * So only the slope along it is kept. */
static void level_across_strip(talus_plane *plane)
{
    const double removed = talus_clamp(2 - talus_plane_breadth(plane) / STRIP_BREADTH, 0, 1);
    const double direction = atan2(2 * plane->xy, plane->xx - plane->yy) / 2;
    const talus_vec2 across = {-sin(direction), cos(direction)};
    const double slope = removed * (plane->slope_x * across.x + plane->slope_y * across.y);
    plane->slope_x -= slope * across.x;
    plane->slope_y -= slope * across.y;
}

/* Points on a plane are extrapolated as that plane. Rough ground is not, so the slope fades to 0 as
 * the residual grows. */
static void remove_trend(gridding *job)
{
    talus_points *const leaves = &job->tree.leaves;
    const talus_range range = talus_range_of(leaves->z, leaves->count);
    job->trend = talus_plane_fit(leaves);
    const double allowed = MAX_PLANAR_RESIDUAL * ((double)range.high - range.low);
    const double weight =
        job->trend.residual < allowed ? 1 - pow(job->trend.residual / allowed, 2) : 0;
    level_across_strip(&job->trend);
    job->trend.slope_x *= weight;
    job->trend.slope_y *= weight;
    for (size_t i = 0; i < leaves->count; i++)
        leaves->z[i] -= (float)talus_plane_rise(&job->trend, leaves->x[i], leaves->y[i]);
    job->range = talus_range_of(leaves->z, leaves->count);
}

/* Beyond the points, a plane runs out of their range. */
static void restore_trend(const gridding *job, talus_range range)
{
    float *height = job->terrain->heights;
    for (int row = 0; row < job->terrain->height; row++)
        for (int column = 0; column < job->terrain->width; column++, height++)
            *height = talus_clampf(*height + (float)talus_plane_rise(&job->trend, column, row),
                                   range.low, range.high);
}

/* The nearest points' least-squares plane. Its slope fades with the Mahalanobis distance from them,
 * as it is reliable only in the directions in which they are spread. */
static float extrapolate_height(const talus_quadtree *tree, double x, double y)
{
    size_t nearest[RING_NEIGHBOURS];
    double xs[RING_NEIGHBOURS], ys[RING_NEIGHBOURS];
    float zs[RING_NEIGHBOURS];
    const talus_points near = {talus_quadtree_nearest(tree, x, y, RING_NEIGHBOURS, nearest), xs, ys,
                               zs};
    for (size_t i = 0; i < near.count; i++) {
        xs[i] = tree->leaves.x[nearest[i]];
        ys[i] = tree->leaves.y[nearest[i]];
        zs[i] = tree->leaves.z[nearest[i]];
    }
    const talus_plane plane = talus_plane_fit(&near);
    if (plane.slope_x == 0 && plane.slope_y == 0)
        return (float)plane.centre.z;
    const double dx = x - plane.centre.x, dy = y - plane.centre.y;
    const double mahalanobis_squared =
        (plane.yy * dx * dx - 2 * plane.xy * dx * dy + plane.xx * dy * dy) /
        (plane.xx * plane.yy - plane.xy * plane.xy);
    const double fade = 1 / (1 + pow(mahalanobis_squared / 100, 2));
    return (float)(plane.centre.z + fade * talus_plane_rise(&plane, x, y));
}

static void add_site(gridding *job, double x, double y, float z)
{
    job->sites[job->site_count++] =
        (talus_site){(int32_t)floor(x * job->unit + 0.5), (int32_t)floor(y * job->unit + 0.5), z};
}

/* Anticlockwise round the grid, `margin` cells outside it, with so many sites to each side. */
static void add_ring(gridding *job, double margin, int steps_x, int steps_y)
{
    const double low = -margin, right = job->terrain->width - 1 + margin;
    const double top = job->terrain->height - 1 + margin;
    const double xs[] = {low, right, right, low, low}, ys[] = {low, low, top, top, low};
    for (int side = 0; side < CORNERS; side++) {
        const int steps = side % 2 ? steps_y : steps_x;
        for (int step = 0; step < steps; step++) {
            const double x = xs[side] + (xs[side + 1] - xs[side]) * step / steps;
            const double y = ys[side] + (ys[side + 1] - ys[side]) * step / steps;
            const float guess = extrapolate_height(&job->tree, x, y);
            add_site(job, x, y, talus_clampf(guess, job->range.low, job->range.high));
        }
    }
}

static bool make_sites(gridding *job, talus_error *error)
{
    const int width = job->terrain->width, height = job->terrain->height;
    const talus_points *const leaves = &job->tree.leaves;
    job->spacing = talus_max(sqrt((width - 1.0) * (height - 1.0) / (double)leaves->count), 1);
    job->unit = TALUS_DELAUNAY_SPAN / 8 / talus_maxi(width, height);
    const int steps_x = 2 + (int)(width / job->spacing), steps_y = 2 + (int)(height / job->spacing);
    job->ghost_count = CORNERS + 2 * (size_t)(steps_x + steps_y);
    job->sites = talus_allocate(job->ghost_count + leaves->count, sizeof *job->sites, error);
    if (!job->sites)
        return false;
    add_ring(job, 2 * job->spacing, 1, 1);
    add_ring(job, job->spacing / 2, steps_x, steps_y);
    for (size_t i = 0; i < leaves->count; i++)
        add_site(job, leaves->x[i], leaves->y[i], leaves->z[i]);
    return true;
}

/* Gaps between points are bridged, however wide. Only a sample in a triangle with a ghost corner
 * can be void. */
static bool is_out_of_reach(const gridding *job, uint32_t triangle, int column, int row)
{
    const talus_half_edge *const edges = job->mesh.edges + triangle;
    if (edges[0].site >= job->ghost_count && edges[1].site >= job->ghost_count &&
        edges[2].site >= job->ghost_count)
        return false;
    size_t nearest;
    talus_quadtree_nearest(&job->tree, column, row, 1, &nearest);
    const double dx = job->tree.leaves.x[nearest] - column, dy = job->tree.leaves.y[nearest] - row;
    return sqrt(dx * dx + dy * dy) > REACH_SPACINGS * job->spacing;
}

static void sample_band(const gridding *job, int first_row, uint32_t triangle)
{
    talus_terrain *const terrain = job->terrain;
    const int rows = talus_mini(BAND_ROWS, terrain->height - first_row);
    for (int column = 0; column < terrain->width; column++)
        for (int step = 0; step < rows; step++) {
            const int row = first_row + (column % 2 ? rows - 1 - step : step);
            const int32_t x = column * job->unit, y = row * job->unit;
            triangle = talus_delaunay_locate(&job->mesh, triangle, x, y);
            terrain->heights[talus_sample_number(terrain, column, row)] =
                is_out_of_reach(job, triangle, column, row)
                    ? NAN
                    : (float)talus_clamp(talus_sibson_height(&job->mesh, triangle, x, y),
                                         job->range.low, job->range.high);
        }
}

/* Bands that are sampled side by side, between two reports of progress. */
typedef struct band_batch {
    const gridding *job;
    int first_row;
    uint32_t starts[MAX_BANDS]; /* the triangle at each band's first sample */
} band_batch;

static void sample_bands(const void *context, talus_chunk bands)
{
    const band_batch *const batch = context;
    for (int band = bands.begin; band < bands.end; band++)
        sample_band(batch->job, batch->first_row + band * BAND_ROWS, batch->starts[band]);
}

static bool sample(const gridding *job, talus_compute compute, talus_progress progress,
                   talus_error *error)
{
    const int height = job->terrain->height;
    uint32_t triangle = 0;
    const int batch_size = talus_mini(BANDS_PER_THREAD * talus_thread_count(compute), MAX_BANDS);
    for (int first = 0; first < height; first += batch_size * BAND_ROWS) {
        const int bands = talus_mini(batch_size, (height - first - 1) / BAND_ROWS + 1);
        band_batch batch = {.job = job, .first_row = first};
        for (int band = 0; band < bands; band++)
            batch.starts[band] = triangle = talus_delaunay_locate(
                &job->mesh, triangle, 0, (first + band * BAND_ROWS) * job->unit);
        talus_parallel_for(compute, 0, bands, 1, sample_bands, &batch);
        if (!talus_progress_report(progress, (double)first / height, error))
            return false;
    }
    return true;
}

bool talus_scatter_grid(talus_terrain *terrain, const talus_points *points, talus_compute compute,
                        talus_progress progress, talus_error *error)
{
    gridding job = {.terrain = terrain};
    talus_progress_part part = {.whole = progress};
    bool done = talus_quadtree_build(&job.tree, points, LEAF_CELLS, advance(&part, 0.1), error);
    if (done)
        remove_trend(&job);
    done =
        done && make_sites(&job, error) &&
        talus_delaunay_build(&job.mesh, job.sites, job.site_count, advance(&part, 0.45), error) &&
        sample(&job, compute, advance(&part, 0.95), error);
    free(job.mesh.edges);
    free(job.sites);
    talus_quadtree_release(&job.tree);
    done = done && talus_voids_fill(terrain, compute, advance(&part, 1), error);
    if (done)
        restore_trend(&job, talus_range_of(points->z, points->count));
    return done;
}
