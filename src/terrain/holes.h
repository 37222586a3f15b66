/* Which cells are holes: a bit for each cell, and a summary of each block of 32x32. */
#ifndef TALUS_TERRAIN_HOLES_H
#define TALUS_TERRAIN_HOLES_H

#include "talus/voids.h"

/* All zeros for a terrain that never had voids. */
typedef struct talus_holes {
    int columns, rows;    /* of cells */
    uint8_t *large_voids; /* a bit a sample: see large_voids.h. Edits only clear them */
    uint32_t *words;      /* as in talus_hole_view */
    size_t stride;        /* words in a row of cells, and so blocks in a row of blocks */
    uint8_t *blocks;      /* whether each has any hole, and any ground */
    size_t blocks_with_holes;
} talus_holes;

/* In these two, the view is of the whole terrain. After talus_holes_create there are no holes yet.
 */
bool talus_holes_create(talus_holes *holes, const talus_height_view *view, talus_error *error);

/* Follows the mode, and the void bits of a region of samples. */
void talus_holes_update(talus_holes *holes, const talus_height_view *view, talus_void_mode mode,
                        talus_region samples);

void talus_holes_release(talus_holes *holes);

/* A bit for each sample, set for those of `voids` that make holes in this mode; or NULL. */
const uint8_t *talus_holes_hidden(const talus_holes *holes, const uint8_t *voids,
                                  talus_void_mode mode);

/* `holes` must have been created for a terrain with voids. */
talus_hole_share talus_holes_in(const talus_holes *holes, talus_region cells);

#endif
