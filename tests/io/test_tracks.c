/* Reading tracks, and laying them on a terrain. */
#include "io/fixtures.h"

#include "talus/georeference.h"
#include "talus/sources.h"
#include "talus/track.h"

#include <unistd.h>

#define GPX(body) "<?xml version=\"1.0\"?>\n<gpx version=\"1.1\" creator=\"t\">" body "</gpx>\n"
#define KML(body)                                                                                  \
    "<kml xmlns=\"http://www.opengis.net/kml/2.2\" "                                               \
    "xmlns:gx=\"http://www.google.com/kml/ext/2.2\"><Document>" body "</Document></kml>"
#define LINE(points) "{\"type\": \"LineString\", \"coordinates\": [" points "]}"
#define NAMED_POINT(name)                                                                          \
    "{\"type\": \"Feature\", \"properties\": {\"Name\": \"" name "\"}, "                           \
    "\"geometry\": {\"type\": \"Point\", \"coordinates\": [10.01, 45.01]}}"
#define WALK                                                                                       \
    "<trk><name>Walk</name><trkseg><trkpt lat='45.01' lon='10.01'/><trkpt lat='45.02' "            \
    "lon='10.03'/><trkpt lat='45.03' lon='10.02'/></trkseg></trk>"

/* It reaches 0.04 degrees north and east of 45 north and that longitude. */
static talus_terrain *terrain_from(double west)
{
    char text[2048] = "";
    for (int row = 4; row >= 0; row--)
        for (int column = 0; column < 5; column++)
            snprintf(text + strlen(text), sizeof text - strlen(text), "%.2f %.2f %d\n",
                     west + column / 100.0, 45 + row / 100.0, asymmetric(column, row));
    write_text("ground.xyz", text);
    return load(OPTIONS("ground.xyz", .units = TALUS_UNITS_DEGREES), &(messages){0});
}

static int set_up(void **state)
{
    *state = terrain_from(10);
    return 0;
}

static int tear_down(void **state)
{
    talus_terrain_destroy(*state);
    return 0;
}

static talus_track *try_track(const talus_terrain *terrain, talus_error *error)
{
    return talus_track_load(&(talus_track_desc){sizeof(talus_track_desc), "walk.txt", {0}}, terrain,
                            error);
}

static talus_track *read_text(const talus_terrain *terrain, const char *text)
{
    write_text("walk.txt", text);
    assert_true(talus_is_track_file("walk.txt"));
    talus_error error;
    talus_track *const track = try_track(terrain, &error);
    require(track, "%s", error.message);
    return track;
}

static void assert_text_refused(const talus_terrain *terrain, const char *text, talus_status code,
                                const char *words)
{
    if (text)
        write_text("walk.txt", text);
    talus_error error;
    assert_null(try_track(terrain, &error));
    assert_says(error.message, "walk.txt: ");
    assert_says(error.message, words);
    assert_int_equal(error.code, code);
}

static void assert_at(const talus_terrain *terrain, talus_vec2 at, double column, double row)
{
    const talus_vec3 grid = talus_terrain_to_grid(terrain, (talus_vec3){at.x, at.y, 0});
    assert_near(grid.x, column, 1e-4);
    assert_near(grid.y, row, 1e-4);
}

