/* Crack-free triangle meshes of a terrain, by ROAM.
 *
 * A bintree holds what is measured once for a terrain. Any number of meshes, one for each view,
 * may share it, also from different threads. */
#ifndef TALUS_MESH_H
#define TALUS_MESH_H

#include "talus/terrain.h"

typedef struct talus_bintree talus_bintree;
typedef struct talus_mesh talus_mesh;
struct talus_paged;

/* Zero means the default, so these stand for the values that zero cannot. */
#define TALUS_OFF (-1.0)         /* for any limit of type double */
#define TALUS_EXACT 1e-300       /* a variance of zero */
#define TALUS_UNLIMITED SIZE_MAX /* no max_count */
#define TALUS_DEFAULT_MAX_COUNT 200000

/* A pixel_error that spends what the other limits leave of max_count: the least at which the mesh
 * fits, down to 1 pixel, or off if they leave nothing. talus_mesh_limits tells which was chosen. It
 * is the same with either queue, whatever the mesh was before. */
#define TALUS_AUTO (-1e300)

typedef enum talus_queue {
    TALUS_QUEUE_FIFO,    /* build anew, breadth first */
    TALUS_QUEUE_PRIORITY /* keep the last mesh, and split and merge by error on screen */
} talus_queue;

/* A triangle in view is split if any of the first four limits asks for it, as far as the next two
 * allow. Lengths are in world units. */
typedef struct talus_limits {
    double variance;    /* the most a sample may lie off the mesh, in height units; 0: automatic */
    double distance;    /* ground this near the camera has full detail; 0: a few cells */
    double max_size;    /* the longest hypotenuse; 0: off */
    double pixel_error; /* the most a sample may lie off the mesh on screen; 0: off */
    double min_size;    /* the shortest hypotenuse; 0: off */
    size_t max_count;   /* triangles in the whole mesh, 2 or more; 0: TALUS_DEFAULT_MAX_COUNT */
    bool no_cull;       /* refine ground outside the frustum too */
    talus_queue queue;
    talus_compute compute;
} talus_limits;

typedef struct talus_mesh_info {
    size_t triangles;      /* in the whole mesh */
    size_t drawn;          /* of those, the ones that may be in view */
    bool limited;          /* max_count stopped the splitting */
    size_t splits, merges; /* made by the last update that had work to do */
    /* Three corners for each drawn triangle, counter-clockwise from above. A corner is a sample's
     * number, row * width + column. */
    const uint32_t *corners;
    uint64_t revision; /* rises by one with each update or reorder that had work to do */
    /* The drawn triangles that differ from the revision before, or NULL if all may. */
    const uint32_t *changed;
    size_t changed_count;
} talus_mesh_info;

/* Measures the exact error of every triangle. The terrain must outlive the bintree.
 * `compute` may be NULL. Fails with TALUS_ERROR_MEMORY. */
TALUS_API talus_bintree *talus_bintree_create(const talus_terrain *terrain,
                                              const talus_compute *compute, talus_error *error);

/* The same for a paged terrain (talus/paged.h), which has its errors already. It waits for a few
 * coarse pages, to choose the automatic variance. Its meshes and morphs differ in these ways:
 *
 * - talus_mesh_update takes in the pages that have been read, asks for more, and never waits. The
 *   ground is coarser where they are missing, and has no cracks. The limits hold once none is
 *   `pending`, `failed` or `refused`.
 * - They all belong to the thread that updates the terrain. Update a morph right after its mesh.
 * - Samples have no numbers. So `corners` is NULL, talus_mesh_error is NaN, and talus_mesh_arrays
 *   and talus_morph_create fail with TALUS_ERROR_UNSUPPORTED. Draw an indexed morph. */
TALUS_API talus_bintree *talus_bintree_create_paged(struct talus_paged *paged,
                                                    const talus_compute *compute,
                                                    talus_error *error);

TALUS_API void talus_bintree_destroy(talus_bintree *tree);

/* Catches up with the terrain's edits, or with talus_paged_sync, which it calls. Meshes follow at
 * their next update. */
TALUS_API void talus_bintree_sync(talus_bintree *tree);

/* How many splits lead from a root triangle to half a cell:
 * 2 * ceil(log2(the longer side in cells)). */
