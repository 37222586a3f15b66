/* Scattered points and voids, and the geometry under them. */
#include "io/fixtures.h"

#include "math/delaunay.h"
#include "math/quadtree.h"
#include "math/scalar.h"
#include "terrain/voids.h"

typedef enum pattern { RANDOM, TRACKS, TURNED_LATTICE, RING, CLUSTERS, PATTERNS } pattern;

static const talus_vec2 FAR_AWAY = {500000, 7000000};

/* Within 1000 of the origin. Every seventh repeats the one before. */
static talus_vec2 position_of(pattern kind, int number, int count)
{
    number -= number % 7 == 6;
    talus_random random = {(uint64_t)number * 77 + (uint64_t)count};
    const double u = talus_random_real(&random, -1, 1), v = talus_random_real(&random, -1, 1);
    const int side = (int)ceil(sqrt(count)), row = number / side, column = number % side;
    switch (kind) {
    case TRACKS:
        return (talus_vec2){900 * u, 150 * (number % 5 - 2) + 100 * u * (number % 5 == 3 ? -4 : 1)};
    case TURNED_LATTICE:
        return (talus_vec2){700.0 * (0.8 * column - 0.6 * row) / side,
                            700.0 * (0.6 * column + 0.8 * row) / side};
    case RING:
        return (talus_vec2){900 * cos(M_PI * u), 900 * sin(M_PI * u)};
    case CLUSTERS:
        return (talus_vec2){number % 2 * 900 + 40 * u, number % 3 * 400 + 40 * v};
    default:
        return (talus_vec2){1000 * u, 700 * v};
    }
}

static double plane(talus_vec2 at)
{
    return 300 + 0.2 * at.x - 0.1 * at.y;
}

static double hills(talus_vec2 at)
{
    return 100 * sin(at.x / 300) * cos(at.y / 250);
}

static void write_points(pattern kind, int count, double (*ground)(talus_vec2))
{
    remove("a.xyz");
    FILE *const stream = fopen("a.xyz", "w");
    require(stream, "cannot write");
    for (int i = 0; i < count; i++) {
        const talus_vec2 at = position_of(kind, i, count);
        fprintf(stream, "%.6f %.6f %.6f\n", FAR_AWAY.x + at.x, FAR_AWAY.y + at.y, ground(at));
    }
    fclose(stream);
}

static talus_range range_of_points(pattern kind, int count, double (*ground)(talus_vec2))
{
    talus_range range = {INFINITY, -INFINITY};
    for (int i = 0; i < count; i++) {
        const float z = (float)ground(position_of(kind, i, count));
        range = (talus_range){talus_minf(range.low, z), talus_maxf(range.high, z)};
    }
    return range;
}

/* From the ground, cut off at the range. */
static double worst_error(const talus_terrain *terrain, double (*ground)(talus_vec2),
                          talus_range range)
{
    double worst = 0;
    for (int row = 0; row < terrain->height; row++)
        for (int column = 0; column < terrain->width; column++) {
            const talus_vec2 at = talus_affine_at(&terrain->georeference.transform, column, row);
            const double truth = talus_clamp(
                ground((talus_vec2){at.x - FAR_AWAY.x, at.y - FAR_AWAY.y}), range.low, range.high);
            /* Not fmax, on which gcc 12 for aarch64 crashes here. */
            worst = talus_max(worst, fabs(talus_sample(terrain, column, row) - truth));
        }
    return worst;
}

static void a_tilted_plane_comes_out_as_a_plane_within_its_range(void **state)
{
    (void)state;
    const int counts[] = {5, 60, 3000};
    for (int kind = 0; kind < PATTERNS; kind++)
        for (size_t i = 0; i < TALUS_COUNT(counts); i++) {
            write_points((pattern)kind, counts[i], plane);
            talus_terrain *const terrain = load(OPTIONS("a.xyz", .grid = 65), NULL);
            assert_int_equal(terrain->width > terrain->height ? terrain->width : terrain->height,
                             65);
            assert_near(terrain->cell_x / terrain->cell_y, 1, 0.05);
            const talus_range range = range_of_points((pattern)kind, counts[i], plane);
            assert_near(worst_error(terrain, plane, range), 0, 1e-3);
            talus_terrain_destroy(terrain);
        }
}

