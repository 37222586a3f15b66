/* The readers of RAW, images, text and arrays. The input's last byte picks the file's name and the
 * options, so any real file with a byte added is a seed. */
#include "fuzz/fuzz.h"

#include "terrain/io/image_decode.h"
#include "util/file.h"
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
    {.path = "a.gz"},
    {.path = "a.csv.gz"},
    {.path = "a.zip"},
};

/* A few bytes can hold a huge image, which is then refused for want of memory. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);
const char *__asan_default_options(void)
{
    return "allocator_may_return_null=1:max_allocation_size_mb=32";
}

static const talus_load_options MORE_WAYS[] = {
    {.size = sizeof *MORE_WAYS},
    {.size = sizeof *MORE_WAYS, .layout = TALUS_LAYOUT_GRID},
    {.size = sizeof *MORE_WAYS, .layout = TALUS_LAYOUT_POINTS, .strays = TALUS_STRAYS_DROP},
};

/* Decodes an image as a texture, and says whether to go on to a terrain. GDAL would look for the
 * file on the disk, and filling the voids of a large image would take the fuzzer's time. */
static bool is_worth_loading(const talus_loader *loader)
{
    enum { MOST_PIXELS = 1 << 14 };
    const talus_format format = talus_format_of(loader);
    talus_decoded_image image = {0};
    talus_image texture = {0};
    const bool decoded = talus_image_decode(loader, format, &image);
    const bool small = !decoded || talus_decoded_pixels(&image) <= MOST_PIXELS;
    if (decoded && small)
        talus_decoded_to_rgba(&image, &texture, NULL);
    talus_image_release(&texture);
    free(image.samples);
    rewind(loader->stream);
    const talus_loader as_terrain = {.desc = loader->desc, .stream = loader->stream};
    const char *const path = loader->desc->path;
    return small && (talus_format_of(&as_terrain) != TALUS_FORMAT_RASTER ||
                     talus_path_ends_with(path, ".gz") || talus_path_ends_with(path, ".zip"));
}

/* Gridding at the default size would take most of the time, so it is left to the ways that set one.
 */
static void watch_for_gridding(void *is_gridding, bool warning, const char *text)
{
    *(bool *)is_gridding |= !warning && strstr(text, "grid= sets");
}

static bool unless_gridding(void *is_gridding, double fraction)
{
    (void)fraction;
    return !*(const bool *)is_gridding;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2)
        return 0;
    const size_t way = data[--size];
    talus_load_desc desc = WAYS[way % TALUS_COUNT(WAYS)];
    const talus_load_options *const options =
        &MORE_WAYS[way / TALUS_COUNT(WAYS) % TALUS_COUNT(MORE_WAYS)];
    desc.compute.threads = 1;
    bool is_gridding = false;
    desc.notes = (talus_notes){watch_for_gridding, &is_gridding};
    desc.progress = (talus_progress){unless_gridding, &is_gridding};
    void *const bytes = malloc(size);
    FILE *const stream = bytes ? talus_stream_open_memory(memcpy(bytes, data, size), size) : NULL;
    if (!stream)
        abort();
    talus_error error = {0};
    if (is_worth_loading(
            &(talus_loader){.desc = &desc, .stream = stream, .size = size, .image_only = true})) {
        talus_terrain *const terrain = talus_terrain_read(&desc, options, stream, size, &error);
        if (terrain ? !(terrain->min <= terrain->max) : error.code == TALUS_OK)
            abort();
        talus_terrain_destroy(terrain);
    }
    fclose(stream);
    free(bytes);
    return 0;
}
