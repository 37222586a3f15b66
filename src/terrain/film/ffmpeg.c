#include "terrain/film/ffmpeg.h"

#include "math/scalar.h"
#include "util/error.h"
#include "util/memory.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_ARGUMENTS = 64 };

/* Left alone, ffmpeg converts by BT.601 and tags nothing, and players then assume BT.709. The
 * number of threads is fixed because the bytes depend on it. */
#define YUV                                                                                        \
    "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd,format=yuv420p "     \
    "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv -threads 6 "
/* An ordered dither stays still from frame to frame, where error diffusion crawls. */
#define GIF(palettegen, paletteuse)                                                                \
    "-filter_complex split[a][b];[a]palettegen=reserve_transparent=0" palettegen "[p];"            \
    "[b][p]paletteuse=dither=bayer:bayer_scale=4" paletteuse " -loop 0 -f gif"

static const char *output_options(talus_video_format format, const talus_film_desc *desc)
{
    if (format == TALUS_VIDEO_MP4)
        return YUV "-c:v libx264 -preset fast -crf 18 -movflags +faststart -f mp4";
    if (format == TALUS_VIDEO_WEBM)
        return YUV "-c:v libvpx-vp9 -crf 28 -b:v 0 -cpu-used 4 -row-mt 1 -f webm";
    /* For one palette, ffmpeg holds every frame. A longer film gets a palette for each. */
    const double most_bytes = 2e9;
    return 4.0 * desc->width * desc->height * desc->frames <= most_bytes
               ? GIF("", "")
               : GIF(":stats_mode=single", ":new=1");
}

bool talus_encoder_start(talus_encoder *encoder, talus_video_format format,
                         const talus_film_desc *desc, FILE *output, talus_error *error)
{
    const int odd = format == TALUS_VIDEO_MP4; /* H.264 has even sides with 4:2:0 chroma */
    *encoder = (talus_encoder){.width = desc->width + (desc->width & odd),
                               .height = desc->height + (desc->height & odd),
                               .progress = desc->progress};
    encoder->rgb = talus_allocate((size_t)encoder->width * (size_t)encoder->height, 3, error);
    if (!encoder->rgb)
        return false;
    char options[640], target[TALUS_CHILD_PATH_BYTES];
    talus_plain_print(options, sizeof options,
                      "ffmpeg -v error -nostdin -y -f rawvideo -pixel_format rgb24 -video_size "
                      "%dx%d -framerate %.10g -i pipe:0 -fflags +bitexact %s",
                      encoder->width, encoder->height, desc->fps, output_options(format, desc));
    const char *arguments[MAX_ARGUMENTS] = {options};
    int count = 1;
    for (char *space = options; (space = strchr(space, ' ')); arguments[count++] = ++space)
        *space = 0;
    arguments[count] = talus_child_output_path(output, target);
    encoder->child = talus_child_start(arguments, output);
    if (encoder->child)
        return true;
    if (errno == ENOSYS)
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "needs the program ffmpeg, which a browser cannot run. Give a folder's "
                          "name to get numbered PNG files");
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "needs the program ffmpeg, which %s%s. Install it, or give a folder's name "
                      "to get numbered PNG files",
                      errno == ENOENT ? "is not on the PATH" : "cannot be run: ",
                      errno == ENOENT ? "" : strerror(errno));
}

static bool wait_for_end(talus_encoder *encoder, double fraction, bool took_all, talus_error *error)
{
    int status;
    while (!talus_child_wait(encoder->child, &status))
        if (!talus_progress_report(encoder->progress, fraction, error))
            return false;
    char said[480];
    talus_child_errors(encoder->child, said, sizeof said);
    /* It may report a failed write, such as the last on a full disk, and yet end with status 0. */
    if (status == 0 && took_all && !strstr(said, "Error "))
        return true;
    size_t length = strlen(said);
    while (length > 0 && strchr("\r\n", said[length - 1]))
        said[--length] = 0;
    for (char *end = said; (end = strpbrk(end, "\r\n"));)
        *end = ' ';
    char how[40] = "stopped early";
    if (status != 0)
        snprintf(how, sizeof how, status < 0 ? "was killed by signal %d" : "failed with status %d",
                 abs(status));
    return talus_fail(error, TALUS_ERROR_FILE, "ffmpeg %s%s%s", how, *said ? ": " : "", said);
}

static uint8_t over_white(uint8_t value, uint8_t alpha)
{
    return (uint8_t)(255 - ((255 - value) * alpha + 127) / 255);
}

bool talus_encoder_add(talus_encoder *encoder, const talus_image *frame, double fraction,
                       talus_error *error)
{
    uint8_t *end = encoder->rgb;
    for (int y = 0; y < encoder->height; y++) {
        const talus_rgba *const row =
            frame->pixels + (size_t)talus_mini(y, frame->height - 1) * (size_t)frame->width;
        for (int x = 0; x < encoder->width; x++) {
            const talus_rgba pixel = row[talus_mini(x, frame->width - 1)];
            *end++ = over_white(pixel.r, pixel.a);
            *end++ = over_white(pixel.g, pixel.a);
            *end++ = over_white(pixel.b, pixel.a);
        }
    }
    for (const uint8_t *at = encoder->rgb; at < end;) {
        size_t taken;
        if (!talus_child_write(encoder->child, at, (size_t)(end - at), &taken))
            return wait_for_end(encoder, fraction, false, error);
        if (taken == 0 && !talus_progress_report(encoder->progress, fraction, error))
            return false;
        at += taken;
    }
    return true;
}

bool talus_encoder_end(talus_encoder *encoder, double fraction, talus_error *error)
{
    return wait_for_end(encoder, fraction, true, error);
}

void talus_encoder_release(talus_encoder *encoder)
{
    talus_child_destroy(encoder->child);
    free(encoder->rgb);
    *encoder = (talus_encoder){0};
}
