#include "surface/fixtures.h"

#include "graphics/surface/rgb.h"
#include "util/memory.h"

static double field(double x, double y)
{
    return 2000 + 0.002 * x + 0.001 * y;
}

static double canyon(double x, double y)
{
    return 1500 + 0.01 * y - 700 * exp(-pow(x / 500, 4));
}

static double coast(double x, double y)
{
    return 0.9 * x + 0.01 * y;
}

/* From lush green to straw. */
static bool is_grassy(talus_rgba colour)
{
    return colour.g > colour.r - 10 && colour.g > colour.b + 15;
}

static bool is_white(talus_rgba colour)
{
    return colour.r > 220 && colour.g > 220 && colour.b > 220;
}

static bool is_red(talus_rgba colour)
{
    return colour.r > colour.g + 10 && colour.g > colour.b;
}

static bool is_blue(talus_rgba colour)
{
    return colour.b > colour.g && colour.b > colour.r + 40;
}

static void each_climate_has_its_colours(void **state)
{
    (void)state;
    const struct {
        double (*shape)(double x, double y);
        double x, y;
        bool (*looks_right)(talus_rgba colour);
    } cases[] = {{peak, 0, 0, is_white},        {peak, 950, 1100, is_grassy},
                 {field, 950, 1100, is_grassy}, {canyon, 480, 0, is_red},
                 {coast, -500, 0, is_blue},     {coast, 30, 0, is_grassy}};
    for (size_t k = 0; k < TALUS_COUNT(cases); k++) {
        talus_terrain *const terrain = shaped_terrain(201, 201, cases[k].shape);
        talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
        const talus_rgba colour = albedo_at(surface, cases[k].x, cases[k].y);
        require(cases[k].looks_right(colour) && colour.a == 255, "case %zu is %06x", k,
                code_of(colour));
        talus_surface_destroy(surface);
        talus_terrain_destroy(terrain);
    }
}

static void cliffs_are_rock_and_exaggeration_keeps_the_colours(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(201, 201, canyon);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_in_range(light_at(surface, 480, 0).a, 240, 255);
    assert_in_range(light_at(surface, 900, 0).a, 0, 80);
    const int colour = code_of(albedo_at(surface, 650, 0)), cosine = light_at(surface, 650, 0).r;
    assert_true(talus_terrain_exaggerate(terrain, 3, NULL));
    talus_surface_sync(surface);
    assert_int_equal(code_of(albedo_at(surface, 650, 0)), colour);
    assert_int_not_equal(light_at(surface, 650, 0).r, cosine);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void a_terrain_keeps_its_own_colours(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(70, 5, field);
    assert_true(talus_image_allocate(&terrain->colours, 70, 5, NULL));
    terrain->colours.pixels[2 * 70 + 66] = (talus_rgba){0x12, 0x34, 0xf6, 255};
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    assert_int_equal(code_of(pixel_of(albedo_of(surface), 66, 2)), 0x1234f6);
    assert_true(is_grassy(pixel_of(albedo_of(surface), 65, 2)));
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

/* Red in the north-west, green in the north-east, blue in the south-west, and clear. */
static talus_image quarters(int side)
{
    const talus_rgba colours[] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {9, 9, 9, 0}};
    talus_image image;
    require(talus_image_allocate(&image, side, side, NULL), "no memory");
    for (int k = 0; k < side * side; k++)
        image.pixels[k] = colours[(k % side >= side / 2) + 2 * (k / side >= side / 2)];
    return image;
}

static void assert_quarters_meet_at(const talus_surface *surface, double x, double y)
{
    assert_int_equal(code_of(albedo_at(surface, x - 5, y + 5)), 0xff0000);
    assert_int_equal(code_of(albedo_at(surface, x + 5, y + 5)), 0x00ff00);
    assert_int_equal(code_of(albedo_at(surface, x - 5, y - 5)), 0x0000ff);
    assert_int_equal(code_of(albedo_at(surface, x + 5, y - 5)), TALUS_NEUTRAL_GROUND);
}

static void a_drape_lies_within_its_bounds(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(101, 81, field);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){.max_side = 128});
    const int undraped = code_of(albedo_at(surface, 40, 60));
    talus_drape drape = {.image = quarters(512)};
    assert_true(talus_surface_drape(surface, &drape, NULL));
    assert_int_equal(albedo_of(surface).width, 128);
    assert_quarters_meet_at(surface, 0, 0);
    assert_int_equal(code_of(albedo_at(surface, -500, 480)), 0xff0000);

    drape = (talus_drape){drape.image, .west = 100, .east = 300, .south = -400, .north = -100};
    assert_true(talus_surface_drape(surface, &drape, NULL));
    assert_in_range(albedo_of(surface).width, 64, 128);
    assert_quarters_meet_at(surface, 200, -250);
    assert_int_equal(code_of(albedo_at(surface, 95, -150)), TALUS_NEUTRAL_GROUND);
    assert_int_equal(code_of(albedo_at(surface, 150, -95)), TALUS_NEUTRAL_GROUND);

    const double bad_edges[] = {100, -7, NAN, INFINITY};
    for (size_t k = 0; k < TALUS_COUNT(bad_edges); k++) {
        drape.east = bad_edges[k];
        assert_false(talus_surface_drape(surface, &drape, NULL));
    }
    talus_image_release(&drape.image);
    assert_false(talus_surface_drape(surface, &(talus_drape){0}, NULL));
    assert_true(talus_terrain_edit(terrain, (talus_region){70, 60, 1, 1}, &(float){2001}, NULL));
    talus_surface_sync(surface);
    assert_quarters_meet_at(surface, 200, -250);

    assert_true(talus_surface_drape(surface, NULL, NULL));
    assert_int_equal(code_of(albedo_at(surface, 40, 60)), undraped);
    assert_int_equal(revision_of(surface), 4);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_climate_has_its_colours),
        cmocka_unit_test(cliffs_are_rock_and_exaggeration_keeps_the_colours),
        cmocka_unit_test(a_terrain_keeps_its_own_colours),
        cmocka_unit_test(a_drape_lies_within_its_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
