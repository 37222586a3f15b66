/* The inside of a surface. talus/shading.h says what its maps hold and how they are shaded. */
#ifndef TALUS_GRAPHICS_SURFACE_SURFACE_H
#define TALUS_GRAPHICS_SURFACE_SURFACE_H

#include "graphics/surface/ramps.h"
#include "graphics/surface/roughness.h"
#include "talus/shading.h"
#include "util/changes.h"

/* All that depends on the sun, kept apart so that another thread can bake the next one. */
struct talus_lighting {
    talus_sun sun;
    /* Texel (i, j) lies on sample (i * step_x, j * step_y), clamped to the terrain. */
    talus_image light;
    talus_image sky;

    /* What talus_lighting_bake read, for talus_surface_set_lighting to check. */
    const talus_surface *surface;
    uint64_t terrain_revision, edits_seen;
    double exaggeration;
    talus_colouring colouring;
};

/* For the overview of a paged terrain, or a window on it. All zeros on a resident one. */
typedef struct talus_surface_paging {
    const talus_paged *paged;
    bool has_voids; /* the overview may miss them */
    talus_roughness roughness;
    int level, column, row;                  /* where the first texel lies */
    const struct talus_surroundings *around; /* while a window is baked */
} talus_surface_paging;

struct talus_surface {
    const talus_terrain *terrain;
    int step_x, step_y;  /* samples for each texel: the least powers of two that fit max_side */
    talus_region texels; /* all of the light map */
    talus_lighting lighting;
    /* The albedo has the light map's size, unless an image is draped. It is placed as a
     * talus_surface_map is. */
    talus_image albedo;
    double scale_u, offset_u, scale_v, offset_v;
    bool draped;
    talus_surface_map hidden_drape; /* the draped image, while a ramp shows in its place */
    talus_ramps ramps;
    /* The albedo with grey over large voids, for an export that covers them. In a picture that grey
     * would bleed over the rims of holes. It has pixels only if the terrain had voids. */
    talus_image export_albedo;
    bool water; /* the maps were baked with level water */
    talus_image detail, materials;
    talus_changes changes; /* to the light or the albedo, as regions of the terrain's samples */

    /* For the baking alone. */
    int max_side;
    talus_compute compute;
    talus_surface_paging paging;
    talus_climate climate;
    double exaggeration; /* that the light was baked for */
    uint64_t edits_seen; /* the terrain's revision at the last sync */
};

static inline bool talus_surface_has_ramp(const talus_surface *surface)
{
    return surface->ramps.scale.colouring != TALUS_COLOUR_NATURAL;
}

/* Whether the albedo is to be shown as it is, with no invented detail. */
static inline bool talus_surface_is_plain(const talus_surface *surface)
{
    return surface->draped || talus_surface_has_ramp(surface);
}

/* talus_surface_shading under any sun. */
talus_shading_constants talus_shading_under(const talus_surface *surface, talus_sun sun,
                                            talus_look look, double eye_z);

#endif
