/* What a new window takes from the coarser ones: heights, holes and maps that do not change. */
#ifndef TALUS_GRAPHICS_SURFACE_LAYER_H
#define TALUS_GRAPHICS_SURFACE_LAYER_H

#include "graphics/surface/surface.h"
#include "terrain/paging/window.h"

typedef struct talus_layer {
    talus_window_place place; /* its `first` and `step` are in the whole's finest samples */
    const float *heights;
    talus_hole_view holes;
    talus_surface_map light, albedo; /* over its own samples */
    float *copied_heights;           /* these two are NULL in a view */
    uint32_t *copied_holes;
} talus_layer;

/* The layers, finest first, round the window at `place`. */
typedef struct talus_surroundings {
    talus_window_place place;
    const talus_layer *layers;
    int count;
    float highest, water_level; /* of the whole */
} talus_surroundings;

/* A view of a surface with a texel for each sample, whose terrain lies at `place`. */
talus_layer talus_layer_of(const talus_surface *surface, talus_window_place place);

/* A copy of a part of a surface that may change. `part` is in that terrain's samples, each of which
 * spans `cells` of the finest. Release the layer also after a failure. */
bool talus_layer_copy(talus_layer *layer, const talus_surface *surface, talus_window_place part,
                      talus_vec2 cells, talus_error *error);
void talus_layer_release(talus_layer *layer);

/* Where a sample of a window lies among the layer's. */
static inline talus_vec2 talus_layer_locate(const talus_layer *layer,
                                            const talus_window_place *place, double column,
                                            double row)
{
    const talus_window_place *const own = &layer->place;
    return (talus_vec2){(place->first.x + column * place->step.x - own->first.x) / own->step.x,
                        (place->first.y + row * place->step.y - own->first.y) / own->step.y};
}

/* Bilinear, and clamped to the layer, as is the next. */
float talus_layer_height(const talus_layer *layer, talus_vec2 at);
bool talus_layer_is_hole(const talus_layer *layer, talus_vec2 at);

/* The heights that the shadow of the ground outside reaches at a point of the window's border.
 * `low` is the umbra's and `high` the penumbra's. Light falls by `drop` over each `to_sun` samples.
 */
talus_range talus_surroundings_shadow(const talus_surroundings *around, talus_vec2 point,
                                      talus_vec2 to_sun, talus_range drop);

#endif
