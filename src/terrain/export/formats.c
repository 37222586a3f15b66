#include "terrain/export/formats.h"

#include "util/file.h"
#include "util/memory.h"

#ifndef TALUS_HAS_GDAL
#define talus_write_geotiff NULL
#endif
#ifndef TALUS_HAS_LIBPNG
#define talus_write_png NULL
#endif
#ifndef TALUS_HAS_OPENEXR
#define talus_write_exr NULL
#endif

static const talus_export_format FORMATS[] = {
    {".stl", .write_mesh = talus_write_stl},
    {".obj", .write_mesh = talus_write_obj},
    {".ply", .write_mesh = talus_write_ply},
    {".glb", .write_mesh = talus_write_glb, .has_texture = true},
    {".tif", .write_map = talus_write_geotiff, .library = "GDAL", .has_voids = true},
    {".tiff", .write_map = talus_write_geotiff, .library = "GDAL", .has_voids = true},
    {".exr", .write_map = talus_write_exr, .library = "OpenEXR"},
    {".r32", .write_map = talus_write_r32},
    {".png", .write_map = talus_write_png, .library = "libpng", .has_16_bits = true,
     .has_colours = true},
    {".r16", .write_map = talus_write_r16, .has_16_bits = true},
    {".raw", .write_map = talus_write_r16, .has_16_bits = true},
};

#define MESH_ENDINGS ".stl, .obj, .ply or .glb"
#define MAP_ENDINGS ".tif, .exr, .r32, .png, .r16 or .raw"

static talus_export_kind kind_of(const talus_export_format *format)
{
    return format->write_mesh ? TALUS_EXPORT_MESH : TALUS_EXPORT_MAP;
}

const talus_export_format *talus_export_format_of(const char *path, talus_export_kind kind,
                                                  talus_error *error)
{
    static const char *const ENDINGS[] = {[TALUS_EXPORT_NONE] = MESH_ENDINGS
                                          " for a mesh, or in " MAP_ENDINGS " for a height map",
                                          [TALUS_EXPORT_MESH] = MESH_ENDINGS,
                                          [TALUS_EXPORT_MAP] = MAP_ENDINGS};
    const talus_export_format *format = NULL;
    for (size_t i = 0; i < TALUS_COUNT(FORMATS); i++)
        if (talus_path_ends_with(path, FORMATS[i].ending))
            format = &FORMATS[i];
    if (!format || (kind != TALUS_EXPORT_NONE && kind != kind_of(format)))
        talus_error_set(error, TALUS_ERROR_ARGUMENT, "the name must end in %s", ENDINGS[kind]);
    else if (!format->write_mesh && !format->write_map)
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED,
                        "needs %s, which this build lacks; .r32 and .r16 need no library",
                        format->library);
    else
        return format;
    talus_error_prefix(error, path);
    return NULL;
}

talus_export_kind talus_export_kind_of(const char *path, talus_error *error)
{
    const talus_export_format *const format =
        talus_given(path, error) ? talus_export_format_of(path, TALUS_EXPORT_NONE, error) : NULL;
    return format ? kind_of(format) : TALUS_EXPORT_NONE;
}
