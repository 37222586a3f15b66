#include "surface/fixtures.h"

#include <string.h>

static talus_rgba sky_towards(talus_image sky, double x, double y, double z)
{
    const double u = 0.5 + 0.4999 * x / (1 + z), v = 0.5 - 0.4999 * y / (1 + z);
    return sky.pixels[(int)(v * sky.height) * sky.width + (int)(u * sky.width)];
}

static void the_sky_shows_the_sun_and_meets_the_fog(void **state)
{
    (void)state;
    for (int elevation = -90; elevation <= 90; elevation += 20) {
        const talus_sun sun = {70 + elevation, elevation};
        const talus_shading_constants shading = talus_shading_at(NULL, sun, (talus_look){0}, 0);
        talus_image sky;
        require(talus_sky_bake(&sky, sun, NULL, NULL), "no sky");
        for (int step = 0; step < 63; step++) {
            const talus_rgba horizon = sky_towards(sky, sin(step * 0.1), cos(step * 0.1), 0);
            assert_near(horizon.r, 255 * shading.fog_colour[0], 2);
            assert_near(horizon.b, 255 * shading.fog_colour[2], 2);
        }
        const float *const to = shading.to_sun;
        if (elevation > 0)
            assert_in_range(sky_towards(sky, to[0], to[1], to[2]).r, 253, 255);
        else
            assert_in_range(sky_towards(sky, 0, 0, 1).g, 1, 100);
        talus_image_release(&sky);
    }
}

static void the_sun_reddens_and_sets(void **state)
{
    (void)state;
    const talus_shading_constants noon =
        talus_shading_at(NULL, (talus_sun){90, 60}, (talus_look){0}, 0);
    const talus_shading_constants dusk =
        talus_shading_at(NULL, (talus_sun){90, 3}, (talus_look){0}, 0);
    const talus_shading_constants night =
        talus_shading_at(NULL, (talus_sun){90, -20}, (talus_look){0}, 0);
    assert_near(noon.to_sun[0], 0.5, 1e-6);
    assert_true(noon.sun_light[2] > 0.7F * noon.sun_light[0]);
    assert_true(dusk.sun_light[2] < 0.4F * dusk.sun_light[0]);
    assert_near(night.sun_light[0], 0, 0);
    assert_true(night.sky_light[2] > 0 && night.sky_light[2] < dusk.sky_light[2]);
}

static void the_fog_follows_the_size_of_the_terrain_and_thins_above_it(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(301, 101, peak);
    const talus_sun sun = {0, 30};
    const double on_summit = talus_shading_at(terrain, sun, (talus_look){0}, 1000).fog_density;
    assert_near(1 - exp(-on_summit * 3000), 0.42, 0.01);
    assert_near(talus_shading_at(terrain, sun, (talus_look){0}, 0).fog_density, on_summit, 0);
    assert_true(talus_shading_at(terrain, sun, (talus_look){0}, 4000).fog_density < on_summit / 2);
    assert_near(talus_shading_at(terrain, sun, (talus_look){.no_fog = true}, 0).fog_density, 0, 0);
    talus_terrain_destroy(terrain);
}

