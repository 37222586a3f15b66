/* Intact files that Talus does not read. */
#include "io/fixtures.h"

#define BYTES(text) text, sizeof(text) - 1

static void assert_named(const char *path, const void *bytes, size_t size, const char *words)
{
    write_file(path, bytes, size);
    assert_refused(OPTIONS(path), TALUS_ERROR_FORMAT, words);
    talus_error error;
    talus_image image;
    assert_false(talus_image_load(&image, path, &error));
    assert_says(error.message, words);
    require(!strstr(error.message, "cut off") && !strstr(error.message, "damaged"), "%s",
            error.message);
}

static void files_are_named_by_content_under_any_name(void **state)
{
    (void)state;
    const char laz[227] = {'L', 'A', 'S', 'F', [104] = '\x83'}, stl[134] = {'s', [80] = 1};
    const struct {
        const char *bytes;
        size_t size;
        const char *words;
    } files[] = {
        {BYTES("LASF\0\0\0\0"), "a LAS point cloud"},
        {laz, sizeof laz, "a LAZ point cloud"},
        {BYTES("ASTM-E57\1\0\0\0"), "E57"},
        {stl, sizeof stl, "an STL mesh"},
        {BYTES("solid a\n facet normal 0 0 1\n"), "an STL mesh"},
        {BYTES("# cube\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nvn 0 0 1 0\n"), "an OBJ mesh"},
        {BYTES("ply\r\nformat ascii 1.0\r\n"), "PLY"},
        {BYTES("glTF\2\0\0\0"), "glTF"},
        {BYTES("{\"asset\": {\"version\": \"2.0\"}}"), "glTF"},
        {BYTES("Kaydara FBX Binary  \0"), "FBX"},
        {BYTES("\0\0\x27\x0a\0\0\0\0\0\0"), "a shapefile"},
        {BYTES("\xef\xbb\xbf{\n\"type\": \"FeatureCollection\"}"), "GeoJSON"},
        {BYTES("<?xml version=\"1.0\"?>\n<gpx></gpx>"), "GPX"},
        {BYTES("<?xml version=\"1.0\"?>\n<kml></kml>"), "KML"},
        {BYTES("%PDF-1.7\n"), "PDF"},
        {BYTES("7z\xbc\xaf\x27\x1c\0"), "7z"},
        {BYTES("Rar!\x1a\x07\1\0"), "RAR"},
        {BYTES("\xfd\x37zXZ\0\0"), "xz"},
        {BYTES("BZh91AY&SY"), "bzip2"},
        {BYTES("#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n"), "Radiance"},
        {BYTES("\n<!DOCTYPE HTML>\n<title>Sign in</title>"), "a web page"},
        {BYTES("<?xml version=\"1.0\"?><Error><Code>NoSuchKey</Code></Error>"), "error message"},
        {BYTES("{\"message\":\"Not Authorized\"}"), "error message"},
    };
    const char *const paths[] = {"a.bin", "N42E001.hgt", "a.png", "a.tga", "a.xyz", "a.zip"};
    for (size_t i = 0; i < TALUS_COUNT(files); i++)
        for (size_t k = 0; k < TALUS_COUNT(paths); k++)
            assert_named(paths[k], files[i].bytes, files[i].size, files[i].words);
    assert_named("square.raw", BYTES("<html>404</html>"), "a web page");
    assert_named("a.tar.gz", BYTES("\x1f\x8b\x08\0"), "a tar archive");
    write_text("a.las", "LASF");
    assert_refused(OPTIONS("a.las"), TALUS_ERROR_FORMAT, "pdal translate");
}

/* Only the signature and the directory, which is all that naming reads. */
static size_t put_zip(uint8_t *file, const char *const *members)
{
    size_t size = (size_t)sprintf((char *)file, "PK\3\4");
    for (; *members; members++) {
        const uint8_t entry[46] = {'P', 'K', 1, 2, [28] = (uint8_t)strlen(*members)};
        memcpy(file + size, entry, sizeof entry);
        size += sizeof entry;
        size += (size_t)sprintf((char *)file + size, "%s", *members);
    }
    return size;
}

static void zip_files_are_named_by_their_members(void **state)
{
    (void)state;
    uint8_t file[512];
    assert_named("a.xlsx", file,
                 put_zip(file, (const char *[]){"_rels/.rels", "xl/workbook.xml", NULL}),
                 "an Excel workbook");
    assert_named("a.zip", file, put_zip(file, (const char *[]){"a.dbf", "a.SHP", NULL}),
                 "shapefile");
    write_file("a.zip", file, put_zip(file, (const char *[]){"outline.shp", "dem.tif", NULL}));
    talus_error error;
    assert_null(try_load(OPTIONS("a.zip"), NULL, &error));
    assert_null(strstr(error.message, "shapefile"));
}

static void unusual_jpegs_are_not_called_damaged(void **state)
{
    (void)state;
    uint8_t file[] = {0xff, 0xd8, 0xff, 0xc1, 0, 11, 12, 0, 8, 0, 8, 1, 1, 0x11, 0, 0xff, 0xd9};
    write_file("a.jpg", file, sizeof file);
    assert_refused(OPTIONS("a.jpg"), TALUS_ERROR_UNSUPPORTED, "12-bit JPEG");
    file[3] = 0xc3;
    write_file("a.jpg", file, sizeof file);
    assert_refused(OPTIONS("a.jpg"), TALUS_ERROR_UNSUPPORTED, "lossless JPEG");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_are_named_by_content_under_any_name),
        cmocka_unit_test(zip_files_are_named_by_their_members),
        cmocka_unit_test(unusual_jpegs_are_not_called_damaged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
