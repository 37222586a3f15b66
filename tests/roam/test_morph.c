#include "roam/mesh_checks.h"

#include "graphics/roam/morph.h"
#include "math/vector.h"

static void step(talus_morph *morph, const scene *s, double seconds, bool slide)
{
    update_mesh(s->mesh, &s->camera, &s->limits);
    require(talus_morph_update(morph, seconds, slide, NULL), "out of memory");
}

static triangle_set set_of_morph(const talus_morph *morph, bool whole)
{
    const talus_mesh_info info = talus_morph_describe(morph);
    talus_triangle *const all = calloc(info.triangles, sizeof *all);
    require(all, "out of memory");
    memcpy(all, info.corners, info.drawn * sizeof *all);
    talus_draw_list_culled(&morph->mesh.blocks, all + info.drawn);
    const triangle_set list =
        set_of_corners((const uint32_t *)all, whole ? info.triangles : info.drawn);
    free(all);
    return list;
}

/* The heights of a renderer's vertices, as a terrain. */
static talus_terrain *copy_of(const talus_terrain *terrain)
{
    const float *const heights = talus_terrain_heights(terrain).samples;
    return talus_terrain_create(
        &(talus_terrain_desc){terrain->width, terrain->height, heights, 0, 0}, NULL);
}

static void move_vertices(talus_terrain *copy, const talus_morph *morph)
{
    const talus_height_changes changes = talus_morph_heights(morph);
    for (size_t i = 0; i < changes.count; i++) {
        const int sample = (int)changes.items[i].sample;
        const talus_region region = {sample % copy->width, sample / copy->width, 1, 1};
        assert_true(talus_terrain_edit(copy, region, &changes.items[i].height, NULL));
    }
}

static void it_has_no_cracks_on_the_way_and_ends_as_the_mesh(void **state)
{
    (void)state;
    static index_buffer indices;
    talus_random random = {1};
    for (int trial = 0; trial < 70; trial++) {
        scene s = random_scene(&random, 60);
        talus_terrain *const vertices = copy_of(s.terrain);
        talus_morph *const morph = talus_morph_create(s.mesh, NULL);
        s.limits.queue = trial % 2 ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO;
        s.limits.max_count =
            trial % 3 ? (size_t)talus_random_int(&random, 2, 1500) : TALUS_UNLIMITED;
        indices.revision = 0;
        for (int frame = 0; frame < 36; frame++) {
            if (frame < 24)
                random_move(&random, &s);
            step(morph, &s, TALUS_MORPH_SECONDS / 4, true);
            if (trial % 4 == 0)
                talus_morph_reorder(morph);
            move_vertices(vertices, morph);
            patch_and_compare(&indices, talus_morph_describe(morph));
            const triangle_set whole = set_of_morph(morph, true);
            assert_crack_free(s.terrain, whole);
            assert_true(whole.count <= s.limits.max_count);
            free(whole.corners);
        }
        assert_same_triangles(set_of_morph(morph, false), set_of_mesh(s.mesh, false));
        assert_memory_equal(talus_terrain_heights(vertices).samples,
                            talus_terrain_heights(s.terrain).samples,
                            talus_sample_count(vertices) * sizeof(float));
        talus_morph_destroy(morph);
        talus_terrain_destroy(vertices);
        release_scene(&s);
    }
}

static scene overhead_scene(void)
{
    return load_scene(&(stored_scene){.width = 65,
                                      .height = 65,
                                      .cell_x = 20,
                                      .cell_y = 15,
                                      .relief = 1,
                                      .camera = {.position = {0, 0, 9000}, .pitch = -90},
                                      .limits = {.variance = 1e4}});
}

static void the_ground_never_jumps(void **state)
{
    (void)state;
    enum { STEPS = 100 };
    scene s = overhead_scene();
    talus_terrain *const vertices = copy_of(s.terrain);
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    double *before = NULL, largest = 0;
    for (int frame = 0; frame < 3 * STEPS; frame++) {
        s.limits.variance = frame > 0 && frame < STEPS + 10 ? 1 : 1e4;
        step(morph, &s, TALUS_MORPH_SECONDS / STEPS, true);
        move_vertices(vertices, morph);
        const triangle_set whole = set_of_morph(morph, true);
        double *const now = heights_under(vertices, whole);
        for (size_t i = 0; before && i < talus_sample_count(vertices); i++)
            largest = fmax(largest, fabs(now[i] - before[i]));
        free(whole.corners);
        free(before);
        before = now;
    }
    assert_int_equal(talus_morph_describe(morph).triangles, 2);
    assert_true(largest > 0 && largest < 0.03 * (s.terrain->max - s.terrain->min));
    free(before);
    talus_morph_destroy(morph);
    talus_terrain_destroy(vertices);
    release_scene(&s);
}

