/* Where each point of a terrain lies in another CRS. A grid of nodes is converted exactly, and
 * positions between them are interpolated, also across the date line and round a pole. */
#ifndef TALUS_TERRAIN_IO_WARP_GRID_H
#define TALUS_TERRAIN_IO_WARP_GRID_H

#include "math/affine.h"

enum { TALUS_WARP_CELLS = 128, TALUS_WARP_NODES = TALUS_WARP_CELLS + 1 };

typedef struct talus_warp_cell {
    talus_vec2 corners[4]; /* north-west, north-east, south-west, south-east, with x continuous */
    talus_box bounds;      /* empty if a corner could not be converted */
    bool polar;            /* longitude changes too fast in it to be interpolated */
    talus_vec3 normals[4]; /* of a polar cell's corners */
} talus_warp_cell;

typedef struct talus_warp_grid {
    /* Spread evenly over the terrain, north row first. NaN where there is no position. */
    talus_vec2 nodes[TALUS_WARP_NODES * TALUS_WARP_NODES];
    double period;     /* after which x repeats, such as 360 for degrees; or 0 */
    bool may_be_polar; /* the nodes are longitudes and latitudes of a projected terrain */
    talus_warp_cell cells[TALUS_WARP_CELLS * TALUS_WARP_CELLS];
    talus_box bounds;
} talus_warp_grid;

/* Once the nodes are set: makes their x continuous, and works out the cells and bounds. */
void talus_warp_grid_finish(talus_warp_grid *grid);

/* `u` and `v` run from 0 to 1 across the cell, eastwards and southwards. */
talus_vec2 talus_warp_cell_at(const talus_warp_grid *grid, const talus_warp_cell *cell, double u,
                              double v);

#endif
