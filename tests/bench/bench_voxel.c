/* Times the voxel pass on the benchmark lap, against its own plain path and the textbook loop.
 *
 *     bench_voxel HEIGHTS [CELL_X CELL_Y [FRAMES]]
 *
 * The configurations take turns frame by frame, so a busy machine slows them alike. */
#include "graphics/voxel/voxels.h"
#include "math/camera.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "terrain/terrain.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { WIDTH = 1280, HEIGHT = 720, LAP = 600, TEXTBOOK_RANGE = 1024 };

typedef struct configuration {
    const char *name;
    talus_cast_settings settings;
    bool depth, textbook;
} configuration;

static const configuration CONFIGURATIONS[] = {
    {.name = "baseline: unfiltered, plain, 1 thread",
     .settings = {.no_filter = true, .compute = {1, true}}},
    {.name = "textbook loop, 1 thread", .textbook = true},
    {.name = "unfiltered, 1 thread", .settings = {.no_filter = true, .compute.threads = 1}},
    {.name = "unfiltered, 2 threads", .settings = {.no_filter = true, .compute.threads = 2}},
    {.name = "  with depths", .settings = {.no_filter = true, .compute.threads = 2}, .depth = true},
    {.name = "  wrapped", .settings = {.no_filter = true, .wrap = true, .compute.threads = 2}},
    {.name = "filtered, 1 thread", .settings = {.compute.threads = 1}},
    {.name = "filtered, 2 threads", .settings = {.compute.threads = 2}},
    {.name = "  with depths", .settings = {.compute.threads = 2}, .depth = true},
    {.name = "  wrapped", .settings = {.wrap = true, .compute.threads = 2}},
    {.name = "  half columns", .settings = {.columns = TALUS_COLUMNS_HALF, .compute.threads = 2}},
    {.name = "  interleaved",
     .settings = {.columns = TALUS_COLUMNS_INTERLEAVED, .compute.threads = 2}},
};

typedef struct benchmark {
    const talus_voxels *voxels;
    talus_caster *caster;
    talus_rgba colours[WIDTH * HEIGHT];
    float depths[WIDTH * HEIGHT];
    double times[TALUS_COUNT(CONFIGURATIONS)][LAP];
} benchmark;

static talus_camera lap_camera(const talus_terrain *terrain, int frame)
{
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double side = talus_min(extent.x, extent.y), angle = 2 * M_PI * frame / LAP;
    return (talus_camera){
        .position = {0.3 * side * cos(angle), 0.3 * side * sin(angle), terrain->max + 0.01 * side},
        .heading = -talus_degrees(angle),
        .pitch = -10};
}

/* Voxel space as it is usually written: pitch by shifting the horizon, one step a cell, a flat sky
 * and no fog. It shows that the baseline is not a slow one. */
