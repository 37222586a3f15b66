#include "roam/mesh_checks.h"

#include "graphics/roam/morph_busy.h"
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
    talus_blocks_triangles(&morph->mesh.blocks, false, all + info.drawn);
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

/* What looking at every block would find. */
static void assert_no_block_is_overlooked(const talus_morph *morph)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    size_t leaving = 0;
    for (talus_block_id id = 1; id < blocks->count; id++) {
        if (blocks->all[id].is_free)
            continue;
        const talus_morph_block *const state = &morph->states[id];
        assert_int_equal(state->target_split,
                         *talus_morph_target_splits(&morph->target, &blocks->all[id]));
        assert_true(morph->busy.listed[id] || !talus_morph_has_work(morph, id));
        leaving += state->leaving != 0;
    }
    assert_int_equal(morph->leaving_blocks, leaving);
}

static void it_finds_all_its_work_across_missed_updates_and_changes_of_queue(void **state)
{
    (void)state;
    talus_random random = {6};
    for (int trial = 0; trial < 80; trial++) {
        scene s = random_scene(&random, 90);
        talus_morph *const morph = talus_morph_create(s.mesh, NULL);
        if (trial % 3 == 0)
            s.limits.max_count = (size_t)talus_random_int(&random, 2, 3000);
        for (int frame = 0; frame < 30; frame++) {
            random_move(&random, &s);
            const int event = talus_random_int(&random, 0, 11);
            s.limits.queue = event == 0 ? TALUS_QUEUE_FIFO : TALUS_QUEUE_PRIORITY;
            update_mesh(s.mesh, event == 1 ? NULL : &s.camera, &s.limits);
            if (event == 2)
                talus_mesh_reorder(s.mesh);
            if (event == 3)
                continue;
            assert_true(talus_morph_update(morph, TALUS_MORPH_SECONDS / 5, event != 4, NULL));
            assert_no_block_is_overlooked(morph);
            const triangle_set whole = set_of_morph(morph, true);
            assert_crack_free(s.terrain, whole);
            free(whole.corners);
            if (event == 4)
                assert_same_triangles(set_of_morph(morph, false), set_of_mesh(s.mesh, false));
        }
        talus_morph_destroy(morph);
        release_scene(&s);
    }
}

static scene overhead_scene_of(int width, int height)
{
    return load_scene(&(stored_scene){.width = width,
                                      .height = height,
                                      .cell_x = 20,
                                      .cell_y = 15,
                                      .relief = 1,
                                      .camera = {.position = {0, 0, 9000}, .pitch = -90},
                                      .limits = {.variance = 1e4}});
}

