/* A clipmap's windows show what a resident terrain's surface would, and meet without seams. */
#include "surface/fixtures.h"

#include "math/scalar.h"
#include "platform/system.h"
#include "support/test_source.h"
#include "support/with_voids.h"
#include "talus/clipmap.h"
#include "talus/colouring.h"

#include <string.h>

/* The overview is level 2. A window's border fades over SIDE / 8. */
enum { WIDTH = 2400, HEIGHT = 300, SIDE = 128, CORE = 36 };

static const talus_sun LOW_IN_THE_WEST = {268, 8};

/* Rolling ground, and a mountain at x = -4000 whose shadow reaches to about x = 4500. */
static double far_mountain(double x, double y)
{
    return 900 * exp(-pow((x + 4000) / 500, 2)) + 3 * sin(x / 70) * cos(y / 90);
}

typedef struct fixture {
    talus_terrain *resident;
    test_source source;
    talus_paged *paged;
    talus_surface *surface;
    talus_clipmap *clipmap;
} fixture;

static talus_clipmap *clipmap_of(const talus_surface *surface)
{
    talus_error error;
    talus_clipmap *const clipmap = talus_clipmap_create(
        &(talus_clipmap_desc){sizeof(talus_clipmap_desc), surface, SIDE}, &error);
    require(clipmap, "%s", error.message);
    return clipmap;
}

static int set_up(void **state)
{
    fixture *const f = calloc(1, sizeof *f);
    require(f, "no memory");
    f->resident = with_voids(shaped_terrain(WIDTH, HEIGHT, far_mountain),
                             &(talus_region){1901, 141, 2, 2}, 1);
    f->source.terrain = f->resident;
    f->paged = page_source(&f->source);
    f->surface =
        talus_surface_create_paged(f->paged, &(talus_surface_desc){.sun = &LOW_IN_THE_WEST}, NULL);
    f->clipmap = clipmap_of(f->surface);
    *state = f;
    return 0;
}

static int tear_down(void **state)
{
    fixture *const f = *state;
    talus_clipmap_destroy(f->clipmap);
    talus_surface_destroy(f->surface);
    talus_paged_destroy(f->paged);
    talus_terrain_destroy(f->resident);
    free(f);
    return 0;
}

static talus_camera looking_down_on(double x, double z)
{
    return (talus_camera){{x, 0, z}, .pitch = -90};
}

static talus_clipmap_info settled(talus_clipmap *clipmap, talus_camera camera)
{
    talus_error error;
    require(talus_clipmap_wait(clipmap, &camera, (talus_progress){0}, &error), "%s", error.message);
    const talus_clipmap_info info = talus_clipmap_describe(clipmap);
    assert_int_equal(info.pending, 0);
    return info;
}

static talus_terrain_info terrain_of(talus_window window)
{
    return talus_terrain_describe(talus_surface_describe(window.surface).terrain);
}

static int difference(talus_rgba a, talus_rgba b)
{
    return talus_maxi(talus_maxi(abs(a.r - b.r), abs(a.g - b.g)), abs(a.b - b.b));
}

typedef talus_rgba map_reader(const talus_surface *surface, double x, double y);

/* Over the samples round the middle of `window`. */
static int largest_difference(talus_window window, talus_window other, map_reader *read, int reach)
{
    const talus_terrain_info terrain = terrain_of(window);
    int largest = 0;
    for (int j = -reach; j <= reach; j++)
        for (int i = -reach; i <= reach; i++) {
            const double x = i * terrain.cell_x, y = j * terrain.cell_y;
            largest = talus_maxi(
                largest, difference(read(window.surface, x, y),
                                    read(other.surface, x + window.centre.x - other.centre.x,
                                         y + window.centre.y - other.centre.y)));
        }
    return largest;
}

static void a_mountain_outside_a_window_shades_it(void **state)
{
    const fixture *const f = *state;
    talus_surface *const whole =
        surface_of(f->resident, (talus_surface_desc){.sun = &LOW_IN_THE_WEST});
    const double places[] = {-1000, 4500, 6000}, sun[] = {0, 128, 255};
    /* The summit is known only from the overview, which moves the shadow's edge by a cell or so. */
    for (int k = 0; k < 3; k++) {
        const talus_clipmap_info info = settled(f->clipmap, looking_down_on(places[k], 300));
        assert_int_equal(info.count, 3);
        assert_near(terrain_of(info.windows[0]).cell_x, 10, 0);
        assert_near(light_at(info.windows[0].surface, 0, 0).g, sun[k], k == 1 ? 127 : 10);
        assert_in_range(
            largest_difference(info.windows[0], (talus_window){.surface = whole}, light_at, CORE),
            0, k == 1 ? 100 : 3);
    }
    talus_surface_destroy(whole);
}

