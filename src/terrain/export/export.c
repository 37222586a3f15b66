#include "terrain/export/solid.h"
#include "terrain/export/writers.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output.h"

/* NULL, with an error that lists the formats, if the ending is none of theirs. */
static talus_mesh_writer *writer_for(const char *path, talus_error *error)
{
    static const struct {
        const char *ending;
        talus_mesh_writer *write;
    } FORMATS[] = {{".stl", talus_write_stl},
                   {".obj", talus_write_obj},
                   {".ply", talus_write_ply},
                   {".glb", talus_write_glb}};
    for (size_t i = 0; i < TALUS_COUNT(FORMATS); i++)
        if (talus_path_ends_with(path, FORMATS[i].ending))
            return FORMATS[i].write;
    talus_error_set(error, TALUS_ERROR_ARGUMENT, "the name must end in .stl, .obj, .ply or .glb");
    talus_error_prefix(error, path);
    return NULL;
}

bool talus_export_check_path(const char *path, talus_error *error)
{
    return talus_given(path, error) && writer_for(path, error);
}

static bool write_file(talus_mesh_writer *write, const talus_export_desc *desc, talus_error *error)
{
    talus_output output;
    if (!talus_output_begin(&output, desc->path, talus_terrain_sources(desc->terrain), error))
        return false;
    if (write(output.stream, desc, error))
        return talus_output_finish(&output, 1, error);
    talus_output_abandon(&output, 1);
    talus_error_prefix(error, desc->path);
    return false;
}

/* However thin the base, the floor must not round up onto the lowest vertex. */
static float floor_under(const talus_export_desc *desc)
{
    const double lowest = desc->terrain->min * desc->terrain->exaggeration;
    return fminf((float)(lowest - desc->base), nextafterf((float)lowest, -INFINITY));
}

bool talus_export(const talus_export_desc *desc, size_t *written, talus_error *error)
{
    if (!desc || !desc->path || !desc->terrain || desc->arrays.triangle_count == 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "an export needs a path, a terrain and triangles");
    if (!(desc->base >= 0 && desc->base <= TALUS_MAX_HEIGHT))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the base must be from 0 to %g thick",
                          TALUS_MAX_HEIGHT);
    talus_mesh_writer *const write = writer_for(desc->path, error);
    if (!write)
        return false;
    talus_export_desc closed = *desc;
    talus_geometry solid = {0};
    bool done = true;
    if (desc->base > 0) {
        done = talus_solid_build(&solid, &desc->arrays, floor_under(desc), error);
        closed.arrays = talus_geometry_arrays(&solid);
    }
    done = done && write_file(write, &closed, error);
    if (done && written)
        *written = closed.arrays.triangle_count;
    talus_geometry_release(&solid);
    return done;
}
