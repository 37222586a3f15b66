/* Datasets that stay open between reads. Each read may be on another thread, so it enters GDAL
 * anew. */
#include "terrain/io/gdal.h"

#include "terrain/io/raster.h"

#include <stdlib.h>
#include <string.h>

static void move_dataset(talus_gdal *to, talus_gdal *from)
{
    to->api = from->api;
    to->dataset = from->dataset;
    to->width = from->width;
    to->height = from->height;
    to->vrt_sources = from->vrt_sources;
    to->vrt_source_count = from->vrt_source_count;
    from->dataset = NULL;
    from->vrt_sources = NULL;
}

bool talus_gdal_open_kept(talus_gdal *gdal, talus_loader *loader)
{
    talus_kept_file *const kept = loader->kept;
    if (!kept || !kept->gdal)
        return talus_gdal_open(gdal, loader);
    talus_gdal_enter_again(gdal, loader, &kept->gdal->api);
    move_dataset(gdal, kept->gdal);
    free(kept->gdal);
    kept->gdal = NULL;
    return true;
}

void talus_gdal_close_kept(talus_gdal *gdal, bool is_sound)
{
    talus_kept_file *const kept = gdal->loader->kept;
    if (kept && is_sound && (kept->gdal = calloc(1, sizeof *kept->gdal)))
        move_dataset(kept->gdal, gdal);
    talus_gdal_close(gdal);
}

void talus_raster_release(talus_kept_file *kept)
{
    if (!kept->gdal)
        return;
    talus_gdal gdal;
    talus_loader loader = {.desc = &(talus_load_desc){0}, .kept = kept};
    talus_gdal_open_kept(&gdal, &loader);
    talus_gdal_close(&gdal);
}

/* A VRT seldom has overviews of its own, but GDAL then reads those of its sources. */
static bool has_overviews(talus_gdal *gdal)
{
    const talus_gdal_api *const api = &gdal->api;
    if (api->GDALGetOverviewCount(api->GDALGetRasterBand(gdal->dataset, 1)) > 0)
        return true;
    if (strcmp(api->GDALGetDescription(api->GDALGetDatasetDriver(gdal->dataset)), "VRT") != 0)
        return false;
    char **const files = api->GDALGetFileList(gdal->dataset);
    GDALDatasetH first =
        files && files[0] && files[1] ? talus_gdal_open_name(gdal, files[1]) : NULL;
    const bool found = first && api->GDALGetRasterCount(first) > 0 &&
                       api->GDALGetOverviewCount(api->GDALGetRasterBand(first, 1)) > 0;
    if (first)
        api->GDALClose(first);
    api->CSLDestroy(files);
    return found;
}

bool talus_raster_read_overview(talus_loader *loader)
{
    talus_gdal gdal;
    const bool opened = talus_gdal_open_kept(&gdal, loader);
    const bool read = opened && !talus_gdal_is_rgb(&gdal) && has_overviews(&gdal) &&
                      talus_gdal_read_values(&gdal, talus_gdal_file_window(&gdal));
    if (read)
        talus_gdal_turn_window(&gdal);
    talus_gdal_close_kept(&gdal, opened);
    return read;
}
