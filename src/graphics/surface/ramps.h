/* The colourings that show a measurement: their scale, their ramps, and the albedo from those. */
#ifndef TALUS_GRAPHICS_SURFACE_RAMPS_H
#define TALUS_GRAPHICS_SURFACE_RAMPS_H

#include "graphics/surface/climate.h"
#include "talus/colouring.h"
#include "terrain/jacobian.h"

enum { TALUS_RAMP_STEPS = 512 };

/* All zeros is the natural colouring. */
typedef struct talus_ramps {
    talus_colour_scale scale;
    float slope_gain; /* as in talus_climate */
    talus_rgba land[TALUS_RAMP_STEPS], sea[TALUS_RAMP_STEPS];
} talus_ramps;

/* Chooses the scale for the terrain as it is now. Returns whether any colour may have changed. */
bool talus_ramps_fit(talus_ramps *ramps, talus_colouring colouring, const talus_terrain *terrain,
                     const talus_climate *climate);

talus_rgba talus_ramps_colour(const talus_ramps *ramps, double value);

/* The colours of a row of samples, `step` apart from `samples.column` on, and clamped to the
 * terrain. `samples.width` is their number. `jacobian` is that of a point near them. */
void talus_ramps_row(talus_rgba *colours, const talus_ramps *ramps, const talus_terrain *terrain,
                     const talus_jacobian *jacobian, talus_region samples, int step);

#endif
