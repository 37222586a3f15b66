/* The overlay's bound on the error in pixels. Measuring every triangle in every frame would take
 * longer than the mesh does, and show in the times beside it. So a window measures a part at a
 * time, and in flight the bound is up to half a second old. */
#ifndef TALUS_GRAPHICS_ERROR_BOUND_H
#define TALUS_GRAPHICS_ERROR_BOUND_H

#include "graphics/render_settings.h"

enum { ERROR_BOUND_PARTS = 32 };

/* All zeros has measured nothing. */
typedef struct error_bound {
    uint64_t revision; /* the morph's, at the last call */
    double parts[ERROR_BOUND_PARTS];
    int next;  /* the part that was measured longest ago */
    int stale; /* how many were measured before the morph last changed */
} error_bound;

double error_bound_update(error_bound *bound, const talus_morph *morph,
                          const render_settings *settings);

#endif
