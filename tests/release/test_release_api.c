/* A program written for 0.1.0. It calls every function of that release, and expects the results
 * that the release gave. */
#include "headers.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { COLUMNS = 65, ROWS = 49, SAMPLES = COLUMNS * ROWS };
enum { WIDE = 80, HIGH = 64, PIXELS = WIDE * HIGH };

#define assert_about(actual, expected) assert_float_equal(actual, expected, 1e-3F)

static const talus_camera CAMERA = {{-100, -700, 900}, 15, -35, 50, WIDE, HIGH};

/* Whole numbers, with no symmetry. */
static int rough_height(int column, int row)
{
    return 400 + 3 * column - 2 * row + abs(column % 22 - 11) * abs(row % 14 - 7) +
           column * row % 5;
}

static talus_terrain *make_terrain(int (*height_at)(int column, int row))
{
    float heights[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        heights[i] = (float)height_at(i % COLUMNS, i / COLUMNS);
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){COLUMNS, ROWS, heights, 20, 25}, NULL);
    assert_non_null(terrain);
    return terrain;
}

static void save(const char *path, const void *bytes, size_t size)
{
    FILE *const file = fopen(path, "wb");
    assert_true(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static bool keep_going(void *user, double fraction)
{
    assert_true(fraction >= 0 && fraction <= 1);
    return (*(int *)user)-- > 0;
}

static void count_note(void *user, bool warning, const char *text)
{
    *(int *)user += !warning && text[0];
}

static void the_version_is_three_numbers(void **state)
{
    (void)state;
    int length = 0;
    assert_int_equal(sscanf(talus_version(), "%*u.%*u.%*u%n", &length), 0);
    assert_true(length >= 5 && talus_version()[length] == '\0');
}

static void terrain_answers_queries(void **state)
{
    const talus_terrain *const terrain = *state;
    const talus_terrain_info info = talus_terrain_describe(terrain);
    assert_true(info.width == COLUMNS && info.height == ROWS && info.voids == 0);
    assert_true(info.cell_x == 20 && info.cell_y == 25 && info.exaggeration == 1);
    assert_about(info.min, 315);
    assert_about(info.max, 655);
    assert_about(info.heights[7 * COLUMNS + 9], rough_height(9, 7));

    assert_true(talus_terrain_contains(terrain, 640, -600));
    assert_false(talus_terrain_contains(terrain, 641, 0));
    assert_about(talus_terrain_height(terrain, 133, -71), 497.99);
    assert_about(talus_terrain_height(terrain, 9999, 9999), rough_height(COLUMNS - 1, 0));
    const talus_vec3 normal = talus_terrain_normal(terrain, 133, -71);
    assert_about(normal.x, -0.481623);
    assert_about(normal.y, 0.03502713);
    assert_about(normal.z, 0.8756782);

    talus_vec3 hit;
    assert_true(talus_terrain_ray(terrain, CAMERA.position, (talus_vec3){1, 3, -2}, &hit));
    assert_about(hit.x, 105.7762);
    assert_about(hit.y, -82.67148);
    assert_about(hit.z, 488.4477);
    assert_false(talus_terrain_ray(terrain, CAMERA.position, (talus_vec3){0, 1, 0}, NULL));
}

static void terrain_takes_edits_and_refuses_bad_ones(void **state)
{
    talus_terrain *const terrain = *state;
    talus_error error;
    assert_true(talus_terrain_edit(terrain, (talus_region){32, 24, 2, 1}, (float[]){7, 9}, &error));
    assert_true(talus_terrain_exaggerate(terrain, 2, &error));
    assert_about(talus_terrain_height(terrain, 10, 0), 16);
    assert_about(talus_terrain_describe(terrain).min, 7);
    assert_true(talus_terrain_crater(terrain, 300, 200, 90, 40, &error));
    assert_about(talus_terrain_height(terrain, 300, 200), 1062);
    assert_about(talus_terrain_height(terrain, 340, 225), 1084.957);

    assert_false(talus_terrain_edit(terrain, (talus_region){0, 0, 1, 1}, (float[]){NAN}, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
    assert_true(error.message[0]);
    assert_false(talus_terrain_exaggerate(terrain, 2 * TALUS_MAX_EXAGGERATION, NULL));
    assert_false(talus_terrain_crater(terrain, 9999, 0, 10, 10, NULL));
    assert_null(talus_terrain_create(&(talus_terrain_desc){1, 1, (float[]){0}, 0, 0}, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
}

/* FNV-1a of the heights' bits, since two players must generate exactly the same terrain. */
static uint32_t hash_of_generated(talus_style style, talus_compute compute)
{
    talus_terrain *const terrain =
        talus_terrain_generate(&(talus_generate_desc){COLUMNS, ROWS, 7, style, compute, {0}}, NULL);
    assert_non_null(terrain);
    const float *const heights = talus_terrain_describe(terrain).heights;
    uint32_t hash = 2166136261U;
    for (int i = 0; i < SAMPLES; i++) {
        uint32_t bits;
        memcpy(&bits, &heights[i], sizeof bits);
        for (int shift = 0; shift < 32; shift += 8)
            hash = (hash ^ (bits >> shift & 255)) * 16777619U;
    }
    talus_terrain_destroy(terrain);
    return hash;
}

static void a_seed_gives_the_same_terrain(void **state)
{
    (void)state;
    for (int plain = 0; plain <= 1; plain++) {
        const talus_compute compute = {plain, plain};
        assert_int_equal(hash_of_generated(TALUS_STYLE_MOUNTAINS, compute), 0xd9530e01);
        assert_int_equal(hash_of_generated(TALUS_STYLE_PLASMA, compute), 0xaa7d8ea9);
        assert_int_equal(hash_of_generated(TALUS_STYLE_HILLS, compute), 0xbd938e36);
    }
    talus_error error;
    int reports = 0;
    assert_null(talus_terrain_generate(
        &(talus_generate_desc){.width = COLUMNS, .progress = {keep_going, &reports}}, &error));
    assert_int_equal(error.code, TALUS_ERROR_CANCELLED);
    assert_null(talus_terrain_generate(&(talus_generate_desc){.width = 70000}, &error));
    assert_int_equal(error.code, TALUS_ERROR_LIMIT);
}

static talus_terrain_info load(talus_load_desc desc, float *first_height)
{
    talus_terrain *const terrain = talus_terrain_load(&desc, NULL);
    assert_non_null(terrain);
    const talus_terrain_info info = talus_terrain_describe(terrain);
    *first_height = info.heights[0];
    talus_terrain_destroy(terrain);
    return info;
}

static void every_member_of_a_load_counts(void **state)
{
    (void)state;
    float first;
    int notes = 0, reports = 1000;
    save("big.raw", (uint8_t[]){1, 0, 1, 2, 1, 4, 1, 6, 0, 9, 1, 10}, 12);
    talus_terrain_info info =
        load((talus_load_desc){"big.raw", 3, 2, 16, TALUS_ENDIAN_BIG, 4, 5, 2, -10,
                               .has_nodata = true, .nodata = 9, .progress = {keep_going, &reports}},
             &first);
    assert_true(info.width == 3 && info.height == 2 && info.cell_x == 4 && info.cell_y == 5);
    assert_true(first == 502 && info.max == 522 && info.voids == 1);

    save("rgb.ppm", "P3 2 2 255 128 9 64 128 1 0 128 2 0 128 3 0\n", 44);
    load((talus_load_desc){"rgb.ppm", .encoding = TALUS_ENCODING_TERRARIUM,
                           .notes = {count_note, &notes}},
         &first);
    assert_true(first == 9.25 && notes > 0);

    const char points[] = "7 46 10\n7.01 46.001 20\n7.002 46.01 30\n7.009 46.008 40\n";
    save("points.xyz", points, strlen(points));
    info = load((talus_load_desc){"points.xyz", .grid = 33, .units = TALUS_UNITS_DEGREES}, &first);
    assert_int_equal(info.width, 23);
    assert_int_equal(info.height, 33);
    assert_about(info.cell_x, 35.20742);
    assert_about(info.cell_y, 34.73482);

    talus_error error;
    assert_null(talus_terrain_load(&(talus_load_desc){.path = "missing.raw"}, &error));
    assert_true(error.code == TALUS_ERROR_FILE && strstr(error.message, "missing.raw"));
    assert_null(talus_terrain_load(&(talus_load_desc){"big.raw", .width = 5, .height = 5}, &error));
    assert_int_equal(error.code, TALUS_ERROR_FORMAT);
}

static talus_mesh_info update(talus_mesh *mesh, const talus_camera *camera, talus_limits limits)
{
    assert_true(talus_mesh_update(mesh, camera, &limits, NULL));
    return talus_mesh_describe(mesh);
}

static void every_limit_shapes_the_mesh(void **state)
{
    talus_bintree *const tree = talus_bintree_create(*state, &(talus_compute){1, true}, NULL);
    talus_mesh *const mesh = talus_mesh_create(tree, NULL);
    const talus_limits defaults = talus_limits_resolve(tree, NULL);
    assert_about(defaults.distance, 120);
    assert_true(defaults.max_count == TALUS_DEFAULT_MAX_COUNT && defaults.max_size == TALUS_OFF);

    talus_limits limits = {.variance = 12, .distance = TALUS_OFF, .pixel_error = TALUS_OFF};
    assert_about(talus_limits_resolve(tree, &limits).variance, 12);
    assert_int_equal(update(mesh, &CAMERA, limits).triangles, 466);
    assert_int_equal(update(mesh, &CAMERA, limits).drawn, 417);
    assert_int_equal(update(mesh, &CAMERA, limits).revision, 1);
    limits.no_cull = true;
    assert_int_equal(update(mesh, &CAMERA, limits).triangles, 522);
    limits.distance = 600;
    assert_int_equal(update(mesh, &CAMERA, limits).triangles, 1277);
    limits.max_size = 70;
    assert_int_equal(update(mesh, &CAMERA, limits).triangles, 2111);
    limits.pixel_error = 0.25;
    assert_int_equal(update(mesh, &CAMERA, limits).triangles, 3510);
    limits.min_size = 60;
    assert_int_equal(update(mesh, &CAMERA, limits).triangles, 1536);
    assert_false(talus_mesh_describe(mesh).limited);

    limits.max_count = 500;
    limits.queue = TALUS_QUEUE_PRIORITY;
    const talus_mesh_info held = update(mesh, &CAMERA, limits);
    assert_true(held.limited && held.splits > 0);
    assert_in_range(held.triangles, 480, 500);
    limits = (talus_limits){.variance = TALUS_EXACT, .max_count = TALUS_UNLIMITED};
    assert_int_equal(update(mesh, NULL, limits).triangles, 4659);

    talus_error error;
    assert_false(talus_mesh_update(mesh, &(talus_camera){.pitch = 91}, NULL, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
}

/* Also checks that each vertex lies on its sample. Clockwise triangles count as negative. */
static double area_on_the_map(const talus_arrays *arrays)
{
    for (size_t i = 0; i < arrays->vertex_count; i++) {
        const int column = (int)arrays->samples[i] % COLUMNS;
        const int row = (int)arrays->samples[i] / COLUMNS;
        assert_about(arrays->positions[3 * i], (20 * (column - 32)));
        assert_about(arrays->positions[3 * i + 1], (25 * (24 - row)));
        assert_about(arrays->positions[3 * i + 2], rough_height(column, row));
    }
    double area = 0;
    for (size_t i = 0; i < 3 * arrays->triangle_count; i++) {
        const float *const from = arrays->positions + 3 * (size_t)arrays->indices[i];
        const float *const to =
            arrays->positions + 3 * (size_t)arrays->indices[i % 3 == 2 ? i - 2 : i + 1];
        area += (from[0] * to[1] - from[1] * to[0]) / 2;
    }
    return area;
}

static void a_mesh_gives_arrays_and_files_and_follows_edits(void **state)
{
    talus_terrain *const terrain = *state;
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    talus_mesh *const mesh = talus_mesh_create(tree, NULL);
    const talus_limits limits = {.variance = 12, .distance = TALUS_OFF, .pixel_error = TALUS_OFF};
    const talus_mesh_info info = update(mesh, &CAMERA, limits);
    uint32_t corner_sum = 0;
    for (size_t i = 0; i < 3 * info.drawn; i++)
        corner_sum += info.corners[i];
    assert_int_equal(corner_sum, 1856808);
    talus_arrays arrays;
    assert_true(talus_mesh_arrays(mesh, false, &arrays, NULL));
    assert_int_equal(arrays.triangle_count, info.drawn);

    update(mesh, NULL, limits);
    assert_true(talus_mesh_arrays(mesh, true, &arrays, NULL));
    assert_int_equal(arrays.vertex_count, 290);
    assert_about(area_on_the_map(&arrays), (1280 * 1200));
    assert_about(talus_arrays_error(&arrays, terrain), 12);

    size_t written;
    talus_error error;
    assert_true(
        talus_export(&(talus_export_desc){"a.stl", terrain, arrays, 5, NULL}, &written, NULL));
    assert_int_equal(written, 690);
    FILE *const file = fopen("a.stl", "rb");
    assert_true(file && fseek(file, 0, SEEK_END) == 0);
    assert_int_equal(ftell(file), 84 + 50 * written);
    fclose(file);
    const talus_drape texture = {.image = {1, 1, &(talus_rgba){9, 8, 7, 255}}};
    assert_true(
        talus_export(&(talus_export_desc){"a.glb", terrain, arrays, 0, &texture}, &written, NULL));
    assert_int_equal(written, arrays.triangle_count);
    assert_false(
        talus_export(&(talus_export_desc){"no/a.obj", terrain, arrays, 0, NULL}, NULL, &error));
    assert_int_equal(error.code, TALUS_ERROR_FILE);

    assert_true(talus_terrain_crater(terrain, 0, 0, 200, 300, NULL));
    assert_false(talus_mesh_update(mesh, NULL, &limits, NULL));
    talus_bintree_sync(tree);
    assert_int_equal(update(mesh, NULL, limits).triangles, 700);
    talus_mesh_destroy(mesh);
    talus_bintree_destroy(tree);
}

/* A terrain with all that the voxel renderer needs, and its last image. */
typedef struct scene {
    talus_surface *surface;
    talus_voxels *voxels;
    talus_caster *caster;
    talus_rgba colours[PIXELS];
    float depths[PIXELS];
} scene;

static void open_scene(scene *s, const talus_terrain *terrain)
{
    const talus_sun sun = {TALUS_DEFAULT_SUN_AZIMUTH, TALUS_DEFAULT_SUN_ELEVATION};
    s->surface = talus_surface_create(terrain, &(talus_surface_desc){&sun, 256, {2, false}}, NULL);
    s->voxels = talus_voxels_create(s->surface, &(talus_voxels_desc){.compute = {2, false}}, NULL);
    s->caster = talus_caster_create(NULL);
    assert_true(s->surface && s->voxels && s->caster);
}

static void close_scene(scene *s)
{
    talus_caster_destroy(s->caster);
    talus_voxels_destroy(s->voxels);
    talus_surface_destroy(s->surface);
}

/* Returns the percentage of pixels that show ground. */
static int render(scene *s, talus_camera camera, talus_look look, talus_cast_settings settings)
{
    talus_surface_sync(s->surface);
    assert_true(talus_voxels_sync(s->voxels, look, NULL));
    assert_true(
        talus_caster_render(s->caster, s->voxels, &camera, &settings, s->colours, s->depths, NULL));
    int ground = 0;
    for (int i = 0; i < PIXELS; i++)
        ground += s->depths[i] < INFINITY;
    return 100 * ground / PIXELS;
}

static void voxels_show_the_ground_at_its_depth(void **state)
{
    scene s;
    open_scene(&s, *state);
    const talus_look look = {0};
    const talus_cast_settings half = {.step = 2, .columns = TALUS_COLUMNS_HALF, .no_filter = true};
    const talus_cast_settings wrapped = {.columns = TALUS_COLUMNS_INTERLEAVED, .wrap = true};
    assert_float_equal(render(&s, CAMERA, look, half), 87, 2);
    assert_float_equal(render(&s, CAMERA, look, wrapped), 100, 2);
    assert_float_equal(render(&s, CAMERA, look, (talus_cast_settings){.range = 600}), 44, 2);
    assert_float_equal(render(&s, CAMERA, look, (talus_cast_settings){0}), 87, 2);
    assert_float_equal(s.depths[32 * WIDE + 40], 752, 5);
    assert_float_equal(s.depths[50 * WIDE + 10], 621, 5);

    assert_true(talus_terrain_exaggerate(*state, 0.5, NULL));
    render(&s, CAMERA, look, (talus_cast_settings){0});
    assert_float_equal(s.depths[32 * WIDE + 40], 1113, 5);
    close_scene(&s);
}

static void a_drape_and_the_sun_colour_the_ground(void **state)
{
    save("drape.ppm", "P3 2 1 255 200 40 10 200 40 10\n", 31);
    talus_image image;
    assert_true(talus_image_load(&image, "drape.ppm", NULL));
    assert_true(image.width == 2 && image.height == 1);
    assert_memory_equal(&image.pixels[1], ((uint8_t[]){200, 40, 10, 255}), 4);
    talus_image_release(&image);
    assert_null(image.pixels);

    scene s;
    open_scene(&s, *state);
    talus_drape drape;
    assert_true(talus_drape_load(&drape, "drape.ppm", *state, NULL));
    assert_true(talus_surface_drape(s.surface, &drape, NULL));
    talus_image_release(&drape.image);
    const talus_drape colours = talus_surface_colours(s.surface);
    assert_memory_equal(colours.image.pixels, ((uint8_t[]){200, 40, 10, 255}), 4);
    assert_about(colours.west, -640);
    assert_about(colours.north, 600);

    const talus_rgba *const centre = &s.colours[32 * WIDE + 40];
    render(&s, CAMERA, (talus_look){.no_lighting = true, .no_fog = true}, (talus_cast_settings){0});
    assert_true(centre->r > 150 && centre->g < 70 && centre->b < 40 && centre->a == 255);
    assert_true(talus_surface_move_sun(s.surface, (talus_sun){0, 90}, NULL));
    render(&s, CAMERA, (talus_look){0}, (talus_cast_settings){0});
    const int at_noon = centre->r;
    assert_true(talus_surface_move_sun(s.surface, (talus_sun){0, 1}, NULL));
    render(&s, CAMERA, (talus_look){0}, (talus_cast_settings){0});
    assert_true(centre->r < at_noon);
    assert_true(talus_surface_drape(s.surface, NULL, NULL));
    assert_true(talus_surface_colours(s.surface).image.pixels[0].g > 40);
    close_scene(&s);
}

/* Each tile of 16 cells is level, at ten times its number. */
static int tile_height(int column, int row)
{
    return 10 * (row / 16 * 4 + column / 16);
}

static void the_stored_tile_map_keeps_its_layout(void **state)
{
    (void)state;
    static const int LAYOUT[4][5] = {
        {0, 1, 2, 3, 11}, {7, 6, 5, 4, 0}, {8, 9, 10, 11, 5}, {2, 2, 9, 0, 7}};
    talus_terrain *const terrain = make_terrain(tile_height);
    talus_tilemap *const map = talus_tilemap_load(RELEASE_FOLDER "/world.tilemap", terrain, NULL);
    assert_non_null(map);
    scene s;
    open_scene(&s, terrain);
    for (int row = 0; row < 4; row++)
        for (int column = 0; column < 5; column++) {
            const talus_vec3 above = {(column - 2) * 16 * 20, (1.5 - row) * 16 * 25, 300};
            render(&s, (talus_camera){above, 0, -90, 40, WIDE, HIGH}, (talus_look){0},
                   (talus_cast_settings){.tilemap = map});
            assert_float_equal(s.depths[30 * WIDE + 42], (300 - 10 * LAYOUT[row][column]), 1);
        }
    close_scene(&s);
    talus_tilemap_destroy(map);

    talus_error error;
    save("ragged.tilemap", "16\n0 1\n2\n", 9);
    assert_null(talus_tilemap_load("ragged.tilemap", terrain, &error));
    assert_int_equal(error.code, TALUS_ERROR_FORMAT);
    talus_terrain_destroy(terrain);
}

static int set_up(void **state)
{
    *state = make_terrain(rough_height);
    return 0;
}

static int tear_down(void **state)
{
    talus_terrain_destroy(*state);
    return 0;
}

#define test_with_terrain(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_three_numbers),
        test_with_terrain(terrain_answers_queries),
        test_with_terrain(terrain_takes_edits_and_refuses_bad_ones),
        cmocka_unit_test(a_seed_gives_the_same_terrain),
        cmocka_unit_test(every_member_of_a_load_counts),
        test_with_terrain(every_limit_shapes_the_mesh),
        test_with_terrain(a_mesh_gives_arrays_and_files_and_follows_edits),
        test_with_terrain(voxels_show_the_ground_at_its_depth),
        test_with_terrain(a_drape_and_the_sun_colour_the_ground),
        cmocka_unit_test(the_stored_tile_map_keeps_its_layout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
