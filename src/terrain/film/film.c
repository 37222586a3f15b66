#include "math/camera.h"
#include "terrain/film/ffmpeg.h"
#include "util/description.h"
#include "util/file.h"
#include "util/image_file.h"
#include "util/memory.h"
#include "util/output.h"
#include "util/output_series.h"

#include <stdlib.h>

static const char *const ENDINGS[] = {
    [TALUS_VIDEO_MP4] = ".mp4", [TALUS_VIDEO_WEBM] = ".webm", [TALUS_VIDEO_GIF] = ".gif"};

struct talus_film {
    talus_film_desc desc;
    int added;
    bool closed; /* it failed, or is in place */
    /* Either these two, */
    talus_output video;
    talus_encoder encoder;
    /* or this. */
    talus_output_series *pictures;
};

static bool check(const talus_film_desc *desc, talus_error *error)
{
    if (!desc->path || !*desc->path)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a film needs a name");
    if (desc->width < 1 || desc->height < 1 || desc->frames < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a film needs a size, and a frame or more");
    if (desc->width > TALUS_MAX_IMAGE_SIDE || desc->height > TALUS_MAX_IMAGE_SIDE ||
        desc->frames > TALUS_MAX_FILM_FRAMES)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "a film has at most %d frames, of %d pixels a side",
                          TALUS_MAX_FILM_FRAMES, TALUS_MAX_IMAGE_SIDE);
    const int fastest =
        talus_path_ends_with(desc->path, ".gif") ? TALUS_MAX_GIF_FPS : TALUS_MAX_FPS;
    return (desc->fps >= TALUS_MIN_FPS && desc->fps <= fastest) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "%.500s: can have from %g to %d frames a second",
                      desc->path, TALUS_MIN_FPS, fastest);
}

static bool is_folder_name(const char *path)
{
    talus_file_status status;
    return !strchr(talus_path_name(path), '.') ||
           (talus_path_status(path, &status) && status.kind == TALUS_FILE_FOLDER);
}

static bool begin(talus_film *film, talus_error *error)
{
    const talus_film_desc *const desc = &film->desc;
    for (size_t format = 0; format < TALUS_COUNT(ENDINGS); format++) {
        if (!talus_path_ends_with(desc->path, ENDINGS[format]))
            continue;
        if (!talus_output_begin(&film->video, desc->path, desc->sources, error))
            return false;
        if (talus_encoder_start(&film->encoder, (talus_video_format)format, desc,
                                film->video.stream, error))
            return true;
        talus_error_prefix(error, desc->path);
        return false;
    }
    if (!is_folder_name(desc->path))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "%.500s: the name must end in .mp4, .webm or .gif, or in / for a folder "
                          "of numbered PNG files",
                          desc->path);
    film->pictures = talus_output_series_begin(desc->path, "frame-", ".png", desc->sources, error);
    return film->pictures != NULL;
}

talus_film *talus_film_create(const talus_film_desc *desc, talus_error *error)
{
    talus_film *const film = talus_allocate(1, sizeof *film, error);
    if (film && talus_description_copy(&film->desc, sizeof film->desc, desc, error)) {
        film->desc.fps = film->desc.fps == 0 ? 30 : film->desc.fps;
        if (check(&film->desc, error) && begin(film, error)) {
            film->desc.path = NULL; /* it was the caller's */
            return film;
        }
    }
    talus_film_destroy(film);
    return NULL;
}

static bool add_picture(talus_film *film, const talus_image *frame, talus_error *error)
{
    return talus_png_put(talus_output_series_stream(film->pictures), frame,
                         (talus_png_desc){.alpha = talus_image_has_alpha(frame)}, error) &&
           talus_output_series_end_file(film->pictures, error);
}

static bool add_to_video(talus_film *film, const talus_image *frame, talus_error *error)
{
    const double fraction = (double)film->added / film->desc.frames;
    if (talus_encoder_add(&film->encoder, frame, fraction, error) &&
        (film->added + 1 < film->desc.frames || talus_encoder_end(&film->encoder, fraction, error)))
        return true;
    talus_error_prefix(error, film->video.path);
    return false;
}

bool talus_film_add(talus_film *film, const talus_image *frame, talus_error *error)
{
    if (!talus_given(film, error) || !talus_given(frame, error) ||
        !talus_given(frame->pixels, error))
        return false;
    if (film->closed || film->added == film->desc.frames)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the film takes no more frames");
    if (frame->width != film->desc.width || frame->height != film->desc.height)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a frame must be %dx%d", film->desc.width,
                          film->desc.height);
    film->closed =
        !(film->pictures ? add_picture(film, frame, error) : add_to_video(film, frame, error)) ||
        !talus_progress_report(film->desc.progress, (double)++film->added / film->desc.frames,
                               error);
    return !film->closed;
}

bool talus_film_finish(talus_film *film, talus_error *error)
{
    if (!talus_given(film, error))
        return false;
    if (film->closed || film->added < film->desc.frames)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the film lacks frames, has failed, or is finished already");
    film->closed = true;
    if (film->pictures)
        return talus_output_series_finish(film->pictures, error);
    FILE *const stream = film->video.stream;
    if (talus_stream_seek(stream, 0, SEEK_END) && talus_stream_position(stream) == 0)
        return talus_fail(error, TALUS_ERROR_FILE, "%.800s: ffmpeg wrote nothing",
                          film->video.path);
    return talus_output_finish(&film->video, 1, error);
}

void talus_film_destroy(talus_film *film)
{
    if (!film)
        return;
    talus_encoder_release(&film->encoder);
    talus_output_abandon(&film->video, 1);
    talus_output_series_release(film->pictures);
    free(film);
}
