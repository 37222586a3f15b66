/* The readers of RAW, images and points. The input's last byte picks the file's name and the
 * options, so any real file with a byte added is a seed. */
#include "fuzz/fuzz.h"

#include "terrain/io/image_decode.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static const talus_load_desc WAYS[] = {
    {.path = "a.xyz"},
    {.path = "a.xyz", .grid = 9, .has_nodata = true},
    {.path = "a.xyz", .grid = 33, .units = TALUS_UNITS_DEGREES},
    {.path = "a.pcx"},
    {.path = "a.pgm"},
    {.path = "a.png"},
    {.path = "a.png", .encoding = TALUS_ENCODING_TERRARIUM},
    {.path = "a.tga"},
    {.path = "a.raw", .has_nodata = true, .nodata = -1},
    {.path = "a.r32", .endian = TALUS_ENDIAN_BIG},
};

/* A few bytes can hold a huge image, which is then refused for want of memory. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

/* GDAL would look for the file on the disk. */
static bool is_ours(const talus_loader *loader)
{
    return talus_format_of(loader) != TALUS_FORMAT_RASTER;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    talus_load_desc desc = WAYS[data[--size] % TALUS_COUNT(WAYS)];
    desc.compute.threads = 1;
    void *const bytes = malloc(size);
    FILE *const stream = bytes ? fmemopen(memcpy(bytes, data, size), size, "rb") : NULL;
    if (!stream)
        abort();
    talus_error error = {0};
    if (is_ours(&(talus_loader){.desc = &desc, .stream = stream})) {
        talus_terrain *const terrain = talus_terrain_read(&desc, NULL, stream, size, &error);
        if (terrain ? !(terrain->min <= terrain->max) : error.code == TALUS_OK)
            abort();
        talus_terrain_destroy(terrain);
    }
    fclose(stream);
    free(bytes);
    return 0;
}
