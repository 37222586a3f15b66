#include "terrain/io/point_terrain.h"

#include "math/scalar.h"
#include "terrain/io/units.h"
#include "terrain/lattice.h"
#include "terrain/lone_heights.h"
#include "terrain/scatter.h"
#include "terrain/strays.h"
#include "terrain/voids.h"
#include "util/memory.h"

#include <stdlib.h>

enum { MIN_DEFAULT_SIDE = 257, MAX_DEFAULT_SIDE = 8193, CELLS_PER_SPACING = 2 };

static const double MIN_BREADTH = 1e-3; /* points whose breadth is less lie on a line */

/* A file's points, and what is worked out about them. */
typedef struct point_job {
    talus_point_file *file;
    talus_points *points;
    talus_box bounds;
    talus_units units;
    bool keeps_strays; /* which a warning has named */
} point_job;

bool talus_point_file_refuse_count(talus_error *error)
{
    return talus_fail(error, TALUS_ERROR_LIMIT, "is past the limit of %d points", TALUS_MAX_POINTS);
}

bool talus_point_file_allocate(talus_point_file *file, size_t capacity, talus_error *error)
{
    if (capacity > TALUS_MAX_POINTS + TALUS_MAX_TITLE_LINES)
        return talus_point_file_refuse_count(error);
    const size_t size = 2 * sizeof(double) + sizeof(float) + sizeof *file->lines;
    if (!talus_memory_suffices((double)capacity * (double)size, error))
        return false;
    file->lines = talus_allocate(capacity, sizeof *file->lines, error);
    return file->lines && talus_points_allocate(&file->points, capacity, error);
}

void talus_point_file_release(talus_point_file *file)
{
    talus_points_release(&file->points);
    free(file->lines);
}

static double area_per_point(talus_box bounds, size_t count)
{
    return (bounds.east - bounds.west) * (bounds.north - bounds.south) / (double)count;
}

static bool refuse_collinear(const talus_loader *loader, size_t count)
{
    if (count < 3)
        return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                          "has %zu point%s with a height; a terrain needs three or more that are "
                          "not on one line",
                          count, count == 1 ? "" : "s");
    return talus_fail(loader->error, TALUS_ERROR_FORMAT,
                      "its %zu points lie on one line, so they cover no ground; if it is a table "
                      "of heights, add layout=grid",
                      count);
}

/* Longitudes that straddle the date line, or Greenwich when they run to 360, are shifted by 360 so
 * as to be continuous. */
static void unwrap_longitudes(const talus_loader *loader, point_job *job)
{
    const talus_points *const points = job->points;
    const talus_units stated = loader->desc->units ? loader->desc->units : job->file->labels.units;
    talus_box joined = job->bounds;
    if (stated == TALUS_UNITS_METRES || !talus_could_be_degrees(joined) ||
        joined.east - joined.west < 350)
        return;
    const double middle = (joined.west + joined.east) / 2;
    joined.west = joined.east;
    joined.east = job->bounds.west + 360;
    for (size_t i = 0; i < points->count; i++) {
        if (points->x[i] >= middle)
            joined.west = talus_min(joined.west, points->x[i]);
        else
            joined.east = talus_max(joined.east, points->x[i] + 360);
    }
    const double back = joined.east > 360 ? 360 : 0;
    joined.west -= back;
    joined.east -= back;
    if (joined.east - joined.west > 180 ||
        !(stated || talus_look_like_degrees(joined, area_per_point(joined, points->count))))
        return;
    for (size_t i = 0; i < points->count; i++)
        points->x[i] += (points->x[i] >= middle ? 0 : 360) - back;
    job->bounds = talus_points_bounds(points);
}

static bool find_bounds(const talus_loader *loader, point_job *job)
{
    const talus_box box = job->bounds = talus_points_bounds(job->points);
    if (box.east - box.west < 1e-12 || box.north - box.south < 1e-12)
        return refuse_collinear(loader, job->points->count);
    return true;
}