static void draw_textbook(const talus_voxels *voxels, const talus_camera *camera, uint32_t *image)
{
    const talus_terrain *const terrain = voxels->surface->terrain;
    const talus_height_view heights = talus_terrain_heights(terrain);
    const uint32_t *const colours = voxels->colours.texels;
    const int stride = talus_mip_stride(voxels->colours.width, 0);
    const talus_view view = talus_view_of(camera);
    const talus_vec3 eye = talus_world_to_grid(terrain, view.eye);
    const double focal = HEIGHT / (2 * view.tan_y);
    const float horizon = (float)(HEIGHT / 2.0 + focal * tan(talus_radians(camera->pitch)));
    int y_buffer[WIDTH];
    for (int column = 0; column < WIDTH; column++)
        y_buffer[column] = HEIGHT;
    for (int pixel = 0; pixel < WIDTH * HEIGHT; pixel++)
        image[pixel] = 0xffffe0c0;
    for (int step = 1; step < TEXTBOOK_RANGE; step++) {
        const float dx = (float)(view.right.x * step / focal);
        const float dy = (float)(-view.right.y * step / focal);
        const float scale = (float)(focal / (step * terrain->cell_x)), z = (float)eye.z;
        float x = (float)(eye.x - view.right.y * step) - dx * WIDTH / 2;
        float y = (float)(eye.y - view.right.x * step) - dy * WIDTH / 2;
        for (int column = 0; column < WIDTH; column++, x += dx, y += dy) {
            const int i = (int)x, j = (int)y;
            if (i < 0 || j < 0 || i >= terrain->width || j >= terrain->height)
                continue;
            const int top =
                talus_maxi((int)((z - talus_height_at(&heights, i, j)) * scale + horizon), 0);
            for (; y_buffer[column] > top; y_buffer[column]--)
                image[(y_buffer[column] - 1) * WIDTH + column] = colours[j * stride + i];
        }
    }
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static bool run(benchmark *bench, int frames, talus_error *error)
{
    const talus_voxels *const voxels = bench->voxels;
    for (int frame = 0; frame < frames; frame++)
        for (size_t i = 0; i < TALUS_COUNT(CONFIGURATIONS); i++) {
            const configuration *const next = &CONFIGURATIONS[i];
            const talus_camera camera = lap_camera(voxels->surface->terrain, frame * LAP / frames);
            const double start = talus_now_ms();
            if (!next->textbook) {
                if (!talus_caster_render(bench->caster, voxels, &camera, &next->settings,
                                         bench->colours, next->depth ? bench->depths : NULL, error))
                    return false;
            } else if (voxels->colour_spacing_log2.x == 0 && voxels->colour_spacing_log2.y == 0) {
                draw_textbook(voxels, &camera, (void *)bench->colours);
            } else {
                bench->times[i][frame] = NAN; /* it needs a colour for each sample */
                continue;
            }
            bench->times[i][frame] = talus_now_ms() - start;
        }
    return true;
}

static void report(benchmark *bench, int frames)
{
    enum { BASELINE, TEXTBOOK };
    for (size_t i = 0; i < TALUS_COUNT(CONFIGURATIONS); i++)
        qsort(bench->times[i], (size_t)frames, sizeof(double), compare_times);
    printf("%-40s %9s %9s %9s\n", "1280x720, the whole pass", "median ms", "baseline", "textbook");
    for (size_t i = 0; i < TALUS_COUNT(CONFIGURATIONS); i++) {
        const double median = bench->times[i][frames / 2];
        printf("%-40s %9.2f %8.2fx %8.2fx\n", CONFIGURATIONS[i].name, median,
               bench->times[BASELINE][frames / 2] / median,
               bench->times[TEXTBOOK][frames / 2] / median);
    }
}

int main(int argc, char **argv)
{
    const int frames = argc > 4 ? (int)strtol(argv[4], NULL, 10) : LAP;
    if (argc < 2 || argc == 3 || argc > 5 || frames < 1 || frames > LAP) {
        fprintf(stderr, "usage: bench_voxel HEIGHTS [CELL_X CELL_Y [FRAMES]]\n");
        return 2;
    }
    const talus_load_desc desc = {.path = argv[1],
                                  .cell_x = argc > 2 ? strtod(argv[2], NULL) : 0,
                                  .cell_y = argc > 3 ? strtod(argv[3], NULL) : 0};
    talus_error error;
    talus_terrain *const terrain = talus_terrain_load(&desc, &error);
    talus_surface *const surface = terrain ? talus_surface_create(terrain, NULL, &error) : NULL;
    const double start = talus_now_ms();
    talus_voxels *const voxels = surface ? talus_voxels_create(surface, NULL, &error) : NULL;
    const double packing = talus_now_ms() - start;
    talus_caster *const caster = voxels ? talus_caster_create(&error) : NULL;
    benchmark *const bench = caster ? talus_allocate(1, sizeof *bench, &error) : NULL;
    bool done = bench != NULL;
    if (done) {
        bench->voxels = voxels;
        bench->caster = caster;
        done = run(bench, frames, &error);
    }
    if (done) {
        printf("%dx%d samples, packed in %.1f ms\n", terrain->width, terrain->height, packing);
        report(bench, frames);
    } else {
        fprintf(stderr, "%s\n", error.message);
    }
    free(bench);
    talus_caster_destroy(caster);
    talus_voxels_destroy(voxels);
    talus_surface_destroy(surface);
    talus_terrain_destroy(terrain);
    return done ? 0 : 1;
}
