/* Other people's readers judge the formats in tests/program. */
#include "support/support.h"

#include "talus/talus.h"
#include "util/file.h"

#include <string.h>

typedef struct model {
    talus_terrain *terrain;
    talus_bintree *tree;
    talus_mesh *mesh;
    talus_export_desc desc;
} model;

static model random_model(talus_random *random, int width, int height)
{
    model m = {.terrain = random_terrain(random, width, height)};
    m.tree = talus_bintree_create(m.terrain, NULL, NULL);
    m.mesh = talus_mesh_create(m.tree, NULL);
    m.desc.terrain = m.terrain;
    assert_true(talus_mesh_update(
        m.mesh, NULL, &(talus_limits){.variance = talus_random_real(random, 0.1, 9)}, NULL));
    assert_true(talus_mesh_arrays(m.mesh, true, &m.desc.arrays, NULL));
    return m;
}

static void release_model(const model *m)
{
    talus_mesh_destroy(m->mesh);
    talus_bintree_destroy(m->tree);
    talus_terrain_destroy(m->terrain);
}

#ifndef _WIN32 /* which cannot limit the size of files */
#include <signal.h>
#include <sys/resource.h>

static void count_temporary_files(void *user, const char *name)
{
    *(int *)user += strncmp(name, ".talus", 6) == 0;
}

static void a_full_disk_leaves_the_old_file(void **state)
{
    (void)state;
    talus_random random = {2};
    model m = random_model(&random, 90, 90);
    struct rlimit original;
    getrlimit(RLIMIT_FSIZE, &original);
    signal(SIGXFSZ, SIG_IGN);
    const char *const paths[] = {"old.stl", "old.obj", "old.ply", "old.glb"};
    for (int i = 0; i < 4; i++) {
        write_file(m.desc.path = paths[i], "good", 4);
        talus_error error;
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, original.rlim_max});
        const bool written = talus_export(&m.desc, NULL, &error);
        setrlimit(RLIMIT_FSIZE, &original);
        assert_false(written);
        require(strstr(error.message, paths[i]) && strstr(error.message, "too large"), "%s",
                error.message);
        assert_holds(paths[i], "good");
    }
    int left_behind = 0;
    talus_folder_list(".", count_temporary_files, &left_behind);
    assert_int_equal(left_behind, 0);
    release_model(&m);
}
#endif

static void vertices_get_the_smooth_normal_and_fit_a_drape(void **state)
{
    (void)state;
    enum { WIDTH = 23, HEIGHT = 14 };
    talus_random random = {3};
    const model m = random_model(&random, WIDTH, HEIGHT);
    const talus_arrays *const arrays = &m.desc.arrays;
    float normals[3 * WIDTH * HEIGHT], stretched[2 * WIDTH * HEIGHT], draped[2 * WIDTH * HEIGHT];
    /* Over the terrain's north-east quarter. */
    const talus_vec3 corner = talus_terrain_to_world(m.terrain, (talus_vec3){WIDTH - 1, 0, 0});
    const talus_drape drape = {.east = corner.x, .north = corner.y};
    assert_true(talus_arrays_normals(arrays, m.terrain, normals, NULL));
    assert_true(talus_arrays_texcoords(arrays, m.terrain, NULL, stretched, NULL));
    assert_true(talus_arrays_texcoords(arrays, m.terrain, &drape, draped, NULL));
    for (size_t i = 0; i < arrays->vertex_count; i++) {
        const uint32_t column = arrays->samples[i] % WIDTH, row = arrays->samples[i] / WIDTH;
        const talus_vec3 at = talus_terrain_to_world(m.terrain, (talus_vec3){column, row, 0});
        const talus_vec3 normal = talus_terrain_smooth_normal(m.terrain, at.x, at.y);
        assert_near(normals[3 * i], normal.x, 1e-6);
        assert_near(normals[3 * i + 1], normal.y, 1e-6);
        assert_near(normals[3 * i + 2], normal.z, 1e-6);
        assert_near(stretched[2 * i], column / (WIDTH - 1.0), 1e-6);
        assert_near(stretched[2 * i + 1], row / (HEIGHT - 1.0), 1e-6);
        assert_near(draped[2 * i], 2 * stretched[2 * i] - 1, 1e-6);
        assert_near(draped[2 * i + 1], 2 * stretched[2 * i + 1], 1e-6);
    }
    assert_false(
        talus_arrays_texcoords(arrays, m.terrain, &(talus_drape){.east = 1}, draped, NULL));
    const talus_arrays foreign = {.vertex_count = 1, .samples = &(uint32_t){WIDTH * HEIGHT}};
    assert_false(talus_arrays_normals(&foreign, m.terrain, normals, NULL));
    release_model(&m);
}