static talus_vec2 metres_per_unit(const point_job *job)
{
    const double *const named = job->file->labels.metres;
    const double x = named[TALUS_AXIS_X], y = named[TALUS_AXIS_Y];
    if (job->units == TALUS_UNITS_METRES && x + y > 0)
        return (talus_vec2){x > 0 ? x : y, y > 0 ? y : x};
    return talus_units_metres(job->units, (job->bounds.south + job->bounds.north) / 2);
}

/* Begins a terrain whose outermost samples lie on the points' bounds. */
static bool begin_over(talus_loader *loader, const point_job *job, int width, int height)
{
    const talus_box box = job->bounds;
    if (!talus_loader_begin_terrain(loader, width, height))
        return false;
    const talus_affine transform = {{box.west, box.north},
                                    {(box.east - box.west) / (width - 1), 0},
                                    {0, (box.south - box.north) / (height - 1)}};
    talus_loader_set_transform(loader, transform, metres_per_unit(job));
    loader->terrain->georeference.degrees_per_unit = job->units == TALUS_UNITS_DEGREES ? 1 : 0;
    return true;
}

/* Whether the points fill the lattice line by line, and then stop in the middle of the last. */
static bool stops_short(const talus_points *points, const talus_lattice *lattice)
{
    const bool by_rows = points->y[0] == points->y[1];
    const double *const lines = by_rows ? points->y : points->x;
    const size_t length = (size_t)(by_rows ? lattice->width : lattice->height);
    const size_t nodes = (size_t)lattice->width * (size_t)lattice->height;
    if (lattice->taken != points->count || points->count == nodes ||
        points->count + length <= nodes)
        return false;
    for (size_t i = 0; i < points->count; i++)
        if (lines[i] != lines[i - i % length])
            return false;
    return true;
}

static bool fill_from_lattice(talus_loader *loader, const point_job *job,
                              const talus_lattice *lattice)
{
    if (stops_short(job->points, lattice)) {
        if (job->file->unfinished)
            return talus_loader_fail_cut_off(loader);
        talus_loader_warn(loader, "the lattice's last line stops short: is the file cut off?");
    }
    talus_loader_note(loader, "%zu points lie on a lattice of %dx%d", job->points->count,
                      lattice->width, lattice->height);
    if (lattice->taken < job->points->count)
        talus_loader_note(loader, "%zu of them repeat a place: took the mean height there",
                          job->points->count - lattice->taken);
    return talus_loader_allow_options(loader, TALUS_KEY_UNITS | TALUS_KEY_LAYOUT | TALUS_KEY_STRAYS,
                                      "a full lattice") &&
           begin_over(loader, job, lattice->width, lattice->height) &&
           talus_lattice_fill(lattice, job->points, loader->terrain, loader->error) &&
           talus_voids_fill(loader->terrain, loader->desc->compute,
                            talus_loader_begin_stage(loader, 0.95), loader->error);
}

static void drop_heightless(talus_points *points)
{
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        points->x[kept] = points->x[i];
        points->y[kept] = points->y[i];
        points->z[kept] = points->z[i];
        kept += isnan(points->z[i]) ? 0 : 1;
    }
    points->count = kept;
}

/* Cells are as near to square as whole numbers of them allow. */
static bool begin_grid(talus_loader *loader, const point_job *job)
{
    const talus_vec2 metres = metres_per_unit(job);
    const double across = (job->bounds.east - job->bounds.west) * metres.x;
    const double down = (job->bounds.north - job->bounds.south) * metres.y;
    const double longer = talus_max(across, down), count = (double)job->points->count;
    const double spacings = longer / sqrt(across * down / count);
    const double cells = loader->desc->grid
                             ? loader->desc->grid - 1
                             : round(talus_clamp(CELLS_PER_SPACING * spacings, MIN_DEFAULT_SIDE - 1,
                                                 MAX_DEFAULT_SIDE - 1));
    const int width = 1 + (int)talus_max(round(cells * across / longer), 1);
    const int height = 1 + (int)talus_max(round(cells * down / longer), 1);
    return talus_memory_suffices(count * TALUS_SCATTER_BYTES_PER_POINT, loader->error) &&
           begin_over(loader, job, width, height);
}

