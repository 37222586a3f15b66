#include "support/support.h"

#include "game/flight.h"
#include "input/touch.h"

#include <GLFW/glfw3.h>

static void tap(input *in, int key, int character)
{
    input_push(in, (input_event){.kind = EVENT_PRESS, .code = key});
    if (character)
        input_push(in, (input_event){.kind = EVENT_TEXT, .code = character});
    input_push(in, (input_event){.kind = EVENT_RELEASE, .code = key});
}

static void assert_next(input *in, bool typing, action_kind kind, int value)
{
    action next;
    assert_true(input_next(in, typing, &next));
    assert_int_equal(next.kind, kind);
    assert_int_equal(next.value, value);
}

static void one_slow_frame_loses_no_tap_and_types_no_console_key(void **state)
{
    (void)state;
    input in = {0};
    tap(&in, GLFW_KEY_A, 'q');
    tap(&in, GLFW_KEY_W, 'z');
    tap(&in, GLFW_KEY_W, 'z');
    tap(&in, GLFW_KEY_R, 'r');
    tap(&in, GLFW_KEY_GRAVE_ACCENT, 0xb2);
    tap(&in, GLFW_KEY_S, 's');
    tap(&in, GLFW_KEY_ENTER, 0);
    assert_next(&in, false, ACTION_COMMAND, 0);
    assert_next(&in, false, ACTION_CONSOLE, 0);
    assert_next(&in, true, ACTION_TYPE, 's');
    assert_next(&in, true, ACTION_SUBMIT, 0);
    assert_false(input_next(&in, true, &(action){0}));
    const steering steer = input_take_steering(&in, 0.5);
    assert_true(steer.seconds[CONTROL_FORWARD] > 0 && steer.seconds[CONTROL_BACK] == 0);
    assert_near(steer.seconds[CONTROL_FORWARD], 2 * steer.seconds[CONTROL_LEFT], 0);

    input_push(&in, (input_event){.kind = EVENT_PRESS, .code = GLFW_KEY_D});
    assert_false(input_next(&in, false, &(action){0}));
    assert_near(input_take_steering(&in, 0.5).seconds[CONTROL_RIGHT], 0.25, 0);
    assert_near(input_take_steering(&in, 0.5).seconds[CONTROL_RIGHT], 0.5, 0);
    input_push(&in, (input_event){.kind = EVENT_BLUR});
    assert_next(&in, false, ACTION_RELEASE_POINTER, 0);
    assert_near(input_take_steering(&in, 0.5).seconds[CONTROL_RIGHT], 0.25, 0);
    assert_near(input_take_steering(&in, 0.5).seconds[CONTROL_RIGHT], 0, 0);
    free(in.events);
}

static void a_dead_console_key_swallows_nothing_and_types_nothing(void **state)
{
    (void)state;
    /* What systems make of a dead circumflex and then S: nothing, one character, or two. */
    const int texts[][2] = {{0, 0}, {0x15c, 0}, {'^', 'S'}};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        input in = {0};
        tap(&in, GLFW_KEY_GRAVE_ACCENT, 0);
        input_push(&in, (input_event){.kind = EVENT_PRESS, .code = GLFW_KEY_LEFT_SHIFT});
        input_push(&in, (input_event){.kind = EVENT_PRESS,
                                      .code = GLFW_KEY_S,
                                      .modifiers = GLFW_MOD_SHIFT,
                                      .character = 'S'});
        for (size_t k = 0; k < 2 && texts[i][k]; k++)
            input_push(&in, (input_event){.kind = EVENT_TEXT, .code = texts[i][k]});
        /* Any other dead key works as usual. */
        tap(&in, GLFW_KEY_EQUAL, 0);
        input_push(&in, (input_event){.kind = EVENT_PRESS, .code = GLFW_KEY_E, .character = 'e'});
        input_push(&in, (input_event){.kind = EVENT_TEXT, .code = 0xe9});
        assert_next(&in, false, ACTION_CONSOLE, 0);
        assert_next(&in, true, ACTION_TYPE, 'S');
        assert_next(&in, true, ACTION_TYPE, 0xe9);
        assert_false(input_next(&in, true, &(action){0}));
        free(in.events);
    }
}

