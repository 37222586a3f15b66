/* The baked maps of a surface, as the renderers read them. */
#ifndef TALUS_GRAPHICS_SURFACE_SURFACE_H
#define TALUS_GRAPHICS_SURFACE_SURFACE_H

#include "graphics/surface/climate.h"
#include "talus/shading.h"
#include "util/changes.h"

/* All that depends on the sun, kept apart so that another thread can bake the next one. */
struct talus_lighting {
    talus_sun sun;
    /* Texel (i, j) lies on sample (i * step_x, j * step_y), clamped to the terrain.
     * r: the cosine between the ground's normal and the sun. g: how much of the sun is in sight.
     * b: how much of the sky is. a: the ground type, from 0 for soil to 255 for bare rock. */
    talus_image light;
    talus_image sky; /* see talus_sky_bake */

    /* What talus_lighting_bake read, for talus_surface_set_lighting to check. */
    const talus_surface *surface;
    uint64_t terrain_revision, edits_seen;
    double exaggeration;
};
typedef talus_lighting talus_daylight; /* the old name, to be deleted with its last user */

struct talus_surface {
    const talus_terrain *terrain;
    int step_x, step_y; /* samples a texel: 1, or a power of two for a huge terrain */
    talus_daylight daylight;
    /* The unlit colour, opaque. A picture's own size when one is draped, halved until it is within
     * max_side. Sample (column, row) lies at u = column * scale_u + offset_u, and likewise v, where
     * texel i has its centre at u = i + 0.5. Clamp to the edge. */
    talus_image albedo;
    double scale_u, offset_u, scale_v, offset_v;
    bool draped;
    talus_image detail;    /* see talus_detail_bake */
    talus_changes changes; /* to the light or the albedo, as regions of the terrain's samples */

    /* For the baking alone. */
    int max_side;
    talus_compute compute;
    talus_climate climate;
    double exaggeration; /* that the light was baked for */
    uint64_t edits_seen;
};

/* Bakes the daylight for another sun, only reading the surface. */
bool talus_daylight_bake(talus_daylight *daylight, const talus_surface *surface, talus_sun sun,
                         talus_error *error);
void talus_daylight_release(talus_daylight *daylight);

/* Takes over a daylight that was baked for the terrain as it is now. */
void talus_surface_adopt(talus_surface *surface, talus_daylight *daylight);

#endif