static void hills_are_followed_to_the_edges_on_any_number_of_threads(void **state)
{
    (void)state;
    write_points(RANDOM, 8000, hills);
    talus_terrain *const one = load(OPTIONS("a.xyz", .compute.threads = 1), NULL);
    talus_terrain *const three = load(OPTIONS("a.xyz", .compute.threads = 3), NULL);
    assert_true(same_heights(one, three));
    assert_int_equal(one->void_count, 0);
    assert_near(worst_error(one, hills, (talus_range){-100, 100}), 0, 4);
    talus_terrain_destroy(one);
    talus_terrain_destroy(three);
}

static void ground_far_from_points_is_void_and_within_the_range(void **state)
{
    (void)state;
    write_points(TURNED_LATTICE, 10000, hills);
    talus_terrain *const terrain = load(OPTIONS("a.xyz", .grid = 100), NULL);
    const talus_height_view view = talus_terrain_heights(terrain);
    assert_true(talus_height_is_void(&view, 0, 0));
    assert_false(talus_height_is_void(&view, 50, 50));
    assert_true(terrain->min >= -100 && terrain->max <= 100);
    talus_terrain_destroy(terrain);
    assert_cancellable(OPTIONS("a.xyz", .grid = 100), 12);
}

/* A strip such as a river bank has a steep slope across it, which must not be carried on. */
static void no_survey_leaves_the_range_of_its_points(void **state)
{
    (void)state;
    talus_random random = {5};
    for (int trial = 0; trial < 60; trial++) {
        const double turn = talus_random_real(&random, 0.2, 1.3), breadth = 5 << trial % 6;
        const double along = trial % 2 * 0.01, roughness = trial % 3 * 0.02;
        char text[4096] = "";
        talus_range range = {INFINITY, -INFINITY};
        for (int i = 0; i < 6 + trial; i++) {
            const double u = talus_random_real(&random, 0, 1000), v = i % 2 * breadth;
            const float z =
                (float)(100 + 2 * (i % 2) + along * u + talus_random_real(&random, 0, roughness));
            range = (talus_range){talus_minf(range.low, z), talus_maxf(range.high, z)};
            snprintf(text + strlen(text), sizeof text - strlen(text), "%.3f %.3f %.9g\n",
                     u * cos(turn) - v * sin(turn), u * sin(turn) + v * cos(turn), z);
        }
        write_text("a.xyz", text);
        talus_terrain *const terrain = load(OPTIONS("a.xyz", .grid = 33), NULL);
        require(terrain->min >= range.low && terrain->max <= range.high, "%g to %g in trial %d",
                terrain->min, terrain->max, trial);
        talus_terrain_destroy(terrain);
    }
}

static void a_bank_is_no_higher_than_it_was_surveyed(void **state)
{
    (void)state;
    char text[4096] = "";
    for (int i = 0; i < 60; i++) {
        const int along = i / 2 * 25, up = i % 2;
        snprintf(text + strlen(text), sizeof text - strlen(text), "%d %d %g\n", along + 5 * up,
                 along - 5 * up, 100 + 0.04 * along + 2 * up);
    }
    write_text("a.xyz", text);
    talus_terrain *const terrain = load(OPTIONS("a.xyz", .grid = 65), NULL);
    const float rise = talus_sample(terrain, 42, 42) - talus_sample(terrain, 22, 22);
    require(rise > 1 && rise < 2.1F, "it rises by %g", rise);
    talus_terrain_destroy(terrain);
}

static void append_text(const char *path, const char *text)
{
    FILE *const stream = fopen(path, "a");
    require(stream, "cannot write");
    fputs(text, stream);
    fclose(stream);
}

