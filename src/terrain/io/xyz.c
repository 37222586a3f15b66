/* Terrain from a text file of points, which either lie on a lattice or are scattered. */
#include "terrain/io/formats.h"

#include "math/scalar.h"
#include "terrain/io/text.h"
#include "terrain/io/units.h"
#include "terrain/lattice.h"
#include "terrain/scatter.h"
#include "terrain/voids.h"
#include "util/memory.h"

enum { MIN_DEFAULT_SIDE = 257, MAX_DEFAULT_SIDE = 8193, CELLS_PER_SPACING = 2 };

static const double MIN_BREADTH = 1e-3; /* points whose breadth is less lie on a line */

typedef struct point_file {
    talus_points points;
    talus_text_columns columns;
    talus_box bounds;
    talus_units units;
} point_file;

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
                      "its %zu points lie on one line, so they cover no ground", count);
}

/* Longitudes that straddle the date line, or Greenwich when they run to 360, are shifted by 360 so
 * as to be continuous. */
static void unwrap_longitudes(const talus_loader *loader, point_file *file)
{
    const talus_points *const points = &file->points;
    const talus_units stated = loader->desc->units ? loader->desc->units : file->columns.units;
    talus_box joined = file->bounds;
    if (stated == TALUS_UNITS_METRES || !talus_could_be_degrees(joined) ||
        joined.east - joined.west < 350)
        return;
    const double middle = (joined.west + joined.east) / 2;
    joined.west = joined.east;
    joined.east = file->bounds.west + 360;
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
    file->bounds = talus_points_bounds(points);
}

static bool find_bounds(const talus_loader *loader, point_file *file)
{
    const talus_box box = file->bounds = talus_points_bounds(&file->points);
    if (box.east - box.west < 1e-12 || box.north - box.south < 1e-12)
        return refuse_collinear(loader, file->points.count);
    return true;
}

static talus_vec2 metres_per_unit(const point_file *file)
{
    return talus_units_metres(file->units, (file->bounds.south + file->bounds.north) / 2);
}

/* Begins a terrain whose outermost samples lie on the points' bounds. */
static bool begin_over(talus_loader *loader, const point_file *file, int width, int height)
{
    const talus_box box = file->bounds;
    if (!talus_loader_begin_terrain(loader, width, height))
        return false;
    const talus_affine transform = {{box.west, box.north},
                                    {(box.east - box.west) / (width - 1), 0},
                                    {0, (box.south - box.north) / (height - 1)}};
    talus_loader_set_transform(loader, transform, metres_per_unit(file));
    loader->terrain->georeference.degrees_per_unit = file->units == TALUS_UNITS_DEGREES ? 1 : 0;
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

static bool fill_from_lattice(talus_loader *loader, const point_file *file,
                              const talus_lattice *lattice)
{
    if (stops_short(&file->points, lattice)) {
        if (!talus_loader_ends_with_line_end(loader))
            return talus_loader_fail_cut_off(loader);
        talus_loader_warn(loader, "the lattice's last line stops short: is the file cut off?");
    }
    talus_loader_note(loader, "%zu points lie on a lattice of %dx%d", file->points.count,
                      lattice->width, lattice->height);
    if (lattice->taken < file->points.count)
        talus_loader_note(loader, "%zu of them repeat a place: took the mean height there",
                          file->points.count - lattice->taken);
    return talus_loader_allow_options(loader, TALUS_KEY_UNITS, "a full lattice") &&
           begin_over(loader, file, lattice->width, lattice->height) &&
           talus_lattice_fill(lattice, &file->points, loader->terrain, loader->error) &&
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
static bool begin_grid(talus_loader *loader, const point_file *file)
{
    const talus_vec2 metres = metres_per_unit(file);
    const double across = (file->bounds.east - file->bounds.west) * metres.x;
    const double down = (file->bounds.north - file->bounds.south) * metres.y;
    const double longer = talus_max(across, down), count = (double)file->points.count;
    const double spacings = longer / sqrt(across * down / count);
    const double cells = loader->desc->grid
                             ? loader->desc->grid - 1
                             : round(talus_clamp(CELLS_PER_SPACING * spacings, MIN_DEFAULT_SIDE - 1,
                                                 MAX_DEFAULT_SIDE - 1));
    const int width = 1 + (int)talus_max(round(cells * across / longer), 1);
    const int height = 1 + (int)talus_max(round(cells * down / longer), 1);
    return talus_memory_suffices(count * TALUS_SCATTER_BYTES_PER_POINT, loader->error) &&
           begin_over(loader, file, width, height);
}

static bool grid_scattered(talus_loader *loader, point_file *file)
{
    talus_points *const points = &file->points;
    const size_t all = points->count;
    drop_heightless(points);
    const talus_plane plane = talus_plane_fit(points);
    if (talus_plane_breadth(&plane) < MIN_BREADTH)
        return refuse_collinear(loader, points->count);
    if (points->count < all)
        talus_loader_note(loader, "left out %zu points with no height", all - points->count);
    if ((points->count < all && !find_bounds(loader, file)) || !begin_grid(loader, file))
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

static bool make_terrain(talus_loader *loader, point_file *file)
{
    const talus_points *const points = &file->points;
    talus_loader_mark_nodata(loader, points->z, points->count);
    loader->voids_filled = true;
    if (file->columns.is_depth && loader->desc->z_scale == 0 &&
        talus_range_of(points->z, points->count).low >= 0)
        talus_loader_warn(loader, "took the depths as heights; zscale=-1 turns them downwards");
    if (!find_bounds(loader, file))
        return false;
    unwrap_longitudes(loader, file);
    talus_lattice lattice;
    if (!talus_units_decide(loader, file->bounds, area_per_point(file->bounds, points->count),
                            file->columns.units, &file->units) ||
        !talus_loader_report(loader, 1) ||
        !talus_lattice_find(&lattice, points, file->bounds, loader->error) ||
        !talus_loader_report(loader, 1))
        return false;
    /* A lattice with gaps may be meant as scattered points, and `grid=` says that it is. */
    const bool full = lattice.taken == (size_t)lattice.width * (size_t)lattice.height;
    if (lattice.width > 0 && (full || !loader->desc->grid))
        return fill_from_lattice(loader, file, &lattice);
    return grid_scattered(loader, file);
}

bool talus_xyz_read(talus_loader *loader)
{
    point_file file = {0};
    const bool read =
        talus_loader_allow_options(loader, TALUS_KEY_UNITS | TALUS_KEY_GRID, "a list of points") &&
        talus_text_read_points(loader, &file.points, &file.columns) && make_terrain(loader, &file);
    talus_points_release(&file.points);
    return read;
}
