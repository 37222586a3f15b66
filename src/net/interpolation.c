/* Snapshot interpolation with an adaptive delay: computes the pose at which to show another player.
 *
 * Each update becomes a keyframe, spaced from the last by the sender's frame counter, so that
 * jitter in its arrival does not distort the motion. The pose is interpolated at the playback time,
 * now - delay. An underrun is playback reaching the newest keyframe before the next has arrived.
 * The delay follows the least that avoids underruns, plus a margin.
 *
 * Invariant: playback never runs backwards, and never passes the newest keyframe. So nothing is
 * extrapolated, and no pose has to be corrected later. */
#include "net/interpolation.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "net/speed_check.h"

#include <string.h>

static const double LONGEST_GAP_MS = 400;   /* between keyframes; a longer one is shortened */
static const double MOST_BUFFERED_MS = 600; /* from the needed playback time to a new keyframe */
static const double FIRST_DELAY_MS = 100;
static const double MARGIN_MS = 30;
static const double DECAY = 0.03; /* of the needed delay, in milliseconds a millisecond */
static const double SLEW = 0.2;   /* playback runs at from 1 - SLEW to 1 + SLEW times real time */

void talus_interpolator_add(talus_interpolator *self, const talus_shared_world *world,
                            const talus_state_update *update, double now_ms)
{
    talus_keyframe added = {
        .pose = {talus_position_from_cells(world, update->cells), update->heading, update->pitch},
        .time_ms = now_ms};
    if (self->count == 0) {
        self->delay_ms = self->needed_delay_ms = FIRST_DELAY_MS;
        self->advanced_ms = now_ms;
    } else {
        const int gap_ms = talus_counter_advance(self->frame, update->frame);
        if (gap_ms <= 0)
            return;
        const talus_keyframe *const newest = &self->keyframes[self->count - 1];
        const talus_vec3 step = talus_vec3_sub(added.pose.position, newest->pose.position);
        added.snap = hypot(step.x, step.y) > 2 * TALUS_LONGEST_STEP * world->side ||
                     fabs(step.z) > 2 * TALUS_LONGEST_STEP * world->vertical_side;
        added.time_ms = newest->time_ms + talus_min(gap_ms, LONGEST_GAP_MS);
        /* With this delay, playback would have reached `newest` just as `added` arrived. */
        const double just_enough = now_ms - newest->time_ms;
        const double decayed = self->needed_delay_ms - DECAY * (now_ms - self->added_ms);
        self->needed_delay_ms =
            talus_min(talus_max(decayed, just_enough), now_ms - added.time_ms + MOST_BUFFERED_MS);
    }
    if (self->count == TALUS_KEYFRAMES)
        memmove(self->keyframes, self->keyframes + 1, (size_t)--self->count * sizeof added);
    self->keyframes[self->count++] = added;
    self->frame = update->frame;
    self->added_ms = now_ms;
}

static talus_pose interpolate(const talus_pose *from, const talus_pose *to, double share)
{
    const double turn = remainder(to->heading - from->heading, 360);
    return (talus_pose){
        talus_vec3_along(from->position, talus_vec3_sub(to->position, from->position), share),
        fmod(from->heading + turn * share + 360, 360),
        from->pitch + (to->pitch - from->pitch) * share};
}

talus_pose talus_interpolator_advance(talus_interpolator *self, double now_ms)
{
    const talus_keyframe *const newest = &self->keyframes[self->count - 1];
    now_ms = talus_max(now_ms, self->advanced_ms);
    const double most = SLEW * (now_ms - self->advanced_ms);
    self->delay_ms += talus_clamp(self->needed_delay_ms + MARGIN_MS - self->delay_ms, -most, most);
    /* In an underrun the delay grows, which holds playback at the newest keyframe. */
    self->delay_ms = talus_max(self->delay_ms, now_ms - newest->time_ms);
    const double time_ms = talus_max(now_ms - self->delay_ms, self->keyframes[0].time_ms);
    self->advanced_ms = now_ms;

    const talus_keyframe *from = newest;
    while (from->time_ms > time_ms)
        from--;
    if (from == newest || from[1].snap)
        return from->pose;
    return interpolate(&from->pose, &from[1].pose,
                       (time_ms - from->time_ms) / (from[1].time_ms - from->time_ms));
}