static void strays_are_named_and_can_be_dropped(void **state)
{
    (void)state;
    static const char *const CASES[][2] = {
        {"0 0 0\n", "line 301 (0 0 0) lies"},
        {"# no fix\n0 0 0\n0 0 0\n0 0 0\n", "line 302 (0 0 0) and 2 more lie"},
        {"500000 7090000 20\n", "line 301"},
        {"500010 7000010 9999\n", "line 301 (500010 7000010 9999)"},
    };
    for (int kind = 0; kind < PATTERNS; kind++)
        for (size_t i = 0; i < TALUS_COUNT(CASES); i++) {
            write_points((pattern)kind, 300, hills);
            const talus_load_desc desc = {.path = "a.xyz", .grid = 17};
            talus_terrain *const clean = load(desc, NULL);
            append_text("a.xyz", CASES[i][0]);
            messages said;
            talus_terrain_destroy(try_load(desc, &said, NULL));
            assert_says(said.warnings, CASES[i][1]);
            assert_says(said.warnings, "strays=drop");
            talus_terrain_destroy(
                try_load_with(desc, MORE(.strays = TALUS_STRAYS_KEEP), &said, NULL));
            assert_null(strstr(said.warnings, "strays="));
            talus_terrain *const dropped =
                try_load_with(desc, MORE(.strays = TALUS_STRAYS_DROP), &said, NULL);
            assert_true(dropped && same_heights(dropped, clean));
            talus_terrain_destroy(dropped);
            talus_terrain_destroy(clean);
        }
}

static void a_long_track_is_no_stray(void **state)
{
    (void)state;
    write_points(RANDOM, 3000, hills);
    for (int i = 1; i <= 60; i++) {
        char line[64];
        snprintf(line, sizeof line, "%.0f %.0f 0\n", FAR_AWAY.x + 2000 * i,
                 FAR_AWAY.y + 30 * i * i);
        append_text("a.xyz", line);
    }
    talus_terrain_destroy(load(OPTIONS("a.xyz", .grid = 33), NULL));
}

static void the_quadtree_finds_the_nearest(void **state)
{
    (void)state;
    enum { COUNT = 900, WANTED = 5 };
    talus_random random = {3};
    talus_points points;
    require(talus_points_allocate(&points, COUNT, NULL), "no memory");
    for (int kind = 0; kind < PATTERNS; kind++) {
        for (points.count = 0; points.count < COUNT; points.count++) {
            const talus_vec2 at = position_of((pattern)kind, (int)points.count, COUNT);
            points.x[points.count] = at.x;
            points.y[points.count] = at.y;
        }
        talus_quadtree tree;
        require(talus_quadtree_build(&tree, &points, 1e-9, (talus_progress){0}, NULL), "no memory");
        assert_in_range(tree.leaves.count, COUNT * 3 / 4, COUNT - COUNT / 7);
        for (int trial = 0; trial < 100; trial++) {
            const double x = talus_random_real(&random, -1500, 1500);
            const double y = talus_random_real(&random, -1500, 1500);
            size_t found[WANTED], nearer[WANTED] = {0};
            assert_int_equal(talus_quadtree_nearest(&tree, x, y, WANTED, found), WANTED);
            for (size_t rank = 0; rank < WANTED; rank++) {
                const double reach =
                    hypot(tree.leaves.x[found[rank]] - x, tree.leaves.y[found[rank]] - y);
                for (size_t i = 0; i < tree.leaves.count; i++)
                    nearer[rank] += hypot(tree.leaves.x[i] - x, tree.leaves.y[i] - y) < reach;
                assert_int_equal(nearer[rank], rank);
            }
        }
        talus_quadtree_release(&tree);
    }
    talus_points_release(&points);
}

/* Small whole coordinates put many sites on one line, one circle or one point. */
static void natural_neighbours_give_planes_however_sites_line_up(void **state)
{
    (void)state;
    talus_random random = {4};
    for (int trial = 0; trial < 200; trial++) {
        const int side = talus_random_int(&random, 2, 24), unit = trial % 2 ? 1 : 1 << 25;
        const int count = talus_random_int(&random, 4, 300);
        talus_site sites[300];
        for (int i = 0; i < count; i++) {
            const int x =
                i < 4 ? side * (i == 1 || i == 2) : talus_random_int(&random, 1, side - 1);
            const int y = i < 4 ? side * (i >= 2) : talus_random_int(&random, 1, side - 1);
            sites[i] = (talus_site){x * unit, y * unit, (float)(3 * x - 7 * y)};
        }
        talus_delaunay mesh;
        require(talus_delaunay_build(&mesh, sites, (size_t)count, (talus_progress){0}, NULL),
                "no memory");
        for (int y = 1; y < side; y++)
            for (int x = 1; x < side; x++) {
                const uint32_t triangle = talus_delaunay_locate(&mesh, 0, x * unit, y * unit);
                assert_near(talus_sibson_height(&mesh, triangle, x * unit, y * unit), 3 * x - 7 * y,
                            1e-9);
            }
        free(mesh.edges);
    }
}

