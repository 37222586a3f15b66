/* Checks of a mesh that know nothing of how it was made, and random scenes to try them on. */
#ifndef TALUS_TESTS_AUDIT_H
#define TALUS_TESTS_AUDIT_H

#include "support/support.h"

#include "talus/mesh.h"

typedef struct scene {
    talus_terrain *terrain;
    talus_bintree *tree;
    talus_mesh *mesh;
    talus_camera camera;
    talus_limits limits;
} scene;

/* Any size up to `largest`, strips and squares of 2^k + 1 among them, with random limits apart from
 * `max_count`, which is off. */
scene random_scene(talus_random *random, int largest);
void release_scene(scene *s);

/* One frame of a flight that drifts, turns, and now and then jumps or changes a limit. */
void wander(talus_random *random, scene *s);

void update_mesh(talus_mesh *mesh, const talus_camera *camera, const talus_limits *limits);

/* Triangles in one order, each with its lowest corner first. Free `corners` afterwards. */
typedef struct listing {
    uint32_t *corners;
    size_t count;
} listing;

listing list_corners(const uint32_t *corners, size_t count);
listing list_mesh(talus_mesh *mesh, bool whole);

/* Frees both. */
void assert_same_listing(listing a, listing b);

/* The triangles are counter-clockwise, cover the terrain once, and meet edge to edge. */
void assert_sound(const talus_terrain *terrain, listing triangles);

/* A renderer's copy of the drawn triangles, patched with only what a mesh says has changed. */
typedef struct mirror {
    uint32_t corners[3 * 40000];
    uint64_t revision;
} mirror;

void assert_mirrored(mirror *copy, talus_mesh_info info);

/* The triangles' height over each sample, or NaN where there is none. Free it afterwards. */
double *heights_under(const talus_terrain *terrain, listing triangles);

#endif