static void a_bad_name_or_an_empty_texture_is_refused(void **state)
{
    (void)state;
    talus_error error;
    assert_int_equal(talus_export_kind_of("no/such/folder/a.STL", NULL), TALUS_EXPORT_MESH);
    assert_int_equal(talus_export_kind_of("a.r16", NULL), TALUS_EXPORT_MAP);
    assert_int_equal(talus_export_kind_of("a.fbx", &error), TALUS_EXPORT_NONE);
    assert_non_null(strstr(error.message, "a.fbx: the name must end in .stl, .obj, .ply or .glb"));
    talus_random random = {4};
    model m = random_model(&random, 5, 5);
    talus_drape drape;
    assert_false(talus_drape_load(&drape, "missing.png", m.terrain, NULL));
    m.desc.texture = &drape;
    m.desc.path = "never.glb";
    assert_false(talus_export(&m.desc, NULL, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
    assert_false(talus_path_exists(m.desc.path));
    release_model(&m);
}

typedef struct watcher {
    double last, stop_at;
} watcher;

static bool watch(void *user, double fraction)
{
    watcher *const w = user;
    require(fraction >= w->last - 1e-9 && fraction <= 1 + 1e-9, "%g after %g", fraction, w->last);
    w->last = fraction;
    return fraction < w->stop_at;
}

/* As 2x2 tiles. */
static bool export_tiles(const talus_terrain *terrain, const char *path, int threads,
                         talus_progress progress, talus_error *error)
{
    const talus_mesh_export_desc mesh = {.size = sizeof mesh,
                                         .path = path,
                                         .terrain = terrain,
                                         .tile_columns = 2,
                                         .tile_rows = 2,
                                         .print_width = 50,
                                         .compute.threads = threads,
                                         .progress = progress};
    const talus_map_export_desc map = {.size = sizeof map,
                                       .path = path,
                                       .terrain = terrain,
                                       .width = 600,
                                       .height = 70,
                                       .tile_columns = 2,
                                       .tile_rows = 2,
                                       .compute.threads = threads,
                                       .progress = progress};
    return talus_export_kind_of(path, NULL) == TALUS_EXPORT_MESH
               ? talus_export_mesh(&mesh, NULL, error)
               : talus_export_map(&map, NULL, error);
}

static void check_cancelling_and_threads(const talus_terrain *terrain, const char *path,
                                         const char *first_tile)
{
    talus_error error;
    remove(first_tile);
    for (int i = 0; i <= 4; i++) {
        watcher cancelling = {.stop_at = i / 4.0};
        assert_false(export_tiles(terrain, path, 0, (talus_progress){watch, &cancelling}, &error));
        assert_int_equal(error.code, TALUS_ERROR_CANCELLED);
        assert_false(talus_path_exists(first_tile));
    }
    char *files[2];
    size_t sizes[2];
    for (int i = 0; i < 2; i++) {
        require(export_tiles(terrain, path, 1 + 2 * i, (talus_progress){0}, &error), "%s",
                error.message);
        files[i] = talus_file_read(first_tile, 1 << 24, &sizes[i], NULL);
    }
    assert_int_equal(sizes[0], sizes[1]);
    assert_memory_equal(files[0], files[1], sizes[0]);
    free(files[0]);
    free(files[1]);
}

static void tiles_can_be_cancelled_and_are_the_same_on_any_threads(void **state)
{
    (void)state;
    talus_random random = {5};
    talus_terrain *const terrain = random_terrain(&random, 31, 150);
    const char *const endings[] = {"stl", "obj", "ply", "glb", "r16", "r32", "png", "exr", "tif"};
    for (size_t i = 0; i < sizeof endings / sizeof *endings; i++) {
        char path[20], first_tile[20];
        snprintf(path, sizeof path, "set.%s", endings[i]);
        snprintf(first_tile, sizeof first_tile, "set_0_0.%s", endings[i]);
#ifdef _WIN32 /* which has no GDAL to test with */
        if (strcmp(endings[i], "tif") == 0)
            continue;
#endif
        if (talus_export_kind_of(path, NULL) != TALUS_EXPORT_NONE) /* this build has the format */
            check_cancelling_and_threads(terrain, path, first_tile);
    }
    talus_terrain_destroy(terrain);
}

static void a_description_that_makes_no_sense_is_refused(void **state)
{
    (void)state;
    talus_random random = {6};
    const model m = random_model(&random, 9, 9);
    const talus_mesh_export_desc meshes[] = {
        {.path = "bad.r16"},
        {.path = "bad.stl", .print_width = NAN},
        {.path = "bad.stl", .print_width = 50, .error = -1},
        {.path = "bad.stl", .tile_rows = 2},
        {.path = "bad.stl", .tile_columns = 2, .tile_rows = 2, .arrays = &m.desc.arrays}};
    const talus_map_export_desc maps[] = {{.path = "bad.stl"},
                                          {.path = "bad.r16", .width = 9},
                                          {.path = "bad.r16", .width = -9, .height = 9},
                                          {.path = "bad.r16", .kind = TALUS_MAP_COLOUR},
                                          {.path = "bad.r16", .tile_columns = 9, .tile_rows = 1}};
    for (size_t i = 0; i < sizeof meshes / sizeof *meshes; i++) {
        talus_mesh_export_desc mesh = meshes[i];
        talus_map_export_desc map = maps[i];
        mesh.size = sizeof mesh;
        map.size = sizeof map;
        mesh.terrain = map.terrain = m.terrain;
        talus_error errors[2];
        assert_false(talus_export_mesh(&mesh, NULL, &errors[0]));
        assert_false(talus_export_map(&map, NULL, &errors[1]));
        assert_true(errors[0].code == TALUS_ERROR_ARGUMENT && errors[1].code == errors[0].code);
    }
    assert_false(talus_export_mesh(NULL, NULL, NULL) || talus_export_map(NULL, NULL, NULL));
    release_model(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
#ifndef _WIN32
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
#endif
        cmocka_unit_test(vertices_get_the_smooth_normal_and_fit_a_drape),
        cmocka_unit_test(a_bad_name_or_an_empty_texture_is_refused),
        cmocka_unit_test(tiles_can_be_cancelled_and_are_the_same_on_any_threads),
        cmocka_unit_test(a_description_that_makes_no_sense_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