static bool grid_scattered(talus_loader *loader, point_job *job)
{
    talus_points *const points = job->points;
    const size_t all = points->count;
    drop_heightless(points);
    const talus_plane plane = talus_plane_fit(points);
    if (talus_plane_breadth(&plane) < MIN_BREADTH)
        return refuse_collinear(loader, points->count);
    if (points->count < all)
        talus_loader_note(loader, "left out %zu points with no height", all - points->count);
    if ((points->count < all && !find_bounds(loader, job)) || !begin_grid(loader, job))
        return false;
    talus_terrain *const terrain = loader->terrain;
    talus_loader_note(loader, "interpolated %zu scattered points to %dx%d%s", points->count,
                      terrain->width, terrain->height,
                      loader->desc->grid ? "" : "; grid= sets the longer side");
    const talus_affine transform = terrain->georeference.transform;
    for (size_t i = 0; i < points->count; i++) {
        points->x[i] = (points->x[i] - transform.origin.x) / transform.column.x;
        points->y[i] = (points->y[i] - transform.origin.y) / transform.row.y;
    }
    return talus_scatter_grid(terrain, points, loader->desc->compute,
                              talus_loader_begin_stage(loader, 0.97), loader->error);
}

/* The strays of one kind, of which the first is named. */
typedef struct stray_list {
    const talus_loader *loader;
    talus_point_file *file;
    size_t count;
    char first[120];
} stray_list;

static void list_stray(stray_list *list, size_t point)
{
    const talus_point_file *const file = list->file;
    if (list->count++ == 0)
        snprintf(list->first, sizeof list->first, "the point on %s %u (%.10g %.10g %.7g)",
                 file->has_rows ? "row" : "line", (unsigned)file->lines[point],
                 file->points.x[point], file->points.y[point], file->points.z[point]);
}

static void report_strays(const stray_list *list, const char *where)
{
    const talus_loader *const loader = list->loader;
    const bool many = list->count > 1;
    char others[64] = "";
    if (many)
        snprintf(others, sizeof others, " and %zu more", list->count - 1);
    if (loader->options.strays == TALUS_STRAYS_DROP)
        talus_loader_note(loader, "left out %s%s, %s", list->first, others, where);
    else
        talus_loader_warn(loader, "%s%s %s %s; strays=drop leaves %s out", list->first, others,
                          many ? "lie" : "lies", where, many ? "them" : "it");
}

/* A point with a stray height keeps its place, so that a lattice stays one. */
static void drop_strays(talus_point_file *file, const talus_inliers *inliers)
{
    talus_points *const points = &file->points;
    size_t kept = 0;
    for (size_t i = 0; i < points->count; i++) {
        file->lines[kept] = file->lines[i];
        points->x[kept] = points->x[i];
        points->y[kept] = points->y[i];
        points->z[kept] = talus_inliers_hold_height(inliers, points->z[i]) ? points->z[i] : NAN;
        kept += talus_inliers_hold_place(inliers, points->x[i], points->y[i]) ? 1 : 0;
    }
    points->count = kept;
}

static bool handle_strays(const talus_loader *loader, point_job *job)
{
    if (loader->options.strays == TALUS_STRAYS_KEEP)
        return true;
    talus_points *const points = job->points;
    talus_inliers inliers;
    if (!talus_strays_find(points, &inliers))
        return true;
    stray_list list = {.loader = loader, .file = job->file};
    for (size_t i = 0; i < points->count; i++)
        if (!talus_inliers_hold_place(&inliers, points->x[i], points->y[i]) ||
            !talus_inliers_hold_height(&inliers, points->z[i]))
            list_stray(&list, i);
    report_strays(&list, "far from all the others");
    job->keeps_strays = loader->options.strays != TALUS_STRAYS_DROP;
    if (job->keeps_strays)
        return true;
    drop_strays(job->file, &inliers);
    return find_bounds(loader, job);
}

