/* Times the generator and the surface: bench_look [HEIGHT_FILE]
 * Without a file it uses generated mountains of 2049 a side. */
#include "graphics/surface/bake.h"
#include "math/random.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "talus/generate.h"
#include "talus/surface.h"
#include "terrain/terrain.h"

#include <stdio.h>
#include <stdlib.h>

enum { RUNS = 7, EDITS = 100, EDIT_SIDE = 64 };

static void exit_unless(bool succeeded, const talus_error *error)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", error->message);
        exit(EXIT_FAILURE);
    }
}

static talus_terrain *generate(int side)
{
    talus_error error;
    talus_terrain *const terrain =
        talus_terrain_generate(&(talus_generate_desc){.width = side, .seed = 1}, &error);
    exit_unless(terrain, &error);
    return terrain;
}

static talus_surface *bake(const talus_terrain *terrain, talus_compute compute)
{
    talus_error error;
    talus_surface *const surface =
        talus_surface_create(terrain, &(talus_surface_desc){.compute = compute}, &error);
    exit_unless(surface, &error);
    return surface;
}

static double time_generating(int side)
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start = talus_now_ms();
        talus_terrain_destroy(generate(side));
        best = talus_min(best, talus_now_ms() - start);
    }
    return best;
}

static double time_baking(const talus_terrain *terrain, talus_compute compute)
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        const double start = talus_now_ms();
        talus_surface_destroy(bake(terrain, compute));
        best = talus_min(best, talus_now_ms() - start);
    }
    return best;
}

static double time_materials(talus_compute compute)
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        talus_image tiles;
        talus_error error;
        const double start = talus_now_ms();
        exit_unless(talus_bake_materials(&tiles, compute, &error), &error);
        best = talus_min(best, talus_now_ms() - start);
        talus_image_release(&tiles);
    }
    return best;
}

static void dig(talus_terrain *terrain, talus_random *random)
{
    const int side = talus_mini(EDIT_SIDE, talus_mini(terrain->width, terrain->height));
    const talus_region region = {talus_random_int(random, 0, terrain->width - side),
                                 talus_random_int(random, 0, terrain->height - side), side, side};
    const talus_height_view view = talus_terrain_heights(terrain);
    float heights[EDIT_SIDE * EDIT_SIDE];
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            heights[y * side + x] = talus_height_at(&view, region.column + x, region.row + y) -
                                    (float)(200 * sin(M_PI * x / side) * sin(M_PI * y / side));
    talus_error error;
    exit_unless(talus_terrain_edit(terrain, region, heights, &error), &error);
}

/* The mean, so that it counts any edit that has everything baked again. */
static double time_syncing(talus_terrain *terrain)
{
    talus_surface *const surface = bake(terrain, (talus_compute){0});
    talus_random random = {1};
    double total = 0;
    for (int edit = 0; edit < EDITS; edit++) {
        dig(terrain, &random);
        const double start = talus_now_ms();
        talus_surface_sync(surface);
        total += talus_now_ms() - start;
    }
    talus_surface_destroy(surface);
    return total / EDITS;
}

int main(int count, char **arguments)
{
    talus_error error;
    talus_terrain *const small = generate(1025);
    talus_terrain *const large =
        count > 1 ? talus_terrain_load(&(talus_load_desc){.path = arguments[1]}, &error)
                  : generate(2049);
    exit_unless(large, &error);
    printf("generate 1025x1025 mountains     %7.1f ms\n", time_generating(1025));
    printf("bake their surface               %7.1f ms\n", time_baking(small, (talus_compute){0}));
    printf("  its material tiles             %7.1f ms\n", time_materials((talus_compute){0}));
    const double whole = time_baking(large, (talus_compute){0});
    printf("bake a surface of %5dx%-5d    %7.1f ms\n", large->width, large->height, whole);
    printf("  on one thread, without AVX2    %7.1f ms\n",
           time_baking(large, (talus_compute){.threads = 1, .no_simd = true}));
    const double edit = time_syncing(large);
    printf("follow a 64x64 edit              %7.1f ms, 1/%.0f of the whole\n", edit, whole / edit);
    talus_terrain_destroy(small);
    talus_terrain_destroy(large);
    return EXIT_SUCCESS;
}
