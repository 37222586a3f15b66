/* OpenEXR, through its C core: the data window of the first part, at its finest level. */
#include "terrain/io/decoders.h"

#include "math/half.h"
#include "math/scalar.h"
#include "platform/parallel.h"
#include "util/byte_order.h"
#include "util/memory.h"

#include <limits.h>
#include <openexr.h>
#include <stdatomic.h>
#include <string.h>
#include <strings.h>

enum { PART = 0, NONE = -1, PIXELS_A_REPORT = 1 << 20 };

typedef struct exr_file {
    const talus_loader *loader;
    talus_decoded_image *image;
    exr_context_t context;
    exr_attr_box2i_t window;
    bool tiled;
    int32_t chunk_width, chunk_height; /* of a tile, or of a block of scanlines */
    int chunks_across;
    int sources[4]; /* for each channel of the image, the number of the file's */
    talus_mutex *stream_lock;
    atomic_bool past_end;
    _Atomic exr_result_t failure;
} exr_file;

static int64_t read_bytes(exr_const_context_t context, void *user, void *bytes, uint64_t size,
                          uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    exr_file *const file = user;
    FILE *const stream = file->loader->stream;
    talus_mutex_lock(file->stream_lock);
    const bool found =
        offset < file->loader->size && talus_stream_seek(stream, (int64_t)offset, SEEK_SET);
    const size_t got = found ? fread(bytes, 1, (size_t)size, stream) : 0;
    talus_mutex_unlock(file->stream_lock);
    if (got == 0)
        file->past_end = true;
    return (int64_t)got;
}

static int64_t size_of(exr_const_context_t context, void *user)
{
    (void)context;
    return (int64_t)((const exr_file *)user)->loader->size;
}

/* The default handler prints. */
static void ignore_message(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context;
    (void)code;
    (void)message;
}

static bool check(const exr_file *file, exr_result_t result)
{
    talus_error *const error = file->loader->error;
    if (result == EXR_ERR_SUCCESS)
        return true;
    if (result == EXR_ERR_OUT_OF_MEMORY)
        return talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    if (result == EXR_ERR_FEATURE_NOT_IMPLEMENTED)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "has DWAA or DWAB compression, which this version of OpenEXR's C library "
                          "does not decode: save it with ZIP or PIZ");
    if (file->past_end)
        return talus_loader_fail_cut_off(file->loader);
    return talus_fail(error, TALUS_ERROR_FORMAT, "is a damaged or cut off OpenEXR file: %s",
                      exr_get_default_error_message(result));
}

/* The channel of that name in a layer, which is the first `length` characters of `layer`. */
static int find_channel(const exr_attr_chlist_t *list, const char *layer, size_t length,
                        const char *name)
{
    for (int i = 0; i < list->num_channels; i++) {
        const char *const full = list->entries[i].name.str;
        if (strncmp(full, layer, length) == 0 && strcasecmp(full + length, name) == 0)
            return i;
    }
    return NONE;
}

/* The length of "diffuse." in "diffuse.R". */
static size_t layer_length(const char *name)
{
    const char *const dot = strrchr(name, '.');
    return dot ? (size_t)(dot + 1 - name) : 0;
}

/* Red, else luminance, else what may be named for heights, else the first that is not alpha.
 * Channels outside any layer come first. */
static int main_channel(const exr_attr_chlist_t *list)
{
    static const char *const NAMES[] = {"R", "red", "Y", "height", "elevation", "Z"};
    for (int in_layer = 0; in_layer <= 1; in_layer++)
        for (size_t k = 0; k < TALUS_COUNT(NAMES); k++)
            for (int i = 0; i < list->num_channels; i++) {
                const char *const name = list->entries[i].name.str;
                if (strcasecmp(name + (in_layer ? layer_length(name) : 0), NAMES[k]) == 0)
                    return i;
            }
    return list->num_channels > 1 && find_channel(list, "", 0, "A") == 0 ? 1 : 0;
}

