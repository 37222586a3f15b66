/* Mesh times on the lap of a paged terrain, beside those of a resident one with as many triangles.
 *
 *     bench_paged_mesh RESIDENT CELL_X CELL_Y PAGED [FRAMES]
 *
 * A frame is one update, which takes in pages, asks for more and meshes. One thread reads the
 * pages, and the next frame waits for it. Paged ground is curved, as it is by default. */
#include "support/support.h"

#include "platform/system.h"
#include "talus/camera.h"
#include "talus/mesh.h"
#include "talus/paged.h"
#include "util/statistics.h"

#include <stdio.h>

enum { MEMORY = 700 << 20, EARTH_RADIUS = 6371000 };

typedef struct lap {
    const talus_terrain *terrain;
    const talus_paged *paged; /* NULL if resident */
    talus_mesh *mesh;
    double times[TALUS_LAP_FRAMES], counts[TALUS_LAP_FRAMES], splits[TALUS_LAP_FRAMES];
} lap;

static bool fly(lap *l, int frame, const talus_limits *limits)
{
    /* The resident terrain is smaller, and needs a larger picture to want as many triangles. */
    talus_camera camera =
        l->paged ? (talus_camera){0} : (talus_camera){.width = 5120, .height = 2880};
    talus_camera_lap(&camera, l->terrain, frame);
    const double start = talus_now_ms();
    require(talus_mesh_update(l->mesh, &camera, limits, NULL), "no mesh");
    l->times[frame] = talus_now_ms() - start;
    l->counts[frame] = (double)talus_mesh_describe(l->mesh).triangles;
    l->splits[frame] = (double)talus_mesh_describe(l->mesh).splits;
    return talus_paged_describe(l->paged).pending > 0 &&
           talus_paged_wait(l->paged, (talus_progress){0}, NULL);
}

static double report(const char *name, lap *l, int frames)
{
    const double median = talus_quantile(l->times, (size_t)frames, 0.5);
    printf(
        "  %-9s %6.0f triangles, %6.0f splits, median %.2f ms, 99th percentile %.2f times that\n",
        name, talus_quantile(l->counts, (size_t)frames, 0.5),
        talus_quantile(l->splits, (size_t)frames, 0.5), median,
        talus_quantile(l->times, (size_t)frames, 0.99) / median);
    return median;
}

int main(int count, char **words)
{
    require(count >= 5, "usage: bench_paged_mesh RESIDENT CELL_X CELL_Y PAGED [FRAMES]");
    const int frames = count > 5 ? (int)strtol(words[5], NULL, 10) : TALUS_LAP_FRAMES;
    require(frames > 0 && frames <= TALUS_LAP_FRAMES, "a lap has %d frames", TALUS_LAP_FRAMES);
    talus_error error;
    talus_terrain *const terrain = talus_terrain_load(
        &(talus_load_desc){
            .path = words[1], .cell_x = strtod(words[2], NULL), .cell_y = strtod(words[3], NULL)},
        &error);
    talus_loaded loaded;
    const talus_paging paging = {sizeof paging, .mode = TALUS_PAGING_ON, .memory = MEMORY};
    require(terrain &&
                talus_load_or_page(&(talus_load_desc){.path = words[4], .compute.threads = 1}, NULL,
                                   &paging, &loaded, &error),
            "%s", error.message);
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    talus_bintree *const paged_tree = talus_bintree_create_paged(loaded.paged, NULL, NULL);
    for (talus_queue queue = 0; queue <= TALUS_QUEUE_PRIORITY; queue++) {
        static lap resident, paged;
        resident = (lap){terrain, .mesh = talus_mesh_create(tree, NULL)};
        paged = (lap){talus_paged_overview(loaded.paged), loaded.paged,
                      .mesh = talus_mesh_create(paged_tree, NULL)};
        talus_mesh_set_curvature(paged.mesh, EARTH_RADIUS);
        talus_limits limits = {.pixel_error = TALUS_AUTO, .queue = queue};
        while (fly(&paged, 0, &limits))
            continue;
        fly(&resident, 0, &limits);
        /* In turns, so that both find the caches as the readers and the other leave them. */
        for (int frame = 0; frame < frames; frame++) {
            fly(&paged, frame, &limits);
            talus_limits as_many = limits;
            as_many.max_count = (size_t)paged.counts[frame];
            fly(&resident, frame, &as_many);
        }
        printf("%s:\n", queue == TALUS_QUEUE_FIFO ? "fifo" : "priority");
        const double ratio = report("paged", &paged, frames);
        printf("  paged takes %.2f times as long\n", ratio / report("resident", &resident, frames));
        talus_mesh_destroy(resident.mesh);
        talus_mesh_destroy(paged.mesh);
    }
    talus_bintree_destroy(paged_tree);
    talus_bintree_destroy(tree);
    talus_paged_destroy(loaded.paged);
    talus_terrain_destroy(terrain);
    return 0;
}
