#include "game/gesture.h"

#include "math/camera.h"
#include "math/scalar.h"

/* In each of these times, the remainder shrinks to 1/e. */
static const double DRAG_SECONDS = 0.04, WHEEL_SECONDS = 0.09;
/* A smaller remainder is done at once, so that the camera comes to rest. */
static const double LAST_PIXELS = 0.05, LAST_NOTCHES = 0.002;

static const double ORBIT_DEGREES_PER_POINT = 0.25;
static const double WALKING_SECONDS_PER_NOTCH = 2;

static void end_if_overridden(gesture *mouse, const talus_camera *camera)
{
    if (!talus_camera_equal(camera, &mouse->camera))
        *mouse = (gesture){.camera = *camera};
}

/* Turns the camera by the angles between two pixels, so that the view follows the pointer. */
static void drag_view(talus_camera *camera, talus_vec2 from, talus_vec2 to)
{
    const talus_view view = talus_view_of(camera);
    const double focal = view.height / (2 * view.tan_y), x = view.width / 2.0,
                 y = view.height / 2.0;
    flight_turn(camera, talus_degrees(atan2(from.x - x, focal) - atan2(to.x - x, focal)),
                talus_degrees(atan2(to.y - y, focal) - atan2(from.y - y, focal)));
}

static void drag_by_share(gesture *mouse, talus_camera *camera, const talus_terrain *terrain,
                          const flight_settings *settings, double share)
{
    const talus_vec2 from = mouse->eased;
    const talus_vec2 rest = {mouse->pointer.x - from.x, mouse->pointer.y - from.y};
    if (mouse->drag == DRAG_NONE || (rest.x == 0 && rest.y == 0))
        return;
    const talus_vec2 to = hypot(rest.x, rest.y) * (1 - share) < LAST_PIXELS
                              ? mouse->pointer
                              : (talus_vec2){from.x + share * rest.x, from.y + share * rest.y};
    mouse->eased = to;
    const double per_pixel = ORBIT_DEGREES_PER_POINT * settings->sensitivity / mouse->scale;
    if (settings->eye_height > 0)
        drag_view(camera, from, to);
    else if (mouse->drag == DRAG_PAN)
        talus_camera_pan(camera, terrain, &settings->layout, &mouse->grab, to);
    else
        talus_camera_orbit(camera, terrain, &settings->layout, &mouse->grab,
                           per_pixel * (to.x - from.x),
                           per_pixel * (settings->reverse ? to.y - from.y : from.y - to.y));
}

static void zoom_by_share(gesture *mouse, talus_camera *camera, const talus_terrain *terrain,
                          const flight_settings *settings, double share)
{
    if (mouse->notches == 0)
        return;
    const double notches =
        mouse->notches * (fabs(mouse->notches) * (1 - share) < LAST_NOTCHES ? 1 : share);
    mouse->notches -= notches;
    if (settings->eye_height > 0)
        flight_walk(
            camera, terrain,
            (talus_vec2){0, notches * WALKING_SECONDS_PER_NOTCH * flight_walking_speed(settings)},
            settings);
    else
        talus_camera_zoom(camera, terrain, &settings->layout, &mouse->grab,
                          pow(ZOOM_PER_NOTCH, notches));
}

void gesture_finish_drag(gesture *mouse, talus_camera *camera, const talus_terrain *terrain,
                         const flight_settings *settings)
{
    end_if_overridden(mouse, camera);
    drag_by_share(mouse, camera, terrain, settings, 1);
    mouse->camera = *camera;
}

void gesture_begin(gesture *mouse, const talus_camera *camera, drag_kind drag, talus_grab grab,
                   talus_vec2 pixel)
{
    *mouse = (gesture){drag, grab, pixel, pixel, 1, mouse->notches, *camera};
}

bool gesture_placed(const gesture *mouse, const talus_camera *camera)
{
    return mouse->grab.drop > 0 && talus_camera_equal(camera, &mouse->camera);
}

void gesture_drag(gesture *mouse, talus_vec2 pixel, double scale)
{
    mouse->pointer = pixel;
    mouse->scale = scale;
}

void gesture_advance(gesture *mouse, talus_camera *camera, const talus_terrain *terrain,
                     const flight_settings *settings, double seconds)
{
    end_if_overridden(mouse, camera);
    drag_by_share(mouse, camera, terrain, settings, -expm1(-seconds / DRAG_SECONDS));
    zoom_by_share(mouse, camera, terrain, settings, -expm1(-seconds / WHEEL_SECONDS));
    mouse->camera = *camera;
}
