#include "support/support.h"

#include "graphics/voxel/tilemap.h"
#include "util/memory.h"

#include <string.h>

enum { WIDTH = 65, HEIGHT = 32 }; /* 4 by 2 tiles of 16 */

static talus_tilemap *parse(const char *text, talus_error *error)
{
    return talus_tilemap_parse(text, strlen(text), WIDTH, HEIGHT, error);
}

static void every_way_of_writing_it_reads_alike(void **state)
{
    (void)state;
    static const char *const TEXTS[] = {
        "16\n0 1 7\n4 3 2\n",
        "16\r0\t1\t7\r4\t3\t2",
        "\xef\xbb\xbf# caf\xc3\xa9\r\n16 # cells\r\n\r\n  00, 01, 07,\r\n  04, 03, 02\r\n",
        "16.0\n0.000000000000000000e+00 1.0 7E0\n4 3 2",
        "16;;\n;;\n\"0\";\"1\";\"7\"\n4;3;2\n;;\n",
    };
    static const uint32_t CORNERS[] = {0, 16, 48 | 16 << 16, 16 << 16, 48, 32};
    for (size_t i = 0; i < TALUS_COUNT(TEXTS); i++) {
        talus_error error;
        talus_tilemap *const tilemap = parse(TEXTS[i], &error);
        require(tilemap, "text %zu: %s", i, error.message);
        assert_int_equal(tilemap->tile_size, 16);
        assert_int_equal(tilemap->columns, 3);
        assert_int_equal(tilemap->rows, 2);
        assert_memory_equal(tilemap->corners, CORNERS, sizeof CORNERS);
        talus_tilemap_destroy(tilemap);
    }
}

static void mistakes_name_their_line(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"", "has no tiles"},
        {"16\n# nothing\n", "has no tiles"},
        {"My world\n16\n0", "line 1: \"My\" is not a tile size"},
        {"0 1\n2 3", "line 1: the tile size comes first"},
        {"\n0\n0", "line 2: the tile size is 0"},
        {"33\n0", "from 1 to 32"},
        {"16\r\n0 1\r\n\r\n2 8", "line 4: there is no tile 8"},
        {"16\n0 -1", "line 2: \"-1\" is not a tile number"},
        {"16\n1.5", "\"1.5\" is not"},
        {"16\n99999999999999999999999", "is not a tile number"},
        {"16\n1\x1b", "\"1?\" is not"},
        {"16\n0,1\n#N/A,1", "line 3: \"#N/A\" is not"},
        {"16\nnan", "\"nan\" is not"},
        {"16\n0,,1", "line 2: a tile number is missing"},
        {"16\n0 1\n2", "line 3: this row's length is 1, and the first row's is 2"},
    };
    for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
        talus_error error;
        assert_null(parse(CASES[i][0], &error));
        assert_int_equal(error.code, TALUS_ERROR_FORMAT);
        require(strstr(error.message, CASES[i][1]), "case %zu: %s", i, error.message);
    }
}

static void a_world_past_the_limit_is_refused(void **state)
{
    (void)state;
    enum { MOST = TALUS_MAX_SIDE / 32, SIZE = 3 + 2 * (MOST + 1) };
    for (int down = 0; down < 2; down++) {
        char text[SIZE] = "32\n";
        for (int at = 3; at < SIZE; at += 2) {
            text[at] = '1';
            text[at + 1] = down ? '\n' : ' ';
        }
        talus_error error;
        assert_null(talus_tilemap_parse(text, SIZE, WIDTH, HEIGHT, &error));
        assert_int_equal(error.code, TALUS_ERROR_LIMIT);
        talus_tilemap *const largest = talus_tilemap_parse(text, SIZE - 2, WIDTH, HEIGHT, &error);
        require(largest, "%s", error.message);
        assert_int_equal(largest->columns * largest->rows, MOST);
        talus_tilemap_destroy(largest);
    }
}

/* A text has no end mark, so a cut can leave a smaller map. It must never leave a ragged one. */
static void every_truncation_is_refused_or_whole_rows(void **state)
{
    (void)state;
    static const char TEXT[] = "\xef\xbb\xbf# map\r\n16\r\n0, 1, 7\r\n4, 3, 2 # end\r\n";
    for (size_t size = 1; size < sizeof TEXT; size++) {
        char *const cut = talus_allocate(size, 1, NULL);
        require(cut, "no memory");
        talus_error error = {0};
        talus_tilemap *const tilemap =
            talus_tilemap_parse(memcpy(cut, TEXT, size), size, WIDTH, HEIGHT, &error);
        if (tilemap)
            assert_true(tilemap->rows == 1 || (tilemap->rows == 2 && tilemap->columns == 3));
        else
            assert_int_equal(error.code, TALUS_ERROR_FORMAT);
        talus_tilemap_destroy(tilemap);
        free(cut);
    }
}

static void errors_name_the_file(void **state)
{
    (void)state;
    talus_terrain *const terrain = random_terrain(&(talus_random){1}, WIDTH, HEIGHT);
    talus_error error;
    write_file("world.txt", "16\n7 8", 6);
    assert_null(talus_tilemap_load("world.txt", terrain, &error));
    assert_non_null(strstr(error.message, "world.txt: line 2"));
    assert_null(talus_tilemap_load("absent.txt", terrain, &error));
    assert_int_equal(error.code, TALUS_ERROR_FILE);
    write_file("world.txt", "16\n7 6", 6);
    talus_tilemap *const tilemap = talus_tilemap_load("world.txt", terrain, &error);
    assert_non_null(tilemap);
    talus_tilemap_destroy(tilemap);
    talus_terrain_destroy(terrain);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_of_writing_it_reads_alike),
        cmocka_unit_test(mistakes_name_their_line),
        cmocka_unit_test(a_world_past_the_limit_is_refused),
        cmocka_unit_test(every_truncation_is_refused_or_whole_rows),
        cmocka_unit_test(errors_name_the_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
