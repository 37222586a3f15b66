#include "roam/mesh_checks.h"
#include "support/test_source.h"
#include "support/with_voids.h"

#include "graphics/roam/morph.h"
#include "platform/system.h"
#include "talus/camera.h"

/* A paged terrain, with a mesh and a morph. */
typedef struct paged_view {
    talus_paged *paged;
    talus_bintree *tree;
    talus_mesh *mesh;
    talus_morph *morph;
} paged_view;

static paged_view view_of(talus_paged *paged)
{
    paged_view v = {.paged = paged, .tree = talus_bintree_create_paged(paged, NULL, NULL)};
    v.mesh = talus_mesh_create(v.tree, NULL);
    v.morph = talus_morph_create_indexed(v.mesh, NULL);
    require(v.morph, "no morph");
    return v;
}

static void release_view(const paged_view *v)
{
    talus_morph_destroy(v->morph);
    talus_mesh_destroy(v->mesh);
    talus_bintree_destroy(v->tree);
    talus_paged_destroy(v->paged);
}

static void wait_for_reads(const paged_view *v)
{
    assert_true(talus_paged_wait(v->paged, (talus_progress){0}, NULL));
}

static void settle(const paged_view *v, const talus_camera *camera, const talus_limits *limits)
{
    update_mesh(v->mesh, camera, limits);
    while (talus_paged_describe(v->paged).pending > 0) {
        wait_for_reads(v);
        update_mesh(v->mesh, camera, limits);
    }
    assert_true(talus_morph_update(v->morph, 0, false, NULL));
}

/* The morph's triangles, by sample numbers, which these terrains are small enough to have. */
static triangle_set triangles_of(const paged_view *v, bool whole)
{
    const talus_mesh_info info = talus_morph_describe(v->morph);
    const talus_morph_vertex *const vertices = talus_morph_describe_vertices(v->morph).items;
    uint32_t *const corners = calloc(3 * info.triangles, sizeof *corners);
    require(corners, "out of memory");
    for (size_t i = 0; i < 3 * info.drawn; i++)
        corners[i] =
            talus_point_number(&v->tree->shape, (talus_point){vertices[info.corners[i]].column,
                                                              vertices[info.corners[i]].row});
    talus_blocks_triangles(&v->morph->mesh.blocks, false, (talus_triangle *)corners + info.drawn);
    const triangle_set set = set_of_corners(corners, whole ? info.triangles : info.drawn);
    free(corners);
    return set;
}

static void assert_true_heights(const paged_view *v, const talus_terrain *terrain)
{
    const talus_mesh_info info = talus_morph_describe(v->morph);
    const talus_morph_vertex *const vertices = talus_morph_describe_vertices(v->morph).items;
    for (size_t i = 0; i < 3 * info.drawn; i++) {
        const talus_morph_vertex *const vertex = &vertices[info.corners[i]];
        assert_near(vertex->to, talus_sample(terrain, vertex->column, vertex->row), 0);
    }
}

static void it_never_cracks_as_pages_come_go_and_fail(void **state)
{
    (void)state;
    talus_random random = {1};
    scene s = {.terrain = random_terrain(&random, 1100, 900)};
    /* A spike in each page, so that a small mesh can want more pages than there is room for. */
    for (int row = 33; row < 900; row += TALUS_PAGE_CELLS)
        for (int column = 51; column < 1100; column += TALUS_PAGE_CELLS)
            assert_true(talus_terrain_edit(s.terrain, (talus_region){column, row, 1, 1},
                                           &(float){9000}, NULL));
    test_source source = {
        .terrain = s.terrain, .memory = TALUS_MIN_PAGED_MEMORY, .failing = {700, 0, 1, 900}};
    const paged_view v = view_of(page_source(&source));
    source.most_delay_us = 1500;
    talus_paged_info seen = {0};
    for (int frame = 0; frame < 160; frame++) {
        source.fails = frame > 90;
        if (frame % 20 == 0) {
            s.camera = random_camera(&random, s.terrain);
            s.limits = random_limits(&random);
            s.limits.pixel_error = frame % 40 ? TALUS_AUTO : 0.5;
            s.limits.max_count = 5000;
            if (frame % 60 == 0)
                s.limits = (talus_limits){.variance = 2000, .max_count = 30000, .no_cull = true};
        }
        /* A focus that jumps about takes the room of pages that the mesh is using. */
        const talus_vec3 focus = random_camera(&random, s.terrain).position;
        if (frame % 3 == 0)
            talus_paged_focus(v.paged, focus.x, focus.y);
        const size_t max_count = s.limits.max_count;
        random_move(&random, &s);
        s.limits.max_count = max_count;
        s.limits.queue = frame / 10 % 3 ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO;
        update_mesh(v.mesh, &s.camera, &s.limits);
        const bool slides = frame % 16 != 15;
        assert_true(talus_morph_update(v.morph, 0.05, slides, NULL));
        const triangle_set whole = triangles_of(&v, true);
        assert_crack_free(s.terrain, whole);
        assert_true(whole.count <= s.limits.max_count);
        free(whole.corners);
        if (!slides) {
            assert_int_equal(whole.count, talus_mesh_describe(v.mesh).triangles);
            assert_true_heights(&v, s.terrain);
        }
        const talus_paged_info info = talus_paged_describe(v.paged);
        seen.pending += info.pending;
        seen.failed += info.failed;
        seen.refused += info.refused;
        if (frame % 2)
            wait_for_reads(&v);
    }
    assert_true(seen.pending > 0);
    assert_true(seen.failed > 0);
    assert_true(seen.refused > 0);
    release_view(&v);
    talus_terrain_destroy(s.terrain);
}

