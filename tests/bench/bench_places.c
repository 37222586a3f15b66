/* Times the camera presets, the conversion of degrees and a profile, in processor time. It prints
 * one line of JSON. With SIDE, the ground is mirrored out to that many samples, and has no degrees.
 *
 *     bench_places FILE [SIDE] */
#include "support/support.h"

#include "support/mirror.h"
#include "talus/talus.h"
#include "util/memory.h"
#include "util/statistics.h"

#include <stdio.h>
#include <time.h>

enum { POINTS = 100000, RUNS = 9 };
enum job { FIRST_VIEW, FRAME, PROFILE, TO_DEGREES, FROM_DEGREES, PROBE, GRABS, JOBS };

/* At every tenth pixel each way of a low view, where rays are long: 9,216 in all. */
static void grab_all(const talus_terrain *terrain)
{
    talus_camera camera = {.width = 1280, .height = 720};
    talus_camera_lap(&camera, terrain, 0);
    for (int y = 0; y < camera.height; y += 10)
        for (int x = 0; x < camera.width; x += 10)
            talus_camera_grab(&camera, terrain, NULL, (talus_vec2){x, y});
}

static void run(enum job job, const talus_terrain *terrain, talus_vec2 *world,
                talus_lat_lon *degrees)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const talus_profile_desc diagonal = {
        sizeof diagonal, {-extent.x / 2, -extent.y / 2}, {extent.x / 2, extent.y / 2}, 0};
    talus_camera camera = {.pitch = -40};
    talus_profile profile = {0};
    if (job == FIRST_VIEW)
        talus_camera_first_view(&camera, terrain);
    else if (job == FRAME)
        talus_camera_frame(&camera, terrain);
    else if (job == GRABS)
        grab_all(terrain);
    else if (job == PROFILE)
        talus_profile_measure(terrain, &diagonal, &profile, NULL);
    else if (job == TO_DEGREES)
        talus_terrain_to_degrees(terrain, world, POINTS, degrees, NULL);
    else if (job == FROM_DEGREES)
        talus_terrain_from_degrees(terrain, degrees, POINTS, world, NULL);
    else
        talus_terrain_probe(terrain, 0, 0, &(talus_probe){0}, NULL);
    talus_profile_release(&profile);
}

int main(int count, char **words)
{
    static const char *const NAMES[JOBS] = {"first_view",   "frame", "profile", "to_degrees",
                                            "from_degrees", "probe", "grabs"};
    require(count == 2 || count == 3, "usage: bench_places FILE [SIDE]");
    talus_error error;
    talus_terrain *terrain = talus_terrain_load(&(talus_load_desc){.path = words[1]}, &error);
    if (terrain && count == 3) {
        talus_terrain *const small = terrain;
        terrain = mirror_out(small, (int)strtol(words[2], NULL, 10));
        talus_terrain_destroy(small);
    }
    talus_vec2 *const world = talus_allocate(POINTS, sizeof *world, &error);
    talus_lat_lon *const degrees = talus_allocate(POINTS, sizeof *degrees, &error);
    require(terrain && world && degrees, "%s", error.message);
    const talus_vec3 extent = talus_terrain_extent(terrain);
    talus_random random = {1};
    for (int i = 0; i < POINTS; i++)
        world[i] = (talus_vec2){extent.x * talus_random_real(&random, -0.5, 0.5),
                                extent.y * talus_random_real(&random, -0.5, 0.5)};
    printf("{\"points\": %d", POINTS);
    for (enum job job = 0; job < JOBS; job++) {
        double times[RUNS];
        for (int i = 0; i < RUNS; i++) {
            const clock_t start = clock();
            run(job, terrain, world, degrees);
            times[i] = 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC;
        }
        printf(", \"%s_ms\": %.2f", NAMES[job], talus_quantile(times, RUNS, 0.5));
    }
    printf("}\n");
    free(degrees);
    free(world);
    talus_terrain_destroy(terrain);
    return 0;
}
