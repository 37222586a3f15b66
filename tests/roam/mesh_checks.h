/* Checks of a mesh that know nothing of how it was made, and random scenes to try them on. */
#ifndef TALUS_TESTS_MESH_CHECKS_H
#define TALUS_TESTS_MESH_CHECKS_H

#include "support/support.h"

#include "talus/mesh.h"

typedef struct scene {
    talus_terrain *terrain;
    talus_bintree *tree;
    talus_mesh *mesh;
    talus_camera camera;
    talus_limits limits;
    double radius; /* that the mesh was given */
} scene;

/* Any size up to `largest`, strips and squares of 2^k + 1 among them, with random limits apart from
 * `max_count`, which is off. */
scene random_scene(talus_random *random, int largest);

/* Those limits alone. */
talus_limits random_limits(talus_random *random);

/* A scene that a test stores, so that it does not depend on the random generators. The ground is
 * base + relief * a fixed pattern of ridges and bumps, from 0 to about 200. */
typedef struct stored_scene {
    int width, height;
    double cell_x, cell_y, base, relief;
    talus_camera camera;
    talus_limits limits;
} stored_scene;

scene load_scene(const stored_scene *stored);
void release_scene(scene *s);

/* One frame of a flight that drifts, turns, and now and then jumps or changes a limit. */
void random_move(talus_random *random, scene *s);

void update_mesh(talus_mesh *mesh, const talus_camera *camera, const talus_limits *limits);

/* Triangles in one order, each with its lowest corner first. Free `corners` afterwards. */
typedef struct triangle_set {
    uint32_t *corners;
    size_t count;
} triangle_set;

triangle_set set_of_corners(const uint32_t *corners, size_t count);
triangle_set set_of_mesh(talus_mesh *mesh, bool whole);

/* Frees both. */
void assert_same_triangles(triangle_set a, triangle_set b);

/* The triangles are counter-clockwise, cover the terrain once, and meet edge to edge. */
void assert_crack_free(const talus_terrain *terrain, triangle_set triangles);

/* A renderer's copy of the drawn triangles, patched with only what a mesh says has changed. */
typedef struct index_buffer {
    uint32_t corners[3 * 40000];
    uint64_t revision;
} index_buffer;

/* Patches the copy, and asserts that it is then the same as the mesh. */
void patch_and_compare(index_buffer *copy, talus_mesh_info info);

/* The triangles' height over each sample, or NaN where there is none. Free it afterwards. */
double *heights_under(const talus_terrain *terrain, triangle_set triangles);

/* Whether each sample is a corner. Free it afterwards. */
bool *vertices_of(const talus_terrain *terrain, const uint32_t *samples, size_t count);

/* No cracks, and every promise of the limits but `max_count` for every sample. Frees both. */
void assert_limits_hold(const scene *s, triangle_set whole, triangle_set drawn);

#endif
