/* Wavefront OBJ. */
#include "platform/system.h"
#include "terrain/export/writers.h"

#include <inttypes.h>

bool talus_write_obj(FILE *stream, const talus_export_desc *desc, talus_error *error)
{
    (void)error;
    const talus_arrays *const arrays = &desc->arrays;
    fputs("# Talus terrain: y is up, and north is along -z\no terrain\n", stream);
    for (size_t i = 0; i < arrays->vertex_count && !ferror(stream); i++) {
        const talus_vec3 at = talus_y_up(talus_arrays_vertex(arrays, i));
        char line[80];
        talus_plain_print(line, sizeof line, "v %.9g %.9g %.9g\n", at.x, at.y, at.z);
        fputs(line, stream);
    }
    for (size_t i = 0; i < arrays->triangle_count && !ferror(stream); i++) {
        const uint32_t *const corners = arrays->indices + 3 * i;
        fprintf(stream, "f %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", corners[0] + 1, corners[1] + 1,
                corners[2] + 1);
    }
    return true;
}