static void every_format_gives_the_same_walk(void **state)
{
    static const char *const FILES[] = {
        GPX(WALK),
        "\xEF\xBB\xBF\r\n  " GPX("\r\n" WALK "<trk><trkseg/></trk><rte/>"),
        GPX("<rte><name>Walk</name><rtept lat='45.01' lon='10.01'/><rtept lat='45.01' lon='10.01'/>"
            "<rtept lat='45.02' lon='10.03'><extensions><a:b>1</a:b></extensions></rtept>"
            "<rtept lat='45.03' lon='10.02'/></rte>"),
        KML("<Folder><Folder><Placemark><name> Walk\n</name><LineString><coordinates>10.01,45.01,7 "
            "10.03,45.02,7\n10.02,45.03,7</coordinates></LineString></Placemark></Folder></"
            "Folder>"),
        KML("<Placemark><name>Walk</name><gx:Track><when>2025-01-01T10:00:00Z</when>"
            "<when>2025-01-01T11:00:00Z</when>"
            "<gx:coord>10.01 45.01 0</gx:coord><gx:coord>10.03 45.02 0</gx:coord>"
            "<gx:coord>10.02 45.03 0</gx:coord></gx:Track></Placemark>"),
        KML("<Placemark><name>Walk</name><gx:MultiTrack><gx:Track>"
            "<gx:coord>10.01 45.01 0</gx:coord><gx:coord>10.03 45.02 0</gx:coord>"
            "<gx:coord>10.02 45.03 0</gx:coord></gx:Track><gx:Track/></gx:MultiTrack></Placemark>"
            "<Placemark><MultiGeometry><Model/></MultiGeometry></Placemark><GroundOverlay>"
            "<LatLonBox><north>46</north><south>45.01</south><east>11</east><west>10.01</west>"
            "</LatLonBox></GroundOverlay>"),
        "{\"type\": \"FeatureCollection\", \"features\": [{\"type\": \"Feature\", \"properties\": "
        "{}, \"geometry\": null}, {\"type\": \"Feature\", \"properties\": {\"title\": \"Walk\"}, "
        "\"geometry\": " LINE("[10.01, 45.01, 9], [10.03, 45.02], [10.02, 45.03]") "}]}",
        "{\"type\": \"Feature\", \"crs\": {\"type\": \"name\", \"properties\": {\"name\": "
        "\"EPSG:3857\"}}, \"properties\": {\"name\": \"Walk\"}, \"geometry\": " LINE(
            "[1114308.10, 5623095.92], [1116534.49, 5624670.63], [1115421.30, 5626245.61]") "}",
    };
    for (size_t i = 0; i < TALUS_COUNT(FILES); i++) {
        talus_track *const track = read_text(*state, FILES[i]);
        const talus_track_info info = talus_track_describe(track);
        require(info.line_count == 1 && info.mark_count == 0 && info.point_count == 3 &&
                    !info.clipped,
                "file %zu has %zu lines of %zu points", i, info.line_count, info.point_count);
        assert_string_equal(info.lines->name, "Walk");
        assert_at(*state, info.lines->points[0], 1, 3);
        assert_at(*state, info.lines->points[1], 3, 2);
        assert_at(*state, info.lines->points[2], 2, 1);
        assert_near(info.length, hypot(1576, 1111) + hypot(788, 1111), 3);
        talus_track_destroy(track);
    }
    assert_false(talus_sources_check(talus_terrain_sources(*state), "walk.txt", NULL));
}

static void collections_and_rings_come_apart_in_order(void **state)
{
    talus_track *const track = read_text(
        *state, "{\"type\": \"GeometryCollection\", \"geometries\": [{\"type\": \"MultiPoint\", "
                "\"coordinates\": [[10.01, 45.04], [11, 45], [10.02, 45]]}, {\"type\": "
                "\"MultiPolygon\", \"coordinates\": [[[[10.005, 45.005], [10.035, 45.005], [10.02, "
                "45.035], [10.005, 45.005]], [[10.02, 45.01], [10.025, 45.01], [10.02, 45.02], "
                "[10.02, 45.01]]]]}]}");
    const talus_track_info info = talus_track_describe(track);
    require(info.line_count == 2 && info.point_count == 8 && info.mark_count == 2 && info.clipped,
            "wrong counts");
    assert_at(*state, info.marks[0].position, 1, 0);
    assert_at(*state, info.marks[1].position, 2, 4);
    assert_at(*state, info.lines[0].points[3], 0.5, 3.5);
    assert_at(*state, info.lines[1].points[0], 2, 3);
    talus_track_destroy(track);
}

static void lines_are_clipped_at_the_edges(void **state)
{
    talus_track *const track =
        read_text(*state, LINE("[9.99, 45.01], [10.02, 45.01], [10.02, 45.05], [10.03, 45.05], "
                               "[10.03, 45.03]"));
    const talus_track_info info = talus_track_describe(track);
    require(info.line_count == 2 && info.point_count == 5 && info.clipped, "wrong counts");
    assert_at(*state, info.lines[0].points[0], 0, 3);
    assert_at(*state, info.lines[0].points[2], 2, 0);
    assert_at(*state, info.lines[1].points[0], 3, 0);
    talus_track_destroy(track);
}

static void a_line_takes_the_short_way_over_the_date_line(void **state)
{
    talus_terrain *const terrain = terrain_from(179.98);
    talus_track *const track = read_text(terrain, LINE("[179.99, 45.01], [-179.99, 45.01]"));
    const talus_track_info info = talus_track_describe(track);
    assert_int_equal(info.point_count, 2);
    assert_at(terrain, info.lines->points[0], 1, 3);
    assert_at(terrain, info.lines->points[1], 3, 3);
    talus_track_destroy(track);
    talus_terrain_destroy(terrain);
    /* On the far side of the globe, it must not be joined through the terrain. */
    assert_text_refused(*state, LINE("[-169.9, 45.01], [-170.1, 45.02]"), TALUS_ERROR_ARGUMENT,
                        "it lies at latitude 45.0100 to 45.0200, longitude -170.1000 to -169.9000, "
                        "and the terrain at latitude 45.0000 to 45.0400, longitude 10.0000 to "
                        "10.0400");
}

