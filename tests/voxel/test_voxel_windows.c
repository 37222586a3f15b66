/* The voxel renderer on a paged terrain, against the same terrain resident. */
#include "scene.h"

#include "math/scalar.h"
#include "support/test_source.h"
#include "support/with_voids.h"
#include "util/memory.h"

/* The overview is level 2, so it has none of the ripples. */
enum { WIDTH = 2401, HEIGHT = 301, SIDE = 256, HOLE_COLUMN = 1261, HOLE_ROW = 141 };

static const talus_cast_settings DEFAULTS = {0};

static const talus_camera CAMERAS[] = {{{0, 0, 170}, 90, -15, 60, 240, 160},
                                       {{600, 70, 330}, 200, -90, 60, 240, 160},
                                       {{11000, -1300, 200}, 120, -30, 90, 240, 160},
                                       {{-12100, 0, 150}, 80, -10, 60, 240, 160}};

static float rippled_hills(int column, int row)
{
    return (float)(70 * sin(column * 0.03) * cos(row * 0.04) + 9 * sin(column * M_PI / 2) +
                   7 * sin(row * M_PI / 2));
}

typedef struct fixture {
    scene resident, paged;
    test_source source;
    talus_paged *pages;
    talus_clipmap *clipmap;
} fixture;

static int set_up(void **state)
{
    fixture *const f = talus_allocate(1, sizeof *f, NULL);
    require(f, "no memory");
    f->resident = scene_of(with_voids(shaped_terrain(WIDTH, HEIGHT, rippled_hills),
                                      &(talus_region){HOLE_COLUMN, HOLE_ROW, 3, 3}, 1),
                           0);
    f->source.terrain = f->resident.terrain;
    f->pages = page_source(&f->source);
    f->paged.terrain = talus_paged_overview(f->pages);
    f->paged.surface = talus_surface_create_paged(f->pages, NULL, NULL);
    f->paged.voxels = talus_voxels_create(f->paged.surface, NULL, NULL);
    f->paged.caster = f->resident.caster;
    f->clipmap = talus_clipmap_create(
        &(talus_clipmap_desc){sizeof(talus_clipmap_desc), f->paged.surface, SIDE}, NULL);
    require(f->paged.voxels && f->clipmap, "no clipmap");
    *state = f;
    return 0;
}

static int tear_down(void **state)
{
    fixture *const f = *state;
    talus_clipmap_destroy(f->clipmap); /* the voxels may outlive their windows */
    talus_voxels_destroy(f->paged.voxels);
    talus_surface_destroy(f->paged.surface);
    talus_paged_destroy(f->pages);
    scene_release(&f->resident);
    free(f);
    return 0;
}

static void settle(fixture *f, talus_camera camera, talus_look look)
{
    talus_error error;
    talus_surface_sync(f->resident.surface);
    talus_surface_sync(f->paged.surface);
    require(talus_clipmap_wait(f->clipmap, &camera, (talus_progress){0}, &error) &&
                talus_voxels_sync(f->resident.voxels, look, &error) &&
                talus_voxels_sync(f->paged.voxels, look, &error) &&
                talus_voxels_sync_windows(f->paged.voxels, f->clipmap, &error),
            "%s", error.message);
    assert_true(f->paged.voxels->window_count > 0);
}

static double agreement_with_resident(const fixture *f, talus_camera camera,
                                      talus_cast_settings settings)
{
    return depth_agreement(draw(&f->paged, camera, settings), draw(&f->resident, camera, settings),
                           0.02);
}

