/* Terrain from a table in text: a list of points, or a grid of heights. A grid's first row and
 * first column may be labels, and the labels may be coordinates. */
#include "terrain/io/formats.h"

#include "terrain/io/table_cells.h"
#include "terrain/io/text_points.h"
#include "terrain/io/units.h"

#include <math.h>
#include <string.h>

/* The first row or the first column, and the two that lie beside it. */
typedef struct edge {
    const double *labels;
    const float *values; /* at the first label */
    size_t count;
    size_t along, inward; /* strides in `values` */
    size_t depth;         /* how many rows or columns there are, this one included */
} edge;

/* The straight line from an edge's first label to its last. A few may be missing. */
typedef struct trend {
    double start, step; /* at place 0, and from one place to the next */
    bool monotonic, even;
} trend;

static trend trend_of(const edge *side)
{
    const double *const labels = side->labels;
    size_t first = 0, last = side->count - 1, present = 1;
    while (first < last && isnan(labels[first]))
        first++;
    while (first < last && isnan(labels[last]))
        last--;
    if (first == last)
        return (trend){0};
    const double step = (labels[last] - labels[first]) / (double)(last - first);
    trend line = {labels[first] - step * (double)first, step, true, true};
    for (size_t before = first, i = first + 1; i <= last; i++) {
        if (isnan(labels[i]))
            continue;
        const double rise = (labels[i] - labels[before]) / (double)(i - before);
        line.monotonic &= rise * step > 0;
        line.even &= fabs(rise - step) < fabs(step) / 20;
        before = i;
        present++;
    }
    return 10 * present >= 9 * side->count ? line : (trend){0};
}

/* Whether it counts rows or columns, as 0, 1, 2 or a part of that. */
static bool is_index(trend line)
{
    return line.even && line.step == 1 && line.start == floor(line.start) && line.start >= 0 &&
           line.start < TALUS_MAX_SIDE;
}

/* The value at a label's place, so many lines in from the edge, or NaN. */
static double beside(const edge *side, size_t label, size_t lines)
{
    if (label >= side->count || lines >= side->depth)
        return NAN;
    const double value = side->values[label * side->along + lines * side->inward];
    return talus_is_customary_nodata(value) ? NAN : value;
}

/* The step from the edge to the line beside it, over the ground's steps from there on. */
static double jump_of(const edge *side)
{
    double outer = 0, inner = 0;
    for (size_t i = 0; i < side->count; i++) {
        const double first = beside(side, i, 1);
        const double step = fabs(beside(side, i, 2) - first) + fabs(beside(side, i + 1, 1) - first);
        if (!isnan(step + side->labels[i])) {
            outer += fabs(first - side->labels[i]);
            inner += step / 2;
        }
    }
    return outer > 0 ? outer / inner : 0;
}

/* Whether the line beside the edge rises evenly too, as it does on a plane. */
static bool is_even_beside(const edge *side)
{
    for (size_t i = 2; i < side->count; i++)
        if (fabs(beside(side, i, 1) - 2 * beside(side, i - 1, 1) + beside(side, i - 2, 1)) > 1e-3)
            return false;
    return true;
}

/* Ground may rise evenly along an edge, but then it does not also jump away from it. */
static bool is_labels(const edge *side, bool corner_is_empty)
{
    const double jump = jump_of(side);
    const trend line = trend_of(side);
    if (!line.even)
        return line.monotonic && side->count > (corner_is_empty ? 2U : 7U) && jump > 20;
    if (corner_is_empty)
        return is_index(line) || jump > 2;
    if (is_index(line) && line.start <= 2 && side->count > 3 && !is_even_beside(side))
        return true;
    return side->count > 2 && jump > (is_index(line) ? 3 : 8);
}

static edge top_edge(const talus_table_cells *cells, size_t first)
{
    return (edge){cells->top + first,     cells->values + first,
                  cells->columns - first, 1,
                  cells->columns,         cells->rows};
}

static edge left_edge(const talus_table_cells *cells, size_t first)
{
    return (edge){cells->left + first,
                  cells->values + first * cells->columns,
                  cells->rows - first,
                  cells->columns,
                  1,
                  cells->columns};
}

/* A grid within the cells. */
typedef struct grid {
    const talus_table_cells *cells;
    size_t first_row, first_column;
    edge top, left;
} grid;

static grid find_grid(const talus_table_cells *cells)
{
    const bool no_corner = isnan(cells->top[0]) && (!cells->has_names || !cells->corner[0]);
    const edge top = top_edge(cells, 1);
    const bool header = cells->has_names || is_labels(&top, no_corner);
    const edge left = left_edge(cells, header);
    const bool labels = cells->left_words + 1 >= cells->rows || (cells->has_names && no_corner) ||
                        is_labels(&left, header && no_corner);
    return (grid){cells, header, labels, top_edge(cells, labels), left};
}

