/* Pictures through stb_image, whose code is private to this file so that a program may carry
 * another copy. */
#include "terrain/io/picture.h"

#include <stdlib.h>

#ifndef __clang_analyzer__
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_NO_STDIO
#define STBI_NO_LINEAR
#define STBI_NO_HDR
#define STBI_NO_PIC
#define STBI_NO_PNM
#define STBI_FAILURE_USERMSG
#include <stb_image.h>

enum {
    REPORT_EVERY = 1 << 18,
    MOST_PIXELS_A_BYTE = 8 * 1032 /* one bit a pixel, at deflate's best ratio */
};

/* stb_image decodes zeros for whatever a file lacks, so its reads are watched. */
typedef struct source {
    const talus_reading *reading;
    const char *lookahead; /* stb_image's own buffer, which it may well fail to fill */
    size_t position, reported;
    bool starved, cancelled;
} source;

static int read_bytes(void *user, char *bytes, int size)
{
    source *const from = user;
    if (!from->lookahead)
        from->lookahead = bytes;
    if (from->position - from->reported >= REPORT_EVERY && !from->cancelled) {
        from->reported = from->position;
        from->cancelled = !talus_reading_report(from->reading, 0.5 * (double)from->position /
                                                                   (double)from->reading->size);
    }
    if (size <= 0 || from->cancelled)
        return 0;
    const size_t got = fread(bytes, 1, (size_t)size, from->reading->stream);
    from->position += got;
    from->starved |= got == 0 || (got < (size_t)size && bytes != from->lookahead);
    return (int)got;
}

static void skip_bytes(void *user, int count)
{
    source *const from = user;
    from->position += (size_t)count;
    from->starved |= from->position > from->reading->size;
    talus_stream_seek(from->reading->stream, count, SEEK_CUR);
}

static int is_at_end(void *user)
{
    const source *const from = user;
    return from->cancelled || from->position >= from->reading->size;
}

static source *restart(source *from, const talus_reading *reading)
{
    rewind(reading->stream);
    *from = (source){.reading = reading};
    return from;
}

static bool refuse(const source *from)
{
    if (from->cancelled)
        return false;
    if (from->starved)
        return talus_reading_cut_off(from->reading);
    const char *const reason = stbi_failure_reason();
    return talus_fail(from->reading->error, TALUS_ERROR_FORMAT, "cannot be decoded: %s",
                      reason ? reason : "it is damaged");
}

bool talus_stb_decode(const talus_reading *reading, talus_picture *picture)
{
    const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    int *const width = &picture->width, *const height = &picture->height;
    int *const channels = &picture->channels;
    if (!talus_jpeg_check(reading))
        return false;
    source from;
    if (!stbi_info_from_callbacks(&callbacks, restart(&from, reading), width, height, channels))
        return refuse(&from);
    /* A BMP that is stored top row first has a negative height. */
    *height = *height < -TALUS_MAX_SAMPLES ? 0 : abs(*height);
    const bool deep = stbi_is_16_bit_from_callbacks(&callbacks, restart(&from, reading));
    picture->white = deep ? UINT16_MAX : UINT8_MAX;
    if (!talus_picture_fits(picture, reading->error))
        return false;
    if (talus_picture_pixels(picture) / MOST_PIXELS_A_BYTE > reading->size)
        return talus_reading_cut_off(reading);
    restart(&from, reading);
    if (deep)
        picture->samples =
            stbi_load_16_from_callbacks(&callbacks, &from, width, height, channels, 0);
    else
        picture->samples = stbi_load_from_callbacks(&callbacks, &from, width, height, channels, 0);
    return (picture->samples && !from.starved && !from.cancelled) || refuse(&from);
}