static void with_none_pending_it_is_the_mesh_of_the_full_data(void **state)
{
    (void)state;
    static const talus_point SIZES[] = {{2, 2}, {3, 300}, {257, 257}, {386, 259}, {700, 130}};
    talus_random random = {2};
    size_t unread = 0;
    for (size_t trial = 0; trial < 3 * TALUS_COUNT(SIZES); trial++) {
        const talus_point size = SIZES[trial % TALUS_COUNT(SIZES)];
        scene s = {.terrain = random_terrain(&random, size.x, size.y)};
        test_source source = {.terrain = s.terrain};
        const paged_view v = view_of(page_source(&source)), full = view_of(page_source(&source));
        load_all_pages(full.paged);
        for (int view = 0; view < 3; view++) {
            s.camera = random_camera(&random, s.terrain);
            s.limits = random_limits(&random);
            s.limits.variance *= s.limits.variance > 0 ? 8 : 1;
            s.limits.pixel_error = view == 1 ? TALUS_AUTO : s.limits.pixel_error;
            s.limits.max_count = view < 2 && trial % 2 ? 1500 : 40000;
            s.radius = view == 2 ? 1e5 : 0;
            talus_mesh_set_curvature(v.mesh, s.radius);
            talus_mesh_set_curvature(full.mesh, s.radius);
            settle(&full, &s.camera, &s.limits);
            const bool limited = talus_mesh_describe(full.mesh).limited;
            s.limits.queue = limited || trial % 3 == 0 ? TALUS_QUEUE_FIFO : TALUS_QUEUE_PRIORITY;
            settle(&v, &s.camera, &s.limits);
            assert_same_triangles(triangles_of(&v, true), triangles_of(&full, true));
            assert_true_heights(&v, s.terrain);
            s.limits = talus_mesh_limits(v.mesh);
            if (!limited)
                assert_limits_hold(&s, triangles_of(&v, true), triangles_of(&v, false));
            if (!limited && s.limits.pixel_error > 0 && s.limits.min_size < 0)
                assert_true(talus_morph_measure(v.morph, 0, NULL) <= s.limits.pixel_error);
            assert_near(talus_mesh_elevation(v.mesh, s.camera.position.x, s.camera.position.y),
                        talus_morph_elevation(v.morph, s.camera.position.x, s.camera.position.y),
                        0);
            unread += talus_paged_describe(v.paged).resident_bytes <
                      talus_paged_describe(full.paged).resident_bytes;
        }
        release_view(&v);
        release_view(&full);
        talus_terrain_destroy(s.terrain);
    }
    assert_true(unread > 5);
}

enum { STRIP_ROWS = 3 };

static float strip_height(int column, int row)
{
    return (float)(abs(column % 600 - 300) + (column % 7 * (column % 5) + row) % 4);
}

static bool read_strip(void *user, talus_region region, float *heights, talus_error *error)
{
    (void)user;
    (void)error;
    for (int row = region.row; row < region.row + region.height; row++)
        for (int column = region.column; column < region.column + region.width; column++)
            *heights++ = strip_height(column, row);
    return true;
}

static paged_view view_of_strip(int width)
{
    const talus_height_source source = {sizeof source,     width, STRIP_ROWS, 10, 10,
                                        .read = read_strip};
    return view_of(
        talus_paged_create(&(talus_paged_desc){sizeof(talus_paged_desc), .source = &source}, NULL));
}

