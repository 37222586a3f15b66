/* The ground at a point. */
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/facet.h"
#include "terrain/vertex_attributes.h"

/* Among the terrain's own samples, even if it has finer ground. */
static inline talus_cell_point locate(const talus_terrain *terrain, double x, double y)
{
    return talus_cell_point_at(terrain, talus_column_at(terrain, x), talus_row_at(terrain, y));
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
    talus_ground_piece piece = {0};
    const talus_cell_point at = talus_ground_locate(terrain, x, y, &piece);
    return talus_facet_height(&piece.heights, at);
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
    if (!terrain || (terrain->void_count == 0 && !terrain->fine))
        return false;
    talus_ground_piece piece = {0};
    const talus_cell_point at = talus_ground_locate(terrain, x, y, &piece);
    for (int corner = 0; corner < 4; corner++) {
        const int column = at.column + corner % 2, row = at.row + corner / 2;
        const double across = fabs(at.column + at.u - column), down = fabs(at.row + at.v - row);
        /* The corner's barycentric weight. The diagonals join the samples whose sum is even. */
        const double weight =
            1 - ((column + row) % 2 == 0 ? talus_max(across, down) : across + down);
        if (weight > TALUS_GRID_TOLERANCE && talus_height_is_void(&piece.heights, column, row))
            return true;
    }
    return false;
}

talus_vec3 talus_terrain_normal(const talus_terrain *terrain, double x, double y)
{
    if (!terrain)
        return (talus_vec3){0};
    const talus_cell_point at = locate(terrain, x, y);
    const talus_facet facet = talus_facet_at(terrain, at.column, at.row, at.u, at.v);
    return talus_vec3_unit((talus_vec3){-facet.east * terrain->exaggeration / terrain->cell_x,
                                        facet.south * terrain->exaggeration / terrain->cell_y, 1});
}

talus_vec3 talus_terrain_smooth_normal(const talus_terrain *terrain, double x, double y)
{
    if (!terrain)
        return (talus_vec3){0};
    const talus_cell_point at = locate(terrain, x, y);
    talus_vec3 along_row[2];
    for (int k = 0; k < 2; k++)
        along_row[k] =
            talus_vec3_mix(talus_vertex_normal(terrain, at.column, at.row + k),
                           talus_vertex_normal(terrain, at.column + 1, at.row + k), at.u);
    return talus_vec3_unit(talus_vec3_mix(along_row[0], along_row[1], at.v));
}
