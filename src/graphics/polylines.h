/* A frame's tracks, draped over the drawn ground and projected. No OpenGL is involved. */
#ifndef TALUS_GRAPHICS_POLYLINES_H
#define TALUS_GRAPHICS_POLYLINES_H

#include "graphics/drawn_ground.h"

typedef struct polyline_vertex {
    float x, y;          /* in pixels from the bottom left corner */
    float inverse_depth; /* 1 / its distance along the view axis */
    float starts;        /* 1 if no segment leads to it, else 0 */
    talus_rgba colour;
} polyline_vertex;

/* All zeros is an empty set. Free `vertices` when done. */
typedef struct polyline_set {
    polyline_vertex *vertices; /* unless there are none, the last only ends the line before it */
    size_t count, capacity;
    int coarseness; /* how many times the segments' length was doubled, to keep to the budget */
    size_t lookups_on_rising; /* those of the frame in which that last rose */
} polyline_set;

/* Replaces the set with the scene's tracks. */
bool polylines_drape(polyline_set *set, const drawn_ground *ground, const render_settings *settings,
                     talus_error *error);

#endif
