/* Triangulated irregular networks: meshes of a whole terrain with few triangles for their error,
 * for printers and game engines.
 *
 * - Every vertex is a sample. There are no cracks and no T-junctions, within a tile or between two.
 * - Seen from above, no triangle is more than TALUS_TIN_MAX_ASPECT times as long as it is high.
 *   Cells more than 4 times as long as they are wide count as 4 to 1 in this.
 * - With TALUS_VOIDS_HOLE, the triangles cover exactly the cells that have data at all 4 corners.
 */
#ifndef TALUS_TIN_H
#define TALUS_TIN_H

#include "talus/terrain.h"

#define TALUS_TIN_MAX_ASPECT 10

typedef struct talus_tin talus_tin;

typedef struct talus_tin_desc {
    size_t size; /* sizeof(talus_tin_desc) */
    /* The most that a sample may lie above or below the mesh, in height units; 0: not at all. */
    double error;
    /* The most triangles in all the tiles together; 0: no limit. It overrules `error`, and if no
     * mesh fits otherwise, the limit on shape too. */
    size_t max_triangles;
    int tile_columns, tile_rows; /* 0: 1. Tiles differ in size by one cell at most. */
    talus_compute compute;
    talus_progress progress;
} talus_tin_desc;

typedef struct talus_tin_info {
    size_t triangles; /* in all the tiles */
    double error;     /* the furthest that any sample lies from the mesh, as measured */
    int tile_columns, tile_rows;
} talus_tin_info;

typedef struct talus_tin_tile {
    talus_region region; /* its samples; neighbours share a row or a column of them */
    /* In the terrain's world coordinates and sample numbers. Along a shared edge, neighbours have
     * the same vertices, bit for bit. A tile that is all hole has no triangles. */
    talus_arrays arrays;
} talus_tin_tile;

/* Meshes the terrain as it is now, and keeps no pointer to it. `desc` may be NULL. Fails with
 * TALUS_ERROR_ARGUMENT for a bad error, more tiles than cells, or fewer triangles than the outlines
 * of the tiles and holes need; or with TALUS_ERROR_LIMIT, TALUS_ERROR_MEMORY or
 * TALUS_ERROR_CANCELLED. */
TALUS_API talus_tin *talus_tin_create(const talus_terrain *terrain, const talus_tin_desc *desc,
                                      talus_error *error);

TALUS_API void talus_tin_destroy(talus_tin *tin);

TALUS_API talus_tin_info talus_tin_describe(const talus_tin *tin);

/* Tile 0, 0 is in the north-west, and is the whole mesh if no tiles were asked for. Its pointers
 * live as long as the TIN. All zeros if there is no such tile. */
TALUS_API talus_tin_tile talus_tin_tile_at(const talus_tin *tin, int column, int row);

#endif
