/* The linker routes the engine's own allocations through the wrappers here. */
#include "support/support.h"

#include "game/game.h"
#include "game/hud/hud.h"
#include "game/render.h"
#include "talus/camera.h"

#include <stdatomic.h>

static atomic_int allocations;

#define WRAP(name, parameters, arguments)                                                          \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters                                                                 \
    {                                                                                              \
        allocations++;                                                                             \
        return __real_##name arguments;                                                            \
    }
WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *block, size_t size), (block, size))
WRAP(aligned_alloc, (size_t alignment, size_t size), (alignment, size))

static void fly_laps(const char *commands)
{
    options given = {.headless = true, .width = 96, .height = 64};
    assert_true(
        script_append(&given.start, NULL, "generate 129; sprite scatter 20; grid on", NULL));
    assert_true(script_append(&given.start, NULL, commands, NULL));
    game *const g = game_create(&given, NULL);
    require(g && !game_frame(g) && game_succeeded(g), "the commands failed");
    for (int lap = 0; lap < 3; lap++) {
        assert_true(lap > 0 || allocations > 0);
        allocations = 0;
        for (int frame = 0; frame < TALUS_LAP_FRAMES; frame += 40) {
            talus_camera_lap(&g->camera, g->scene->terrain, frame);
            talus_error error;
            require(render_frame(g, true, &error), "%s", error.message);
        }
    }
    /* A slow frame has more digits in its times. */
    g->report.roam_ms = g->report.voxel_ms = 1e6;
    hud_build(g, true);
    assert_true(graphics_compose(g->gfx, &g->canvas, &g->report, NULL));
    assert_int_equal(allocations, 0);
    const uint64_t revision = talus_mesh_describe(g->scene->mesh).revision;
    assert_true(render_frame(g, true, NULL));
    assert_int_equal(talus_mesh_describe(g->scene->mesh).revision, revision);
    game_destroy(g);
}

static void a_steady_frame_allocates_nothing(void **state)
{
    (void)state;
    fly_laps("variance 2");
    fly_laps("queue priority; maxcount 3000; tint error; overlay on");
    fly_laps("view split");
}

static void nor_does_one_with_tracks_and_marks(void **state)
{
    (void)state;
    if (!*GDAL_SONAME)
        skip();
    static const char GROUND[] =
        "0 0 5\n0.01 0 90\n0.02 0 1\n0 0.01 2\n0.01 0.01 40\n0.02 0.01 9\n";
    static const char LINE[] =
        "{\"type\": \"LineString\", \"coordinates\": [[0, 0], [0.02, 0.01]]}";
    write_file("ground.xyz", GROUND, sizeof GROUND - 1);
    write_file("line.json", LINE, sizeof LINE - 1);
    fly_laps(
        "load ground.xyz units=degrees layout=points; track line.json; mark 0 0 Hut; view split");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_steady_frame_allocates_nothing),
                                       cmocka_unit_test(nor_does_one_with_tracks_and_marks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
