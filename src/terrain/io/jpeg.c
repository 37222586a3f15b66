/* JPEG, through libjpeg: baseline, progressive and arithmetic; grey, RGB and CMYK. */
#include "terrain/io/decoders.h"

#include <jpeglib.h>

#include <jerror.h>
#include <setjmp.h>

/* Encoders write about ten. Each takes a pass over the whole image, however few bytes it has. */
enum { MAX_SCANS = 500 };

typedef struct jpeg_reader {
    struct jpeg_decompress_struct decoder;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    const talus_loader *loader;
    int calls; /* of on_progress */
    jmp_buf failed;
} jpeg_reader;

static void on_error(j_common_ptr common)
{
    jpeg_reader *const reader = common->client_data;
    talus_error *const error = reader->loader->error;
    const int code = reader->errors.msg_code;
    char message[JMSG_LENGTH_MAX];
    reader->errors.format_message(common, message);
    if (code == JWRN_JPEG_EOF)
        talus_loader_fail_cut_off(reader->loader);
    else if (code == JERR_OUT_OF_MEMORY)
        talus_error_set(error, TALUS_ERROR_MEMORY, "out of memory");
    else if (code == JERR_IMAGE_TOO_BIG)
        talus_error_set(error, TALUS_ERROR_LIMIT, "is past libjpeg's limit: %s", message);
    else if (code == JERR_FRACT_SAMPLE_NOTIMPL || code == JERR_CONVERSION_NOTIMPL ||
             code == JERR_EMPTY_IMAGE)
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED,
                        "is a kind of JPEG that libjpeg does not decode (%s): save it as PNG",
                        message);
    else
        talus_error_set(error, TALUS_ERROR_FORMAT, "is a damaged JPEG: %s", message);
    longjmp(reader->failed, 1);
}

/* Where pixels are lost, libjpeg only warns, and makes them up. */
static void on_message(j_common_ptr common, int level)
{
    const int code = common->err->msg_code;
    const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                          code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
    if (level < 0 && !harmless)
        on_error(common);
}

/* Called for every row or so. A progressive file is read whole before its first row comes out, so
 * half of the progress goes to bytes read, and half to rows. */
static void on_progress(j_common_ptr common)
{
    jpeg_reader *const reader = common->client_data;
    const talus_loader *const loader = reader->loader;
    if (reader->decoder.input_scan_number > MAX_SCANS) {
        talus_error_set(loader->error, TALUS_ERROR_LIMIT, "has more than %d scans", MAX_SCANS);
        longjmp(reader->failed, 1);
    }
    if (reader->calls++ % TALUS_ROWS_A_REPORT != 0)
        return;
    const double bytes = (double)talus_stream_position(loader->stream) / (double)loader->size;
    const double rows = (double)reader->decoder.output_scanline / reader->decoder.image_height;
    if (!talus_loader_report(loader, (bytes + rows) / 2))
        longjmp(reader->failed, 1);
}

/* Adobe's programs, which write nearly all CMYK files, store 255 for no ink. */
static void cmyk_to_rgba(uint8_t *pixels, int count, bool adobe)
{
    const int flip = adobe ? 0 : UINT8_MAX;
    for (; count-- > 0; pixels += 4) {
        for (int i = 0; i < 3; i++)
            pixels[i] = (uint8_t)(((pixels[i] ^ flip) * (pixels[3] ^ flip) + 127) / UINT8_MAX);
        pixels[3] = UINT8_MAX;
    }
}

static bool read_image(jpeg_reader *reader, talus_decoded_image *image)
{
    struct jpeg_decompress_struct *const decoder = &reader->decoder;
    jpeg_create_decompress(decoder);
    decoder->progress = &reader->progress;
    jpeg_stdio_src(decoder, reader->loader->stream);
    jpeg_read_header(decoder, TRUE);
    jpeg_calc_output_dimensions(decoder);
    if (decoder->out_color_space == JCS_UNKNOWN)
        ERREXIT(decoder, JERR_CONVERSION_NOTIMPL);
    image->width = (int)decoder->output_width;
    image->height = (int)decoder->output_height;
    image->channels = decoder->output_components;
    image->max_value = UINT8_MAX;
    if (!talus_decoded_allocate(image, reader->loader->error))
        return false;
    jpeg_start_decompress(decoder);
    while (decoder->output_scanline < decoder->output_height) {
        JSAMPROW row = talus_decoded_row(image, (int)decoder->output_scanline);
        jpeg_read_scanlines(decoder, &row, 1);
        if (decoder->out_color_space == JCS_CMYK)
            cmyk_to_rgba(row, image->width, decoder->saw_Adobe_marker);
    }
    jpeg_finish_decompress(decoder);
    return true;
}

static bool try_to_read(jpeg_reader *reader, talus_decoded_image *image)
{
    if (setjmp(reader->failed))
        return false;
    return read_image(reader, image);
}

bool talus_jpeg_decode(const talus_loader *loader, talus_decoded_image *image)
{
    jpeg_reader reader = {.loader = loader, .progress.progress_monitor = on_progress};
    reader.decoder.client_data = &reader;
    reader.decoder.err = jpeg_std_error(&reader.errors);
    reader.errors.error_exit = on_error;
    reader.errors.emit_message = on_message;
    const bool read = try_to_read(&reader, image);
    jpeg_destroy_decompress(&reader.decoder);
    return read;
}