static void fractions_of_a_notch_add_up(void **state)
{
    (void)state;
    input in = {0};
    for (int i = 0; i < 4; i++)
        input_push(&in, (input_event){.kind = EVENT_WHEEL, .notches = 0.125});
    input_push(&in, (input_event){.kind = EVENT_WHEEL, .notches = -1.5});
    assert_next(&in, true, ACTION_SCROLL, 1);
    assert_next(&in, true, ACTION_SCROLL, -4);
    assert_false(input_next(&in, true, &(action){0}));
    free(in.events);
}

static void push_pointer(input *in, event_kind kind, int button, double x)
{
    input_push(in, (input_event){.kind = kind, .code = button, .at = {x, 50}});
}

static void a_press_is_a_click_until_it_has_moved_a_few_points(void **state)
{
    (void)state;
    for (int scale = 1; scale <= 2; scale++) {
        input in = {.scale = scale};
        push_pointer(&in, EVENT_BUTTON_DOWN, GLFW_MOUSE_BUTTON_RIGHT, 100);
        push_pointer(&in, EVENT_MOTION, 0, 106);
        push_pointer(&in, EVENT_BUTTON_DOWN, GLFW_MOUSE_BUTTON_LEFT, 106);
        push_pointer(&in, EVENT_BUTTON_UP, GLFW_MOUSE_BUTTON_LEFT, 106);
        push_pointer(&in, EVENT_MOTION, 0, 100);
        push_pointer(&in, EVENT_BUTTON_UP, GLFW_MOUSE_BUTTON_RIGHT, 100);
        push_pointer(&in, EVENT_MOTION, 0, 300);
        const action dragged[] = {{.kind = ACTION_BEGIN_ORBIT, .at.x = 100},
                                  {.kind = ACTION_DRAG, .at.x = 106},
                                  {.kind = ACTION_DRAG, .at.x = 100}};
        for (int i = 0; scale == 1 && i < 3; i++) {
            action next;
            assert_true(input_next(&in, false, &next));
            assert_int_equal(next.kind, dragged[i].kind);
            assert_near(next.at.x, dragged[i].at.x, 0);
        }
        if (scale == 2)
            assert_next(&in, false, ACTION_CAPTURE_POINTER, 0);
        assert_false(input_next(&in, false, &(action){0}));
        free(in.events);
    }
}

static void speed_does_not_depend_on_the_frame_rate(void **state)
{
    (void)state;
    for (int frames = 1; frames <= 1000; frames *= 10) {
        talus_camera camera = {.heading = 90};
        for (int i = 0; i < frames; i++)
            flight_steer(&camera, NULL, &(steering){.seconds[CONTROL_FORWARD] = 2.0 / frames},
                         (flight_settings){.speed = 30});
        assert_near(camera.position.x, 60, 1e-9);
    }
}

static void flying_never_goes_under_the_ground(void **state)
{
    (void)state;
    talus_random random = {1};
    talus_terrain *const terrain = random_terrain(&random, 80, 60);
    int touched = 0;
    for (int trial = 0; trial < 500; trial++) {
        talus_camera camera = random_camera(&random, terrain);
        flight_steer(&camera, terrain,
                     &(steering){.seconds = {[CONTROL_FORWARD] = 1, [CONTROL_DOWN] = 1}},
                     (flight_settings){.speed = 200});
        if (!talus_terrain_contains(terrain, camera.position.x, camera.position.y))
            continue;
        const double clearance =
            camera.position.z - talus_terrain_height(terrain, camera.position.x, camera.position.y);
        assert_true(clearance > 0);
        touched += clearance < terrain->cell_x;
    }
    assert_true(touched > 100);
    talus_terrain_destroy(terrain);
}

