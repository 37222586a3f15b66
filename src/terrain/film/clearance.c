/* The spline is cut into intervals, and each measures how far it is short of its clearance. The
 * worst shortfall gets an arc of that height, which lessens the others, and so on until none is
 * left. A sum of arcs is as smooth as one, where a maximum or a clamp would have corners. */
#include "terrain/film/clearance.h"

#include "math/scalar.h"
#include "terrain/fine_ground.h"
#include "util/description.h"
#include "util/memory.h"

#include <stdlib.h>

enum { INTERVALS = 2048, PROBES_PER_CELL = 16, MAX_PROBES = 1 << 21 };

/* An end of an interval. */
typedef struct node {
    double time;
    double shortfall; /* the worst in the intervals on both sides, less the arcs so far */
    bool fixed;       /* it is a key that stays put */
} node;

bool talus_path_ground_resolve(talus_camera_path_desc *ground, const talus_camera_path_desc *given,
                               talus_error *error)
{
    if (!talus_description_copy(ground, sizeof *ground, given, error))
        return false;
    if (!(ground->clearance >= 0 && ground->clearance <= TALUS_MAX_HEIGHT))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the clearance must be from 0 to %g",
                          TALUS_MAX_HEIGHT);
    ground->size = sizeof *ground;
    const talus_terrain *const terrain = ground->terrain;
    if (ground->clearance == 0)
        ground->clearance = 0.5 * (terrain ? talus_shortest_cell_side(terrain) : 1);
    return true;
}

double talus_path_ground_at(const talus_camera_path_desc *ground, talus_vec3 at)
{
    const talus_terrain *const terrain = ground->terrain;
    if (ground->ground)
        return ground->ground(ground->user, at.x, at.y);
    if (!terrain || !talus_terrain_contains(terrain, at.x, at.y))
        return -INFINITY;
    return talus_max(talus_terrain_height(terrain, at.x, at.y),
                     talus_water_level(terrain) * terrain->exaggeration);
}

typedef struct measuring {
    const talus_spline *spline;
    const talus_camera_path_desc *ground;
    talus_lift_rule rule;
    size_t per_span; /* intervals */
    double last_ground;
} measuring;

static bool may_stay(const measuring *s, size_t key)
{
    const talus_vec3 at = s->spline->keys[key].position;
    return s->rule.key_interval > 0 && key % s->rule.key_interval == 0 &&
           at.z > talus_path_ground_at(s->ground, at);
}

static double clearance_at(const measuring *s, size_t key)
{
    const talus_vec3 at = s->spline->keys[key].position;
    return may_stay(s, key)
               ? talus_min(s->rule.clearance, (at.z - talus_path_ground_at(s->ground, at)) / 2)
               : s->rule.clearance;
}

static double shortfall_in(measuring *s, size_t span, size_t interval)
{
    const double from = (double)interval / (double)s->per_span, length = 1 / (double)s->per_span;
    const talus_vec3 a = talus_spline_between(s->spline, span, from).position;
    const talus_vec3 b = talus_spline_between(s->spline, span, from + length).position;
    const talus_terrain *const terrain = s->ground->terrain;
    /* High over paged terrain, there is no need to read the ground. */
    if (terrain && terrain->fine &&
        talus_min(a.z, b.z) >
            talus_max(terrain->max, talus_water_level(terrain)) * terrain->exaggeration +
                2 * s->rule.clearance) {
        s->last_ground = -INFINITY;
        return 0;
    }
    const double cell = terrain ? talus_shortest_cell_side(terrain) : 2 * s->ground->clearance;
    const double most = MAX_PROBES / (double)(s->per_span * (s->spline->count - 1));
    const int probes =
        (int)talus_clamp(ceil(PROBES_PER_CELL * hypot(b.x - a.x, b.y - a.y) / cell), 1, most);
    const double first = clearance_at(s, span), second = clearance_at(s, span + 1);
    double worst = 0;
    for (int i = 1; i <= probes; i++) {
        const double fraction = from + length * i / probes;
        const talus_vec3 at = talus_spline_between(s->spline, span, fraction).position;
        const double ground = talus_path_ground_at(s->ground, at);
        /* A crest between two probes is higher than they are by less than a step of its slope. */
        const double step = fabs(ground - s->last_ground);
        const double margin =
            talus_max(first + (second - first) * fraction, isfinite(step) ? step : 0);
        if (isfinite(ground))
            worst = talus_max(worst, ground + margin - at.z);
        s->last_ground = ground;
    }
    return worst;
}

