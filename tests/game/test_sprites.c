#include "support/support.h"

#include "graphics/sprites.h"

#include <fcntl.h>
#include <sys/stat.h>

static void write_pixel(const char *bytes, time_t modified)
{
    write_file("a.pgm", bytes, 12);
    const struct timespec times[2] = {{modified, 0}, {modified, 0}};
    assert_false(utimensat(AT_FDCWD, "a.pgm", times, 0));
}

static void a_file_is_read_again_only_when_it_has_changed(void **state)
{
    (void)state;
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){2, 2, (float[4]){0}, 1, 1}, NULL);
    sprite_set set = {0};
    write_pixel("P5 1 1 255\nA", 1000);
    assert_true(sprites_add(&set, terrain, (sprite){0}, "a.pgm", NULL));
    write_pixel("not an image", 1000);
    assert_true(sprites_add(&set, terrain, (sprite){0}, "./a.pgm", NULL));
    write_pixel("P5 1 1 255\nB", 2000);
    assert_true(sprites_add(&set, terrain, (sprite){0}, "a.pgm", NULL));
    for (int i = 0; i < 3; i++)
        assert_true(sprites_add(&set, terrain, (sprite){0}, NULL, NULL));
    assert_int_equal(set.origin_count, 3);
    assert_true(set.batches[0].count == 2 && set.batches[1].count == 1 &&
                set.batches[2].count == 3);
    assert_int_equal(set.batches[1].image.pixels[0].r, 'B');
    sprites_clear(&set);
    talus_terrain_destroy(terrain);
}

static void trees_are_in_metres_where_the_terrain_has_units(void **state)
{
    (void)state;
    for (int cell = 0; cell <= 90; cell += 90) {
        talus_terrain *const terrain =
            talus_terrain_create(&(talus_terrain_desc){9, 9, (float[81]){0}, cell, cell}, NULL);
        talus_surface *const surface = talus_surface_create(terrain, NULL, NULL);
        const double usual = cell ? 18 : 2;
        sprite_set set = {0};
        assert_true(sprites_add(&set, terrain, (sprite){0}, NULL, NULL));
        assert_true(sprites_add(&set, terrain, (sprite){.size = 50}, NULL, NULL));
        assert_true(set.batches[0].items[0].size == usual && set.batches[0].items[1].size == 50);
        sprites_clear(&set);
        assert_true(sprites_scatter(&set, surface, 200, NULL));
        assert_int_equal(set.count, 200);
        for (int k = 0; k < 2; k++) {
            assert_true(set.batches[k].count > 20);
            for (size_t i = 0; i < set.batches[k].count; i++)
                assert_near(set.batches[k].items[i].size / usual, 1, 0.45);
        }
        sprites_clear(&set);
        talus_surface_destroy(surface);
        talus_terrain_destroy(terrain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_again_only_when_it_has_changed),
        cmocka_unit_test(trees_are_in_metres_where_the_terrain_has_units),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
