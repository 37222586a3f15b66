/* An ASCII grid that GDAL is to read is first read strictly. */
#include "terrain/io/gdal.h"

#include "terrain/io/ascii_grid.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static bool check_text(const talus_gdal *gdal, GDALDatasetH dataset, talus_error *error)
{
    const talus_gdal_api *const api = &gdal->api;
    const char *const name = api->GDALGetDescription(dataset);
    const int64_t size = talus_gdal_file_size(gdal, name);
    VSILFILE *const file = size > 0 ? api->VSIFOpenL(name, "rb") : NULL;
    if (!file)
        return talus_fail(error, TALUS_ERROR_FILE, "cannot be read");
    char *const text =
        talus_memory_suffices((double)size, error) ? talus_allocate((size_t)size, 1, error) : NULL;
    const bool as_floats =
        api->GDALGetRasterDataType(api->GDALGetRasterBand(dataset, 1)) != GDT_Int32;
    const bool sound =
        text &&
        talus_ascii_grid_check(text, api->VSIFReadL(text, 1, (size_t)size, file), as_floats, error);
    api->VSIFCloseL(file);
    free(text);
    return sound;
}

bool talus_gdal_check_ascii_grid(talus_gdal *gdal, GDALDatasetH dataset)
{
    const char *const driver =
        gdal->api.GDALGetDescription(gdal->api.GDALGetDatasetDriver(dataset));
    const bool is_text = strcmp(driver, "AAIGrid") == 0 || strcmp(driver, "GRASSASCIIGrid") == 0;
    talus_error error;
    /* Only the header is wanted now, and the heights are read later. */
    return !is_text || gdal->loader->image_only || gdal->loader->header ||
           check_text(gdal, dataset, &error) || talus_gdal_refuse(gdal, "%.300s", error.message);
}