/* Linear interpolation over either diagonal would give 0 or 2. */
static void the_middle_of_a_square_blends_all_four_corners(void **state)
{
    (void)state;
    const talus_site sites[] = {{0, 0, 4}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}};
    talus_delaunay mesh;
    require(talus_delaunay_build(&mesh, sites, 4, (talus_progress){0}, NULL), "no memory");
    assert_near(talus_sibson_height(&mesh, 0, 1, 1), 1, 1e-12);
    free(mesh.edges);
}

static talus_terrain *fill_slope(int side, double radius, bool island, int threads)
{
    talus_terrain *const terrain = talus_terrain_begin(side, side, NULL);
    require(terrain, "no memory");
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            terrain->heights[talus_sample_number(terrain, column, row)] =
                (hypot(column - side * 0.45, row - side * 0.52) < radius) != island
                    ? NAN
                    : (float)(column + 0.5 * row);
    assert_true(
        talus_voids_fill(terrain, (talus_compute){.threads = threads}, (talus_progress){0}, NULL));
    return terrain;
}

static void a_hole_in_a_slope_is_filled_with_the_slope(void **state)
{
    (void)state;
    const int sides[] = {5, 40, 301};
    for (size_t i = 0; i < TALUS_COUNT(sides); i++) {
        talus_terrain *const terrain = fill_slope(sides[i], sides[i] * 0.3, false, 0);
        assert_near(terrain->void_count, M_PI * pow(sides[i] * 0.3, 2), sides[i]);
        for (int row = 0; row < sides[i]; row++)
            for (int column = 0; column < sides[i]; column++)
                assert_near(talus_sample(terrain, column, row), column + 0.5 * row, 0.2);
        talus_terrain_destroy(terrain);
    }
}

static void the_sea_round_an_island_is_smooth(void **state)
{
    (void)state;
    enum { SIDE = 600 };
    talus_terrain *const terrain = fill_slope(SIDE, 30, true, 1);
    talus_terrain *const threaded = fill_slope(SIDE, 30, true, 2);
    assert_true(same_heights(terrain, threaded));
    for (int row = 1; row < SIDE; row++)
        for (int column = 1; column < SIDE; column++) {
            const float here = talus_sample(terrain, column, row);
            assert_near(here, 426, 34);
            assert_near(here, talus_sample(terrain, column - 1, row), 1.6);
            assert_near(here, talus_sample(terrain, column, row - 1), 1.6);
        }
    talus_terrain_destroy(terrain);
    talus_terrain_destroy(threaded);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tilted_plane_comes_out_as_a_plane_within_its_range),
        cmocka_unit_test(hills_are_followed_to_the_edges_on_any_number_of_threads),
        cmocka_unit_test(ground_far_from_points_is_void_and_within_the_range),
        cmocka_unit_test(no_survey_leaves_the_range_of_its_points),
        cmocka_unit_test(a_bank_is_no_higher_than_it_was_surveyed),
        cmocka_unit_test(strays_are_named_and_can_be_dropped),
        cmocka_unit_test(a_long_track_is_no_stray),
        cmocka_unit_test(the_quadtree_finds_the_nearest),
        cmocka_unit_test(natural_neighbours_give_planes_however_sites_line_up),
        cmocka_unit_test(the_middle_of_a_square_blends_all_four_corners),
        cmocka_unit_test(a_hole_in_a_slope_is_filled_with_the_slope),
        cmocka_unit_test(the_sea_round_an_island_is_smooth),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
