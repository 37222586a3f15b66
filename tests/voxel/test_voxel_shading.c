/* The voxel pass's colours, its packed data, and what a caller may rely on. */
#include "scene.h"

#include "graphics/voxel/tilemap.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/shading.h"
#include "util/job.h"
#include "util/memory.h"

#include <string.h>

static const talus_cast_settings DEFAULTS = {0};

static float hills(int column, int row)
{
    return (float)(60 * sin(column * 0.09) * cos(row * 0.07));
}

static talus_camera over_the_hills(void)
{
    return (talus_camera){
        {-300, -400, 120}, .heading = 30, .pitch = -12, .width = 240, .height = 150};
}

/* A channel from 0 to 1, where texel i has its centre at u = i. */
static double texture(const talus_image *image, double u, double v, int channel)
{
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int i = (int)floor(u) + corner % 2, j = (int)floor(v) + corner / 2;
        const int x = talus_clampi(i, 0, image->width - 1);
        const int y = talus_clampi(j, 0, image->height - 1);
        const uint8_t *const texel = (const uint8_t *)&image->pixels[y * image->width + x];
        sum += (1 - fabs(u - i)) * (1 - fabs(v - j)) * texel[channel];
    }
    return sum / 255;
}

/* shading.h, word for word, for a plain surface. */
static double shaded(const scene *world, talus_vec3 eye, talus_vec3 look, double depth, int channel)
{
    const talus_surface *const surface = world->surface;
    const talus_look style = world->voxels->look;
    const talus_shading_constants shading = talus_surface_shading(surface, style, eye.z);
    if (isinf(depth)) {
        const talus_image *const sky = &surface->lighting.sky;
        const talus_vec3 d = talus_vec3_unit(look);
        if (style.no_sky || d.z <= 0)
            return shading.fog_colour[channel];
        return texture(sky, (0.5 + 0.5 * d.x / (1 + d.z)) * sky->width - 0.5,
                       (0.5 - 0.5 * d.y / (1 + d.z)) * sky->height - 0.5, channel);
    }
    const talus_vec3 at = talus_world_to_grid(world->terrain, talus_vec3_along(eye, look, depth));
    double map[4];
    for (int i = 0; i < 4; i++)
        map[i] =
            texture(&surface->lighting.light, at.x / surface->step_x, at.y / surface->step_y, i);
    if (style.no_shadows)
        map[1] = map[2] = 1;
    double ground = shading.untextured_albedo[channel];
    if (!style.no_texturing)
        ground = texture(&surface->albedo, at.x * surface->scale_u + surface->offset_u - 0.5,
                         at.y * surface->scale_v + surface->offset_v - 0.5, channel);
    if (!style.no_lighting)
        ground *= sqrt(shading.sky_light[channel] * map[2] +
                       shading.sun_light[channel] * map[0] * map[1]);
    const double clear = exp(-shading.fog_density * depth * talus_vec3_length(look));
    return fmin(shading.fog_colour[channel] + (ground - shading.fog_colour[channel]) * clear, 1);
}

/* The mean difference from shading.h, in grey levels. */
static double shading_error(const scene *world, talus_camera camera, talus_cast_settings settings)
{
    rendering drawn = draw(world, camera, settings);
    double sum = 0;
    int count = 0;
    for (int y = 0; y < camera.height; y += 7)
        for (int x = 0; x < camera.width; x += 3, count++) {
            const int pixel = y * camera.width + x, channel = count % 3;
            const talus_vec3 look = talus_view_ray(&drawn.view, x + 0.5, y + 0.5);
            sum += fabs(((const uint8_t *)&drawn.colours[pixel])[channel] -
                        255 * shaded(world, camera.position, look, drawn.depths[pixel], channel));
        }
    rendering_release(&drawn);
    return sum / count;
}

static void drape_waves(const scene *world, int side)
{
    talus_drape drape = {0};
    assert_true(talus_image_allocate(&drape.image, side, side, NULL));
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            drape.image.pixels[y * side + x] = (talus_rgba){
                (uint8_t)(110 + 60 * sin(x * 0.5)), (uint8_t)(110 + 60 * sin(y * 0.4)), 90, 255};
    assert_true(talus_surface_drape(world->surface, &drape, NULL));
    talus_image_release(&drape.image);
}

