/* Times the loading of points beside gdal_translate and gdal_grid, which must be on the path:
 *     bench_load [SCRATCH_FOLDER]
 * It writes about 400 MB there, and removes them. */
#include "math/random.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "talus/load.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUNS = 3, MILLION = 1000000 };

extern char **environ;

static char POINTS[] = "bench_points.csv", LAYER[] = "bench_points.vrt";

static void insist(bool succeeded, const char *otherwise)
{
    if (!succeeded) {
        fprintf(stderr, "bench_load: %s\n", otherwise);
        exit(EXIT_FAILURE);
    }
}

/* A square of 30 km, as a lattice of `side` by `side` points, or as many at random. */
static void write_points(int side, bool scattered)
{
    FILE *const stream = fopen(POINTS, "w");
    insist(stream, "cannot write the points");
    fputs("x,y,z\n", stream);
    talus_random random = {1};
    const double step = round(30000.0 / side);
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++) {
            const double x = scattered ? talus_random_real(&random, 0, 30000) : column * step;
            const double y = scattered ? talus_random_real(&random, 0, 30000) : row * step;
            fprintf(stream, "%.2f,%.2f,%.2f\n", 400000 + x, 4030000 - y,
                    1500 + 600 * sin(x / 2100) * cos(y / 1700) + 80 * sin((x + y) / 260));
        }
    insist(fclose(stream) == 0, "cannot write the points");
}

/* Each run has a process of its own, as GDAL's do, so that none inherits a warm heap. */
static double time_talus(int grid)
{
    double best = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        fflush(stdout);
        const double start = talus_now_ms();
        const pid_t child = fork();
        if (child == 0) {
            talus_error error;
            insist(talus_terrain_load(&(talus_load_desc){.path = POINTS, .grid = grid}, &error),
                   error.message);
            _exit(EXIT_SUCCESS);
        }
        int status;
        insist(child > 0 && waitpid(child, &status, 0) == child && status == 0, "a load failed");
        best = talus_min(best, talus_now_ms() - start);
    }
    return best;
}

static double time_program(char *const *words, int runs)
{
    double best = INFINITY;
    for (int run = 0; run < runs; run++) {
        const double start = talus_now_ms();
        pid_t child;
        int status;
        insist(posix_spawnp(&child, words[0], NULL, NULL, words, environ) == 0 &&
                   waitpid(child, &status, 0) == child && status == 0,
               "GDAL's programs are missing, or failed");
        best = talus_min(best, talus_now_ms() - start);
    }
    return best;
}

static double time_gdal_translate(void)
{
    return time_program((char *[]){"gdal_translate", "-q", POINTS, "/vsimem/out.tif", NULL}, RUNS);
}

/* It takes so long that one run is enough. */
static double time_gdal_grid(void)
{
    FILE *const stream = fopen(LAYER, "w");
    insist(stream, "cannot write the layer");
    fprintf(stream,
            "<OGRVRTDataSource><OGRVRTLayer name='bench_points'><SrcDataSource>%s</SrcDataSource>"
            "<GeometryField encoding='PointFromColumns' x='x' y='y' z='z'/>"
            "</OGRVRTLayer></OGRVRTDataSource>\n",
            POINTS);
    fclose(stream);
    /* With a radius of 0 it spends no time on the samples outside the points' hull. */
    return time_program((char *[]){"gdal_grid", "-q", "-a", "linear:radius=0", "-outsize", "1000",
                                   "1000", "-ot", "Float32", LAYER, "/vsimem/out.tif", NULL},
                        1);
}

static void compare(const char *job, double ours, const char *peer, double theirs)
{
    printf("%-34s %7.0f ms; %s %.0f ms: %.1f times as fast\n", job, ours, peer, theirs,
           theirs / ours);
}

static void report_growth(const char *job, double large, double small)
{
    printf("%-34s %7.0f ms: %.1f times as long\n", job, large, large / small);
}

int main(int argc, char **argv)
{
    insist(argc < 2 || chdir(argv[1]) == 0, "cannot enter that folder");
    const int side = (int)sqrt(MILLION), large_side = (int)sqrt(10.0 * MILLION);
    write_points(side, false);
    const double lattice = time_talus(0);
    compare("1 million on a lattice", lattice, "gdal_translate", time_gdal_translate());
    write_points(large_side, false);
    report_growth("10 million on a lattice", time_talus(0), lattice);

    write_points(side, true);
    const double scattered = time_talus(side);
    compare("1 million scattered, to 1000x1000", scattered, "gdal_grid", time_gdal_grid());
    write_points(large_side, true);
    report_growth("10 million scattered, to 3162x3162", time_talus(large_side), scattered);
    remove(POINTS);
    remove(LAYER);
    return EXIT_SUCCESS;
}
