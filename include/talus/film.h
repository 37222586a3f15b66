/* Writing pictures as a film, whole or not at all.
 *
 *     talus_film *film = talus_film_create(&desc, &error);
 *     for (int i = 0; ok && i < desc.frames; i++)
 *         ok = talus_film_add(film, draw(i / desc.fps), &error);
 *     ok = ok && talus_film_finish(film, &error);
 *     talus_film_destroy(film);
 *
 * Until it is finished the film has no name, so a process that is killed leaves nothing behind. */
#ifndef TALUS_FILM_H
#define TALUS_FILM_H

#include "talus/sources.h"

#define TALUS_MAX_FILM_FRAMES 100000
#define TALUS_MIN_FPS 0.01
#define TALUS_MAX_FPS 1000
#define TALUS_MAX_GIF_FPS 50 /* viewers slow a faster one down */

typedef struct talus_film talus_film;

typedef struct talus_film_desc {
    size_t size;
    /* A name that ends in .mp4, .webm or .gif is encoded by the program ffmpeg, from the PATH, with
     * white behind what is transparent. An odd side of an MP4 repeats its last row or column.
     * A folder, or a name with no ending or with a slash at its end, gets frame-00000.png and so
     * on. They replace all such frames there, and other files stay. */
    const char *path;
    int width, height;
    int frames;
    double fps; /* 0: 30 */
    /* These two are kept until the film is destroyed. */
    const talus_sources *sources; /* files to spare; may be NULL */
    talus_progress progress;      /* also called while ffmpeg keeps a call waiting */
} talus_film_desc;

/* Fails with TALUS_ERROR_UNSUPPORTED if it needs ffmpeg and there is none, and with
 * TALUS_ERROR_ARGUMENT, TALUS_ERROR_LIMIT, TALUS_ERROR_FILE or TALUS_ERROR_MEMORY. */
TALUS_API talus_film *talus_film_create(const talus_film_desc *desc, talus_error *error);

/* Adds the next frame, which must be of the film's size. With the last, it waits for the encoder to
 * end. Fails with TALUS_ERROR_FILE, which quotes ffmpeg if that failed, TALUS_ERROR_CANCELLED,
 * TALUS_ERROR_MEMORY or TALUS_ERROR_ARGUMENT. After any but the last, the film is of no more use.
 */
TALUS_API bool talus_film_add(talus_film *film, const talus_image *frame, talus_error *error);

/* Puts the film in place. Fails with TALUS_ERROR_ARGUMENT unless it has all its frames, and with
 * TALUS_ERROR_FILE or TALUS_ERROR_MEMORY, which leave what was there. */
TALUS_API bool talus_film_finish(talus_film *film, talus_error *error);

/* A film that was not finished leaves no trace. */
TALUS_API void talus_film_destroy(talus_film *film);

#endif