static scene overhead_scene(void)
{
    return overhead_scene_of(65, 65);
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

/* What a renderer holds of an indexed morph, if it copies only what is said to have changed. */
typedef struct vertex_buffer {
    talus_morph_vertex items[1 << 16];
    uint64_t revision;
} vertex_buffer;

static void patch_vertices(vertex_buffer *buffer, talus_morph_vertices vertices)
{
    assert_true(vertices.count <= sizeof buffer->items / sizeof *buffer->items);
    assert_in_range(vertices.revision - buffer->revision, 0, 1);
    if (vertices.revision == buffer->revision)
        return;
    if (!vertices.changed)
        memcpy(buffer->items, vertices.items, vertices.count * sizeof *vertices.items);
    for (size_t i = 0; vertices.changed && i < vertices.changed_count; i++)
        buffer->items[vertices.changed[i]] = vertices.items[vertices.changed[i]];
    buffer->revision = vertices.revision;
}

/* There is one height for each sample in the other kind of morph, so nothing can crack. */
static void an_indexed_morph_has_the_same_triangles_and_heights(void **state)
{
    (void)state;
    static vertex_buffer buffer;
    talus_random random = {4};
    for (int trial = 0; trial < 60; trial++) {
        scene s = random_scene(&random, 60);
        talus_terrain *const heights = copy_of(s.terrain);
        talus_morph *const plain = talus_morph_create(s.mesh, NULL);
        talus_morph *const indexed = talus_morph_create_indexed(s.mesh, NULL);
        s.limits.queue = trial % 2 ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO;
        buffer.revision = 0;
        for (int frame = 0; frame < 20; frame++) {
            random_move(&random, &s);
            if (frame == 12) {
                const talus_region sample = {s.terrain->width - 1, s.terrain->height / 2, 1, 1};
                const float height = s.terrain->max + 1;
                assert_true(talus_terrain_edit(s.terrain, sample, &height, NULL));
                assert_true(talus_terrain_edit(heights, sample, &height, NULL));
                talus_bintree_sync(s.tree);
            }
            step(plain, &s, TALUS_MORPH_SECONDS / 5, frame != 7);
            step(indexed, &s, TALUS_MORPH_SECONDS / 5, frame != 7);
            move_vertices(heights, plain);
            const talus_morph_vertices vertices = talus_morph_describe_vertices(indexed);
            patch_vertices(&buffer, vertices);
            const talus_mesh_info expected = talus_morph_describe(plain);
            const talus_mesh_info actual = talus_morph_describe(indexed);
            assert_int_equal(actual.drawn, expected.drawn);
            for (size_t i = 0; i < 3 * actual.drawn; i++) {
                const talus_morph_vertex *const vertex = &buffer.items[actual.corners[i]];
                assert_int_equal(vertex->row * heights->width + vertex->column,
                                 expected.corners[i]);
                assert_near(talus_morph_height_at(vertex, vertices.clock_ms),
                            talus_terrain_heights(heights).samples[expected.corners[i]], 1e-3);
            }
        }
        assert_int_equal(talus_morph_heights(indexed).count, 0);
        talus_morph_destroy(indexed);
        talus_morph_destroy(plain);
        talus_terrain_destroy(heights);
        release_scene(&s);
    }
}

/* The largest change from one frame to the next, as a share of the range of heights, while the
 * variance changes faster than vertices slide. */
static double largest_step(int width, int height, bool edges_only)
{
    enum { STEPS = 100 };
    scene s = overhead_scene_of(width, height);
    talus_terrain *const vertices = copy_of(s.terrain);
    talus_morph *const morph = talus_morph_create(s.mesh, NULL);
    talus_random random = {2};
    const double range = s.terrain->max - s.terrain->min;
    double *before = NULL, largest = 0;
    for (int frame = 0; frame < 8 * STEPS; frame++) {
        if (frame % 25 == 1)
            s.limits.variance = range * exp2(-talus_random_int(&random, 0, 6));
        step(morph, &s, TALUS_MORPH_SECONDS / STEPS, true);
        move_vertices(vertices, morph);
        const triangle_set whole = set_of_morph(morph, true);
        double *const now = heights_under(vertices, whole);
        for (int i = 0; before && i < width * height; i++)
            if (!edges_only || i % width == width - 1 || i / width == height - 1)
                largest = fmax(largest, fabs(now[i] - before[i]));
        free(whole.corners);
        free(before);
        before = now;
    }
    free(before);
    talus_morph_destroy(morph);
    talus_terrain_destroy(vertices);
    release_scene(&s);
    return largest / range;
}

/* A smoothstep over 100 frames moves 1.5% of the way in one, at most. */
static void nor_when_slides_are_reversed_nor_along_clamped_edges(void **state)
{
    (void)state;
    const double steps[] = {largest_step(33, 33, false), largest_step(27, 22, true),
                            largest_step(18, 25, true)};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        require(steps[i] > 0 && steps[i] <= 0.015, "case %zu moves by %g", i, steps[i]);
}

static void a_sliding_vertex_is_not_written_again(void **state)
{
    (void)state;
    scene s = overhead_scene();
    talus_morph *const morph = talus_morph_create_indexed(s.mesh, NULL);
    step(morph, &s, 0, true);
    s.limits.variance = 1;
    step(morph, &s, 0.01, true);
    assert_int_equal(talus_morph_describe_vertices(morph).changed_count,
                     talus_morph_describe(morph).splits);
    const double before = talus_morph_elevation(morph, 100, 100);
    s.camera.position.z += 1;
    step(morph, &s, 0.1, true);
    assert_int_equal(talus_morph_describe_vertices(morph).changed_count, 0);
    assert_true(talus_morph_elevation(morph, 100, 100) != before);

    double worst = 0;
    for (int part = 0; part < 7; part++)
        worst = fmax(worst, talus_morph_measure_part(morph, part, 7));
    assert_true(worst > 0 && worst == talus_morph_measure(morph, TALUS_TINT_OFF, NULL));
    assert_true(talus_morph_measure_part(morph, 7, 7) == 0);
    talus_morph_destroy(morph);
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
        cmocka_unit_test(it_finds_all_its_work_across_missed_updates_and_changes_of_queue),
        cmocka_unit_test(the_ground_never_jumps),
        cmocka_unit_test(nor_when_slides_are_reversed_nor_along_clamped_edges),
        cmocka_unit_test(an_indexed_morph_has_the_same_triangles_and_heights),
        cmocka_unit_test(a_sliding_vertex_is_not_written_again),
        cmocka_unit_test(a_step_of_no_time_does_not_stop_the_sliding),
        cmocka_unit_test(elevations_lie_on_the_drawn_triangles),
        cmocka_unit_test(tints_tell_level_error_and_change),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