static float grid_value(const grid *table, size_t column, size_t row)
{
    const talus_table_cells *const cells = table->cells;
    return cells->values[(table->first_row + row) * cells->columns + table->first_column + column];
}

/* The axis that the corner names for the first column, as "y" or "lat\lon" does. A lone X is what
 * R calls any column without a name. */
static talus_axis corner_axis(const char *corner, talus_point_labels *labels)
{
    const char *const end = corner + strcspn(corner, "/\\");
    return strcmp(corner, "X") == 0
               ? TALUS_AXES
               : talus_axis_of_name((talus_field){corner, (size_t)(end - corner)}, labels);
}

static bool is_within_limits(const edge *side)
{
    for (size_t i = 0; i < side->count; i++)
        if (!(fabs(side->labels[i]) <= TALUS_MAX_COORDINATE))
            return false;
    return true;
}

static bool has_coordinates(const grid *table)
{
    const trend top = trend_of(&table->top), left = trend_of(&table->left);
    return table->first_row && table->first_column && is_within_limits(&table->top) &&
           is_within_limits(&table->left) && top.monotonic && left.monotonic &&
           (!is_index(top) || !is_index(left) ||
            corner_axis(table->cells->corner, &(talus_point_labels){0}) < TALUS_AXIS_Z);
}

static bool place_by_coordinates(talus_loader *loader, const grid *table)
{
    talus_point_file file = {0};
    const bool x_is_left = corner_axis(table->cells->corner, &file.labels) == TALUS_AXIS_X;
    talus_loader_note(loader, "took its first row as %s, and its first column as %s",
                      x_is_left ? "y" : "x", x_is_left ? "x" : "y");
    bool placed =
        talus_point_file_allocate(&file, table->top.count * table->left.count, loader->error);
    for (size_t row = 0; placed && row < table->left.count; row++)
        for (size_t column = 0; column < table->top.count; column++) {
            const double top = table->top.labels[column], left = table->left.labels[row];
            const talus_vec3 point = {x_is_left ? left : top, x_is_left ? top : left,
                                      grid_value(table, column, row)};
            talus_point_file_add(&file, point, table->cells->lines[table->first_row + row]);
        }
    placed = placed && talus_point_file_to_terrain(loader, &file);
    talus_point_file_release(&file);
    return placed;
}

static bool make_terrain(talus_loader *loader, const talus_table_cells *cells)
{
    const grid table = find_grid(cells);
    const talus_error *const word = &cells->left_word_error;
    if (!table.first_column && word->code != TALUS_OK)
        return talus_fail(loader->error, word->code, "%s", word->message);
    if (has_coordinates(&table))
        return place_by_coordinates(loader, &table);
    const size_t width = table.top.count, height = table.left.count;
    if (!talus_loader_allow_options(loader, TALUS_KEY_LAYOUT, "a table of heights") ||
        !talus_loader_begin_terrain(loader, (int64_t)width, (int64_t)height))
        return false;
    static const char *const LABELS[2][2] = {
        {"", ", with labels in its first column"},
        {", with labels in its first row", ", with labels in its first row and column"}};
    talus_loader_note(loader, "took it as a table of heights%s",
                      LABELS[table.first_row][table.first_column]);
    for (size_t row = 0; row < height; row++)
        for (size_t column = 0; column < width; column++)
            loader->terrain->heights[row * width + column] = grid_value(&table, column, row);
    return true;
}

static bool read_grid(talus_loader *loader, const talus_table_shape *shape)
{
    talus_table_cells cells;
    const bool read = talus_table_cells_read(loader, shape, &cells) && make_terrain(loader, &cells);
    talus_table_cells_release(&cells);
    return read;
}

static bool read_points(talus_loader *loader, bool *names_unit)
{
    talus_point_file file = {0};
    const bool read =
        talus_text_read_points(loader, &file) && talus_point_file_to_terrain(loader, &file);
    *names_unit = file.labels.metres[TALUS_AXIS_X] + file.labels.metres[TALUS_AXIS_Z] > 0;
    talus_point_file_release(&file);
    return read;
}

bool talus_table_read(talus_loader *loader)
{
    talus_table_shape shape;
    bool names_unit = false;
    if (!talus_loader_allow_options(loader, TALUS_POINT_KEYS, "a table of numbers") ||
        !talus_table_shape_find(loader, &shape) ||
        !(shape.layout == TALUS_LAYOUT_GRID ? read_grid(loader, &shape)
                                            : read_points(loader, &names_unit)))
        return false;
    if (shape.feet_line && !names_unit && loader->desc->z_scale == 0)
        talus_loader_warn(loader, "line %zu speaks of feet: if the heights are, add zscale=0.3048",
                          shape.feet_line);
    return true;
}
