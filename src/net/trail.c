#include "net/trail.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "net/referee.h"

#include <string.h>

static const double LONGEST_GLIDE_MS = 400; /* a longer gap between records is replayed in this */
static const double LONGEST_BACKLOG_MS = 600;
static const double FIRST_LAG_MS = 100;
static const double MARGIN_MS = 30;
static const double FORGETTING = 0.03; /* of the time that passes, off the lag that is needed */
static const double SLEW = 0.2;        /* how much faster or slower than life the replay may run */

void talus_trail_add(talus_trail *trail, const talus_arena *arena, const talus_record *record,
                     double now_ms)
{
    struct talus_mark mark = {
        .pose = {talus_arena_from_cells(arena, record->cells), record->heading, record->pitch},
        .time_ms = now_ms};
    if (trail->count == 0) {
        trail->lag_ms = trail->needed_lag_ms = FIRST_LAG_MS;
        trail->shown_ms = now_ms;
    } else {
        const int advance = talus_counter_advance(trail->frame, record->frame);
        if (advance <= 0)
            return;
        const struct talus_mark *const newest = &trail->marks[trail->count - 1];
        const talus_vec3 step = talus_vec3_sub(mark.pose.position, newest->pose.position);
        mark.leap = hypot(step.x, step.y) > 2 * TALUS_LONGEST_STEP * arena->side ||
                    fabs(step.z) > 2 * TALUS_LONGEST_STEP * arena->tall;
        mark.time_ms = newest->time_ms + talus_min(advance, LONGEST_GLIDE_MS);
        const double remembered = trail->needed_lag_ms - FORGETTING * (now_ms - trail->heard_ms);
        const double needed = talus_max(remembered, now_ms - newest->time_ms);
        trail->needed_lag_ms = talus_min(needed, now_ms - mark.time_ms + LONGEST_BACKLOG_MS);
    }
    if (trail->count == TALUS_TRAIL_MARKS)
        memmove(trail->marks, trail->marks + 1, (size_t)--trail->count * sizeof mark);
    trail->marks[trail->count++] = mark;
    trail->frame = record->frame;
    trail->heard_ms = now_ms;
}

static talus_pose blend(const talus_pose *from, const talus_pose *to, double share)
{
    const double turn = remainder(to->heading - from->heading, 360);
    return (talus_pose){
        talus_vec3_along(from->position, talus_vec3_sub(to->position, from->position), share),
        fmod(from->heading + turn * share + 360, 360),
        from->pitch + (to->pitch - from->pitch) * share};
}

talus_pose talus_trail_follow(talus_trail *trail, double now_ms)
{
    const struct talus_mark *const newest = &trail->marks[trail->count - 1];
    now_ms = talus_max(now_ms, trail->shown_ms);
    const double most = SLEW * (now_ms - trail->shown_ms);
    trail->lag_ms += talus_clamp(trail->needed_lag_ms + MARGIN_MS - trail->lag_ms, -most, most);
    trail->lag_ms = talus_max(trail->lag_ms, now_ms - newest->time_ms);
    const double time_ms = talus_max(now_ms - trail->lag_ms, trail->marks[0].time_ms);
    trail->shown_ms = now_ms;

    const struct talus_mark *from = newest;
    while (from->time_ms > time_ms)
        from--;
    if (from == newest || from[1].leap)
        return from->pose;
    return blend(&from->pose, &from[1].pose,
                 (time_ms - from->time_ms) / (from[1].time_ms - from->time_ms));
}
