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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_is_read_again_only_when_it_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
