/* The program ffmpeg as a video encoder. Frames go to its standard input, and it writes to an
 * output that has no name yet, so it never sees a name that the user chose. */
#ifndef TALUS_TERRAIN_FILM_FFMPEG_H
#define TALUS_TERRAIN_FILM_FFMPEG_H

#include "platform/child.h"
#include "talus/film.h"

typedef enum talus_video_format {
    TALUS_VIDEO_MP4,
    TALUS_VIDEO_WEBM,
    TALUS_VIDEO_GIF
} talus_video_format;

/* All zeros may be released. */
typedef struct talus_encoder {
    talus_child *child;
    int width, height; /* of the video */
    uint8_t *rgb;      /* one frame */
    talus_progress progress;
} talus_encoder;

bool talus_encoder_start(talus_encoder *encoder, talus_video_format format,
                         const talus_film_desc *desc, FILE *output, talus_error *error);

/* While these two wait, they report that fraction as their progress. */
bool talus_encoder_add(talus_encoder *encoder, const talus_image *frame, double fraction,
                       talus_error *error);
bool talus_encoder_end(talus_encoder *encoder, double fraction, talus_error *error);

void talus_encoder_release(talus_encoder *encoder);

#endif
