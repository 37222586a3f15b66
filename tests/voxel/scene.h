/* A terrain with all that it takes to draw it, and an exact ray cast to judge the pictures by. */
#ifndef TALUS_TESTS_VOXEL_SCENE_H
#define TALUS_TESTS_VOXEL_SCENE_H

#include "graphics/voxel/voxels.h"
#include "math/camera.h"
#include "support/support.h"

typedef struct scene {
    talus_terrain *terrain;
    talus_surface *surface;
    talus_voxels *voxels;
    talus_caster *caster;
} scene;

typedef struct picture {
    talus_view view;
    int count;
    talus_rgba *colours;
    float *depths;
} picture;

/* Takes over the terrain. */
scene scene_of(talus_terrain *terrain, int max_side);
void scene_release(scene *world);

/* A terrain with 10 m cells whose heights are a function of the column and the row. */
talus_terrain *shaped_terrain(int width, int height, float (*shape)(int column, int row));

/* Also checks that every pixel was written. */
picture draw(const scene *world, talus_camera camera, talus_cast_settings settings);
void picture_release(picture *drawn);

/* Whether two pictures have the same bits. Releases both. */
bool same_pictures(picture a, picture b);

/* The share of the pixels with ground in either picture whose depths agree within `tolerance`.
 * A sliver of ground counts as 100 pixels. Releases both. */
double depth_agreement(picture a, picture b, double tolerance);

/* Depths by small steps over the bilinear ground. NaN for the pixels that are left out. */
picture exact_depths(const talus_terrain *terrain, talus_camera camera);

#endif