static void a_step_of_no_time_does_not_stop_the_sliding(void **state)
{
    (void)state;
    scene s = overhead_scene();
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    s.limits.variance = 1;
    step(morph, &s, 0, true);
    s.limits.variance = 1e4;
    step(morph, &s, 0, true);
    assert_true(talus_morph_describe(morph).triangles > 2);
    step(morph, &s, TALUS_MORPH_SECONDS, true);
    assert_int_equal(talus_morph_describe(morph).triangles, 2);
    talus_morph_destroy(morph);
    release_scene(&s);
}

static void tints_tell_level_error_and_change(void **state)
{
    (void)state;
    static uint8_t values[2 * 64 * 64];
    scene s = overhead_scene();
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    step(morph, &s, 0, false);
    assert_true(talus_morph_measure(morph, TALUS_TINT_LEVEL, values) > 0.1);
    assert_int_equal(values[0], 0);
    s.limits.max_size = 1;
    step(morph, &s, 0, false);
    assert_near(talus_morph_measure(morph, TALUS_TINT_LEVEL, values), 0, 0);
    assert_int_equal(values[77], 255);
    talus_morph_measure(morph, TALUS_TINT_ERROR, values);
    assert_int_equal(values[77], 0);
    talus_morph_measure(morph, TALUS_TINT_CHANGE, values);
    assert_int_equal(values[77], 255);
    s.limits.max_size = TALUS_OFF;
    step(morph, &s, 0, false);
    talus_morph_measure(morph, TALUS_TINT_CHANGE, values);
    assert_int_equal(values[0], 0);
    step(morph, &s, TALUS_CHANGE_SECONDS, false);
    talus_morph_measure(morph, TALUS_TINT_CHANGE, values);
    assert_int_equal(values[0], 128);
    talus_morph_destroy(morph);
    release_scene(&s);
}

/* Asks for a random point of each triangle, whose corners have the heights of `vertices`. */
static void assert_elevations(talus_random *random, const scene *s, const talus_morph *morph,
                              const talus_terrain *vertices)
{
    const talus_mesh_info info = morph ? talus_morph_describe(morph) : talus_mesh_describe(s->mesh);
    const float *const heights = talus_terrain_heights(vertices).samples;
    for (size_t i = 0; i < info.drawn; i++) {
        talus_vec3 sum = {0};
        double total = 0;
        for (size_t k = 3 * i; k < 3 * i + 3; k++) {
            const div_t at = div((int)info.corners[k], vertices->width);
            const double weight = talus_random_int(random, k % 3 == 0, 9);
            sum = talus_vec3_along(sum, (talus_vec3){at.rem, at.quot, heights[info.corners[k]]},
                                   weight);
            total += weight;
        }
        const talus_vec3 grid = talus_vec3_scale(sum, 1 / total);
        const talus_vec3 at = talus_terrain_to_world(s->terrain, grid);
        assert_near(morph ? talus_morph_elevation(morph, at.x, at.y)
                          : talus_mesh_elevation(s->mesh, at.x, at.y),
                    grid.z, 1e-3);
    }
}

static void elevations_lie_on_the_drawn_triangles(void **state)
{
    (void)state;
    talus_random random = {9};
    for (int trial = 0; trial < 150; trial++) {
        scene s = random_scene(&random, 60);
        talus_terrain *const vertices = copy_of(s.terrain);
        talus_morph *const morph = talus_morph_create(s.mesh, NULL);
        assert_near(talus_mesh_elevation(s.mesh, 1, 2), talus_terrain_elevation(s.terrain, 1, 2),
                    0);
        assert_near(talus_morph_elevation(morph, 1, 2), talus_terrain_elevation(s.terrain, 1, 2),
                    0);
        s.limits.queue = trial % 2 ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO;
        s.limits.max_count = (size_t)talus_random_int(&random, 2, trial % 3 ? 60 : 6000);
        for (int frame = 0; frame < 6; frame++) {
            s.camera = random_camera(&random, s.terrain);
            step(morph, &s, TALUS_MORPH_SECONDS / 4, true);
            move_vertices(vertices, morph);
            assert_elevations(&random, &s, NULL, s.terrain);
            assert_elevations(&random, &s, morph, vertices);
        }
        talus_morph_destroy(morph);
        talus_terrain_destroy(vertices);
        release_scene(&s);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_has_no_cracks_on_the_way_and_ends_as_the_mesh),
        cmocka_unit_test(the_ground_never_jumps),
        cmocka_unit_test(a_step_of_no_time_does_not_stop_the_sliding),
        cmocka_unit_test(elevations_lie_on_the_drawn_triangles),
        cmocka_unit_test(tints_tell_level_error_and_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
