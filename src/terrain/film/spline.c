/* A monotone cubic Hermite spline (Fritsch and Butland, "A method for constructing local monotone
 * piecewise cubic interpolants", 1984). x and y are taken together, so that the curve does not
 * depend on where north is, and rounds a corner without stopping. */
#include "terrain/film/spline.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static bool check_keys(const talus_key_frame *keys, size_t count, talus_error *error)
{
    if (count < 2 || !keys)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a path needs two key frames or more");
    if (count > TALUS_MAX_KEY_FRAMES)
        return talus_fail(error, TALUS_ERROR_LIMIT, "a path has at most %d key frames",
                          TALUS_MAX_KEY_FRAMES);
    for (size_t i = 0; i < count; i++) {
        const talus_key_frame *const key = &keys[i];
        const talus_camera camera = {
            .position = key->position, .heading = key->heading, .pitch = key->pitch};
        if (!talus_camera_check(&camera, error))
            return false;
        if (i > 0 &&
            !(key->seconds >= TALUS_MIN_KEY_SECONDS && key->seconds <= TALUS_MAX_KEY_SECONDS))
            return talus_fail(error, TALUS_ERROR_ARGUMENT,
                              "key frames must be from %g to %g seconds apart",
                              TALUS_MIN_KEY_SECONDS, TALUS_MAX_KEY_SECONDS);
    }
    return true;
}

/* to - from, with the heading the shorter way round, and the time between them. */
static talus_key_frame change(const talus_key_frame *from, const talus_key_frame *to)
{
    return (talus_key_frame){to->seconds,
                             {to->position.x - from->position.x, to->position.y - from->position.y,
                              to->position.z - from->position.z},
                             remainder(to->heading - from->heading, 360),
                             to->pitch - from->pitch};
}

/* The rate at a key, from the changes before and after it and the seconds that they take. Its size
 * is a weighted harmonic mean of the two speeds, which is under three times the lower: the bound
 * for no overshoot. Its direction is the mean of theirs, which vanishes where the path turns back.
 */
static talus_vec2 rate_between(talus_vec2 before, talus_vec2 after, talus_vec2 seconds)
{
    const double in = hypot(before.x, before.y), out = hypot(after.x, after.y);
    if (in == 0 || out == 0)
        return (talus_vec2){0, 0};
    const double weight = (seconds.x + 2 * seconds.y) / (3 * (seconds.x + seconds.y));
    const double speed = 1 / (weight * seconds.x / in + (1 - weight) * seconds.y / out);
    return (talus_vec2){speed * (before.x / in + after.x / out) / 2,
                        speed * (before.y / in + after.y / out) / 2};
}

static double scalar_rate(double before, double after, talus_vec2 seconds)
{
    return rate_between((talus_vec2){before, 0}, (talus_vec2){after, 0}, seconds).x;
}

static talus_key_frame rates_between(talus_key_frame in, talus_key_frame out)
{
    const talus_vec2 seconds = {in.seconds, out.seconds};
    const talus_vec2 level = rate_between((talus_vec2){in.position.x, in.position.y},
                                          (talus_vec2){out.position.x, out.position.y}, seconds);
    return (talus_key_frame){
        .position = {level.x, level.y, scalar_rate(in.position.z, out.position.z, seconds)},
        .heading = scalar_rate(in.heading, out.heading, seconds),
        .pitch = scalar_rate(in.pitch, out.pitch, seconds)};
}

bool talus_spline_make(talus_spline *spline, const talus_key_frame *keys, size_t count,
                       talus_error *error)
{
    *spline = (talus_spline){.count = count};
    if (!check_keys(keys, count, error))
        return false;
    spline->keys = talus_allocate(count, sizeof *keys, error);
    spline->rates = talus_allocate(count, sizeof *keys, error);
    spline->times = talus_allocate(count, sizeof *spline->times, error);
    if (!spline->keys || !spline->rates || !spline->times)
        return false;
    memcpy(spline->keys, keys, count * sizeof *keys);
    spline->keys[0].seconds = 0;
    const size_t last = count - 1;
    for (size_t i = 1; i <= last; i++)
        spline->times[i] = spline->times[i - 1] + keys[i].seconds;
    for (size_t i = 1; i < last; i++)
        spline->rates[i] =
            rates_between(change(&keys[i - 1], &keys[i]), change(&keys[i], &keys[i + 1]));
    const talus_key_frame gap = change(&keys[0], &keys[last]);
    spline->loops = gap.position.x == 0 && gap.position.y == 0 && gap.position.z == 0 &&
                    gap.heading == 0 && gap.pitch == 0;
    if (spline->loops)
        spline->rates[0] = spline->rates[last] =
            rates_between(change(&keys[last - 1], &keys[last]), change(&keys[0], &keys[1]));
    return true;
}

void talus_spline_release(talus_spline *spline)
{
    free(spline->keys);
    free(spline->rates);
    free(spline->times);
    *spline = (talus_spline){0};
}

talus_key_frame talus_spline_between(const talus_spline *spline, size_t span, double fraction)
{
    const talus_key_frame *const key = &spline->keys[span], *const rate = &spline->rates[span];
    if (fraction <= 0 || fraction >= 1)
        return key[fraction >= 1];
    const talus_key_frame step = change(key, key + 1);
    const double t = fraction, along = t * t * (3 - 2 * t);
    const double leaving = step.seconds * t * (1 - t) * (1 - t);
    const double arriving = step.seconds * t * t * (t - 1);
#define HERMITE(member)                                                                            \
    (key->member + along * step.member + leaving * rate[0].member + arriving * rate[1].member)
    return (talus_key_frame){
        .position = {HERMITE(position.x), HERMITE(position.y), HERMITE(position.z)},
        .heading = HERMITE(heading),
        .pitch = talus_clamp(HERMITE(pitch), -90, 90)};
#undef HERMITE
}

talus_key_frame talus_spline_at(const talus_spline *spline, double seconds)
{
    size_t low = 0, high = spline->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        *(spline->times[middle] <= seconds ? &low : &high) = middle;
    }
    const double start = spline->times[low];
    return talus_spline_between(spline, low, (seconds - start) / (spline->times[high] - start));
}