static void the_far_end_of_the_longest_side_has_full_detail(void **state)
{
    (void)state;
    const paged_view v = view_of_strip(TALUS_MAX_PAGED_SIDE);
    const int column = TALUS_MAX_PAGED_SIDE - 100;
    const double x = 10.0 * (column - (TALUS_MAX_PAGED_SIDE - 1) / 2.0);
    const talus_camera camera = {.position = {x, 0, 400}, .heading = 270, .pitch = -60};
    talus_limits limits = {.variance = TALUS_OFF, .distance = 500, .pixel_error = 2};
    size_t counts[2];
    for (talus_queue queue = 0; queue <= TALUS_QUEUE_PRIORITY; queue++) {
        limits.queue = queue;
        settle(&v, &camera, &limits);
        counts[queue] = talus_mesh_describe(v.mesh).triangles;
        for (int west = 0; west < 8; west++) {
            const double height = strip_height(column - west, 1);
            assert_near(talus_mesh_elevation(v.mesh, x - 10 * west, 0), height, 1e-6);
            assert_near(talus_morph_elevation(v.morph, x - 10 * west, 0), height, 1e-6);
        }
    }
    assert_int_equal(counts[0], counts[1]);
    assert_int_equal(talus_bintree_levels(v.tree), 40);
    release_view(&v);
}

static void pages_are_read_ahead_of_a_moving_camera(void **state)
{
    (void)state;
    const paged_view v = view_of_strip(4097), full = view_of_strip(4097);
    load_all_pages(full.paged);
    const talus_limits limits = {.variance = TALUS_EXACT};
    talus_camera camera = {.position = {-15000, 0, 900}, .pitch = -90};
    settle(&v, &camera, &limits);
    for (int frame = 0; frame < 300; frame++, camera.position.x += 40) {
        update_mesh(v.mesh, &camera, &limits);
        update_mesh(full.mesh, &camera, &limits);
        if (frame > 30)
            assert_int_equal(talus_mesh_describe(v.mesh).triangles,
                             talus_mesh_describe(full.mesh).triangles);
        wait_for_reads(&v);
    }
    release_view(&v);
    release_view(&full);
}

static void it_follows_voids_that_become_sea(void **state)
{
    (void)state;
    talus_random random = {3};
    scene s = {.terrain = random_terrain_with_voids(&random, 300, 200)};
    test_source source = {.terrain = s.terrain};
    const paged_view v = view_of(page_source(&source));
    s.camera = random_camera(&random, s.terrain);
    s.limits = (talus_limits){.variance = 20, .no_cull = true, .queue = TALUS_QUEUE_PRIORITY};
    settle(&v, &s.camera, &s.limits);
    talus_terrain *const both[] = {s.terrain, talus_paged_overview(v.paged)};
    for (size_t i = 0; i < TALUS_COUNT(both); i++)
        assert_true(talus_terrain_set_voids(both[i], TALUS_VOIDS_SEA, NULL));
    talus_paged_sync(v.paged);
    assert_false(talus_mesh_update(v.mesh, &s.camera, &s.limits, NULL));
    talus_bintree_sync(v.tree);
    settle(&v, &s.camera, &s.limits);
    assert_true_heights(&v, s.terrain);
    assert_limits_hold(&s, triangles_of(&v, true), triangles_of(&v, false));
    release_view(&v);
    talus_terrain_destroy(s.terrain);
}

static void what_needs_sample_numbers_is_refused(void **state)
{
    (void)state;
    const paged_view v = view_of_strip(300);
    settle(&v, NULL, NULL);
    talus_error error;
    talus_arrays arrays;
    assert_false(talus_mesh_arrays(v.mesh, true, &arrays, &error));
    assert_int_equal(error.code, TALUS_ERROR_UNSUPPORTED);
    assert_null(talus_morph_create(v.mesh, NULL));
    assert_null(talus_mesh_describe(v.mesh).corners);
    assert_true(isnan(talus_mesh_error(v.mesh)));
    assert_null(talus_bintree_create_paged(NULL, NULL, NULL));
    release_view(&v);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_never_cracks_as_pages_come_go_and_fail),
        cmocka_unit_test(with_none_pending_it_is_the_mesh_of_the_full_data),
        cmocka_unit_test(the_far_end_of_the_longest_side_has_full_detail),
        cmocka_unit_test(pages_are_read_ahead_of_a_moving_camera),
        cmocka_unit_test(it_follows_voids_that_become_sea),
        cmocka_unit_test(what_needs_sample_numbers_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
