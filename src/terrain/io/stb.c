/* Images through stb_image, whose code is private to this file so that a program may carry
 * another copy. */
#include "terrain/io/decoders.h"

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_ONLY_GIF
#define STBI_ONLY_TGA
#ifndef TALUS_HAS_LIBJPEG
#define STBI_ONLY_JPEG
#endif
#ifndef TALUS_HAS_LIBPNG
#define STBI_ONLY_PNG
#endif
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

enum {
    REPORT_EVERY = 1 << 18,
    MAX_PIXELS_PER_BYTE = 8 * 1032 /* one bit a pixel, at deflate's best ratio */
};

/* stb_image decodes zeros for whatever a file lacks, so its reads are watched. */
typedef struct source {
    const talus_loader *loader;
    const char *lookahead; /* stb_image's own buffer: a short read into it is no fault */
    size_t position, reported;
    bool past_end, cancelled;
} source;

static int read_bytes(void *user, char *bytes, int size)
{
    source *const from = user;
    if (!from->lookahead)
        from->lookahead = bytes;
    if (from->position - from->reported >= REPORT_EVERY && !from->cancelled) {
        from->reported = from->position;
        from->cancelled = !talus_loader_report(from->loader, 0.5 * (double)from->position /
                                                                 (double)from->loader->size);
    }
    if (size <= 0 || from->cancelled)
        return 0;
    const size_t got = fread(bytes, 1, (size_t)size, from->loader->stream);
    from->position += got;
    from->past_end |= got == 0 || (got < (size_t)size && bytes != from->lookahead);
    return (int)got;
}

static void skip_bytes(void *user, int count)
{
    source *const from = user;
    from->position += (size_t)count;
    from->past_end |= from->position > from->loader->size;
    talus_stream_seek(from->loader->stream, count, SEEK_CUR);
}

static int is_at_end(void *user)
{
    const source *const from = user;
    return from->cancelled || from->position >= from->loader->size;
}

static source *restart(source *from, const talus_loader *loader)
{
    rewind(loader->stream);
    *from = (source){.loader = loader};
    return from;
}

static bool refuse(const source *from)
{
    if (from->cancelled)
        return false;
    if (from->past_end)
        return talus_loader_fail_cut_off(from->loader);
    const char *const reason = stbi_failure_reason();
    return talus_fail(from->loader->error, TALUS_ERROR_FORMAT, "cannot be decoded: %s",
                      reason ? reason : "it is damaged");
}

bool talus_stb_decode(const talus_loader *loader, talus_decoded_image *image)
{
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    int *const width = &image->width, *const height = &image->height;
    int *const channels = &image->channels;
    source from;
    if (!stbi_info_from_callbacks(&callbacks, restart(&from, loader), width, height, channels))
        return refuse(&from);
    const bool is_16_bit = stbi_is_16_bit_from_callbacks(&callbacks, restart(&from, loader));
    image->max_value = is_16_bit ? UINT16_MAX : UINT8_MAX;
    if (!talus_decoded_fits(image, loader->error))
        return false;
    if (talus_decoded_pixels(image) / MAX_PIXELS_PER_BYTE > loader->size)
        return talus_loader_fail_cut_off(loader);
    restart(&from, loader);
    if (is_16_bit)
        image->samples = stbi_load_16_from_callbacks(&callbacks, &from, width, height, channels, 0);
    else
        image->samples = stbi_load_from_callbacks(&callbacks, &from, width, height, channels, 0);
    return (image->samples && !from.past_end && !from.cancelled) || refuse(&from);
}
