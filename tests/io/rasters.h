/* What the tests of rasters share. They link GDAL themselves, to write their inputs. */
#ifndef TALUS_TESTS_IO_RASTERS_H
#define TALUS_TESTS_IO_RASTERS_H

#include "io/fixtures.h"

#include "util/file.h"

#include <cpl_string.h>
#include <gdal.h>
#include <gdal_utils.h>
#include <gdalwarper.h>
#include <ogr_srs_api.h>

enum { WIDTH = 11, HEIGHT = 6 };

#define UTM "-a_srs EPSG:32612 -a_ullr 400000 4000120 400330 4000000"

GDALDatasetH asymmetric_raster(int width, int height);

/* Writes the raster as gdal_translate would with these arguments, and closes it. */
const char *save(GDALDatasetH raster, const char *path, const char *arguments);

/* Saves an asymmetric raster of WIDTH x HEIGHT. */
const char *made(const char *path, const char *arguments);

void write_formatted(const char *path, const char *format, ...) TALUS_PRINTF(2);

#endif