TALUS_API int talus_bintree_levels(const talus_bintree *tree);

/* `limits`, or NULL for all defaults, with each default replaced by the value it stands for. The
 * automatic variance is the least at which the whole terrain fits the default max_count. */
TALUS_API talus_limits talus_limits_resolve(const talus_bintree *tree, const talus_limits *limits);

/* An empty mesh. The bintree must outlive it. Fails with TALUS_ERROR_MEMORY. */
TALUS_API talus_mesh *talus_mesh_create(const talus_bintree *tree, talus_error *error);

/* Likewise, for a mesh that is drawn through a morph (talus/morph.h), which has triangles of its
 * own. Its `corners` and `changed` are NULL, which saves the priority queue a fifth of its time.
 */
TALUS_API talus_mesh *talus_mesh_create_unlisted(const talus_bintree *tree, talus_error *error);

TALUS_API void talus_mesh_destroy(talus_mesh *mesh);

/* Tells the next updates that ground at a distance d on the map from the camera is drawn
 * d * d / (2 * radius) lower, in world units. The limits then hold for the ground as it is drawn,
 * and what is behind the horizon is culled. Vertices keep their heights, for a shader to lower. A
 * radius that is not positive, as at first, is flat. */
TALUS_API void talus_mesh_set_curvature(talus_mesh *mesh, double radius);

/* Brings the mesh up to date, and does nothing if it is. `limits` may be NULL. With no camera the
 * whole terrain is meshed, `distance` and `pixel_error` are off, and the priority queue goes by
 * error in height. Fails with TALUS_ERROR_ARGUMENT, changing nothing, for a bad camera or limit or
 * a bintree that is behind its terrain; and with TALUS_ERROR_MEMORY, leaving the mesh empty.
 *
 * With TALUS_VOIDS_HOLE, no camera and the priority queue, max_count also holds for the triangles
 * of talus_mesh_arrays. If the rims alone take more, it fails with TALUS_ERROR_LIMIT. */
TALUS_API bool talus_mesh_update(talus_mesh *mesh, const talus_camera *camera,
                                 const talus_limits *limits, talus_error *error);

/* Its pointers are good until the next update. */
TALUS_API talus_mesh_info talus_mesh_describe(const talus_mesh *mesh);

/* The limits of the last update, resolved, and with TALUS_AUTO replaced by the pixel error that it
 * chose. All zeros before the first. */
TALUS_API talus_limits talus_mesh_limits(const talus_mesh *mesh);

/* The priority queue puts new triangles wherever old ones left room, so that few have to be sent.
 * In time that scatters neighbours through `corners`, which slows a software rasteriser. Once the
 * writes add up to a quarter of the list's length, this puts it back in order, as a new revision.
 * Otherwise, and for an unlisted mesh, it does nothing, so it can follow every update. */
TALUS_API void talus_mesh_reorder(talus_mesh *mesh);

/* The drawn triangles, or with `whole` all of them, as arrays that are good until the next call
 * of this function on this mesh. With TALUS_VOIDS_HOLE, the whole mesh is refined along the rims of
 * the holes and covers exactly the other cells. Fails with TALUS_ERROR_MEMORY, or with
 * TALUS_ERROR_ARGUMENT if that leaves none. */
TALUS_API bool talus_mesh_arrays(talus_mesh *mesh, bool whole, talus_arrays *arrays,
                                 talus_error *error);

/* As talus_terrain_elevation, but on the mesh: for things that must neither sink into it nor float.
 * The first call after an update indexes the mesh. While the mesh is empty, or if there is no
 * memory for that, it gives the terrain's own height. */
TALUS_API double talus_mesh_elevation(talus_mesh *mesh, double x, double y);

/* The furthest that any sample lies above or below the whole mesh, in height units. It is measured,
 * not a bound, on the threads that the last update's limits allow. With TALUS_VOIDS_HOLE it is that
 * of the triangles of talus_mesh_arrays, or infinite if there is no memory for them. */
TALUS_API double talus_mesh_error(const talus_mesh *mesh);

/* The furthest that any sample lies above or below these triangles, in height units. */
TALUS_API double talus_arrays_error(const talus_arrays *arrays, const talus_terrain *terrain);

#endif
