/* The ground at a point. */
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/facet.h"
#include "terrain/vertex_attributes.h"

/* A point as its cell, and its offset east and south of that cell's north-west corner. */
typedef struct cell_point {
    int column, row;
    double u, v; /* from 0 to 1 */
} cell_point;

/* The terrain's nearest point. This does not read the exaggeration. */
static inline cell_point locate(const talus_terrain *terrain, double x, double y)
{
    const double east = talus_clamp(talus_column_at(terrain, x), 0, terrain->width - 1);
    const double south = talus_clamp(talus_row_at(terrain, y), 0, terrain->height - 1);
    const int column = talus_mini((int)east, terrain->width - 2);
    const int row = talus_mini((int)south, terrain->height - 2);
    return (cell_point){column, row, east - column, south - row};
}

bool talus_terrain_contains(const talus_terrain *terrain, double x, double y)
{
    /* The edge counts as inside, also when its coordinate was rounded on the way here. */
    const double half = 0.5 * (1 + 1e-9);
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return terrain && fabs(x) <= extent.x * half && fabs(y) <= extent.y * half;
}

static inline double elevation_at(const talus_terrain *terrain, double x, double y)
{
    const cell_point at = locate(terrain, x, y);
    const talus_facet facet = talus_facet_at(terrain, at.column, at.row, at.u, at.v);
    return facet.base + facet.east * at.u + facet.south * at.v;
}

double talus_terrain_elevation(const talus_terrain *terrain, double x, double y)
{
    return terrain ? elevation_at(terrain, x, y) : 0;
}

double talus_terrain_height(const talus_terrain *terrain, double x, double y)
{
    return terrain ? elevation_at(terrain, x, y) * terrain->exaggeration : 0;
}

bool talus_terrain_is_invented(const talus_terrain *terrain, double x, double y)
{
    if (!terrain || terrain->void_count == 0)
        return false;
    const cell_point at = locate(terrain, x, y);
    const talus_height_view view = talus_terrain_heights(terrain);
    for (int corner = 0; corner < 4; corner++) {
        const int column = at.column + corner % 2, row = at.row + corner / 2;
        const double across = fabs(at.column + at.u - column), down = fabs(at.row + at.v - row);
        /* The corner's barycentric weight. The diagonals join the samples whose sum is even. */
        const double weight =
            1 - ((column + row) % 2 == 0 ? talus_max(across, down) : across + down);
        if (weight > TALUS_GRID_TOLERANCE && talus_height_is_void(&view, column, row))
            return true;
    }
    return false;
}

talus_vec3 talus_terrain_normal(const talus_terrain *terrain, double x, double y)
{
    if (!terrain)
        return (talus_vec3){0};
    const cell_point at = locate(terrain, x, y);
    const talus_facet facet = talus_facet_at(terrain, at.column, at.row, at.u, at.v);
    return talus_vec3_unit((talus_vec3){-facet.east * terrain->exaggeration / terrain->cell_x,
                                        facet.south * terrain->exaggeration / terrain->cell_y, 1});
}

talus_vec3 talus_terrain_smooth_normal(const talus_terrain *terrain, double x, double y)
{
    if (!terrain)
        return (talus_vec3){0};
    const cell_point at = locate(terrain, x, y);
    talus_vec3 along_row[2];
    for (int k = 0; k < 2; k++)
        along_row[k] =
            talus_vec3_mix(talus_vertex_normal(terrain, at.column, at.row + k),
                           talus_vertex_normal(terrain, at.column + 1, at.row + k), at.u);
    return talus_vec3_unit(talus_vec3_mix(along_row[0], along_row[1], at.v));
}