static void colours_follow_the_shading_model(void **state)
{
    (void)state;
    static const talus_look LOOKS[] = {{0},
                                       {.no_lighting = true},
                                       {.no_shadows = true, .no_fog = true},
                                       {.no_texturing = true, .no_sky = true}};
    for (int variant = 0; variant < 3; variant++) {
        scene world = scene_of(shaped_terrain(100, 129, hills), variant == 1 ? 65 : 0);
        if (variant == 2)
            drape_waves(&world, 700);
        else
            assert_true(talus_surface_set_colouring(world.surface, TALUS_COLOUR_HEIGHT, NULL));
        for (size_t i = 0; i < TALUS_COUNT(LOOKS); i++) {
            assert_true(talus_voxels_sync(world.voxels, LOOKS[i], NULL));
            /* So near that nothing is minified. */
            talus_camera camera = over_the_hills();
            camera.pitch = -70;
            camera.position.z = talus_terrain_height(world.terrain, -300, -400) + 15;
            assert_near(shading_error(&world, camera, DEFAULTS), 0, 1.2);
            camera.pitch = 50;
            assert_near(shading_error(&world, camera, DEFAULTS), 0, 1.2);
            if (!LOOKS[i].no_texturing)
                continue;
            camera = (talus_camera){{0, -3000, 2000}, 0, -33, 9, 200, 200}; /* through the fog */
            assert_near(shading_error(&world, camera, DEFAULTS), 0, 1.2);
            assert_near(shading_error(&world, camera, (talus_cast_settings){.no_filter = true}), 0,
                        3);
        }
        scene_release(&world);
    }
}

static void far_colours_do_not_shimmer(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(257, 257, hills), 0);
    drape_waves(&world, 2000);
    assert_true(talus_voxels_sync(world.voxels, (talus_look){.no_lighting = true}, NULL));
    talus_camera camera = {{0, -500, 1200}, .pitch = -70, .fov = 50, .width = 64, .height = 64};
    rendering before = draw(&world, camera, DEFAULTS);
    camera.position.x += 8; /* half a pixel, and half a wave of the drape */
    rendering after = draw(&world, camera, DEFAULTS);
    int change = 0;
    for (int pixel = 0; pixel < before.count; pixel++)
        change += abs(before.colours[pixel].r - after.colours[pixel].r);
    assert_near((double)change / before.count, 0, 4);
    rendering_release(&before);
    rendering_release(&after);
    scene_release(&world);
}

static void threads_vectors_and_depths_change_no_pixel(void **state)
{
    (void)state;
    talus_random random = {5};
    scene world = scene_of(random_terrain(&random, 700, 150), 0);
    for (int round = 0; round < 24; round++) {
        const talus_camera camera = random_camera(&random, world.terrain);
        talus_cast_settings settings = {.no_filter = round % 2,
                                        .columns = (talus_columns)(round % 3),
                                        .wrap = round % 5 == 0,
                                        .compute = {1, true}};
        const rendering plain = draw(&world, camera, settings);
        settings.compute = (talus_compute){.threads = 1 + round % 4};
        const rendering vectorised = draw(&world, camera, settings);
        assert_memory_equal(plain.colours, vectorised.colours,
                            (size_t)plain.count * sizeof(talus_rgba));
        memset(vectorised.colours, 0, (size_t)vectorised.count * sizeof(talus_rgba));
        assert_true(talus_caster_render(world.caster, world.voxels, &camera, &settings,
                                        vectorised.colours, NULL, NULL));
        assert_true(same_renderings(plain, vectorised));
    }
    scene_release(&world);
    skip_without_avx2();
}

static void vectors_change_no_pixel_on_foot_or_on_water(void **state)
{
    (void)state;
    talus_random random = {9};
    talus_terrain *const terrain = shaped_terrain(65, 65, hills);
    assert_true(talus_terrain_exaggerate(terrain, 3, NULL));
    assert_true(talus_terrain_set_sea(terrain, (talus_sea){TALUS_SEA_LEVEL, -20}, NULL));
    scene world = scene_of(terrain, 0);
    for (int round = 0; round < 12; round++) {
        if (round == 9) {
            drape_waves(&world, 100);
            assert_true(talus_voxels_sync(world.voxels, (talus_look){0}, NULL));
        }
        const double x = talus_random_real(&random, -300, 300),
                     y = talus_random_real(&random, -300, 300);
        const talus_camera camera = {{x, y, fmax(talus_terrain_height(terrain, x, y), -60) + 2},
                                     .heading = 77 * round,
                                     .pitch = -15,
                                     .fov = 30,
                                     .width = 120,
                                     .height = 80};
        assert_true(
            same_renderings(draw(&world, camera, (talus_cast_settings){.compute = {1, true}}),
                            draw(&world, camera, DEFAULTS)));
    }
    scene_release(&world);
    skip_without_avx2();
}

