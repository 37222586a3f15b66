/* Times the mesher, ray casts and edits, each beside its baseline, and prints one line of JSON.
 *
 *   bench_roam FILE CELL_X CELL_Y ERROR */
#include "roam/pointer_bintree.h"
#include "support/support.h"
#include "terrain/stepping_ray.h"

#include "math/camera.h"
#include "platform/system.h"
#include "talus/camera.h"
#include "talus/surface.h"
#include "util/statistics.h"

#include <stdio.h>

enum { RUNS = 7, EDIT_SIDE = 64 };

static void report(const char *name, double value)
{
    printf(", \"%s\": %.5g", name, value);
}

static void time_whole_terrain(const talus_terrain *terrain, double error)
{
    double prepare = INFINITY, build = INFINITY, convert = INFINITY;
    size_t triangles = 0;
    for (int run = 0; run < RUNS; run++) {
        const double start = talus_now_ms();
        talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
        const double prepared = talus_now_ms();
        /* A new mesh each time, so that its memory is counted too, as the peer's is. */
        talus_mesh *const mesh = talus_mesh_create(tree, NULL);
        talus_mesh_update(mesh, NULL,
                          &(talus_limits){.variance = error, .max_count = TALUS_UNLIMITED}, NULL);
        const double built = talus_now_ms();
        talus_arrays arrays;
        require(talus_mesh_arrays(mesh, true, &arrays, NULL), "no arrays");
        convert = fmin(convert, talus_now_ms() - built);
        build = fmin(build, built - prepared);
        prepare = fmin(prepare, prepared - start);
        triangles = talus_mesh_describe(mesh).triangles;
        talus_mesh_destroy(mesh);
        talus_bintree_destroy(tree);
    }
    printf("{\"triangles\": %zu", triangles);
    report("prepare_ms", prepare);
    report("mesh_ms", build);
    report("arrays_ms", convert);
}

/* Flies the lap with the engine's mesher or, if `baseline` is given, with that. */
static void time_lap(const char *name, const talus_terrain *terrain, const talus_bintree *tree,
                     pointer_bintree *baseline, talus_limits limits)
{
    double times[TALUS_LAP_FRAMES], counts[TALUS_LAP_FRAMES];
    talus_mesh *const mesh = talus_mesh_create(tree, NULL);
    talus_camera camera = {0};
    limits.max_count = TALUS_UNLIMITED;
    limits = talus_limits_resolve(tree, &limits);
    for (int frame = 0; frame < TALUS_LAP_FRAMES; frame++) {
        talus_camera_lap(&camera, terrain, frame);
        const double start = talus_now_ms();
        if (baseline)
            pointer_bintree_mesh(baseline, &camera, &limits, false);
        else
            talus_mesh_update(mesh, &camera, &limits, NULL);
        times[frame] = talus_now_ms() - start;
        counts[frame] =
            (double)(baseline ? pointer_bintree_mesh(baseline, &camera, &limits, true).triangles
                              : talus_mesh_describe(mesh).triangles);
    }
    printf(", \"%s\": {\"triangles\": %.0f", name, talus_quantile(counts, TALUS_LAP_FRAMES, 0.5));
    report("median_ms", talus_quantile(times, TALUS_LAP_FRAMES, 0.5));
    report("p99_ms", talus_quantile(times, TALUS_LAP_FRAMES, 0.99));
    printf("}");
    talus_mesh_destroy(mesh);
}

