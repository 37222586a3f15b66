/* Colour ramps, contours, sides and the scale bar, against shapes whose answers are known. */
#include "surface/fixtures.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "talus/colouring.h"
#include "talus/figure.h"

#include <string.h>

enum { SIDE = 96, PIXELS = SIDE * SIDE };

/* From -160 to 160 on a terrain 65 wide. */
static double incline(double x, double y)
{
    (void)y;
    return x / 2;
}

static double coast(double x, double y)
{
    return 4 * incline(x, y);
}

static double flat(double x, double y)
{
    return 0 * (x + y) + 100;
}

static double decode(uint8_t byte)
{
    const double value = byte / 255.0;
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static talus_vec3 oklab_of(talus_rgba colour)
{
    const double r = decode(colour.r), g = decode(colour.g), b = decode(colour.b);
    const double l = cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
    const double m = cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
    const double s = cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
    return (talus_vec3){0.2104542553 * l + 0.7936177850 * m - 0.0040720468 * s,
                        1.9779984951 * l - 2.4285922050 * m + 0.4505937099 * s,
                        0.0259040371 * l + 0.7827717662 * m - 0.8086757660 * s};
}

static talus_vec3 step_between(const talus_surface *surface, double from, double to)
{
    return talus_vec3_sub(oklab_of(talus_surface_colour_for(surface, to)),
                          oklab_of(talus_surface_colour_for(surface, from)));
}

static void assert_even(const talus_surface *surface, double darkest, double lightest)
{
    enum { STEPS = 12 };
    const double step = (lightest - darkest) / STEPS;
    double least = INFINITY, most = 0;
    for (int k = 0; k < STEPS; k++) {
        const talus_vec3 change =
            step_between(surface, darkest + k * step, darkest + (k + 1) * step);
        assert_true(change.x > 0);
        least = talus_min(least, talus_vec3_length(change));
        most = talus_max(most, talus_vec3_length(change));
    }
    assert_near(most / least, 1, 0.12);
}

static void ramps_are_even_and_break_at_sea_level(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(65, 33, coast);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_true(talus_surface_set_colouring(surface, TALUS_COLOUR_HEIGHT, NULL));
    const talus_colour_scale scale = talus_surface_colour_scale(surface);
    assert_true(scale.low <= -640 && scale.high >= 640 && scale.sea_level == 0);
    assert_even(surface, scale.low, 0);
    assert_even(surface, 1e-6, scale.high);
    assert_true(talus_vec3_length(step_between(surface, 0, 1e-6)) > 0.25);
    assert_int_equal(code_of(albedo_at(surface, 100, 0)),
                     code_of(talus_surface_colour_for(surface, 200)));

    assert_true(talus_terrain_exaggerate(terrain, 3, NULL));
    talus_surface_sync(surface);
    assert_true(talus_surface_set_colouring(surface, TALUS_COLOUR_SLOPE, NULL));
    assert_even(surface, talus_surface_colour_scale(surface).high, 0);
    assert_int_equal(code_of(albedo_at(surface, 100, 0)),
                     code_of(talus_surface_colour_for(surface, talus_degrees(atan(2)))));
    assert_false(talus_surface_set_colouring(surface, (talus_colouring)4, NULL));
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void ramps_follow_edits_and_keep_a_drape(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(200, 90, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    talus_rgba red = {200, 0, 0, 255};
    assert_true(talus_surface_drape(surface, &(talus_drape){.image = {1, 1, &red}}, NULL));
    for (talus_colouring by = TALUS_COLOUR_HEIGHT; by <= TALUS_COLOUR_SHADE; by++) {
        assert_true(talus_surface_set_colouring(surface, by, NULL));
        assert_true(talus_terrain_crater(terrain, 800, 0, 60, -1000, NULL));
        talus_surface_sync(surface);
        talus_surface *const fresh = surface_of(terrain, (talus_surface_desc){0});
        assert_true(talus_surface_set_colouring(fresh, by, NULL));
        assert_same_image(albedo_of(surface), albedo_of(fresh));
        assert_same_image(light_of(surface), light_of(fresh));
        talus_surface_destroy(fresh);
    }
    assert_true(talus_surface_set_colouring(surface, TALUS_COLOUR_NATURAL, NULL));
    assert_int_equal(code_of(albedo_of(surface).pixels[0]), code_of(red));
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

/* Straight down on a level plane, as the coarsest mesh would be, with `scale` units to a pixel. */
static talus_camera from_above(double scale)
{
    return (talus_camera){{0, 0, scale * SIDE / 2}, 0, -90, 90, SIDE, SIDE};
}

static void overlay(talus_rgba colours[PIXELS], const talus_terrain *terrain, double scale,
                    talus_contour_desc desc)
{
    const talus_camera camera = from_above(scale);
    float depths[PIXELS];
    for (int i = 0; i < PIXELS; i++)
        depths[i] = (float)camera.position.z;
    memset(colours, 0, PIXELS * sizeof *colours);
    desc.size = sizeof desc;
    assert_true(talus_contours_draw(terrain, &camera, &desc, colours, depths, NULL));
}

/* The opacity in a range of the middle row's columns, summed. */
static double ink(const talus_rgba colours[PIXELS], int first, int end)
{
    const int middle_row = SIDE / 2 * SIDE;
    double sum = 0;
    for (int x = first; x < end; x++)
        sum += colours[middle_row + x].a / 255.0;
    return sum;
}

static void contours_keep_their_width_and_fade_where_they_crowd(void **state)
{
    (void)state;
    talus_terrain *const slope = shaped_terrain(65, 65, incline);
    talus_terrain *const level = shaped_terrain(65, 65, flat);
    talus_rgba colours[PIXELS];
    for (int zoom = 0; zoom < 4; zoom++)
        for (int width = 1; width <= 3; width += 2) {
            const double scale = 5 * pow(0.1, zoom);
            /* 16 pixels apart, so one lies on the edge between two tiles. */
            overlay(colours, slope, scale,
                    (talus_contour_desc){.interval = 8 * scale, .width = width});
            assert_near(ink(colours, 64 - width, 64 + width), 0.55 * width, 0.02);
            assert_near(ink(colours, 44, 52), 0.8 * 1.5 * width, 0.02);
            assert_near(ink(colours, 52, 62), 0, 0);
        }
    overlay(colours, slope, 5, (talus_contour_desc){.interval = 1});
    assert_near(ink(colours, 0, SIDE), 0, 0);
    overlay(colours, level, 5, (talus_contour_desc){.interval = 10});
    assert_near(ink(colours, 0, SIDE), 0, 0);
    talus_terrain_destroy(level);
    talus_terrain_destroy(slope);
}

static void the_sides_enclose_just_the_ground(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(40, 9, incline);
    talus_sides found;
    assert_true(talus_sides_find(&found, terrain, NULL));
    double area = 0; /* by the shoelace formula, which also checks their direction */
    for (const talus_side *side = found.sides; side < found.sides + found.side_count; side++) {
        area += talus_vec3_cross(side->from, side->to).z / 2;
        assert_true(side->normal.x * side->from.x + side->normal.y * side->from.y > 0);
        assert_true(side->from.z == incline(side->from.x, 0) && side->from.z > found.floor_z);
    }
    assert_near(area, 390 * 96, 1e-6);
    assert_int_equal(found.floor_count, 1);
    talus_sides_release(&found);
    talus_terrain_destroy(terrain);
}

static void the_scale_bar_is_round_and_true(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(65, 65, incline);
    talus_camera camera = from_above(3);
    camera.heading = 30;
    const talus_scale_bar bar = talus_scale_bar_fit(terrain, &camera, 80);
    assert_near(bar.length, 200, 0);
    assert_near(bar.pixels, 200.0 / 3, 1e-6);
    assert_near(bar.north, -30, 1e-6);
    camera.pitch = 80;
    assert_near(talus_scale_bar_fit(terrain, &camera, 80).pixels, 0, 0);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ramps_are_even_and_break_at_sea_level),
        cmocka_unit_test(ramps_follow_edits_and_keep_a_drape),
        cmocka_unit_test(contours_keep_their_width_and_fade_where_they_crowd),
        cmocka_unit_test(the_sides_enclose_just_the_ground),
        cmocka_unit_test(the_scale_bar_is_round_and_true),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
