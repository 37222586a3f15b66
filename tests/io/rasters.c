#include "io/rasters.h"

GDALDatasetH asymmetric_raster(int width, int height)
{
    GDALDatasetH raster =
        GDALCreate(GDALGetDriverByName("MEM"), "", width, height, 1, GDT_Float32, NULL);
    for (int row = 0; row < height; row++) {
        float values[1201];
        for (int column = 0; column < width; column++)
            values[column] = (float)asymmetric(column % 12, row % 12);
        assert_int_equal(GDALRasterIO(GDALGetRasterBand(raster, 1), GF_Write, 0, row, width, 1,
                                      values, width, 1, GDT_Float32, 0, 0),
                         CE_None);
    }
    return raster;
}

const char *save(GDALDatasetH raster, const char *path, const char *arguments)
{
    char **const words = CSLTokenizeString(arguments);
    GDALTranslateOptions *const options = GDALTranslateOptionsNew(words, NULL);
    CPLPushErrorHandler(CPLQuietErrorHandler);
    GDALDatasetH saved = GDALTranslate(path, raster, options, NULL);
    require(saved, "cannot write %s: %s", path, CPLGetLastErrorMsg());
    GDALClose(saved);
    CPLPopErrorHandler();
    GDALTranslateOptionsFree(options);
    CSLDestroy(words);
    GDALClose(raster);
    return path;
}

const char *made(const char *path, const char *arguments)
{
    return save(asymmetric_raster(WIDTH, HEIGHT), path, arguments);
}

void write_formatted(const char *path, const char *format, ...)
{
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    write_text(path, text);
}
