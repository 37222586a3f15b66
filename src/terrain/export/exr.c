/* OpenEXR, through its C core: one channel of floats, Y, in zipped blocks of scanlines. */
#include "terrain/export/map_writers.h"
#include "util/error.h"

#include <openexr.h>

enum { PART = 0, ROWS_A_CHUNK = 16 }; /* the format fixes that for ZIP */

_Static_assert(TALUS_BAND_ROWS % ROWS_A_CHUNK == 0, "a chunk's rows must lie together in memory");

static int64_t write_bytes(exr_const_context_t context, void *stream, const void *bytes,
                           uint64_t size, uint64_t offset, exr_stream_error_func_ptr_t report)
{
    (void)context;
    (void)report;
    if (talus_stream_seek(stream, (int64_t)offset, SEEK_SET))
        fwrite(bytes, 1, (size_t)size, stream);
    return (int64_t)size;
}

/* The default handler prints. */
static void stay_silent(exr_const_context_t context, exr_result_t code, const char *message)
{
    (void)context, (void)code, (void)message;
}

static bool check(exr_result_t result, talus_error *error)
{
    return result == EXR_ERR_SUCCESS ||
           talus_fail(error,
                      result == EXR_ERR_OUT_OF_MEMORY ? TALUS_ERROR_MEMORY : TALUS_ERROR_FILE,
                      "OpenEXR: %s", exr_get_default_error_message(result));
}

static bool write_header(exr_context_t context, talus_region region, talus_error *error)
{
    return check(exr_add_part(context, NULL, EXR_STORAGE_SCANLINE, &(int){0}), error) &&
           check(exr_initialize_required_attr_simple(context, PART, region.width, region.height,
                                                     EXR_COMPRESSION_ZIP),
                 error) &&
           check(
               exr_add_channel(context, PART, "Y", EXR_PIXEL_FLOAT, EXR_PERCEPTUALLY_LINEAR, 1, 1),
               error) &&
           check(exr_set_zip_compression_level(context, PART, TALUS_DEFLATE_LEVEL), error) &&
           check(exr_write_header(context), error);
}

static bool write_chunk(exr_context_t context, int row, const float *heights, talus_error *error)
{
    exr_chunk_info_t chunk;
    exr_encode_pipeline_t encoder = {0};
    if (!check(exr_write_scanline_chunk_info(context, PART, row, &chunk), error) ||
        !check(exr_encoding_initialize(context, PART, &chunk, &encoder), error))
        return false;
    exr_coding_channel_info_t *const channel = encoder.channels;
    channel->user_data_type = EXR_PIXEL_FLOAT;
    channel->user_bytes_per_element = sizeof *heights;
    channel->user_pixel_stride = sizeof *heights;
    channel->user_line_stride = chunk.width * (int32_t)sizeof *heights;
    channel->encode_from_ptr = (const uint8_t *)heights;
    const bool written =
        check(exr_encoding_choose_default_routines(context, PART, &encoder), error) &&
        check(exr_encoding_run(context, PART, &encoder), error);
    exr_encoding_destroy(context, &encoder);
    return written;
}

bool talus_write_exr(FILE *stream, const talus_map_tile *tile, talus_error *error)
{
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = stream;
    setup.write_fn = write_bytes;
    setup.error_handler_fn = stay_silent;
    exr_context_t context = NULL;
    if (!check(exr_start_write(&context, "<stream>", EXR_WRITE_FILE_DIRECTLY, &setup), error))
        return false;
    bool written = write_header(context, tile->region, error);
    for (int row = 0; written && row < tile->region.height; row += ROWS_A_CHUNK) {
        const float *const heights = talus_map_row(tile->rows, row, error);
        written = heights && write_chunk(context, row, heights, error);
    }
    const exr_result_t finished = exr_finish(&context);
    return written && check(finished, error);
}
