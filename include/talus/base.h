/* What every part of libtalus shares: errors, progress, cameras and images.
 *
 * Conventions of the whole library:
 * - A function that can fail returns false or NULL and, if `error` is not NULL, fills it in.
 * - In a description struct, zero means the default. Pointers in it are read during the call only.
 * - The NULL that a failed call returns is safe to pass on. A function that can fail then does so
 *   with TALUS_ERROR_ARGUMENT; any other does nothing, and returns zeros, false or NULL.
 * - A struct keeps its layout for good. One that may grow starts with `size`, which you set to its
 *   sizeof; members that your headers do not have yet count as zero.
 * - There is no global state. Any number of threads may use an object through a const pointer;
 *   a call that takes it by a plain pointer needs it alone.
 * - x is east, y is north and z is up, and the terrain's centre is at x = y = 0. */
#ifndef TALUS_BASE_H
#define TALUS_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __GNUC__
#define TALUS_VISIBLE __attribute__((visibility("default")))
#else
#define TALUS_VISIBLE
#endif
#ifdef __cplusplus
#define TALUS_API extern "C" TALUS_VISIBLE
#else
#define TALUS_API TALUS_VISIBLE
#endif

typedef enum talus_status {
    TALUS_OK,
    TALUS_ERROR_ARGUMENT,    /* a value that makes no sense */
    TALUS_ERROR_FILE,        /* a file could not be opened, read or written */
    TALUS_ERROR_FORMAT,      /* a file is damaged, cut short or ambiguous */
    TALUS_ERROR_LIMIT,       /* input past a stated limit */
    TALUS_ERROR_MEMORY,      /* not enough memory */
    TALUS_ERROR_UNSUPPORTED, /* this build or this machine cannot do it */
    TALUS_ERROR_CANCELLED    /* a progress callback asked to stop */
} talus_status;

typedef struct talus_error {
    talus_status code;
    char message[1024]; /* one line for people, naming the file and the cause */
} talus_error;

/* How a long job may use the processor. */
typedef struct talus_compute {
    int threads;  /* 0: one for each core. Results never depend on it. */
    bool no_simd; /* take the plain path even where there is AVX2 */
} talus_compute;

/* Hears how far a long job has come, from 0 to 1, on the thread that started the job.
 * Returning false cancels it. */
typedef struct talus_progress {
    bool (*report)(void *user, double fraction);
    void *user;
} talus_progress;

typedef struct talus_vec2 {
    double x, y;
} talus_vec2;

typedef struct talus_vec3 {
    double x, y, z;
} talus_vec3;

typedef struct talus_camera {
    talus_vec3 position;
    double heading;    /* degrees clockwise from north */
    double pitch;      /* degrees, from -90 (straight down) to 90 */
    double fov;        /* vertical field of view in degrees; 0: 60 */
    int width, height; /* of the image, in pixels; 0: 1280x720 */
} talus_camera;

/* A rectangle of samples or pixels. Row 0 is the north edge, or the top. */
typedef struct talus_region {
    int column, row, width, height;
} talus_region;

/* sRGB, with alpha not premultiplied. */
typedef struct talus_rgba {
    uint8_t r, g, b, a;
} talus_rgba;

typedef struct talus_image {
    int width, height;
    talus_rgba *pixels; /* top row first, with no padding */
} talus_image;

#endif
