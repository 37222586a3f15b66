/* Times Talus's own share of drawing 100,000 points: bench_tracks HEIGHT_FILE
 * The terrain must have degrees. It flies the benchmark lap at 1280x720, and then looks at the
 * whole terrain from above. It writes bench_tracks.json in the working folder, and draws nothing.
 */
#include "game/game.h"
#include "game/hud/marks.h"
#include "game/interpreter.h"
#include "game/parameters.h"
#include "game/render.h"
#include "graphics/polylines.h"
#include "math/random.h"
#include "math/scalar.h"
#include "talus/camera.h"
#include "talus/georeference.h"
#include "util/statistics.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { POINTS = 100000, FRAMES = 100 };
enum shape { WALK, SPIRAL, MARKS, SHAPES };

static const char PATH[] = "bench_tracks.json";

static void exit_unless(bool succeeded, const char *message)
{
    if (!succeeded) {
        fprintf(stderr, "%s\n", message);
        exit(EXIT_FAILURE);
    }
}

/* Processor time, which other programs do not add to. */
static double thread_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* The walk has steps of a 15,000th of the terrain, and the spiral has 20 turns that fill it. */
static void write_shape(const talus_terrain *terrain, enum shape shape)
{
    FILE *const file = fopen(PATH, "w");
    exit_unless(file, "cannot write in this folder");
    const talus_vec3 extent = talus_terrain_extent(terrain);
    talus_random random = {1};
    fprintf(file, "{\"type\": \"%s\", \"coordinates\": [",
            shape == MARKS ? "MultiPoint" : "LineString");
    double x = 0, y = 0, heading = 0;
    for (int i = 0; i < POINTS; i++) {
        const double share = (double)i / POINTS;
        heading += talus_random_int(&random, -100, 100) / 1000.0 + (hypot(x, y) > 0.45 ? 0.02 : 0);
        x = shape == SPIRAL ? 0.48 * share * sin(40 * M_PI * share) : x + sin(heading) / 15000;
        y = shape == SPIRAL ? 0.48 * share * cos(40 * M_PI * share) : y + cos(heading) / 15000;
        double latitude, longitude;
        exit_unless(talus_terrain_latitude_longitude(terrain, x * extent.x, y * extent.y, &latitude,
                                                     &longitude),
                    "the terrain has no degrees");
        fprintf(file, "%s[%.7f, %.7f]", i ? ", " : "", longitude, latitude);
    }
    fputs("]}\n", file);
    fclose(file);
}

static void time_frames(game *g, bool from_above)
{
    polyline_set lines = {0};
    double times[FRAMES], vertices[FRAMES];
    for (int frame = 0; frame < FRAMES; frame++) {
        talus_camera_lap(&g->camera, g->scene->terrain, (double)frame * TALUS_LAP_FRAMES / FRAMES);
        if (from_above) {
            g->camera.position = (talus_vec3){0, 0, talus_terrain_extent(g->scene->terrain).y};
            g->camera.pitch = -90;
        }
        const render_settings settings = game_render_settings(g);
        talus_error error;
        exit_unless(render_update_mesh(g, &error), error.message);
        canvas_begin(&g->canvas, g->camera.width, g->camera.height, 1);
        const double start = thread_ms();
        drawn_ground grounds[2];
        drawn_grounds(g->scene, &settings, grounds);
        exit_unless(polylines_drape(&lines, grounds, &settings, &error), error.message);
        hud_marks(g, NULL, 0);
        times[frame] = thread_ms() - start;
        vertices[frame] = (double)lines.count;
    }
    printf("  %s: median %.2f ms, 90%% within %.2f ms, %.0f vertices\n",
           from_above ? "above" : "lap", talus_quantile(times, FRAMES, 0.5),
           talus_quantile(times, FRAMES, 0.9), talus_quantile(vertices, FRAMES, 0.5));
    free(lines.vertices);
}

int main(int argc, char **argv)
{
    exit_unless(argc == 2, "usage: bench_tracks HEIGHT_FILE");
    options given = {.headless = true, .width = 1280, .height = 720};
    exit_unless(script_append(&given.start, "load", argv[1], NULL), "out of memory");
    game *const g = game_create(&given, NULL);
    exit_unless(g && !game_frame(g) && game_succeeded(g), "the terrain did not load");
    for (int shape = 0; shape < SHAPES; shape++) {
        write_shape(g->scene->terrain, (enum shape)shape);
        interpreter_run_now(g, "track bench_tracks.json");
        for (int voxels = 0; voxels < 2; voxels++) {
            printf("%s, %s\n", (const char *[]){"walk", "spiral", "marks"}[shape],
                   voxels ? "voxels" : "triangles");
            interpreter_run_now(g, voxels ? "view voxel" : "view roam");
            time_frames(g, false);
            time_frames(g, true);
        }
    }
    game_destroy(g);
    return remove(PATH);
}
