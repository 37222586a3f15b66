/* Terrain from a text file of points, which either lie on a lattice or are scattered. */
#include "terrain/io/formats.h"

#include "math/scalar.h"
#include "terrain/io/text.h"
#include "terrain/io/units.h"
#include "terrain/lattice.h"
#include "terrain/scatter.h"
#include "terrain/voids.h"
#include "util/memory.h"

enum { FEWEST_ALONG = 257, MOST_ALONG = 8193, CELLS_A_SPACING = 2 };

static const double THINNEST = 1e-3; /* points whose breadth is less lie on a line */

typedef struct survey {
    talus_points points;
    talus_text_columns columns;
    talus_box bounds;
    talus_units units;
} survey;

static double area_a_point(talus_box bounds, size_t count)
{
    return (bounds.east - bounds.west) * (bounds.north - bounds.south) / (double)count;
}

static bool refuse_line(const talus_reading *reading, size_t count)
{
    if (count < 3)
        return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                          "has %zu point%s with a height; a terrain needs three or more that are "
                          "not on one line",
                          count, count == 1 ? "" : "s");
    return talus_fail(reading->error, TALUS_ERROR_FORMAT,
                      "its %zu points lie on one line, so they cover no ground", count);
}

/* Longitudes that straddle the date line, or Greenwich when they run to 360, are made to run on. */
static void join_longitudes(const talus_reading *reading, survey *found)
{
    const talus_points *const points = &found->points;
    const talus_units said = reading->desc->units ? reading->desc->units : found->columns.units;
    talus_box joined = found->bounds;
    if (said == TALUS_UNITS_METRES || !talus_could_be_degrees(joined) ||
        joined.east - joined.west < 350)
        return;
    const double middle = (joined.west + joined.east) / 2;
    joined.west = joined.east;
    joined.east = found->bounds.west + 360;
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
        !(said || talus_look_like_degrees(joined, area_a_point(joined, points->count))))
        return;
    for (size_t i = 0; i < points->count; i++)
        points->x[i] += (points->x[i] >= middle ? 0 : 360) - back;
    found->bounds = talus_points_bounds(points);
}

static bool measure(const talus_reading *reading, survey *found)
{
    const talus_box box = found->bounds = talus_points_bounds(&found->points);
    if (box.east - box.west < 1e-12 || box.north - box.south < 1e-12)
        return refuse_line(reading, found->points.count);
    return true;
}

static talus_vec2 metres_a_unit(const survey *found)
{
    return talus_units_metres(found->units, (found->bounds.south + found->bounds.north) / 2);
}

