/* Ground that has no data, and water.
 *
 * A *void* is a sample that had no data. Loading gives it a height from the samples round it, so
 * the ground there is *invented*. A *hole* is a cell that is left out because a corner is a void.
 * Cell (column, row) has that sample as its north-west corner. */
#ifndef TALUS_VOIDS_H
#define TALUS_VOIDS_H

#include "talus/terrain.h"

typedef enum talus_void_mode {
    /* The default. Large voids, and those on the terrain's edge, are drawn as holes. Queries and
     * exports use the invented ground. */
    TALUS_VOIDS_AUTO,
    TALUS_VOIDS_FILL, /* there are no holes */
    TALUS_VOIDS_HOLE, /* every void is a hole, for rays and exports too */
    TALUS_VOIDS_SEA   /* voids are water, and have the sea's level as their height */
} talus_void_mode;

typedef enum talus_sea_mode {
    TALUS_SEA_AUTO, /* the default: ground at and below 0 is blue, if it looks like a sea floor */
    TALUS_SEA_OFF,
    TALUS_SEA_LEVEL /* level water is drawn over all lower ground */
} talus_sea_mode;

typedef struct talus_sea {
    talus_sea_mode mode;
    double level; /* in height units; 0 unless the mode is TALUS_SEA_LEVEL */
} talus_sea;

/* These two count as an edit of the whole terrain if anything changes, and setting the old value
 * again undoes them. They fail with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY, changing nothing.
 * The sea changes no query or export, except through TALUS_VOIDS_SEA. */
TALUS_API bool talus_terrain_set_voids(talus_terrain *terrain, talus_void_mode mode,
                                       talus_error *error);
TALUS_API bool talus_terrain_set_sea(talus_terrain *terrain, talus_sea sea, talus_error *error);

TALUS_API talus_void_mode talus_terrain_void_mode(const talus_terrain *terrain);
TALUS_API talus_sea talus_terrain_sea(const talus_terrain *terrain);

/* Whether talus_terrain_height there depends on a void, in any mode. */
TALUS_API bool talus_terrain_is_invented(const talus_terrain *terrain, double x, double y);

typedef enum talus_hole_use {
    TALUS_HOLES_DRAWN, /* those that pictures leave out */
    TALUS_HOLES_CUT    /* those that rays and exports leave out: none unless TALUS_VOIDS_HOLE */
} talus_hole_use;

/* Whether a point of the world is in a hole. A hole's rim counts as ground. Beyond the terrain, the
 * answer is that for the nearest point of its edge. */
TALUS_API bool talus_terrain_is_hole(const talus_terrain *terrain, talus_hole_use use, double x,
                                     double y);

typedef enum talus_hole_share {
    TALUS_NO_HOLES,
    TALUS_SOME_HOLES,
    TALUS_ONLY_HOLES
} talus_hole_share;

/* For a region of cells, cut to the terrain. It is exact, and takes whole blocks of 32x32 cells at
 * a time. */
TALUS_API talus_hole_share talus_terrain_holes_in(const talus_terrain *terrain, talus_hole_use use,
                                                  talus_region cells);

/* A bit for each cell, set for a hole. */
typedef struct talus_hole_view {
    const uint32_t *words; /* north row first, lowest bit first; NULL if there are no holes */
    size_t stride;         /* words in a row */
} talus_hole_view;

/* The view is good until the terrain's next edit. */
TALUS_API talus_hole_view talus_terrain_holes(const talus_terrain *terrain, talus_hole_use use);

/* The cell must be on the terrain. */
static inline bool talus_cell_is_hole(const talus_hole_view *view, int column, int row)
{
    return view->words &&
           (view->words[(size_t)row * view->stride + (size_t)column / 32] >> (column % 32) & 1);
}

#endif