static void assert_same_levels(const talus_mipmap *a, const talus_mipmap *b)
{
    enum { LAST = TALUS_MIP_LEVELS - 1 };
    assert_int_equal(a->starts[LAST], b->starts[LAST]);
    const int count =
        a->starts[LAST] + talus_mip_stride(a->width, LAST) * talus_mip_side(a->height, LAST);
    assert_true(memcmp(a->texels, b->texels, (size_t)count * sizeof(uint32_t)) == 0);
}

static void assert_packed_afresh(const talus_voxels *voxels)
{
    talus_voxels *const fresh =
        talus_voxels_create(voxels->surface, &(talus_voxels_desc){.look = voxels->look}, NULL);
    require(fresh, "no voxels");
    assert_same_levels(&voxels->heights, &fresh->heights);
    assert_same_levels(&voxels->colours, &fresh->colours);
    assert_true(memcmp(&voxels->tiles, &fresh->tiles, sizeof fresh->tiles) == 0);
    talus_voxels_destroy(fresh);
}

static void edit_somewhere(talus_random *random, const scene *world)
{
    talus_terrain *const terrain = world->terrain;
    float heights[9 * 9];
    talus_region region = {.width = talus_random_int(random, 1, 9),
                           .height = talus_random_int(random, 1, 9)};
    const int columns = terrain->width - region.width, rows = terrain->height - region.height;
    region.column = talus_clampi(talus_random_int(random, -50, columns + 50), 0, columns);
    region.row = talus_clampi(talus_random_int(random, -50, rows + 50), 0, rows);
    for (size_t i = 0; i < TALUS_COUNT(heights); i++)
        heights[i] = (float)talus_random_real(random, -60, 70);
    assert_true(talus_terrain_edit(terrain, region, heights, NULL));
    talus_surface_sync(world->surface);
}

static void syncing_is_like_packing_afresh(void **state)
{
    (void)state;
    talus_random random = {6};
    for (int variant = 0; variant < 3; variant++) {
        scene world = scene_of(shaped_terrain(330 + variant, 258, hills), variant == 1 ? 200 : 0);
        for (int round = 0; round < 10; round++) {
            if (variant == 2 && round == 3)
                drape_waves(&world, 600);
            for (int edits = round == 8 ? TALUS_CHANGES_KEPT + 1 : 1; edits > 0; edits--)
                edit_somewhere(&random, &world);
            assert_true(
                talus_voxels_sync(world.voxels, (talus_look){.no_shadows = round > 6}, NULL));
            assert_packed_afresh(world.voxels);
        }
        scene_release(&world);
    }
}

static void the_next_sun_can_be_packed_ahead(void **state)
{
    (void)state;
    enum { SET, SET_AND_EDITED, DROPPED, DROPPED_AND_EDITED, CASES };
    talus_random random = {8};
    scene world = scene_of(shaped_terrain(90, 70, hills), 0);
    for (int outcome = 0; outcome < CASES; outcome++) {
        const talus_sun sun = {80 + 50 * outcome, 10};
        talus_lighting *const lighting = talus_lighting_bake(world.surface, sun, NULL);
        talus_voxels *const next = talus_voxels_create_lit(world.surface, lighting, NULL, NULL);
        require(next, "no voxels");
        if (outcome < DROPPED)
            assert_true(talus_surface_set_lighting(world.surface, lighting, NULL));
        else
            talus_lighting_destroy(lighting);
        if (outcome == SET_AND_EDITED || outcome == DROPPED_AND_EDITED)
            edit_somewhere(&random, &world);
        /* Flipping a bit before and after restores it only if the sync packs nothing. */
        uint32_t *const texel = next->colours.texels;
        *texel ^= outcome == SET;
        assert_true(talus_voxels_sync(next, (talus_look){0}, NULL));
        *texel ^= outcome == SET;
        assert_packed_afresh(next);
        talus_voxels_destroy(next);
    }
    scene_release(&world);
}

static void assert_refused(bool result, talus_error *error)
{
    assert_false(result);
    assert_int_equal(error->code, TALUS_ERROR_ARGUMENT);
    error->code = TALUS_OK;
}