static void measure(measuring *s, node *nodes)
{
    const talus_spline *const spline = s->spline;
    node *at = nodes;
    for (size_t span = 0; span + 1 < spline->count; span++)
        for (size_t i = 0; i < s->per_span; i++, at++) {
            at[1].time = spline->times[span] +
                         spline->keys[span + 1].seconds * ((double)(i + 1) / (double)s->per_span);
            at[1].shortfall = shortfall_in(s, span, i);
            at[0].shortfall = talus_max(at[0].shortfall, at[1].shortfall);
        }
    if (spline->loops)
        nodes->shortfall = at->shortfall = talus_max(nodes->shortfall, at->shortfall);
    for (size_t key = 0; key < spline->count; key++)
        nodes[key * s->per_span].fixed =
            nodes[key * s->per_span].shortfall == 0 && may_stay(s, key);
}

/* Signed, and in a loop the shorter way round. */
static double time_from_peak(const talus_lift *lift, const talus_arc *arc, double seconds)
{
    const double apart = seconds - arc->peak_time;
    return fabs(apart) > lift->period / 2 ? apart - copysign(lift->period, apart) : apart;
}

static double arc_at(const talus_lift *lift, const talus_arc *arc, double seconds)
{
    const double apart = time_from_peak(lift, arc, seconds);
    const double t = apart < 0   ? 1 + apart / arc->rise_seconds
                     : apart > 0 ? 1 - apart / arc->fall_seconds
                                 : 1;
    return t > 0 ? arc->height * t * t * t * (10 + t * (6 * t - 15)) : 0;
}

static bool add_arcs(talus_lift *lift, node *nodes, size_t count, double reach, double negligible,
                     talus_error *error)
{
    for (;;) {
        const node *worst = nodes;
        for (size_t i = 1; i < count; i++)
            worst = nodes[i].shortfall > worst->shortfall ? &nodes[i] : worst;
        if (worst->shortfall <= negligible)
            return true;
        talus_arc arc = {worst->time, worst->shortfall, reach, reach};
        for (size_t i = 0; i < count; i++) {
            const double apart = time_from_peak(lift, &arc, nodes[i].time);
            double *const side = apart < 0 ? &arc.rise_seconds : &arc.fall_seconds;
            if (nodes[i].fixed)
                *side = talus_min(*side, fabs(apart));
        }
        for (size_t i = 0; i < count; i++)
            nodes[i].shortfall -= arc_at(lift, &arc, nodes[i].time);
        if (!talus_reserve(&lift->arcs, &lift->capacity, lift->count + 1, sizeof arc, error))
            return false;
        lift->arcs[lift->count++] = arc;
    }
}

bool talus_lift_find(talus_lift *lift, const talus_spline *spline,
                     const talus_camera_path_desc *ground, talus_lift_rule rule, talus_error *error)
{
    const double seconds = talus_spline_seconds(spline);
    *lift = (talus_lift){.period = spline->loops ? seconds : 0};
    const size_t spans = spline->count - 1;
    measuring s = {spline, ground, rule, 2 + INTERVALS / spans,
                   talus_path_ground_at(ground, spline->keys->position)};
    const size_t count = spans * s.per_span + 1;
    node *const nodes = talus_allocate(count, sizeof *nodes, error);
    if (!nodes)
        return false;
    measure(&s, nodes);
    const bool found =
        add_arcs(lift, nodes, count, rule.reach * seconds, 1e-4 * rule.clearance, error);
    free(nodes);
    return found;
}

double talus_lift_at(const talus_lift *lift, double seconds)
{
    double sum = 0;
    for (size_t i = 0; i < lift->count; i++)
        sum += arc_at(lift, &lift->arcs[i], seconds);
    return sum;
}

static double pitch_towards(talus_vec3 eye, talus_vec3 target)
{
    return talus_degrees(atan2(target.z - eye.z, hypot(target.x - eye.x, target.y - eye.y)));
}

bool talus_lift_keys(talus_key_frame *keys, const talus_vec3 *targets, size_t count,
                     const talus_camera_path_desc *ground, talus_lift_rule rule, talus_error *error)
{
    talus_spline spline;
    talus_lift lift = {0};
    const bool lifted = talus_spline_make(&spline, keys, count, error) &&
                        talus_lift_find(&lift, &spline, ground, rule, error);
    for (size_t i = 0; lifted && i < count; i++) {
        const double before = pitch_towards(keys[i].position, targets[i]);
        keys[i].position.z += talus_lift_at(&lift, spline.times[i]);
        const double tilt = pitch_towards(keys[i].position, targets[i]) - before;
        keys[i].pitch = talus_clamp(keys[i].pitch + tilt, -90, 90);
    }
    free(lift.arcs);
    talus_spline_release(&spline);
    return lifted;
}
