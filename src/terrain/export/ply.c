/* Binary PLY. */
#include "terrain/export/mesh_writers.h"

#include <string.h>

static bool write_vertices(FILE *stream, const talus_model *model, talus_error *error)
{
    const talus_arrays *const arrays = &model->arrays;
    if (!model->needs_normals) {
        fwrite(arrays->positions, 3 * sizeof(float), arrays->vertex_count, stream);
        return true;
    }
    for (size_t i = 0; i < arrays->vertex_count && !ferror(stream); i++) {
        if (!talus_model_report(model, i, error))
            return false;
        const float *const at = arrays->positions + 3 * i;
        const talus_vec3 n = talus_model_normal(model, i);
        const float record[] = {at[0], at[1], at[2], (float)n.x, (float)n.y, (float)n.z};
        fwrite(record, sizeof record, 1, stream);
    }
    return true;
}

bool talus_write_ply(FILE *stream, const talus_model *model, talus_error *error)
{
    const talus_arrays *const arrays = &model->arrays;
    fprintf(stream,
            "ply\nformat binary_little_endian 1.0\ncomment Talus terrain: z is up\n"
            "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n%s"
            "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
            arrays->vertex_count,
            model->needs_normals ? "property float nx\nproperty float ny\nproperty float nz\n" : "",
            arrays->triangle_count);
    if (!write_vertices(stream, model, error))
        return false;
    for (size_t i = 0; i < arrays->triangle_count && !ferror(stream); i++) {
        if (!talus_model_report(model, arrays->vertex_count + i, error))
            return false;
        uint8_t face[1 + 3 * sizeof *arrays->indices] = {3};
        memcpy(face + 1, arrays->indices + 3 * i, sizeof face - 1);
        fwrite(face, sizeof face, 1, stream);
    }
    return true;
}
