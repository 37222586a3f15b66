/* The overview of a paged terrain answers queries from finer ground than its own samples. So the
 * code that moves cameras and places things serves both kinds of terrain. */
#ifndef TALUS_TERRAIN_FINE_GROUND_H
#define TALUS_TERRAIN_FINE_GROUND_H

#include "math/scalar.h"
#include "terrain/terrain.h"

/* A point as its cell, and its offset east and south of that cell's north-west corner. */
typedef struct talus_cell_point {
    int column, row;
    double u, v; /* from 0 to 1 */
} talus_cell_point;

/* The heights round a point. One that is kept from the last point makes a near one quick to find.
 */
typedef struct talus_ground_piece {
    talus_height_view heights;
    int level;
    talus_region cells; /* of level 0, in which there is nothing finer; empty at first */
} talus_ground_piece;

typedef struct talus_fine_ground {
    void *user;
    talus_vec2 cell; /* of level 0 */
    /* For the terrain's nearest point. The cell is one of piece->heights. */
    talus_cell_point (*locate)(void *user, double x, double y, talus_ground_piece *piece);
    bool (*ray)(void *user, talus_vec3 origin, talus_vec3 direction, double max_length,
                talus_vec3 *hit);
} talus_fine_ground;

static inline talus_vec2 talus_finest_cell(const talus_terrain *terrain)
{
    return terrain->fine ? terrain->fine->cell : (talus_vec2){terrain->cell_x, terrain->cell_y};
}

static inline double talus_shortest_cell_side(const talus_terrain *terrain)
{
    return fmin(talus_finest_cell(terrain).x, talus_finest_cell(terrain).y);
}

/* The nearest point among the terrain's own cells. */
static inline talus_cell_point talus_cell_point_at(const talus_terrain *terrain, double column,
                                                   double row)
{
    const double east = talus_clamp(column, 0, terrain->width - 1);
    const double south = talus_clamp(row, 0, terrain->height - 1);
    const int i = talus_mini((int)east, terrain->width - 2);
    const int j = talus_mini((int)south, terrain->height - 2);
    return (talus_cell_point){i, j, east - i, south - j};
}

/* For any terrain. This does not read the exaggeration. */
static inline talus_cell_point talus_ground_locate(const talus_terrain *terrain, double x, double y,
                                                   talus_ground_piece *piece)
{
    if (terrain->fine)
        return terrain->fine->locate(terrain->fine->user, x, y, piece);
    piece->heights = (talus_height_view){talus_terrain_whole(terrain), (size_t)terrain->width,
                                         terrain->heights, terrain->voids};
    return talus_cell_point_at(terrain, talus_column_at(terrain, x), talus_row_at(terrain, y));
}

/* Exact where the cell's four corners are equal. */
static inline double talus_bilinear_height(const talus_height_view *view, talus_cell_point at)
{
    const float *const north = talus_heights_from(view, at.column, at.row);
    const float *const south = north + view->stride;
    const double top = north[0] + ((double)north[1] - north[0]) * at.u;
    const double bottom = south[0] + ((double)south[1] - south[0]) * at.u;
    return top + (bottom - top) * at.v;
}

#endif
