/* Meshes a height file as a TIN, and prints one line of JSON with the best times of several runs.
 * TRIANGLES is a budget, or 0 for none. With SIDE, the ground is first mirrored out to that size.
 *
 *     bench_tin FILE ERROR [TRIANGLES [THREADS [SIDE]]] */
#include "support/support.h"

#include "platform/system.h"
#include "support/mirror.h"
#include "talus/talus.h"

#include <stdio.h>
#include <sys/resource.h>
#include <time.h>

enum { RUNS = 3 };

static double argument(int count, char **words, int index)
{
    return index < count ? strtod(words[index], NULL) : 0;
}

int main(int count, char **words)
{
    require(count >= 3, "usage: bench_tin FILE ERROR [TRIANGLES [THREADS [SIDE]]]");
    talus_error error;
    talus_terrain *terrain = talus_terrain_load(&(talus_load_desc){.path = words[1]}, &error);
    require(terrain, "%s", error.message);
    if (count > 5) {
        talus_terrain *const small = terrain;
        terrain = mirror_out(small, (int)argument(count, words, 5));
        talus_terrain_destroy(small);
    }
    const talus_tin_desc desc = {.size = sizeof desc,
                                 .error = argument(count, words, 2),
                                 .max_triangles = (size_t)argument(count, words, 3),
                                 .compute = {.threads = (int)argument(count, words, 4)}};
    double wall_ms = INFINITY, cpu_ms = INFINITY;
    talus_tin_info info = {0};
    for (int run = 0; run < RUNS; run++) {
        const double start = talus_now_ms();
        const clock_t cpu_start = clock();
        talus_tin *const tin = talus_tin_create(terrain, &desc, &error);
        require(tin, "%s", error.message);
        wall_ms = fmin(wall_ms, talus_now_ms() - start);
        cpu_ms = fmin(cpu_ms, 1e3 * (double)(clock() - cpu_start) / CLOCKS_PER_SEC);
        info = talus_tin_describe(tin);
        talus_tin_destroy(tin);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    const double samples = (double)talus_sample_count(terrain);
    printf(
        "{\"samples\": %.0f, \"triangles\": %zu, \"error\": %.9g, \"ms\": %.1f, \"cpu_ms\": %.1f, "
        "\"peak_bytes_a_sample\": %.2f}\n",
        samples, info.triangles, info.error, wall_ms, cpu_ms,
        (double)usage.ru_maxrss * 1024 / samples);
    talus_terrain_destroy(terrain);
    return 0;
}
