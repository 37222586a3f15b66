/* What becomes of rasters in a build without GDAL. */
#include "terrain/io/geotiff_web.h"
#include "terrain/io/raster.h"
#include "terrain/io/vector.h"

#include <string.h>

#ifdef __EMSCRIPTEN__
#define REMEDY "a browser lacks: convert it to a GeoTIFF of heights or a PNG"
#else
#define REMEDY "this build lacks: install libgdal-dev and build again"
#endif

static bool refuse(const talus_loader *loader)
{
    return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED, "needs GDAL, which " REMEDY "%s",
                      loader->image_only ? "" : " (or, if it is RAW, give its size or bits=)");
}

// NOLINTNEXTLINE(readability-non-const-parameter): the real one writes to them
bool talus_vector_read(talus_loader *loader, char *bytes, talus_features *features)
{
    (void)bytes;
    (void)features;
    return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED, "a track needs GDAL");
}

bool talus_raster_supports(talus_format format)
{
    (void)format;
    return false;
}

bool talus_raster_read(talus_loader *loader)
{
#ifdef __EMSCRIPTEN__
    if (talus_is_decoded_geotiff(loader))
        return talus_decoded_geotiff_read(loader);
#endif
    return refuse(loader);
}

bool talus_raster_read_overview(talus_loader *loader)
{
    return refuse(loader);
}

void talus_raster_release(talus_kept_file *kept)
{
    (void)kept;
}

bool talus_raster_place(talus_loader *loader, talus_affine transform,
                        const talus_sidecars *sidecars)
{
    (void)transform;
    (void)sidecars;
    return refuse(loader);
}

bool talus_raster_drape(talus_loader *loader, const talus_terrain *terrain, int max_side,
                        talus_drape *drape, talus_image_survey *survey)
{
    (void)survey;
    (void)max_side;
    (void)terrain;
    (void)drape;
    return refuse(loader);
}

bool talus_raster_convert(const talus_georeference *georeference, talus_conversion conversion,
                          talus_vec2 *points, size_t count, talus_error *error)
{
    (void)georeference;
    (void)conversion;
    (void)points;
    (void)count;
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED, "a projection needs GDAL");
}

bool talus_raster_drape_tiles(talus_loader *loader, talus_tiles *tiles,
                              const talus_terrain *terrain, int max_side, talus_drape *drape,
                              talus_image_survey *survey)
{
    (void)tiles;
    return talus_raster_drape(loader, terrain, max_side, drape, survey);
}

bool talus_raster_paint(talus_loader *loader, const talus_mosaic_tile *tile,
                        const talus_terrain *terrain, talus_range stretch, talus_image image)
{
    (void)tile;
    (void)terrain;
    (void)stretch;
    (void)image;
    return refuse(loader);
}

bool talus_raster_read_pixels(talus_loader *loader, const talus_mosaic_tile *tile,
                              talus_region window, int max_side, talus_image *image)
{
    (void)tile;
    (void)window;
    (void)max_side;
    (void)image;
    return refuse(loader);
}

bool talus_raster_list_archive(const char *path, void (*visit)(void *user, const char *member),
                               void *user)
{
    (void)path;
    (void)visit;
    (void)user;
    return false;
}

bool talus_raster_describe_crs(const char *text, talus_georeference *georeference,
                               talus_error *error)
{
    (void)text;
    (void)georeference;
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED, "crs= needs GDAL, which this build lacks");
}

bool talus_raster_georeference(talus_loader *loader, talus_affine transform, const char *text)
{
    (void)transform;
    (void)text;
    return refuse(loader);
}

bool talus_raster_same_crs(const char *a, const char *b)
{
    return strcmp(a, b) == 0;
}

bool talus_raster_convert_between(const char *from, const char *to, talus_vec2 *points,
                                  size_t count, talus_error *error)
{
    (void)from;
    (void)to;
    return talus_raster_convert(NULL, TALUS_MAP_TO_DEGREES, points, count, error);
}

bool talus_raster_warp(const talus_values *from, const talus_values *to, talus_progress progress,
                       talus_error *error)
{
    (void)from;
    (void)to;
    (void)progress;
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "joining tiles on different grids needs GDAL, which this build lacks");
}