static void ramps_have_the_range_of_the_whole(void **state)
{
    const fixture *const f = *state;
    talus_surface *const whole = surface_of(f->resident, (talus_surface_desc){0});
    const talus_camera camera = looking_down_on(-3500, 1000);
    settled(f->clipmap, camera);
    assert_true(talus_surface_set_colouring(whole, TALUS_COLOUR_HEIGHT, NULL));
    assert_true(talus_surface_set_colouring(f->surface, TALUS_COLOUR_HEIGHT, NULL));
    assert_int_equal(talus_clipmap_describe(f->clipmap).count, 1);
    assert_int_equal(largest_difference(settled(f->clipmap, camera).windows[0],
                                        (talus_window){.surface = whole}, albedo_at, CORE),
                     0);
    talus_surface_destroy(whole);
}

static void land_cover_stays_still_as_a_window_moves(void **state)
{
    const fixture *const f = *state;
    talus_clipmap *const other = clipmap_of(f->surface);
    const talus_window a = settled(f->clipmap, looking_down_on(-3300, 1000)).windows[0];
    const talus_window b = settled(other, looking_down_on(-3300 + 160, 1000)).windows[0];
    assert_near(b.centre.x - a.centre.x, 160, 1e-9);
    assert_int_equal(largest_difference(a, b, albedo_at, CORE - 16), 0);
    talus_clipmap_destroy(other);
}

static void a_window_ends_in_its_parents_colours(void **state)
{
    const fixture *const f = *state;
    const talus_clipmap_info info = settled(f->clipmap, looking_down_on(-3500, 1000));
    const talus_window fine = info.windows[0], coarse = info.windows[1];
    const talus_vec2 apart = {fine.centre.x - coarse.centre.x, fine.centre.y - coarse.centre.y};
    map_reader *const maps[] = {light_at, albedo_at};
    for (int k = 0; k < 2 * 4 * SIDE; k += 2) {
        const int along = k % SIDE - SIDE / 2, edge = k / SIDE % 2 ? SIDE / 2 : -SIDE / 2;
        const bool upright = k / SIDE % 4 < 2;
        const double x = 10 * (upright ? edge : along), y = 12 * (upright ? along : edge);
        map_reader *const read = maps[k / (4 * SIDE)];
        assert_int_equal(
            difference(read(fine.surface, x, y), read(coarse.surface, x + apart.x, y + apart.y)),
            0);
    }
}

static void windows_follow_the_camera_and_the_settings(void **state)
{
    const fixture *const f = *state;
    assert_int_equal(settled(f->clipmap, looking_down_on(7000, 1e5)).count, 1);
    assert_int_equal(settled(f->clipmap, looking_down_on(7000, 15000)).count, 2);
    const talus_camera camera = looking_down_on(7000, 300);
    const uint64_t id = settled(f->clipmap, camera).windows[0].id;
    assert_true(
        talus_clipmap_update(f->clipmap, &(talus_camera){{7050, 0, 300}, .pitch = -90}, NULL));
    assert_int_equal(talus_clipmap_describe(f->clipmap).pending, 0);
    assert_int_equal(settled(f->clipmap, camera).windows[0].id, id);

    talus_terrain *const overview = talus_paged_overview(f->paged);
    assert_true(talus_terrain_exaggerate(overview, 2, NULL));
    assert_true(talus_terrain_set_voids(overview, TALUS_VOIDS_HOLE, NULL));
    assert_true(talus_terrain_set_sea(overview, (talus_sea){TALUS_SEA_LEVEL, 1}, NULL));
    talus_paged_sync(f->paged);
    talus_surface_sync(f->surface);
    assert_true(talus_surface_move_sun(f->surface, (talus_sun){90, 40}, NULL));
    const talus_window window = settled(f->clipmap, camera).windows[0];
    const talus_surface_info surface = talus_surface_describe(window.surface);
    assert_true(surface.water && surface.sun.azimuth == 90 && terrain_of(window).exaggeration == 2);
    const talus_vec3 hole = talus_terrain_to_world(f->resident, (talus_vec3){1901.5, 141.5, 0});
    assert_true(talus_terrain_is_hole(surface.terrain, TALUS_HOLES_DRAWN, hole.x - window.centre.x,
                                      hole.y - window.centre.y));
}