static void take_lone_height(void *user, size_t point)
{
    stray_list *const list = user;
    list_stray(list, point);
    if (list->loader->options.strays == TALUS_STRAYS_DROP)
        list->file->points.z[point] = NAN;
}

/* Gridding spreads a wrong height over many samples, so the check for spikes would miss it. */
static bool handle_lone_heights(talus_loader *loader, const point_job *job)
{
    if (loader->options.strays == TALUS_STRAYS_KEEP || job->keeps_strays)
        return true;
    stray_list list = {.loader = loader, .file = job->file};
    if (!talus_lone_heights_find(job->points, job->bounds, take_lone_height, &list, loader->error))
        return false;
    if (list.count > 0)
        report_strays(&list, "far above or below the points nearby");
    loader->has_spikes = list.count > 0 && loader->options.strays != TALUS_STRAYS_DROP;
    return true;
}

static void convert_named_units(talus_loader *loader, const point_job *job)
{
    const double across = job->units == TALUS_UNITS_METRES ? metres_per_unit(job).x : 1;
    const double up = job->file->labels.metres[TALUS_AXIS_Z], z_scale = loader->desc->z_scale;
    if (across != 1)
        talus_loader_note(loader, "turned x and y into metres, at %.7g to their unit", across);
    if (up == 0 && across != 1 && z_scale == 0)
        talus_loader_warn(loader,
                          "its heights name no unit: if they are in that of x and y, add "
                          "zscale=%.7g",
                          across);
    if (up == 0 || up == 1)
        return;
    /* Someone who gives that very factor does not want it twice. */
    loader->scale = fabs(fabs(z_scale) / up - 1) < 0.02 ? 1 : up;
    if (loader->scale == 1)
        return;
    talus_loader_note(loader, "turned the heights into metres, at %.7g to their unit", up);
    const double *const named = job->file->labels.metres;
    if (job->units == TALUS_UNITS_METRES && named[TALUS_AXIS_X] + named[TALUS_AXIS_Y] == 0)
        talus_loader_note(loader, "x and y name no unit, so they stay as they are");
}

bool talus_point_file_to_terrain(talus_loader *loader, talus_point_file *file)
{
    point_job job = {.file = file, .points = &file->points};
    const talus_points *const points = job.points;
    if (points->count > TALUS_MAX_POINTS)
        return talus_point_file_refuse_count(loader->error);
    talus_loader_mark_nodata(loader, points->z, points->count);
    loader->voids_filled = true;
    const talus_range range = talus_range_of(points->z, points->count);
    if (range.low == 0 && range.high == 0)
        talus_loader_warn(loader, "every height is 0: if another column has them, name that z");
    else if (file->labels.is_depth && loader->desc->z_scale == 0 && range.low >= 0)
        talus_loader_warn(loader, "took the depths as heights; zscale=-1 turns them downwards");
    if (!find_bounds(loader, &job))
        return false;
    unwrap_longitudes(loader, &job);
    talus_lattice lattice;
    if (!handle_strays(loader, &job) ||
        !talus_units_decide(loader, job.bounds, area_per_point(job.bounds, points->count),
                            file->labels.units, &job.units) ||
        !talus_loader_report(loader, 1) ||
        !talus_lattice_find(&lattice, points, job.bounds, loader->error) ||
        !talus_loader_report(loader, 1))
        return false;
    convert_named_units(loader, &job);
    /* A lattice with gaps may be meant as scattered points, and `grid=` says that it is. */
    const bool full = lattice.taken == (size_t)lattice.width * (size_t)lattice.height;
    if (lattice.width > 0 && (full || !loader->desc->grid))
        return fill_from_lattice(loader, &job, &lattice);
    return handle_lone_heights(loader, &job) && grid_scattered(loader, &job);
}
