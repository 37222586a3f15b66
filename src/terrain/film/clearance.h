/* Lifting a spline over the ground. */
#ifndef TALUS_TERRAIN_FILM_CLEARANCE_H
#define TALUS_TERRAIN_FILM_CLEARANCE_H

#include "terrain/film/spline.h"

/* A rise and fall with no jump in speed or acceleration. */
typedef struct talus_arc {
    double peak_time, height;
    double rise_seconds, fall_seconds;
} talus_arc;

/* What is added to a spline's z: the sum of its arcs. Free `arcs` when done. */
typedef struct talus_lift {
    talus_arc *arcs;
    size_t count, capacity;
    double period; /* of a loop, or 0 */
} talus_lift;

typedef struct talus_lift_rule {
    double clearance;
    double reach;        /* the longest rise or fall, as a share of the whole time; at most 1/2 */
    size_t key_interval; /* keys whose number is a multiple of this stay put; 0: none do */
} talus_lift_rule;

/* Copies a caller's description, checks it and fills in its clearance. */
bool talus_path_ground_resolve(talus_camera_path_desc *ground, const talus_camera_path_desc *given,
                               talus_error *error);

/* The z to stay above, or -INFINITY. */
double talus_path_ground_at(const talus_camera_path_desc *ground, talus_vec3 at);

bool talus_lift_find(talus_lift *lift, const talus_spline *spline,
                     const talus_camera_path_desc *ground, talus_lift_rule rule,
                     talus_error *error);

double talus_lift_at(const talus_lift *lift, double seconds);

/* For keys that are generated: lifts them by the rule, and tilts each to go on looking at its
 * target. There is one target for each key. */
bool talus_lift_keys(talus_key_frame *keys, const talus_vec3 *targets, size_t count,
                     const talus_camera_path_desc *ground, talus_lift_rule rule,
                     talus_error *error);

#endif
