#include "terrain/io/arrays.h"

#include "terrain/io/archive.h"
#include "terrain/io/ascii_grid.h"
#include "terrain/io/raster.h"
#include "terrain/io/units.h"
#include "util/file.h"

#include <stdlib.h>

static bool place(talus_loader *loader, const talus_grid_header *header,
                  const talus_sidecars *sidecars)
{
    const bool has_sidecars =
        sidecars->text[TALUS_SIDECAR_PRJ] || sidecars->text[TALUS_SIDECAR_AUX_XML];
    if (has_sidecars && talus_raster_supports(TALUS_FORMAT_ASCII_GRID))
        return talus_raster_place(loader, header->transform, sidecars);
    if (has_sidecars)
        talus_loader_warn(loader, "its .prj or .aux.xml is not used: that takes GDAL");
    return talus_loader_place_without_crs(loader, header->transform, header->units);
}

static bool read_ascii_grid(talus_loader *loader, const talus_sidecars *sidecars)
{
    talus_grid_header header;
    if (!talus_ascii_grid_read(loader, &header) || !place(loader, &header, sidecars))
        return false;
    if (header.multiplier != 1) {
        loader->scale *= header.multiplier;
        talus_loader_note(loader, "applied its multiplier of %g", header.multiplier);
    }
    return true;
}

static bool read_as(talus_loader *loader, talus_format format, talus_sidecars *sidecars)
{
    const char *const path = loader->desc->path;
    switch (format) {
    case TALUS_FORMAT_TABLE:
        return talus_table_read(loader);
    case TALUS_FORMAT_NPY:
        return talus_npy_read(loader);
    case TALUS_FORMAT_ASCII_GRID:
        return (talus_path_ends_with(path, ".zip") ||
                talus_sidecars_read(sidecars, path, loader->error)) &&
               read_ascii_grid(loader, sidecars);
    default:
        return talus_raster_read(loader);
    }
}

/* The readers see the unpacked file in the archive's place. */
static bool read_unpacked(talus_loader *loader, const talus_unpacked *unpacked,
                          talus_sidecars *sidecars)
{
    FILE *const archive = loader->stream;
    const size_t archive_size = loader->size;
    FILE *const stream = talus_stream_open_memory(unpacked->bytes, unpacked->size);
    if (!stream)
        return talus_fail(loader->error, TALUS_ERROR_MEMORY, "out of memory");
    loader->stream = stream;
    loader->size = unpacked->size;
    const bool read = read_as(loader, unpacked->format, sidecars);
    loader->stream = archive;
    loader->size = archive_size;
    fclose(stream);
    return read;
}

bool talus_array_or_raster_read(talus_loader *loader, talus_format format)
{
    talus_sidecars sidecars = {0};
    talus_unpacked unpacked = {.format = TALUS_FORMAT_RASTER};
    bool read = format != TALUS_FORMAT_RASTER || talus_archive_unpack(loader, &unpacked, &sidecars);
    if (read)
        read = unpacked.format != TALUS_FORMAT_RASTER ? read_unpacked(loader, &unpacked, &sidecars)
                                                      : read_as(loader, format, &sidecars);
    free(unpacked.bytes);
    talus_sidecars_release(&sidecars);
    return read;
}