static void names_stay_text(void **state)
{
    char long_name[1000], cut[255] = "", file[2000];
    for (size_t i = 0; i < 400; i++)
        memcpy(long_name + 2 * i, "é", 3);
    memcpy(cut, long_name, sizeof cut - 1);
    snprintf(file, sizeof file, NAMED_POINT("%s"), long_name);
    const char *const cases[][2] = {
        {NAMED_POINT("%s%n; \\\"exit\\\" # 富士山"), "%s%n; \"exit\" # 富士山"},
        {NAMED_POINT("a\\u001b[2J\\nb\\u0085c"), "a [2J b c"},
        {NAMED_POINT("Z\xFCrich"), "Zürich"},
        {"<?xml version='1.0' encoding='ISO-8859-1'?><gpx version='1.0'><wpt lat='45.01' "
         "lon='10.01'><name>Z\xFCrich &amp; <![CDATA[<b>]]></name></wpt></gpx>",
         "Zürich & <b>"},
        {"<?xml version='1.0' encoding='windows-1252'?>" KML(
             "<Placemark><name>Devil\x92s</name><Point><coordinates>10.01,45.01</coordinates>"
             "</Point></Placemark>"),
         "Devil’s"},
        {file, cut},
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        talus_track *const track = read_text(*state, cases[i][0]);
        assert_string_equal(talus_track_describe(track).marks->name, cases[i][1]);
        talus_track_destroy(track);
    }
}

static void bad_files_are_refused_with_the_cause(void **state)
{
    assert_text_refused(*state, "", TALUS_ERROR_FORMAT, "is empty");
    assert_text_refused(*state, "<html></html>", TALUS_ERROR_FORMAT, "is not GPX, KML");
    assert_false(talus_is_track_file("walk.txt") || talus_is_track_file(NULL));
    write_text("heights.raw", "{|}~");
    assert_false(talus_is_track_file("heights.raw"));
    assert_text_refused(*state, GPX("<trk/>"), TALUS_ERROR_FORMAT, "has no lines or points");
    assert_text_refused(*state, LINE("[45, -112], [45, -113]"), TALUS_ERROR_FORMAT, "swapped");
    assert_text_refused(*state, "PK\3\4", TALUS_ERROR_FORMAT, "archive");
    static const char *const WHOLE[] = {
        GPX(WALK), NAMED_POINT("Hut"),
        KML("<Placemark><Point><coordinates>10.01,45.01</coordinates></Point></Placemark>")};
    for (size_t i = 0; i < TALUS_COUNT(WHOLE); i++)
        for (size_t size = strlen(WHOLE[i]) - 2; size > 7; size -= 7) {
            write_file("walk.txt", WHOLE[i], size);
            assert_text_refused(*state, NULL, TALUS_ERROR_FORMAT, "");
        }
    assert_int_equal(truncate("walk.txt", TALUS_MAX_TRACK_BYTES + 1), 0);
    assert_text_refused(*state, NULL, TALUS_ERROR_LIMIT, "");

    talus_terrain *const plain = random_terrain(&(talus_random){1}, 5, 5);
    assert_text_refused(plain, GPX(WALK), TALUS_ERROR_UNSUPPORTED, "crs=");
    talus_terrain_destroy(plain);
    assert_null(try_track(NULL, NULL));
    assert_int_equal(talus_track_describe(NULL).line_count, 0);
}

static bool cancel(void *user, double fraction)
{
    (void)user;
    (void)fraction;
    return false;
}

static void reading_can_be_cancelled(void **state)
{
    write_text("walk.txt", GPX(WALK));
    talus_error error;
    const talus_track_desc desc = {sizeof desc, "walk.txt", {cancel, NULL}};
    assert_null(talus_track_load(&desc, *state, &error));
    assert_int_equal(error.code, TALUS_ERROR_CANCELLED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_format_gives_the_same_walk),
        cmocka_unit_test(collections_and_rings_come_apart_in_order),
        cmocka_unit_test(lines_are_clipped_at_the_edges),
        cmocka_unit_test(a_line_takes_the_short_way_over_the_date_line),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(bad_files_are_refused_with_the_cause),
        cmocka_unit_test(reading_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