/* Heights need one channel and alpha. Green and blue are decoded only for their colour. */
static bool choose_channels(exr_file *file)
{
    const talus_loader *const loader = file->loader;
    const exr_attr_chlist_t *list;
    if (!check(file, exr_get_channels(file->context, PART, &list)) ||
        (list->num_channels < 1 && !check(file, EXR_ERR_FILE_BAD_HEADER)))
        return false;
    const int first = main_channel(list);
    const char *const name = list->entries[first].name.str;
    const size_t layer = layer_length(name);
    const int green = find_channel(list, name, layer, "G");
    const int blue = find_channel(list, name, layer, "B");
    const int alpha = find_channel(list, name, layer, "A");
    int count = 0;
    file->sources[count++] = first;
    if (loader->image_only && green != NONE && blue != NONE) {
        file->sources[count++] = green;
        file->sources[count++] = blue;
    }
    if (alpha != NONE && alpha != first)
        file->sources[count++] = alpha;
    file->image->channels = count;
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                              "has subsampled channels (luminance and chroma): save it as RGB");
    if (list->num_channels > 1)
        talus_loader_note(loader, "it has %d channels: took %.60s as height", list->num_channels,
                          name);
    return true;
}

static int side_between(int32_t low, int32_t high)
{
    return (int)talus_clamp((double)high - low + 1, 0, INT_MAX);
}

static bool read_layout(exr_file *file)
{
    const talus_loader *const loader = file->loader;
    talus_decoded_image *const image = file->image;
    exr_storage_t storage;
    exr_attr_box2i_t display;
    int parts;
    if (!check(file, exr_get_count(file->context, &parts)) ||
        !check(file, exr_get_storage(file->context, PART, &storage)) ||
        !check(file, exr_get_data_window(file->context, PART, &file->window)) ||
        !check(file, exr_get_display_window(file->context, PART, &display)))
        return false;
    file->tiled = storage == EXR_STORAGE_TILED;
    if (!file->tiled && storage != EXR_STORAGE_SCANLINE)
        return talus_fail(loader->error, TALUS_ERROR_UNSUPPORTED,
                          "is a deep OpenEXR image, with many samples a pixel: flatten it");
    image->width = file->chunk_width = side_between(file->window.min.x, file->window.max.x);
    image->height = side_between(file->window.min.y, file->window.max.y);
    image->floating = true;
    if (parts > 1)
        talus_loader_note(loader, "it has %d parts: took the first", parts);
    if (memcmp(&display, &file->window, sizeof display) != 0)
        talus_loader_note(loader, "took its data window, which is not its display window");
    return talus_decoded_fits(image, loader->error) &&
           check(file, file->tiled ? exr_get_tile_sizes(file->context, PART, 0, 0,
                                                        &file->chunk_width, &file->chunk_height)
                                   : exr_get_scanlines_per_chunk(file->context, PART,
                                                                 &file->chunk_height)) &&
           ((file->chunk_width > 0 && file->chunk_height > 0) ||
            check(file, EXR_ERR_FILE_BAD_HEADER));
}

/* Finds a chunk, and checks what the library's decoders take on trust. */
static exr_result_t find_chunk(const exr_file *file, int across, int down, exr_chunk_info_t *chunk)
{
    const int column = across * file->chunk_width, row = down * file->chunk_height;
    const exr_result_t result =
        file->tiled
            ? exr_read_tile_chunk_info(file->context, PART, across, down, 0, 0, chunk)
            : exr_read_scanline_chunk_info(file->context, PART, file->window.min.y + row, chunk);
    if (result != EXR_ERR_SUCCESS)
        return result;
    const bool fits = chunk->width == talus_mini(file->chunk_width, file->image->width - column) &&
                      chunk->height == talus_mini(file->chunk_height, file->image->height - row);
    const bool whole = chunk->compression == EXR_COMPRESSION_NONE
                           ? chunk->packed_size == chunk->unpacked_size
                           : chunk->packed_size > 0;
    return fits && whole ? EXR_ERR_SUCCESS : EXR_ERR_CORRUPT_CHUNK;
}

static void convert_samples(const uint8_t *bytes, int type, int count, float *out, int stride)
{
    for (int i = 0; i < count; i++, out += stride)
        if (type == EXR_PIXEL_HALF)
            *out = talus_half_to_float((uint16_t)talus_little_endian(bytes + 2 * (size_t)i, 2));
        else if (type == EXR_PIXEL_UINT)
            *out = (float)talus_little_endian(bytes + 4 * (size_t)i, 4);
        else
            *out = talus_float_of_bits(talus_little_endian(bytes + 4 * (size_t)i, 4));
}