static void the_detail_texture_is_even_and_has_no_seam(void **state)
{
    (void)state;
    enum { SIDE = TALUS_DETAIL_SIDE };
    talus_terrain *const terrain = shaped_terrain(2, 2, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    const talus_image detail = talus_surface_describe(surface).detail;
    const uint8_t(*const texels)[SIDE][4] = (const uint8_t(*)[SIDE][4])detail.pixels;
    for (int channel = 0; channel < 4; channel++) {
        double sum = 0, steps = 0, seam = 0;
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                const int here = texels[y][x][channel];
                const int across = abs(here - texels[y][(x + 1) % SIDE][channel]);
                const int down = abs(here - texels[(y + 1) % SIDE][x][channel]);
                sum += here;
                steps += across + down;
                seam += (x == SIDE - 1) * across + (y == SIDE - 1) * down;
            }
        assert_near(sum / SIDE / SIDE, 128, 0.5);
        assert_near(seam * SIDE / steps, 1, 0.3);
    }
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void material_tiles_are_even_and_have_no_seam(void **state)
{
    (void)state;
    enum { SIDE = TALUS_MATERIAL_SIDE, PITCH = SIDE + 1 };
    talus_terrain *const terrain = shaped_terrain(2, 2, peak);
    talus_surface *const surface = surface_of(terrain, (talus_surface_desc){0});
    talus_surface *const serial = surface_of(terrain, (talus_surface_desc){.compute = {1, true}});
    talus_rgba *const pixels = talus_surface_materials(surface).tiles.pixels;
    assert_true(memcmp(pixels, talus_surface_materials(serial).tiles.pixels,
                       sizeof *pixels * PITCH * PITCH * TALUS_MATERIAL_COUNT) == 0);
    const uint8_t(*const tiles)[PITCH][PITCH][4] = (const uint8_t(*)[PITCH][PITCH][4])pixels;
    for (int material = 0; material < TALUS_MATERIAL_COUNT; material++)
        for (int channel = 0; channel < 4; channel++) {
            double sum = 0, steps = 0, seam = 0;
            for (int y = 0; y < SIDE; y++)
                for (int x = 0; x < SIDE; x++) {
                    const int here = tiles[material][y][x][channel];
                    const int across = abs(here - tiles[material][y][x + 1][channel]);
                    const int down = abs(here - tiles[material][y + 1][x][channel]);
                    sum += here;
                    steps += across + down;
                    seam += (x == SIDE - 1) * across + (y == SIDE - 1) * down;
                }
            assert_near(sum / SIDE / SIDE, 128, channel == 3 ? 5 : 1);
            assert_true(seam * SIDE <= 1.5 * steps);
        }
    talus_surface_destroy(serial);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
}

static void layers_reach_from_the_maps_down_to_a_centimetre(void **state)
{
    (void)state;
    talus_terrain *const terrain = shaped_terrain(33, 33, peak);
    for (int max_side = 9; max_side <= 33; max_side = 2 * max_side - 1) {
        talus_surface *const surface =
            surface_of(terrain, (talus_surface_desc){.max_side = max_side});
        const talus_materials materials = talus_surface_materials(surface);
        assert_near(materials.map_texel, 320.0 / (max_side - 1), 0);
        assert_true(materials.texel <= materials.map_texel / 2 &&
                    materials.texel > materials.map_texel / 8);
        assert_near(materials.texel / pow(4, materials.layers - 1), 1.0 / 128, 0);
        talus_surface_destroy(surface);
    }
    assert_null(talus_surface_materials(NULL).tiles.pixels);
    talus_terrain_destroy(terrain);
}

static void the_tree_stands_on_the_middle_of_its_bottom_edge(void **state)
{
    (void)state;
    talus_image tree;
    require(talus_tree_bake(&tree, NULL), "no tree");
    const talus_rgba *const bottom = tree.pixels + (ptrdiff_t)(tree.height - 1) * tree.width;
    assert_int_equal(bottom[tree.width / 2].a, 255);
    assert_int_equal(bottom[tree.width / 4].a, 0);
    int leaves = 0;
    for (int k = 0; k < tree.width * tree.height; k++)
        leaves += tree.pixels[k].a == 255 && tree.pixels[k].g > tree.pixels[k].r;
    assert_in_range(100 * leaves / (tree.width * tree.height), 25, 60);
    talus_image_release(&tree);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sky_shows_the_sun_and_meets_the_fog),
        cmocka_unit_test(the_sun_reddens_and_sets),
        cmocka_unit_test(the_fog_follows_the_size_of_the_terrain_and_thins_above_it),
        cmocka_unit_test(the_detail_texture_is_even_and_has_no_seam),
        cmocka_unit_test(material_tiles_are_even_and_have_no_seam),
        cmocka_unit_test(layers_reach_from_the_maps_down_to_a_centimetre),
        cmocka_unit_test(the_tree_stands_on_the_middle_of_its_bottom_edge),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