static void the_camera_stays_above_wrapped_and_tiled_ground(void **state)
{
    (void)state;
    const float heights[] = {0, 10, 30, 0, 10, 30};
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){3, 2, heights, 0, 0}, NULL);
    static const char TILES[] = "1\n1 1 0 1\n";
    write_file("tiles.txt", TILES, sizeof TILES - 1);
    talus_tilemap *const tiles = talus_tilemap_load("tiles.txt", terrain, NULL);
    assert_non_null(tiles);
    const struct {
        talus_cast_settings layout;
        double x, ground_z;
    } cases[] = {{{.wrap = true}, 8.5, 20},
                 {{.tilemap = tiles}, 0.5, 5},
                 {{.tilemap = tiles}, -1.5, 20},
                 {{.tilemap = tiles}, 2.5, -100},
                 {{.tilemap = tiles, .wrap = true}, 4.5, 5}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        talus_camera camera = {.position = {cases[i].x, 0, 0}};
        flight_steer(&camera, terrain, &(steering){.seconds[CONTROL_DOWN] = 1},
                     (flight_settings){.speed = 100, .layout = cases[i].layout});
        assert_near(camera.position.z, cases[i].ground_z, 0.03);
    }
    talus_tilemap_destroy(tiles);
    talus_terrain_destroy(terrain);
}

static void the_mouse_turns_and_can_be_reversed(void **state)
{
    (void)state;
    const steering right_and_up = {.mouse_x = 100, .mouse_y = -100};
    talus_camera plain = {0}, reversed = {0};
    flight_steer(&plain, NULL, &right_and_up, (flight_settings){.sensitivity = 1});
    flight_steer(&reversed, NULL, &right_and_up,
                 (flight_settings){.sensitivity = 2, .reverse = true});
    assert_true(plain.heading > 0 && plain.heading < 90 && plain.pitch > 0);
    assert_near(reversed.heading, 2 * plain.heading, 1e-9);
    assert_near(reversed.pitch, -2 * plain.pitch, 1e-9);
}

static void one_finger_pans_and_two_orbit_and_zoom_about_their_midpoint(void **state)
{
    (void)state;
    input in = {0};
    touches fingers = {0};
    action next;
    touches_move(&fingers, &in, 7, (talus_vec2){100, 50});
    touches_lift(&fingers, &in, 7);
    assert_false(input_next(&in, false, &next)); /* a tap does not capture the pointer */

    touches_move(&fingers, &in, 7, (talus_vec2){100, 50});
    touches_move(&fingers, &in, 7, (talus_vec2){120, 50});
    touches_move(&fingers, &in, 3, (talus_vec2){200, 50});
    assert_next(&in, false, ACTION_BEGIN_PAN, 0);
    assert_next(&in, false, ACTION_DRAG, 0);

    touches_move(&fingers, &in, 9, (talus_vec2){0, 0}); /* a third is ignored */
    touches_move(&fingers, &in, 7, (talus_vec2){110, 50});
    touches_move(&fingers, &in, 3, (talus_vec2){210, 50});
    touches_lift(&fingers, &in, 9);
    touches_flush(&fingers, &in);
    assert_true(input_next(&in, false, &next) && next.kind == ACTION_WHEEL);
    assert_near(pow(ZOOM_PER_NOTCH, next.notches), 100.0 / 80, 1e-12);
    assert_near(next.at.x, 160, 0);

    touches_move(&fingers, &in, 7, (talus_vec2){110, 70});
    touches_move(&fingers, &in, 3, (talus_vec2){210, 70});
    touches_lift(&fingers, &in, 7);
    assert_next(&in, false, ACTION_BEGIN_ORBIT, 0);
    assert_next(&in, false, ACTION_DRAG, 0);

    /* The finger that is left pans from where it is. */
    touches_move(&fingers, &in, 3, (talus_vec2){250, 70});
    touches_flush(&fingers, &in);
    assert_true(input_next(&in, false, &next) && next.kind == ACTION_BEGIN_PAN);
    assert_near(next.at.x, 210, 0);
    free(in.events);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_slow_frame_loses_no_tap_and_types_no_console_key),
        cmocka_unit_test(a_dead_console_key_swallows_nothing_and_types_nothing),
        cmocka_unit_test(fractions_of_a_notch_add_up),
        cmocka_unit_test(a_press_is_a_click_until_it_has_moved_a_few_points),
        cmocka_unit_test(one_finger_pans_and_two_orbit_and_zoom_about_their_midpoint),
        cmocka_unit_test(speed_does_not_depend_on_the_frame_rate),
        cmocka_unit_test(flying_never_goes_under_the_ground),
        cmocka_unit_test(the_camera_stays_above_wrapped_and_tiled_ground),
        cmocka_unit_test(the_mouse_turns_and_can_be_reversed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
