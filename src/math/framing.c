#include "math/framing.h"

#include "math/scalar.h"
#include "math/vector.h"

talus_framing talus_framing_begin(const talus_camera *camera, talus_vec2 fill)
{
    talus_framing framing = {talus_view_of(camera),
                             .least = {INFINITY, INFINITY, INFINITY, INFINITY}};
    framing.view.tan_x *= fill.x;
    framing.view.tan_y *= fill.y;
    talus_view_sides(&framing.view, framing.normals);
    return framing;
}

void talus_framing_add(talus_framing *framing, talus_vec3 point)
{
    for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++) {
        const double distance = talus_vec3_dot(framing->normals[side], point);
        if (distance < framing->least[side]) {
            framing->least[side] = distance;
            framing->touching[side] = point;
        }
    }
}

/* Only the circle's outermost point towards each side can touch that side. */
void talus_framing_add_circle(talus_framing *framing, talus_vec3 point)
{
    const double radius = hypot(point.x, point.y);
    for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++) {
        const talus_vec3 inward = framing->normals[side];
        const double angle = atan2(-inward.y, -inward.x);
        talus_framing_add(framing, (talus_vec3){radius * cos(angle), radius * sin(angle), point.z});
    }
}

/* The points that two opposite sides touch: across the picture, and along the view's axis. */
typedef struct span {
    double low, high, low_depth, high_depth;
} span;

static span span_of(const talus_vec3 touching[2], talus_vec3 across, talus_vec3 forward)
{
    return (span){talus_vec3_dot(touching[0], across), talus_vec3_dot(touching[1], across),
                  talus_vec3_dot(touching[0], forward), talus_vec3_dot(touching[1], forward)};
}

/* The eye's depth at which both sides touch. */
static double tight_depth(span s, double tangent)
{
    return (s.low_depth + s.high_depth - (s.high - s.low) / tangent) / 2;
}

/* The eye's offset at which both points are equally far from the picture's centre. */
static double centred(span s, double depth)
{
    const double to_low = s.low_depth - depth, to_high = s.high_depth - depth;
    return to_low + to_high > 0 ? (s.low * to_high + s.high * to_low) / (to_low + to_high) : s.low;
}

talus_vec3 talus_framing_eye(const talus_framing *framing)
{
    const talus_view *const view = &framing->view;
    const span x = span_of(framing->touching, view->right, view->forward);
    const span y = span_of(framing->touching + 2, view->up, view->forward);
    const double depth = talus_min(tight_depth(x, view->tan_x), tight_depth(y, view->tan_y));
    const talus_vec3 on_axis = talus_vec3_scale(view->forward, depth);
    return talus_vec3_along(talus_vec3_along(on_axis, view->right, centred(x, depth)), view->up,
                            centred(y, depth));
}
