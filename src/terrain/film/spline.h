/* The spline through key frames, before it is lifted over the ground. */
#ifndef TALUS_TERRAIN_FILM_SPLINE_H
#define TALUS_TERRAIN_FILM_SPLINE_H

#include "talus/camera_path.h"

typedef struct talus_spline {
    talus_key_frame *keys;
    talus_key_frame *rates; /* at each key: the change of its position and angles in a second */
    double *times;          /* of each key, from the first */
    size_t count;
    bool loops;
} talus_spline;

/* Checks and copies the keys. Release the spline also after a failure. */
bool talus_spline_make(talus_spline *spline, const talus_key_frame *keys, size_t count,
                       talus_error *error);
void talus_spline_release(talus_spline *spline);

static inline double talus_spline_seconds(const talus_spline *spline)
{
    return spline->times[spline->count - 1];
}

/* A fraction of the way, in time, from key `span` to the next. 0 and 1 give those keys exactly. */
talus_key_frame talus_spline_between(const talus_spline *spline, size_t span, double fraction);

/* At a time from 0 to its length. */
talus_key_frame talus_spline_at(const talus_spline *spline, double seconds);

#endif
