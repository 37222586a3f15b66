/* The inside of a mesh: the queue that made it, and what it was made for. */
#ifndef TALUS_GRAPHICS_ROAM_MESH_H
#define TALUS_GRAPHICS_ROAM_MESH_H

#include "graphics/roam/cut.h"
#include "graphics/roam/fifo.h"
#include "graphics/roam/page_demand.h"
#include "graphics/roam/priority.h"
#include "graphics/roam/split_masks.h"
#include "terrain/geometry.h"
#include "util/number_set.h"

struct talus_mesh {
    const talus_bintree *tree;
    bool built, by_priority;
    bool unlisted; /* it describes no corners */
    uint64_t revision;
    double radius; /* for the next update; 0 if flat */

    /* What the last update was for. */
    talus_split_criterion criterion;
    talus_camera camera;
    talus_limits limits;
    uint64_t tree_revision, page_revision;
    talus_camera_motion motion;

    talus_fifo fifo;
    talus_priority priority;

    /* Behind talus_mesh_arrays. */
    talus_geometry geometry;
    talus_number_set vertex_set;

    /* Behind talus_mesh_elevation, for the FIFO queue. */
    talus_split_masks splits;
    uint64_t splits_revision;
};

/* Fails for a paged terrain, whose samples have no numbers. */
bool talus_mesh_check_numbered(const talus_mesh *mesh, talus_error *error);

size_t talus_mesh_split_count(const talus_mesh *mesh);

typedef void talus_split_visitor(void *user, const talus_point *centres, size_t count);

/* Gives `visit` the centres of all split diamonds, some at a time. */
void talus_mesh_visit_split_lists(const talus_mesh *mesh, talus_split_visitor *visit, void *user);

/* Calls `visit` with the centre of every split diamond. */
void talus_mesh_visit_splits(const talus_mesh *mesh, void (*visit)(void *user, talus_point centre),
                             void *user);

static inline bool talus_mesh_has_holes(const talus_mesh *mesh)
{
    return mesh->built && !mesh->tree->paged &&
           talus_terrain_holes(mesh->tree->terrain, TALUS_HOLES_CUT).words;
}

/* Cuts the holes out of the whole mesh. Release `cut` afterwards, also on failure. */
bool talus_mesh_cut(const talus_mesh *mesh, talus_cut *cut, talus_error *error);

#endif