/* Begins a terrain whose outermost samples lie on the points' bounds. */
static bool begin_over(talus_reading *reading, const survey *found, int width, int height)
{
    const talus_box box = found->bounds;
    if (!talus_reading_begin(reading, width, height))
        return false;
    const talus_affine frame = {{box.west, box.north},
                                {(box.east - box.west) / (width - 1), 0},
                                {0, (box.south - box.north) / (height - 1)}};
    talus_reading_set_transform(reading, frame, metres_a_unit(found));
    reading->terrain->georeference.degrees_per_unit = found->units == TALUS_UNITS_DEGREES ? 1 : 0;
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

static bool land_on_lattice(talus_reading *reading, const survey *found,
                            const talus_lattice *lattice)
{
    if (stops_short(&found->points, lattice)) {
        if (!talus_reading_ends_with_line_end(reading))
            return talus_reading_cut_off(reading);
        talus_reading_warn(reading, "the lattice's last line stops short: is the file cut off?");
    }
    talus_reading_note(reading, "%zu points lie on a lattice of %dx%d", found->points.count,
                       lattice->width, lattice->height);
    if (lattice->taken < found->points.count)
        talus_reading_note(reading, "%zu of them repeat a place: took the mean height there",
                           found->points.count - lattice->taken);
    return talus_reading_accept(reading, TALUS_KEY_UNITS, "a full lattice") &&
           begin_over(reading, found, lattice->width, lattice->height) &&
           talus_lattice_fill(lattice, &found->points, reading->terrain, reading->error) &&
           talus_voids_fill(reading->terrain, reading->desc->compute,
                            talus_reading_stage(reading, 0.95), reading->error);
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
static bool begin_grid(talus_reading *reading, const survey *found)
{
    const talus_vec2 metres = metres_a_unit(found);
    const double across = (found->bounds.east - found->bounds.west) * metres.x;
    const double down = (found->bounds.north - found->bounds.south) * metres.y;
    const double longer = talus_max(across, down), count = (double)found->points.count;
    const double spacings = longer / sqrt(across * down / count);
    const double cells =
        reading->desc->grid
            ? reading->desc->grid - 1
            : round(talus_clamp(CELLS_A_SPACING * spacings, FEWEST_ALONG - 1, MOST_ALONG - 1));
    const int width = 1 + (int)talus_max(round(cells * across / longer), 1);
    const int height = 1 + (int)talus_max(round(cells * down / longer), 1);
    return talus_memory_suffices(count * TALUS_SCATTER_BYTES_A_POINT, reading->error) &&
           begin_over(reading, found, width, height);
}

static bool grid_scattered(talus_reading *reading, survey *found)
{
    talus_points *const points = &found->points;
    const size_t all = points->count;
    drop_heightless(points);
    const talus_plane plane = talus_plane_fit(points);
    if (talus_plane_breadth(&plane) < THINNEST)
        return refuse_line(reading, points->count);
    if (points->count < all)
        talus_reading_note(reading, "left out %zu points with no height", all - points->count);
    if ((points->count < all && !measure(reading, found)) || !begin_grid(reading, found))
        return false;
    talus_terrain *const terrain = reading->terrain;
    talus_reading_note(reading, "interpolated %zu scattered points to %dx%d%s", points->count,
                       terrain->width, terrain->height,
                       reading->desc->grid ? "" : "; grid= sets the longer side");
    const talus_affine frame = terrain->georeference.transform;
    for (size_t i = 0; i < points->count; i++) {
        points->x[i] = (points->x[i] - frame.origin.x) / frame.column.x;
        points->y[i] = (points->y[i] - frame.origin.y) / frame.row.y;
    }
    return talus_scatter_grid(terrain, points, reading->desc->compute,
                              talus_reading_stage(reading, 0.97), reading->error);
}

static bool make_terrain(talus_reading *reading, survey *found)
{
    const talus_points *const points = &found->points;
    talus_reading_mark_nodata(reading, points->z, points->count);
    reading->settled = true;
    if (found->columns.is_depth && reading->desc->z_scale == 0 &&
        talus_range_of(points->z, points->count).low >= 0)
        talus_reading_warn(reading, "took the depths as heights; zscale=-1 turns them downwards");
    if (!measure(reading, found))
        return false;
    join_longitudes(reading, found);
    talus_lattice lattice;
    if (!talus_units_decide(reading, found->bounds, area_a_point(found->bounds, points->count),
                            found->columns.units, &found->units) ||
        !talus_reading_report(reading, 1) ||
        !talus_lattice_find(&lattice, points, found->bounds, reading->error) ||
        !talus_reading_report(reading, 1))
        return false;
    /* A lattice with gaps may be meant as scattered points, and `grid=` says that it is. */
    const bool full = lattice.taken == (size_t)lattice.width * (size_t)lattice.height;
    if (lattice.width > 0 && (full || !reading->desc->grid))
        return land_on_lattice(reading, found, &lattice);
    return grid_scattered(reading, found);
}

bool talus_xyz_read(talus_reading *reading)
{
    survey found = {0};
    const bool read =
        talus_reading_accept(reading, TALUS_KEY_UNITS | TALUS_KEY_GRID, "a list of points") &&
        talus_text_read_points(reading, &found.points, &found.columns) &&
        make_terrain(reading, &found);
    talus_points_release(&found.points);
    return read;
}
