/* The ground at a point. */
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/facet.h"

typedef struct footing {
    talus_facet facet;
    double u, v;
} footing;

static footing footing_at(const talus_terrain *terrain, double x, double y)
{
    const talus_vec3 grid = talus_world_to_grid(terrain, (talus_vec3){x, y, 0});
    const double east = talus_clamp(grid.x, 0, terrain->width - 1);
    const double south = talus_clamp(grid.y, 0, terrain->height - 1);
    const int column = talus_mini((int)east, terrain->width - 2);
    const int row = talus_mini((int)south, terrain->height - 2);
    const double u = east - column, v = south - row;
    const bool northern = talus_facet_side(column, row, u, v) >= 0;
    return (footing){talus_facet_of(terrain, column, row, northern), u, v};
}

bool talus_terrain_contains(const talus_terrain *terrain, double x, double y)
{
    /* The edge counts as inside, also when its coordinate was rounded on the way here. */
    const double half = 0.5 * (1 + 1e-9);
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return fabs(x) <= extent.x * half && fabs(y) <= extent.y * half;
}

double talus_terrain_height(const talus_terrain *terrain, double x, double y)
{
    const footing at = footing_at(terrain, x, y);
    return (at.facet.base + at.facet.east * at.u + at.facet.south * at.v) * terrain->exaggeration;
}

talus_vec3 talus_terrain_normal(const talus_terrain *terrain, double x, double y)
{
    const talus_facet facet = footing_at(terrain, x, y).facet;
    return talus_vec3_unit((talus_vec3){-facet.east * terrain->exaggeration / terrain->cell_x,
                                        facet.south * terrain->exaggeration / terrain->cell_y, 1});
}
