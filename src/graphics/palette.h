/* The colour scales of the tints and of the diff view, and of their legends. */
#ifndef TALUS_GRAPHICS_PALETTE_H
#define TALUS_GRAPHICS_PALETTE_H

#include "talus/base.h"

typedef enum palette {
    PALETTE_RAINBOW,  /* neighbouring steps are easy to tell apart */
    PALETTE_HEAT,     /* blue, through yellow, to red and purple */
    PALETTE_DIVERGING /* blue, through grey at a half, to red */
} palette;

/* `fraction` runs from 0 to 1. */
talus_rgba palette_colour(palette scale, double fraction);

#endif
