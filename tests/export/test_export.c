/* Other people's readers judge the formats in tests/program. */
#include "support/support.h"

#include "talus/talus.h"
#include "terrain/export/solid.h"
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

static void every_edge_of_a_solid_has_two_faces(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 60; trial++) {
        const int width = talus_random_int(&random, 2, 24);
        model m = random_model(&random, width, talus_random_int(&random, 2, 24));
        m.desc.base = trial % 2 ? 30 : 1e-9;
        talus_geometry solid = {0};
        assert_true(talus_solid_build(&solid, &m.desc, NULL));
        const size_t count = solid.vertex_count;
        uint8_t *const uses = calloc(count * count, 1);
        require(uses, "out of memory");
        for (size_t i = 0; i < solid.index_count; i++)
            uses[solid.indices[i] * count + solid.indices[i % 3 == 2 ? i - 2 : i + 1]]++;
        for (size_t edge = 0; edge < count * count; edge++)
            assert_true(uses[edge] <= 1 && uses[edge] == uses[edge % count * count + edge / count]);
        assert_true(solid.positions[3 * count - 1] < m.terrain->min);
        assert_near(solid.positions[3 * count - 1], m.terrain->min - m.desc.base, 1e-3);
        m.desc.arrays.triangle_count--;
        assert_false(talus_solid_build(&solid, &m.desc, NULL));
        free(uses);
        talus_geometry_release(&solid);
        release_model(&m);
    }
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_edge_of_a_solid_has_two_faces),
        cmocka_unit_test(a_full_disk_leaves_the_old_file),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
