/* Prepares and flies over a height file, and over the same ground mirrored out to SIDE samples, at
 * the same budget and the same speed in cells. It prints one line of JSON for each.
 *
 *     bench_scale FILE SIDE */
#include "support/support.h"

#include "platform/system.h"
#include "support/mirror.h"
#include "talus/camera.h"
#include "talus/talus.h"
#include "util/statistics.h"

#include <stdio.h>
#include <sys/resource.h>

/* The path is the lap of `course`. */
static void measure(const talus_terrain *terrain, const talus_terrain *course)
{
    const double start = talus_now_ms();
    talus_bintree *const tree = talus_bintree_create(terrain, NULL, NULL);
    const double prepare_ms = talus_now_ms() - start, samples = (double)talus_sample_count(terrain);
    printf("{\"side\": %d, \"prepare_ms\": %.1f, \"ns_a_sample_and_level\": %.3f", terrain->width,
           prepare_ms, prepare_ms * 1e6 / samples / (2 * log2(terrain->width - 1)));
    for (talus_queue queue = TALUS_QUEUE_FIFO; queue <= TALUS_QUEUE_PRIORITY; queue++) {
        talus_mesh *const mesh = talus_mesh_create(tree, NULL);
        const talus_limits limits = {
            .variance = TALUS_EXACT, .distance = TALUS_OFF, .queue = queue};
        double times[TALUS_LAP_FRAMES];
        for (int frame = 0; frame < TALUS_LAP_FRAMES; frame++) {
            talus_camera camera = {0};
            talus_camera_lap(&camera, course, frame);
            const double begun = talus_now_ms();
            talus_mesh_update(mesh, &camera, &limits, NULL);
            times[frame] = talus_now_ms() - begun;
        }
        printf(", \"%s_ms\": %.2f", queue == TALUS_QUEUE_FIFO ? "fifo" : "priority",
               talus_quantile(times, TALUS_LAP_FRAMES, 0.5));
        talus_mesh_destroy(mesh);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf(", \"peak_bytes_a_sample\": %.2f}\n", (double)usage.ru_maxrss * 1024 / samples);
    talus_bintree_destroy(tree);
}

int main(int count, char **words)
{
    require(count == 3, "usage: bench_scale FILE SIDE");
    talus_error error;
    talus_terrain *const small = talus_terrain_load(&(talus_load_desc){.path = words[1]}, &error);
    require(small, "%s", error.message);
    measure(small, small);
    talus_terrain *const large = mirror_out(small, (int)strtol(words[2], NULL, 10));
    measure(large, small);
    talus_terrain_destroy(large);
    talus_terrain_destroy(small);
    return 0;
}
