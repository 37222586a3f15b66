/* One function for each mesh format. A failed write shows in the stream's error flag. */
#ifndef TALUS_TERRAIN_EXPORT_WRITERS_H
#define TALUS_TERRAIN_EXPORT_WRITERS_H

#include "math/vector.h"
#include "talus/export.h"

#include <stdio.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the binary formats are written straight from little-endian memory"
#endif

typedef bool talus_mesh_writer(FILE *stream, const talus_export_desc *desc, talus_error *error);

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

static inline talus_vec3 talus_y_up(talus_vec3 v)
{
    return (talus_vec3){v.x, v.z, 0 - v.y};
}

#endif