static void depths_are_those_of_the_resident_terrain(void **state)
{
    fixture *const f = *state;
    for (size_t i = 0; i < TALUS_COUNT(CAMERAS); i++) {
        settle(f, CAMERAS[i], (talus_look){0});
        const int reads = f->source.reads;
        for (int round = 0; round < 4; round++) {
            talus_caster_set_curvature(f->paged.caster, round & 1 ? 9000 : 0);
            talus_cast_settings settings = {.no_filter = round & 2};
            const double agreement = agreement_with_resident(f, CAMERAS[i], settings);
            require(agreement >= (settings.no_filter ? 0.9 : 0.95),
                    "%.3f for camera %zu in round %d", agreement, i, round);
            settings.wrap = round == 1;
            const rendering vectorised = draw(&f->paged, CAMERAS[i], settings);
            settings.compute = (talus_compute){1, true};
            assert_true(same_renderings(vectorised, draw(&f->paged, CAMERAS[i], settings)));
        }
        assert_int_equal(f->source.reads, reads);
    }
    talus_caster_set_curvature(f->paged.caster, 0);
    assert_true(talus_voxels_sync_windows(f->paged.voxels, NULL, NULL));
    assert_true(agreement_with_resident(f, CAMERAS[0], DEFAULTS) < 0.7);
}

/* The mean over the pixels of the difference in green. Releases both. */
static double colour_difference(rendering a, rendering b)
{
    double sum = 0;
    for (int pixel = 0; pixel < a.count; pixel++)
        sum += abs(a.colours[pixel].g - b.colours[pixel].g);
    rendering_release(&a);
    rendering_release(&b);
    return sum / a.count;
}

static void light_is_that_of_the_resident_terrain_under_each_look(void **state)
{
    fixture *const f = *state;
    static const talus_look LOOKS[] = {{.no_texturing = true, .no_fog = true},
                                       {.no_texturing = true, .no_fog = true, .no_lighting = true}};
    const talus_camera camera = {{0, 0, 400}, 90, -50, 60, 240, 160};
    for (size_t i = 0; i < TALUS_COUNT(LOOKS); i++) {
        settle(f, camera, LOOKS[i]);
        const double difference = colour_difference(draw(&f->paged, camera, DEFAULTS),
                                                    draw(&f->resident, camera, DEFAULTS));
        require(difference < 3, "%.2f in look %zu", difference, i);
    }
    settle(f, camera, LOOKS[0]);
    assert_true(talus_voxels_sync_windows(f->paged.voxels, NULL, NULL));
    assert_true(colour_difference(draw(&f->paged, camera, DEFAULTS),
                                  draw(&f->resident, camera, DEFAULTS)) > 9);
}

static void a_hole_that_the_overview_misses_is_open(void **state)
{
    fixture *const f = *state;
    assert_true(talus_terrain_set_voids(f->paged.terrain, TALUS_VOIDS_HOLE, NULL));
    assert_true(talus_terrain_set_voids(f->resident.terrain, TALUS_VOIDS_HOLE, NULL));
    talus_paged_sync(f->pages);
    const talus_vec3 over = talus_terrain_to_world(
        f->resident.terrain, (talus_vec3){HOLE_COLUMN + 1, HOLE_ROW + 1, 250});
    const talus_camera camera = {over, 0, -90, 60, 201, 201};
    settle(f, camera, (talus_look){0});
    for (int filter = 0; filter < 2; filter++) {
        const talus_cast_settings settings = {.no_filter = !filter};
        rendering drawn = draw(&f->paged, camera, settings);
        assert_true(isinf(drawn.depths[drawn.count / 2]) && isfinite(drawn.depths[0]));
        const double agreement = depth_agreement(drawn, draw(&f->resident, camera, settings), 0.02);
        require(agreement > (filter ? 0.98 : 0.9), "%.3f with filter %d", agreement, filter);
    }
}

static void the_clipmap_of_another_surface_is_refused(void **state)
{
    const fixture *const f = *state;
    talus_error error;
    assert_false(talus_voxels_sync_windows(f->resident.voxels, f->clipmap, &error));
    assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(depths_are_those_of_the_resident_terrain),
        cmocka_unit_test(light_is_that_of_the_resident_terrain_under_each_look),
        cmocka_unit_test(a_hole_that_the_overview_misses_is_open),
        cmocka_unit_test(the_clipmap_of_another_surface_is_refused),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
