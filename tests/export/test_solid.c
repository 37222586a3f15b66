/* Meshes cut along the rims of holes, and solids of meshes with and without them. */
#include "support/with_voids.h"

#include "talus/talus.h"
#include "terrain/export/solid.h"

#include <string.h>

typedef struct model {
    talus_terrain *terrain;
    talus_bintree *tree;
    talus_mesh *mesh;
    talus_arrays arrays;
} model;

static model model_of(talus_terrain *terrain)
{
    assert_true(talus_terrain_set_voids(terrain, TALUS_VOIDS_HOLE, NULL));
    model m = {.terrain = terrain, .tree = talus_bintree_create(terrain, NULL, NULL)};
    m.mesh = talus_mesh_create(m.tree, NULL);
    return m;
}

static void mesh_model(model *m, const talus_camera *camera, talus_limits limits)
{
    assert_true(talus_mesh_update(m->mesh, camera, &limits, NULL));
    assert_true(talus_mesh_arrays(m->mesh, true, &m->arrays, NULL));
}

static void release_model(const model *m)
{
    talus_mesh_destroy(m->mesh);
    talus_bintree_destroy(m->tree);
    talus_terrain_destroy(m->terrain);
}

static const float *position_of(const talus_arrays *arrays, size_t corner)
{
    return arrays->positions + 3 * (size_t)arrays->indices[corner];
}

/* Twice the signed area, seen from above, between a triangle's edge and a point. */
static double side_of(const float *from, const float *to, double x, double y)
{
    return ((double)to[0] - from[0]) * (y - from[1]) - ((double)to[1] - from[1]) * (x - from[0]);
}

/* How many triangles that face up, or down for a `sign` of -1, lie over a point. */
static int layers_over(const talus_arrays *arrays, talus_vec3 at, double sign)
{
    int layers = 0;
    for (size_t i = 0; i < 3 * arrays->triangle_count; i += 3) {
        int inside = 0;
        for (size_t k = 0; k < 3; k++)
            inside += sign * side_of(position_of(arrays, i + k),
                                     position_of(arrays, i + (k + 1) % 3), at.x, at.y) >
                      0;
        layers += inside == 3;
    }
    return layers;
}

static void check_covers_the_real_cells(const talus_terrain *terrain, const talus_arrays *arrays,
                                        double sign)
{
    for (int row = 0; row < terrain->height - 1; row++)
        for (int column = 0; column < terrain->width - 1; column++) {
            const talus_vec3 grid = {column + (row % 2 ? 0.21713 : 0.80917), row + 0.43159, 0};
            assert_int_equal(layers_over(arrays, talus_terrain_to_world(terrain, grid), sign),
                             !has_void_corner(terrain, column, row));
        }
}

typedef struct edge {
    float ends[2][3];
} edge;

static int compare_edges(const void *a, const void *b)
{
    const edge *const first = a, *const second = b;
    for (int k = 0; k < 6; k++)
        if (first->ends[k / 3][k % 3] != second->ends[k / 3][k % 3])
            return first->ends[k / 3][k % 3] < second->ends[k / 3][k % 3] ? -1 : 1;
    return 0;
}

static edge edge_between(const float *from, const float *to)
{
    return (edge){{{from[0], from[1], from[2]}, {to[0], to[1], to[2]}}};
}

/* By position, as a reader of STL would: each edge is run once in either direction. */
static void check_watertight(const talus_arrays *arrays)
{
    const size_t count = 3 * arrays->triangle_count;
    edge *const edges = calloc(count, sizeof *edges);
    require(edges, "out of memory");
    for (size_t i = 0; i < count; i++)
        edges[i] =
            edge_between(position_of(arrays, i), position_of(arrays, i % 3 == 2 ? i - 2 : i + 1));
    qsort(edges, count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        const edge reverse = edge_between(edges[i].ends[1], edges[i].ends[0]);
        assert_true(compare_edges(&edges[i], &reverse) != 0);
        assert_true(i == 0 || compare_edges(&edges[i - 1], &edges[i]) != 0);
        assert_non_null(bsearch(&reverse, edges, count, sizeof *edges, compare_edges));
    }
    free(edges);
}

