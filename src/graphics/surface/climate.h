/* What kind of country a terrain is, judged from a sparse survey of its heights. Every figure is
 * rounded coarsely, so that an edit seldom changes one and the colours elsewhere stay as they are.
 */
#ifndef TALUS_GRAPHICS_SURFACE_CLIMATE_H
#define TALUS_GRAPHICS_SURFACE_CLIMATE_H

#include "talus/terrain.h"

typedef struct talus_climate {
    float low, relief; /* the heights of nearly all the land, from `low` to `low + relief` */
    float steep;       /* the gradient at which soil gives way to rock */
    float alpine;      /* from 0 for lowland to 1 for peaks above the snow line */
    float arid;        /* from 0 to 1 for a tableland cut by canyons */
    float sea_depth;   /* how far the sea goes below height 0; negative if there is no sea */
    float quantum;     /* 1 if the heights were rounded to whole numbers, and else 0 */
} talus_climate;

talus_climate talus_climate_of(const talus_terrain *terrain);

bool talus_climate_equal(const talus_climate *a, const talus_climate *b);

#endif
