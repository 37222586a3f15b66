/* Wavefront OBJ. */
#include "platform/system.h"
#include "terrain/export/mesh_writers.h"

#include <inttypes.h>

static void write_vector(FILE *stream, const char *keyword, int digits, talus_vec3 world)
{
    const talus_vec3 v = talus_y_up(world);
    char line[80];
    talus_plain_print(line, sizeof line, "%s %.*g %.*g %.*g\n", keyword, digits, v.x, digits, v.y,
                      digits, v.z);
    fputs(line, stream);
}

static void write_face(FILE *stream, const uint32_t *corners, bool with_normals)
{
    const uint32_t a = corners[0] + 1, b = corners[1] + 1, c = corners[2] + 1;
    if (with_normals)
        fprintf(stream,
                "f %" PRIu32 "//%" PRIu32 " %" PRIu32 "//%" PRIu32 " %" PRIu32 "//%" PRIu32 "\n", a,
                a, b, b, c, c);
    else
        fprintf(stream, "f %" PRIu32 " %" PRIu32 " %" PRIu32 "\n", a, b, c);
}

bool talus_write_obj(FILE *stream, const talus_model *model, talus_error *error)
{
    enum { POSITION_DIGITS = 9, NORMAL_DIGITS = 6 }; /* nine bring a float back exactly */
    const talus_arrays *const arrays = &model->arrays;
    fputs("# Talus terrain: y is up, and north is along -z\no terrain\n", stream);
    for (size_t i = 0; i < arrays->vertex_count && !ferror(stream); i++) {
        if (!talus_model_report(model, i, error))
            return false;
        write_vector(stream, "v", POSITION_DIGITS, talus_arrays_vertex(arrays, i));
        if (model->needs_normals)
            write_vector(stream, "vn", NORMAL_DIGITS, talus_model_normal(model, i));
    }
    for (size_t i = 0; i < arrays->triangle_count && !ferror(stream); i++) {
        if (!talus_model_report(model, arrays->vertex_count + i, error))
            return false;
        write_face(stream, arrays->indices + 3 * i, model->needs_normals);
    }
    return true;
}
