/* Points, tables and ASCII grids in .gz and .zip files. */
#include "io/fixtures.h"

#include "util/file.h"

#include <zip.h>
#include <zlib.h>

static const char *const FILES[][2] = {
    {"a.xyz", "x y z\n0 0 10\n900 70 20\n40 800 30\n700 950 45\n400 300 12\n"},
    {"a.csv", ",0,1,2,3,4\n0,51,52,53,54,55\n1,61,62,63,64,65\n2,71,72,73,74,76\n"},
    {"a.asc", "ncols 3\nnrows 2\nxllcorner 5000\nyllcorner 0\ncellsize 10\nNA 2 3\n4 5 6\n"},
};

/* In two parts, as cat joins them. */
static void write_gzip(const char *path, const char *text)
{
    const unsigned sizes[] = {3, (unsigned)strlen(text) - 3};
    remove(path);
    for (int part = 0; part < 2; text += sizes[part++]) {
        gzFile file = gzopen(path, "ab");
        require(file && gzwrite(file, text, sizes[part]) > 0 && gzclose(file) == Z_OK, "no gzip");
    }
}

/* `members` has a name and a text for each, and then NULL. */
static void write_zip(const char *const *members)
{
    remove("a.zip");
    zipFile zip = zipOpen("a.zip", APPEND_STATUS_CREATE);
    require(zip, "no zip");
    for (; *members; members += 2) {
        zipOpenNewFileInZip(zip, members[0], NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 6);
        zipWriteInFileInZip(zip, members[1], (unsigned)strlen(members[1]));
        zipCloseFileInZip(zip);
    }
    zipClose(zip, NULL);
}

static void assert_same_as_plain(const char *archive, const char *plain)
{
    talus_terrain *const unpacked = load(OPTIONS(archive), NULL);
    talus_terrain *const expected = load(OPTIONS(plain), NULL);
    assert_true(same_heights(unpacked, expected) && unpacked->cell_x == expected->cell_x &&
                unpacked->void_count == expected->void_count);
    talus_terrain_destroy(unpacked);
    talus_terrain_destroy(expected);
    assert_cuts_are_noticed(OPTIONS(archive), 5, false);
}

static void compressed_files_load_as_plain_ones_do(void **state)
{
    (void)state;
    for (size_t i = 0; i < TALUS_COUNT(FILES); i++) {
        const char *const name = FILES[i][0], *const text = FILES[i][1];
        write_text(name, text);
        char path[32];
        snprintf(path, sizeof path, "%s.gz", name);
        write_gzip(path, text);
        assert_same_as_plain(path, name);
        snprintf(path, sizeof path, "survey/%s", name);
        const char *const notes = "These notes are longer than the data that they come with, and "
                                  "are no reason to leave that data out.";
        write_zip(
            (const char *[]){"__MACOSX/._a.csv", "1,2,3", "notes.txt", notes, path, text, NULL});
        assert_same_as_plain("a.zip", name);
    }
    assert_cancellable(OPTIONS("a.zip"), 4);
    assert_cancellable(OPTIONS("a.csv.gz"), 4);
}

static void faults_in_an_archive_are_found(void **state)
{
    (void)state;
    write_zip((const char *[]){"a.asc", "ncols 2\nnrows 2\ncellsize 1\n1 2\n3 x\n", NULL});
    assert_refused(OPTIONS("a.zip"), TALUS_ERROR_FORMAT, "line 5: a height is not");

    write_gzip("b.xyz.gz", FILES[0][1]);
    size_t size;
    char *const bytes = talus_file_read("b.xyz.gz", 4096, &size, NULL);
    require(bytes, "cannot read");
    bytes[size - 6] ^= 1; /* in the checksum */
    write_file("b.xyz.gz", bytes, size);
    free(bytes);
    assert_refused(OPTIONS("b.xyz.gz"), TALUS_ERROR_FORMAT, "is damaged");

    write_zip((const char *[]){FILES[0][0], FILES[0][1], FILES[1][0], FILES[1][1], NULL});
    messages said;
    talus_terrain_destroy(load(OPTIONS("a.zip"), &said));
    assert_says(said.warnings, "2 tables: took only a.csv");
}

static void an_npz_gives_its_heights_and_not_their_coordinates(void **state)
{
    (void)state;
    static const char *const NAMES[] = {"lon.npy", "dem.npy", "y.npy"};
    zipFile zip = zipOpen("a.npz", APPEND_STATUS_CREATE);
    require(zip, "no zip");
    for (size_t i = 0; i < TALUS_COUNT(NAMES); i++) {
        char array[80] = "\x93NUMPY\1";
        array[8] = (char)sprintf(array + 10,
                                 "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 2), }\n");
        memset(array + 10 + array[8], (int)i, 4);
        zipOpenNewFileInZip(zip, NAMES[i], NULL, NULL, 0, NULL, 0, NULL, Z_DEFLATED, 6);
        zipWriteInFileInZip(zip, array, 14 + (unsigned)array[8]);
        zipCloseFileInZip(zip);
    }
    zipClose(zip, NULL);
    messages said;
    talus_terrain *const terrain = load(OPTIONS("a.npz"), &said);
    assert_says(said.warnings, "took only dem.npy");
    assert_true(terrain->max == 1);
    talus_terrain_destroy(terrain);
}

static void a_grid_s_prj_comes_with_it(void **state)
{
    (void)state;
    if (!GDAL_SONAME[0])
        skip();
    const char *const prj = "Projection UTM\nZone 12\nDatum WGS84\nUnits METERS\n";
    write_zip((const char *[]){"dem/c.asc", FILES[2][1], "dem/C.PRJ", prj, NULL});
    write_gzip("c.asc.gz", FILES[2][1]);
    write_text("c.prj", prj);
    for (int i = 0; i < 2; i++) {
        talus_terrain *const terrain = load(OPTIONS(i ? "a.zip" : "c.asc.gz"), NULL);
        assert_says(terrain->georeference.crs, "Transverse_Mercator");
        talus_terrain_destroy(terrain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(compressed_files_load_as_plain_ones_do),
        cmocka_unit_test(faults_in_an_archive_are_found),
        cmocka_unit_test(an_npz_gives_its_heights_and_not_their_coordinates),
        cmocka_unit_test(a_grid_s_prj_comes_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
