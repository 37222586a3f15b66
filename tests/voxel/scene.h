/* A terrain with all that it takes to draw it, and an exact ray cast to judge the renderings by. */
#ifndef TALUS_TESTS_VOXEL_SCENE_H
#define TALUS_TESTS_VOXEL_SCENE_H

#include "graphics/voxel/voxels.h"
#include "math/camera.h"
#include "platform/simd.h"
#include "support/support.h"

typedef struct scene {
    talus_terrain *terrain;
    talus_surface *surface;
    talus_voxels *voxels;
    talus_caster *caster;
} scene;

typedef struct rendering {
    talus_view view;
    int count;
    talus_rgba *colours;
    float *depths;
} rendering;

/* Reports the test as skipped if the plain kernel is the only one here. Call it last: the checks
 * before it still count, but they compared that kernel with itself. */
static inline void skip_without_avx2(void)
{
    if (!talus_use_avx2((talus_compute){0}))
        skip();
}

/* Takes over the terrain. */
scene scene_of(talus_terrain *terrain, int max_side);
void scene_release(scene *world);

/* A terrain with 10 m cells whose heights are a function of the column and the row. */
talus_terrain *shaped_terrain(int width, int height, float (*shape)(int column, int row));

/* Also checks that every pixel was written. */
rendering draw(const scene *world, talus_camera camera, talus_cast_settings settings);
void rendering_release(rendering *drawn);

/* Whether two renderings have the same bits. Releases both. */
bool same_renderings(rendering a, rendering b);

/* The share of the pixels with ground in either rendering whose depths agree within `tolerance`.
 * A sliver of ground counts as 100 pixels. Releases both. */
double depth_agreement(rendering a, rendering b, double tolerance);

/* Depths of the bilinear ground, solved cell by cell. NaN for the pixels that are left out. */
rendering exact_depths(const talus_terrain *terrain, talus_camera camera);

#endif
