/* Binary PLY. */
#include "terrain/export/writers.h"

#include <string.h>

bool talus_write_ply(FILE *stream, const talus_export_desc *desc, talus_error *error)
{
    (void)error;
    const talus_arrays *const arrays = &desc->arrays;
    fprintf(stream,
            "ply\nformat binary_little_endian 1.0\ncomment Talus terrain: z is up\n"
            "element vertex %zu\nproperty float x\nproperty float y\nproperty float z\n"
            "element face %zu\nproperty list uchar int vertex_indices\nend_header\n",
            arrays->vertex_count, arrays->triangle_count);
    fwrite(arrays->positions, 3 * sizeof *arrays->positions, arrays->vertex_count, stream);
    for (size_t i = 0; i < arrays->triangle_count && !ferror(stream); i++) {
        uint8_t face[1 + 3 * sizeof *arrays->indices] = {3};
        memcpy(face + 1, arrays->indices + 3 * i, sizeof face - 1);
        fwrite(face, sizeof face, 1, stream);
    }
    return true;
}