static void a_failed_read_is_told_once_and_leaves_the_ground_coarse(void **state)
{
    fixture *const f = *state;
    f->source.failing = (talus_region){1200, 150, 1, 1};
    f->source.fails = true;
    f->source.most_delay_us = 2000;
    const talus_camera camera = looking_down_on(0, 300);
    int failures = 0, updates = 0;
    do {
        talus_error error;
        if (!talus_clipmap_update(f->clipmap, &camera, &error))
            failures += strstr(error.message, "the test's disk has failed") ? 1 : 100;
        assert_true(updates++ > 0 || talus_clipmap_describe(f->clipmap).pending == 2);
        talus_sleep_ms(1);
    } while (talus_clipmap_describe(f->clipmap).pending > 0);
    assert_int_equal(failures, 1);
    assert_int_equal(talus_clipmap_describe(f->clipmap).count, 1);
    assert_int_equal(settled(f->clipmap, looking_down_on(8000, 300)).count, 3);
}

/* Red rises by 1 for every 2.5 to the east, and green likewise for every 3 to the north. */
static talus_rgba colour_of_imagery(double x, double y)
{
    return (talus_rgba){(uint8_t)lround(x / 2.5), (uint8_t)lround(y / 3), 0, 255};
}

static bool read_imagery(void *user, const talus_drape *part, talus_error *error)
{
    (void)user;
    (void)error;
    const talus_image image = part->image;
    for (int j = 0; j < image.height; j++)
        for (int i = 0; i < image.width; i++)
            image.pixels[j * image.width + i] = colour_of_imagery(
                part->west + (part->east - part->west) * (i + 0.5) / image.width,
                part->north - (part->north - part->south) * (j + 0.5) / image.height);
    return true;
}

static void count_release(void *user)
{
    ++*(int *)user;
}

static void imagery_is_finer_than_the_cells(void **state)
{
    const fixture *const f = *state;
    talus_surface *const whole =
        surface_of(f->resident, (talus_surface_desc){.sun = &LOW_IN_THE_WEST});
    talus_surface *const surfaces[] = {whole, f->surface};
    for (int k = 0; k < 2; k++) {
        int releases = 0;
        talus_clipmap *const clipmap = clipmap_of(surfaces[k]);
        const talus_image_source source = {sizeof source, sqrt(2.5 * 3), read_imagery,
                                           count_release, &releases};
        talus_rgba pixels[64 * 64] = {0};
        assert_true(
            talus_surface_drape(surfaces[k], &(talus_drape){.image = {64, 64, pixels}}, NULL));
        assert_true(talus_clipmap_set_imagery(clipmap, &source, NULL));
        const talus_window window = settled(clipmap, looking_down_on(6000, 50)).windows[0];
        assert_near(terrain_of(window).cell_x, 2.5, 0);
        for (int i = -CORE; i <= CORE; i += 4) {
            const talus_vec2 at = {window.centre.x + 2.5 * i, window.centre.y + 3 * i};
            assert_int_equal(code_of(albedo_at(window.surface, 2.5 * i, 3 * i)),
                             code_of(colour_of_imagery(at.x, at.y)));
            assert_in_range(
                difference(light_at(window.surface, 2.5 * i, 3 * i), light_at(whole, at.x, at.y)),
                0, 3);
            assert_near(talus_terrain_height(talus_surface_describe(window.surface).terrain,
                                             2.5 * i, 3 * i),
                        talus_terrain_height(f->resident, at.x, at.y), 0.02);
        }
        assert_true(talus_surface_drape(surfaces[k], NULL, NULL));
        assert_int_equal(settled(clipmap, looking_down_on(6000, 50)).count, k ? 3 : 1);
        talus_clipmap_destroy(clipmap);
        assert_int_equal(releases, 1);
    }
    talus_surface_destroy(whole);
}

static void bad_arguments_are_refused(void **state)
{
    const fixture *const f = *state;
    assert_null(talus_clipmap_create(NULL, NULL));
    assert_null(talus_clipmap_create(
        &(talus_clipmap_desc){sizeof(talus_clipmap_desc), f->surface, 200}, NULL));
    assert_null(talus_surface_create_paged(NULL, NULL, NULL));
    assert_false(talus_clipmap_update(f->clipmap, &(talus_camera){.position.x = NAN}, NULL));
    int releases = 0;
    assert_false(
        talus_clipmap_set_imagery(f->clipmap,
                                  &(talus_image_source){sizeof(talus_image_source), 0, read_imagery,
                                                        count_release, &releases},
                                  NULL));
    assert_int_equal(releases, 1);
    assert_int_equal(settled(f->clipmap, (talus_camera){{1e9, -1e9, -1e9}, .fov = 1}).count, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_mountain_outside_a_window_shades_it),
        TEST(ramps_have_the_range_of_the_whole),
        TEST(land_cover_stays_still_as_a_window_moves),
        TEST(a_window_ends_in_its_parents_colours),
        TEST(windows_follow_the_camera_and_the_settings),
        TEST(a_failed_read_is_told_once_and_leaves_the_ground_coarse),
        TEST(imagery_is_finer_than_the_cells),
        TEST(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
