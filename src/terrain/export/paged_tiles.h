/* What an export needs of a paged terrain, which it reads one tile at a time. */
#ifndef TALUS_TERRAIN_EXPORT_PAGED_TILES_H
#define TALUS_TERRAIN_EXPORT_PAGED_TILES_H

#include "talus/paged.h"
#include "talus/tin.h"

/* Fails, naming tiles that would do, unless a tile of a grid of so many cells fits in the memory
 * limit. `columns` and `rows` may be 0. */
bool talus_paged_tiles_fit(const talus_paged *paged, int cells_across, int cells_down, int columns,
                           int rows, double bytes_a_sample, talus_error *error);

/* Some samples of level 0, with one more all round, so that their normals are the whole's. */
typedef struct talus_surrounded {
    talus_terrain *terrain; /* has the whole's range of heights */
    talus_region region;    /* that it holds, in the whole */
} talus_surrounded;

bool talus_surrounded_read(talus_surrounded *samples, const talus_paged *paged, talus_region region,
                           talus_error *error);

typedef struct talus_meshed_tile {
    talus_surrounded samples;
    talus_arrays arrays; /* in the whole's world, with the sample numbers of `samples` */
    talus_tin *tin;
    float *positions;
    uint32_t *numbers;
} talus_meshed_tile;

/* Meshes one of the description's tiles. Release the result also after a failure. */
bool talus_meshed_tile_make(talus_meshed_tile *tile, const talus_paged *paged,
                            const talus_tin_desc *desc, int column, int row, talus_error *error);
void talus_meshed_tile_release(talus_meshed_tile *tile);

#endif