static void null_handles_are_refused(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(9, 9, hills), 0);
    const talus_camera camera = {.width = 1, .height = 1};
    talus_rgba pixel;
    talus_error error = {0};
    assert_refused(talus_voxels_create(NULL, NULL, &error), &error);
    assert_refused(talus_voxels_create_lit(NULL, &world.surface->lighting, NULL, &error), &error);
    assert_refused(talus_voxels_create_lit(world.surface, NULL, NULL, &error), &error);
    assert_refused(talus_voxels_sync(NULL, (talus_look){0}, &error), &error);
    assert_refused(talus_caster_render(NULL, world.voxels, &camera, NULL, &pixel, NULL, &error),
                   &error);
    assert_refused(talus_caster_render(world.caster, NULL, &camera, NULL, &pixel, NULL, &error),
                   &error);
    assert_refused(
        talus_caster_render(world.caster, world.voxels, NULL, NULL, &pixel, NULL, &error), &error);
    assert_refused(talus_tilemap_load("world.txt", NULL, &error), &error);
    assert_refused(talus_tilemap_load(NULL, world.terrain, &error), &error);
    assert_true(talus_voxel_world_height(NULL, NULL, 0, 0) == 0);
    talus_voxels_destroy(NULL);
    talus_caster_destroy(NULL);
    talus_tilemap_destroy(NULL);
    scene_release(&world);
}

typedef struct second_view {
    scene world;
    rendering drawn;
} second_view;

static void draw_second_view(void *user)
{
    second_view *const view = user;
    view->drawn = draw(&view->world, over_the_hills(), DEFAULTS);
}

static void two_casters_share_one_terrain(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(129, 129, hills), 0);
    second_view other = {.world = {.voxels = world.voxels, .caster = talus_caster_create(NULL)}};
    talus_job *const job = talus_job_start(draw_second_view, &other, NULL);
    assert_non_null(job);
    const rendering drawn = draw(&world, over_the_hills(), DEFAULTS);
    talus_job_join(job);
    assert_true(same_renderings(drawn, other.drawn));
    talus_caster_destroy(other.world.caster);
    scene_release(&world);
}

static void wrong_arguments_are_refused(void **state)
{
    (void)state;
    scene world = scene_of(shaped_terrain(9, 9, hills), 0);
    talus_tilemap *const foreign = talus_tilemap_parse("4\n0", 3, 64, 64, NULL);
    const talus_cast_settings wrong[] = {{.range = -1}, {.range = NAN},       {.step = 1e-9},
                                         {.step = NAN}, {.tilemap = foreign}, {.columns = 3}};
    talus_camera camera = {.width = 1, .height = 1};
    talus_rgba pixel;
    talus_error error;
    for (size_t i = 0; i < TALUS_COUNT(wrong); i++) {
        error.code = TALUS_OK;
        assert_false(talus_caster_render(world.caster, world.voxels, &camera, &wrong[i], &pixel,
                                         NULL, &error));
        assert_int_equal(error.code, TALUS_ERROR_ARGUMENT);
    }
    assert_true(talus_caster_render(world.caster, world.voxels, &camera, NULL, &pixel, NULL, NULL));
    assert_false(talus_caster_render(world.caster, world.voxels, &camera, NULL, NULL, NULL, NULL));
    camera.pitch = 91;
    assert_false(
        talus_caster_render(world.caster, world.voxels, &camera, NULL, &pixel, NULL, NULL));
    talus_tilemap_destroy(foreign);
    scene_release(&world);
}

/* The linker sends the library's allocations here. */
static _Atomic int allocations;
void *__real_calloc(size_t count, size_t size);
void *__wrap_calloc(size_t count, size_t size);

void *__wrap_calloc(size_t count, size_t size)
{
    allocations++;
    return __real_calloc(count, size);
}

static void a_steady_frame_allocates_nothing(void **state)
{
    (void)state;
#ifdef _WIN32 /* OpenMP is linked statically there, so its own allocations would be counted */
    skip();
#endif
    talus_random random = {7};
    scene world = scene_of(random_terrain(&random, 80, 80), 0);
    rendering drawn = draw(&world, random_camera(&random, world.terrain), DEFAULTS);
    const int before = allocations;
    assert_true(before > 0);
    for (int round = 0; round < 20; round++) {
        const talus_camera camera = random_camera(&random, world.terrain);
        assert_true(talus_voxels_sync(world.voxels, (talus_look){0}, NULL));
        assert_true(talus_caster_render(world.caster, world.voxels, &camera, NULL, drawn.colours,
                                        drawn.depths, NULL));
    }
    assert_int_equal(allocations, before);
    rendering_release(&drawn);
    scene_release(&world);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(colours_follow_the_shading_model),
        cmocka_unit_test(far_colours_do_not_shimmer),
        cmocka_unit_test(threads_vectors_and_depths_change_no_pixel),
        cmocka_unit_test(vectors_change_no_pixel_on_foot_or_on_water),
        cmocka_unit_test(syncing_is_like_packing_afresh),
        cmocka_unit_test(the_next_sun_can_be_packed_ahead),
        cmocka_unit_test(two_casters_share_one_terrain),
        cmocka_unit_test(null_handles_are_refused),
        cmocka_unit_test(wrong_arguments_are_refused),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
