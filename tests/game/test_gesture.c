#include "support/support.h"

#include "game/gesture.h"
#include "math/vector.h"

static const talus_camera START = {{0, -300, 200}, 20, -35, 60, 400, 300};
static const talus_vec2 PRESSED = {100, 200};

static talus_camera after(drag_kind drag, double notches, double seconds, int frames)
{
    const flight_settings settings = {.sensitivity = 1};
    talus_camera camera = START;
    gesture mouse = {0};
    gesture_begin(&mouse, &camera, drag, talus_camera_grab(&camera, NULL, NULL, PRESSED), PRESSED);
    gesture_drag(&mouse, (talus_vec2){300, 160}, 1);
    mouse.notches = notches;
    for (int i = 0; i < frames; i++)
        gesture_advance(&mouse, &camera, NULL, &settings, seconds / frames);
    return camera;
}

static double apart(talus_camera a, talus_camera b)
{
    return talus_vec3_length(talus_vec3_sub(a.position, b.position));
}

static void easing_is_gradual_and_the_same_at_any_frame_rate(void **state)
{
    (void)state;
    for (drag_kind drag = DRAG_NONE; drag <= DRAG_ORBIT; drag++) {
        const double notches = drag == DRAG_NONE ? 3 : 0;
        const talus_camera early = after(drag, notches, 0.05, 1), end = after(drag, notches, 1, 1);
        assert_true(apart(START, early) > 10 && apart(early, end) > 10);
        assert_near(apart(early, after(drag, notches, 0.05, 12)), 0, 1e-6);
        assert_near(apart(end, after(drag, notches, 1, 240)), 0, 1e-6);
    }
}

static void moving_the_camera_otherwise_ends_a_gesture(void **state)
{
    (void)state;
    const flight_settings settings = {.sensitivity = 1};
    talus_camera camera = START;
    gesture mouse = {0};
    gesture_begin(&mouse, &camera, DRAG_PAN, talus_camera_grab(&camera, NULL, NULL, PRESSED),
                  PRESSED);
    mouse.notches = 5;
    gesture_advance(&mouse, &camera, NULL, &settings, 0.01);
    camera = START;
    for (int i = 0; i < 2; i++) {
        gesture_drag(&mouse, (talus_vec2){300, 160}, 1);
        gesture_advance(&mouse, &camera, NULL, &settings, 1);
    }
    assert_near(apart(camera, START), 0, 0);
}

static void a_walker_keeps_a_natural_pace_and_the_eyes_height(void **state)
{
    (void)state;
    talus_random random = {4};
    talus_terrain *const terrain = random_terrain(&random, 40, 40);
    const double cases[][3] = {{0, 0, 1.53}, {0, 1, 7.65}, {4, 0, 4}}; /* speed, Shift, distance */
    for (int i = 0; i < 3; i++) {
        talus_camera camera = {.heading = 90, .pitch = 60};
        const steering steer = {
            .seconds = {[CONTROL_FORWARD] = 1, [CONTROL_UP] = 1, [CONTROL_FAST] = cases[i][1]}};
        flight_steer(&camera, terrain, &steer,
                     (flight_settings){.speed = cases[i][0], .eye_height = 1.7});
        assert_near(camera.position.x, cases[i][2], 1e-9);
        assert_near(camera.position.z, talus_terrain_height(terrain, cases[i][2], 0) + 1.7, 1e-9);
    }
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(easing_is_gradual_and_the_same_at_any_frame_rate),
        cmocka_unit_test(moving_the_camera_otherwise_ends_a_gesture),
        cmocka_unit_test(a_walker_keeps_a_natural_pace_and_the_eyes_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
