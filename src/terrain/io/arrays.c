#include "terrain/io/arrays.h"

#include "terrain/io/archive.h"
#include "terrain/io/ascii_grid.h"
#include "terrain/io/raster.h"
#include "util/file.h"

#include <stdlib.h>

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
               talus_ascii_grid_read(loader, sidecars);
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
