/* The ground as the last frame drew it, which may lie above or below the terrain's own. */
#ifndef TALUS_GRAPHICS_DRAWN_GROUND_H
#define TALUS_GRAPHICS_DRAWN_GROUND_H

#include "graphics/render_settings.h"
#include "graphics/scene.h"

typedef enum ground_kind { GROUND_MESH, GROUND_MORPH, GROUND_BILINEAR, GROUND_COLUMNS } ground_kind;

typedef struct drawn_ground {
    terrain_scene *scene;
    ground_kind kind;
    talus_clipmap_info clipmap; /* whose windows the voxels are made from, if there are any */
    double exaggeration;
    double low, high; /* bounds on the world's z */
    double sea_level; /* in height units; -INFINITY if no water is drawn */
    double range;     /* from the eye, on the map, beyond which nothing is drawn */
    double radius;    /* of its curvature; 0: flat */
    int left, right;  /* the columns of pixels that it fills, without `right` */
} drawn_ground;

/* One for each renderer that is in the view. Returns how many. */
int drawn_grounds(terrain_scene *scene, const render_settings *settings, drawn_ground grounds[2]);

/* The world's z, of the ground or of the water over it. */
double drawn_ground_height(const drawn_ground *ground, talus_vec2 at);

/* Whether the ground lies between the eye and a point on it. `tolerance` is the angle, in radians,
 * by which it has to overlap the point. Adds the number of heights that it looked up to `*lookups`.
 */
bool drawn_ground_hides(const drawn_ground *ground, talus_vec3 eye, talus_vec3 point,
                        double tolerance, size_t *lookups);

#endif
