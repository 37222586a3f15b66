/* The readers, and which of them a file belongs to. */
#ifndef TALUS_TERRAIN_IO_FORMATS_H
#define TALUS_TERRAIN_IO_FORMATS_H

#include "terrain/io/loader.h"

typedef enum talus_format {
    TALUS_FORMAT_RAW,
    TALUS_FORMAT_TABLE, /* text: points, or rows of heights */
    TALUS_FORMAT_ASCII_GRID,
    TALUS_FORMAT_NPY,
    TALUS_FORMAT_RASTER, /* anything else, which is left to GDAL */
    TALUS_FORMAT_PNG,
    TALUS_FORMAT_JPEG,
    TALUS_FORMAT_PCX,
    TALUS_FORMAT_PNM,
    TALUS_FORMAT_BMP,
    TALUS_FORMAT_EXR,
    TALUS_FORMAT_GIF,
    TALUS_FORMAT_PSD,
    TALUS_FORMAT_TGA
} talus_format;

/* Whether it is one of the plain arrays of numbers, which Talus also reads from archives. */
static inline bool talus_format_is_array(talus_format format)
{
    return format == TALUS_FORMAT_TABLE || format == TALUS_FORMAT_ASCII_GRID ||
           format == TALUS_FORMAT_NPY;
}

/* Goes by the file's first bytes and its name, and leaves the stream at its start. */
talus_format talus_format_of(const talus_loader *loader);

/* Whether a file such as map.pgw, map.pngw or map.wld lies beside map.png. */
bool talus_has_world_file(const char *path);

/* Whether GDAL's metadata lie beside the file, as map.png.aux.xml does beside map.png. */
bool talus_has_aux_xml(const char *path);

/* Whether a PNG has over 2^25 pixels and an .aux.xml. Smaller ones ignore that file, as starting
 * GDAL would take longer than decoding them. Leaves the stream at its start. */
bool talus_png_needs_aux_xml(const talus_loader *loader);

/* Whether a file's name ends in .hgt, but for what a browser or gzip has added. */
bool talus_is_srtm_name(const char *name);

/* False for any file that is not classic netCDF. */
bool talus_netcdf_is_cut_off(const talus_loader *loader);

bool talus_raw_read(talus_loader *loader);
bool talus_table_read(talus_loader *loader);
bool talus_npy_read(talus_loader *loader);

#endif