/* Rays from the lap, in any direction across the picture and between two pitches. */
static void time_rays(const char *name, const talus_terrain *terrain, double lowest, double highest)
{
    enum { RAYS = 20000 };
    enum { ENGINE, STEPPING, GLANCING, WAYS };
    static talus_vec3 origins[RAYS], directions[RAYS];
    talus_random random = {1};
    for (int i = 0; i < RAYS; i++) {
        talus_camera camera = {0};
        talus_camera_lap(&camera, terrain, i * (double)TALUS_LAP_FRAMES / RAYS);
        camera.heading += talus_random_real(&random, -45, 45);
        camera.pitch = talus_random_real(&random, lowest, highest);
        origins[i] = camera.position;
        directions[i] = talus_view_of(&camera).forward;
    }
    double best[WAYS] = {INFINITY, INFINITY, INFINITY};
    int hits[WAYS];
    for (int run = 0; run < WAYS * RUNS; run++) {
        const int way = run % WAYS;
        const double start = talus_now_ms();
        hits[way] = 0;
        for (int i = 0; i < RAYS; i++)
            hits[way] += way == ENGINE ? talus_terrain_ray(terrain, origins[i], directions[i], NULL)
                                       : stepping_ray(terrain, origins[i], directions[i],
                                                      way == GLANCING) < INFINITY;
        best[way] = fmin(best[way], talus_now_ms() - start);
    }
    require(hits[ENGINE] == hits[STEPPING] && hits[ENGINE] == hits[GLANCING],
            "the ray casts disagree");
    printf(", \"%s\": {\"hits\": %d", name, hits[ENGINE]);
    report("ns", best[ENGINE] * 1e6 / RAYS);
    report("stepping_ns", best[STEPPING] * 1e6 / RAYS);
    report("glancing_ns", best[GLANCING] * 1e6 / RAYS);
    printf("}");
}

static void time_edits(talus_terrain *terrain, talus_bintree *tree)
{
    enum { EDITS = 21 };
    const double start = talus_now_ms();
    talus_surface *const surface = talus_surface_create(terrain, NULL, NULL);
    report("surface_ms", talus_now_ms() - start);
    double errors[EDITS], lights[EDITS];
    talus_random random = {2};
    const talus_vec3 extent = talus_terrain_extent(terrain);
    for (int i = 0; i < EDITS; i++) {
        const double x = extent.x * talus_random_real(&random, -0.4, 0.4);
        const double y = extent.y * talus_random_real(&random, -0.4, 0.4);
        const double radius = EDIT_SIDE / 2.0 * fmax(terrain->cell_x, terrain->cell_y);
        const double begun = talus_now_ms();
        talus_terrain_crater(terrain, x, y, radius, extent.z / 30, NULL);
        talus_bintree_sync(tree);
        errors[i] = talus_now_ms() - begun;
        talus_surface_sync(surface);
        lights[i] = talus_now_ms() - begun - errors[i];
    }
    report("edit_errors_ms", talus_quantile(errors, EDITS, 0.5));
    report("edit_surface_ms", talus_quantile(lights, EDITS, 0.5));
    talus_surface_destroy(surface);
}

int main(int count, char **words)
{
    require(count == 5, "usage: bench_roam FILE CELL_X CELL_Y ERROR");
    talus_error error;
    talus_terrain *const terrain = talus_terrain_load(
        &(talus_load_desc){
            .path = words[1], .cell_x = strtod(words[2], NULL), .cell_y = strtod(words[3], NULL)},
        &error);
    require(terrain, "%s", error.message);
    time_whole_terrain(terrain, strtod(words[4], NULL));

    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    pointer_bintree *const baseline = pointer_bintree_create(terrain);
    const talus_limits by_height = {.variance = strtod(words[4], NULL),
                                    .distance = 64 * terrain->cell_x};
    time_lap("lap", terrain, tree, NULL, by_height);
    time_lap("plain_lap", terrain, tree, baseline, by_height);
    pointer_bintree_destroy(baseline);

    talus_limits by_pixels = {.variance = TALUS_OFF, .distance = TALUS_OFF, .pixel_error = 0.5};
    time_lap("fifo_lap", terrain, tree, NULL, by_pixels);
    by_pixels.queue = TALUS_QUEUE_PRIORITY;
    time_lap("priority_lap", terrain, tree, NULL, by_pixels);

    time_rays("picking_rays", terrain, -40, 0);
    time_rays("long_rays", terrain, -5, -1);
    time_edits(terrain, tree);
    printf("}\n");
    talus_bintree_destroy(tree);
    talus_terrain_destroy(terrain);
    return 0;
}
