/* Coloured lines and triangles in the world, collected anew for each frame. */
#ifndef TALUS_GRAPHICS_SHAPES_H
#define TALUS_GRAPHICS_SHAPES_H

#include "math/camera.h"

#include <cglm/types.h>

enum { MAX_SHAPE_VERTICES = 6000 };

typedef struct shape_vertex {
    vec3 position; /* relative to the eye */
    talus_rgba colour;
} shape_vertex;

typedef struct shape_list {
    shape_vertex vertices[MAX_SHAPE_VERTICES];
    int count;
} shape_list;

typedef struct shape_set {
    talus_vec3 eye;
    shape_list lines, triangles;
    shape_list occluded_lines; /* drawn only where they fail the depth test */
} shape_set;

void shapes_begin(shape_set *shapes, talus_vec3 eye);

/* The plane z = 0 about the origin, and the three axes. */
void shapes_grid(shape_set *shapes, double spacing);

void shapes_frustum(shape_set *shapes, const talus_camera *camera, double length);
void shapes_aircraft(shape_set *shapes, const talus_camera *pose, double size, talus_rgba colour);

/* A bipyramid that rotates with `seconds`, and a line from it down to `ground_z`. */
void shapes_beacon(shape_set *shapes, talus_vec3 centre, double radius, double half_height,
                   double ground_z, double seconds);

#endif