/* A decompressed chunk holds, for each row, that row of each channel in turn. */
static void copy_chunk(const exr_file *file, const exr_decode_pipeline_t *decoder, int column,
                       int row)
{
    const int channels = file->image->channels;
    const uint8_t *bytes = decoder->unpacked_buffer;
    for (int y = 0; y < decoder->chunk.height; y++) {
        float *const out = talus_decoded_row(file->image, row + y);
        for (int source = 0; source < decoder->channel_count; source++) {
            const exr_coding_channel_info_t *const channel = &decoder->channels[source];
            for (int i = 0; i < channels; i++)
                if (file->sources[i] == source)
                    convert_samples(bytes, channel->data_type, channel->width,
                                    out + (size_t)column * (size_t)channels + i, channels);
            bytes += (size_t)channel->width * (size_t)channel->bytes_per_element;
        }
    }
}

static exr_result_t decode_chunk(const exr_file *file, int across, int down)
{
    exr_chunk_info_t chunk;
    exr_decode_pipeline_t decoder = EXR_DECODE_PIPELINE_INITIALIZER;
    exr_result_t result = find_chunk(file, across, down, &chunk);
    if (result != EXR_ERR_SUCCESS)
        return result;
    result = exr_decoding_initialize(file->context, PART, &chunk, &decoder);
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_choose_default_routines(file->context, PART, &decoder);
    decoder.unpack_and_convert_fn = NULL; /* only decompress */
    /* A chunk that would not shrink is stored as it is, which OpenEXR 3.1 overlooks for B44. */
    if (chunk.packed_size == chunk.unpacked_size)
        decoder.decompress_fn = NULL;
    if (result == EXR_ERR_SUCCESS)
        result = exr_decoding_run(file->context, PART, &decoder);
    if (result == EXR_ERR_SUCCESS)
        copy_chunk(file, &decoder, across * file->chunk_width, down * file->chunk_height);
    exr_decoding_destroy(file->context, &decoder);
    return result;
}

static void decode_chunks(const void *context, talus_chunk range)
{
    exr_file *const file = *(exr_file *const *)context;
    for (int i = range.begin; i < range.end && file->failure == EXR_ERR_SUCCESS; i++) {
        const exr_result_t result =
            decode_chunk(file, i % file->chunks_across, i / file->chunks_across);
        if (result != EXR_ERR_SUCCESS)
            file->failure = result;
    }
}

static bool read_pixels(exr_file *file)
{
    const talus_loader *const loader = file->loader;
    file->chunks_across = (file->image->width - 1) / file->chunk_width + 1;
    const int count = file->chunks_across * ((file->image->height - 1) / file->chunk_height + 1);
    const int pixels = (int)(talus_decoded_pixels(file->image) / (size_t)count);
    const int batch =
        talus_maxi(PIXELS_A_REPORT / pixels, 2 * talus_thread_count(loader->desc->compute));
    /* The first chunk goes alone, as it makes the library read its table of chunks. */
    for (int first = 0, end = 1; first < count; first = end, end = talus_mini(end + batch, count)) {
        talus_parallel_for(loader->desc->compute, first, end, talus_rows_a_chunk(pixels),
                           decode_chunks, &file);
        if (!check(file, file->failure) || !talus_loader_report(loader, (double)end / count))
            return false;
    }
    return true;
}

bool talus_exr_decode(const talus_loader *loader, talus_decoded_image *image)
{
    exr_file file = {.loader = loader, .image = image, .stream_lock = talus_mutex_create()};
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = &file;
    setup.read_fn = read_bytes;
    setup.size_fn = size_of;
    setup.error_handler_fn = ignore_message;
    const bool read = check(&file, file.stream_lock ? exr_start_read(&file.context, "file", &setup)
                                                    : EXR_ERR_OUT_OF_MEMORY) &&
                      read_layout(&file) && choose_channels(&file) &&
                      talus_decoded_allocate(image, loader->error) && read_pixels(&file);
    exr_finish(&file.context);
    if (file.stream_lock)
        talus_mutex_destroy(file.stream_lock);
    return read;
}