/* A crack in the top would get walls inside the ground, and so more than the rims have. */
static void check_walls_follow_the_rims(const talus_terrain *terrain, const talus_arrays *solid)
{
    double expected = 0, found = 0;
    const talus_region cells = {0, 0, terrain->width - 1, terrain->height - 1};
    for (int i = 0; i < cells.width * cells.height * 4; i++) {
        const int column = i / 4 % cells.width, row = i / 4 / cells.width, step = i % 2 * 2 - 1;
        const int x = column + (i & 2 ? step : 0), y = row + (i & 2 ? 0 : step);
        const bool open = x < 0 || y < 0 || x == cells.width || y == cells.height ||
                          has_void_corner(terrain, x, y);
        if (open && !has_void_corner(terrain, column, row))
            expected += i & 2 ? terrain->cell_y : terrain->cell_x;
    }
    for (size_t i = 0; i < 3 * solid->triangle_count; i += 3) {
        const float *const from = position_of(solid, i), *const to = position_of(solid, i + 2);
        if (solid->samples[solid->indices[i + 1]] == TALUS_NO_NUMBER &&
            solid->samples[solid->indices[i + 2]] != TALUS_NO_NUMBER)
            found += hypot((double)to[0] - from[0], (double)to[1] - from[1]);
    }
    assert_near(found, expected, 1e-5 * expected);
}

static void check_solid(const model *m)
{
    talus_geometry geometry = {0};
    const float floor_z = nextafterf(m->terrain->min, -INFINITY);
    assert_true(talus_solid_build(&geometry, &m->arrays, floor_z, NULL));
    const talus_arrays solid = talus_geometry_arrays(&geometry);
    check_watertight(&solid);
    check_walls_follow_the_rims(m->terrain, &solid);
    check_covers_the_real_cells(m->terrain, &solid, -1);
    talus_geometry_release(&geometry);
}

static void a_solid_of_a_whole_terrain_is_watertight(void **state)
{
    (void)state;
    talus_random random = {1};
    for (int trial = 0; trial < 40; trial++) {
        const int width = talus_random_int(&random, 2, 24);
        model m = model_of(random_terrain(&random, width, talus_random_int(&random, 2, 24)));
        mesh_model(&m, NULL, (talus_limits){.variance = talus_random_real(&random, 0.1, 9)});
        check_solid(&m);
        release_model(&m);
    }
}

static void a_cut_mesh_covers_the_real_cells_within_its_error(void **state)
{
    (void)state;
    talus_random random = {2};
    for (int trial = 0; trial < 40; trial++) {
        const int width = trial % 5 ? talus_random_int(&random, 8, 36) : 33;
        model m =
            model_of(random_terrain_with_voids(&random, width, talus_random_int(&random, 8, 33)));
        const talus_camera camera = random_camera(&random, m.terrain);
        const bool with_camera = trial % 4 >= 2;
        const talus_limits limits = {.variance = talus_random_real(&random, 0.1, 9),
                                     .queue = trial % 2 ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO};
        mesh_model(&m, with_camera ? &camera : NULL, limits);
        check_covers_the_real_cells(m.terrain, &m.arrays, 1);
        assert_near(talus_mesh_error(m.mesh), talus_arrays_error(&m.arrays, m.terrain), 0);
        assert_true(with_camera || talus_mesh_error(m.mesh) <= limits.variance);
        check_solid(&m);
        release_model(&m);
    }
}

static void holes_that_touch_at_every_corner_leave_a_watertight_solid(void **state)
{
    (void)state;
    talus_region voids[32];
    for (int i = 0; i < 32; i++)
        voids[i] = (talus_region){i % 4 * 4 + i / 4 % 2 * 2 + 1, i / 4 * 2 + 1, 1, 1};
    model m = model_of(with_voids(random_terrain(&(talus_random){3}, 17, 17), voids, 32));
    mesh_model(&m, NULL, (talus_limits){.variance = 1000});
    check_solid(&m);
    release_model(&m);
}

static void the_budget_counts_the_triangles_along_the_rims(void **state)
{
    (void)state;
    const talus_region lake = {21, 33, 30, 20};
    model m = model_of(with_voids(random_terrain(&(talus_random){4}, 100, 90), &lake, 1));
    talus_limits limits = {
        .variance = TALUS_EXACT, .max_count = 1500, .queue = TALUS_QUEUE_PRIORITY};
    mesh_model(&m, NULL, limits);
    assert_in_range(m.arrays.triangle_count, 1480, 1500);

    /* The floor needs few more triangles than the rims have edges. */
    talus_geometry solid = {0};
    assert_true(talus_solid_build(&solid, &m.arrays, m.terrain->min - 1, NULL));
    assert_true(solid.index_count / 3 < 1500 + 3 * 220);
    talus_geometry_release(&solid);

    limits.max_count = 50;
    talus_error error;
    assert_false(talus_mesh_update(m.mesh, NULL, &limits, &error));
    assert_non_null(strstr(error.message, "rims"));
    release_model(&m);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_solid_of_a_whole_terrain_is_watertight),
        cmocka_unit_test(a_cut_mesh_covers_the_real_cells_within_its_error),
        cmocka_unit_test(holes_that_touch_at_every_corner_leave_a_watertight_solid),
        cmocka_unit_test(the_budget_counts_the_triangles_along_the_rims),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
