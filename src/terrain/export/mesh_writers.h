/* One function for each mesh format. A failed write shows in the stream's error flag. */
#ifndef TALUS_TERRAIN_EXPORT_MESH_WRITERS_H
#define TALUS_TERRAIN_EXPORT_MESH_WRITERS_H

#include "math/scalar.h"
#include "math/vector.h"
#include "talus/export.h"
#include "terrain/terrain.h"
#include "terrain/vertex_attributes.h"
#include "util/error.h"
#include "util/number_map.h"

#include <stdio.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the binary formats are written straight from little-endian memory"
#endif

typedef struct talus_bounding_box {
    talus_vec3 low, high;
} talus_bounding_box;

#define TALUS_NO_BOUNDS                                                                            \
    ((talus_bounding_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline talus_bounding_box talus_bounds_add(talus_bounding_box box, talus_vec3 at)
{
    return (talus_bounding_box){
        {talus_min(box.low.x, at.x), talus_min(box.low.y, at.y), talus_min(box.low.z, at.z)},
        {talus_max(box.high.x, at.x), talus_max(box.high.y, at.y), talus_max(box.high.z, at.z)}};
}

/* What goes into one file. */
typedef struct talus_model {
    const talus_terrain *terrain;
    talus_arrays arrays;
    talus_bounding_box bounds;  /* of the arrays */
    const talus_drape *texture; /* with its edges, in the units of the arrays; or NULL */
    /* An open tile. A reader that worked out its normals would shade its edge unlike its
     * neighbour's, so they are written wherever the format has room for them. */
    bool needs_normals;
    talus_progress progress;
} talus_model;

typedef bool talus_mesh_writer(FILE *stream, const talus_model *model, talus_error *error);

talus_mesh_writer talus_write_stl, talus_write_obj, talus_write_ply, talus_write_glb;

static inline talus_vec3 talus_arrays_vertex(const talus_arrays *arrays, size_t vertex)
{
    const float *const at = arrays->positions + 3 * vertex;
    return (talus_vec3){at[0], at[1], at[2]};
}

static inline talus_vec3 talus_arrays_face_normal(const talus_arrays *arrays,
                                                  const uint32_t corners[3])
{
    const talus_vec3 a = talus_arrays_vertex(arrays, corners[0]);
    return talus_vec3_unit(
        talus_vec3_cross(talus_vec3_sub(talus_arrays_vertex(arrays, corners[1]), a),
                         talus_vec3_sub(talus_arrays_vertex(arrays, corners[2]), a)));
}

/* A vertex with no sample is on the floor of a solid. */
static inline talus_vec3 talus_model_normal(const talus_model *model, size_t vertex)
{
    const uint32_t sample = model->arrays.samples[vertex];
    if (sample == TALUS_NO_NUMBER)
        return (talus_vec3){0, 0, -1};
    const int width = model->terrain->width;
    return talus_vertex_normal(model->terrain, (int)sample % width, (int)sample / width);
}

/* For a writer's loops, which count the vertices and then the triangles as `done`. It reports
 * progress now and then, and fails if that cancels the export. */
static inline bool talus_model_report(const talus_model *model, size_t done, talus_error *error)
{
    enum { INTERVAL = 1 << 15 };
    const size_t total = model->arrays.vertex_count + model->arrays.triangle_count;
    return done % INTERVAL != 0 ||
           talus_progress_report(model->progress, (double)done / (double)total, error);
}

static inline talus_vec3 talus_y_up(talus_vec3 v)
{
    return (talus_vec3){v.x, v.z, 0 - v.y};
}

#endif
