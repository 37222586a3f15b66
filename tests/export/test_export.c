/* Other people's readers judge the formats in tests/program. */
#include "support/support.h"

#include "talus/talus.h"
#include "util/file.h"

#include <signal.h>
#include <string.h>
#include <sys/resource.h>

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
        size_t size;
        char *const kept = talus_file_read(paths[i], 99, &size, NULL);
        assert_string_equal(kept, "good");
        free(kept);
    }
    int left_behind = 0;
    talus_folder_list(".", count_temporary_files, &left_behind);
    assert_int_equal(left_behind, 0);
    release_model(&m);
}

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
    assert_true(talus_export_check_path("no/such/folder/a.STL", NULL));
    assert_false(talus_export_check_path("a.fbx", &error));
    assert_string_equal(error.message, "a.fbx: the name must end in .stl, .obj, .ply or .glb");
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
        cmocka_unit_test(vertices_get_the_smooth_normal_and_fit_a_drape),
        cmocka_unit_test(a_bad_name_or_an_empty_texture_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
