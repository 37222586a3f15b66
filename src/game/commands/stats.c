/* Commands that measure, and the settings for the use of the processor. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"
#include "game/json.h"
#include "game/pages.h"
#include "game/parameters.h"
#include "game/render.h"
#include "game/window.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "talus/camera.h"
#include "talus/georeference.h"
#include "util/memory.h"
#include "util/statistics.h"

#include <stdlib.h>

typedef struct statistics {
    talus_terrain_info terrain;
    talus_mesh_info mesh;
    scene_memory memory;
    double prepare_ms, mesh_ms;
} statistics;

static void add_settings(const game *g, json *line)
{
    const char *separator = "";
    for (const command *row = g->commands; row->name; row++) {
        if (!row->setting && !row->show)
            continue;
        char value[MAX_COMMAND_BYTES];
        command_show(g, row, value, sizeof value);
        json_add(line, "%s\"%s\": ", separator, row->name);
        if (row->show || g->settings[row->setting].chosen)
            json_add_string(line, value);
        else
            json_add(line, "%s", value);
        separator = ", ";
    }
}

static void add_georeference(const talus_terrain *terrain, json *line)
{
    const char *const code = talus_terrain_crs_code(terrain);
    const char *const crs = code ? code : talus_terrain_crs(terrain);
    json_add(line, "\"crs\": %s", crs ? "" : "null");
    if (crs)
        json_add_string(line, crs);
    talus_degree_bounds box;
    if (talus_terrain_degree_bounds(terrain, &box, NULL))
        json_add(line, ", \"bounds\": [%.12g, %.12g, %.12g, %.12g], ", box.west, box.south,
                 box.east, box.north);
    else
        json_add(line, ", \"bounds\": null, ");
}

static void print_json(game *g, const statistics *stats)
{
    const talus_camera *const camera = &g->camera;
    json line = {0};
    json_add(&line,
             "{\"width\": %d, \"height\": %d, \"cell_x\": %.15g, \"cell_y\": %.15g, \"min\": %.9g, "
             "\"max\": %.9g, \"voids\": %zu, ",
             stats->terrain.width, stats->terrain.height, stats->terrain.cell_x,
             stats->terrain.cell_y, stats->terrain.min, stats->terrain.max, stats->terrain.voids);
    add_georeference(game_terrain(g), &line);
    json_add(&line, "\"paged\": %s, \"resident_mb\": %.1f, \"pending\": %zu, ",
             game_paged(g) ? "true" : "false", stats->memory.bytes / (1 << 20),
             stats->memory.pending);
    json_add(&line,
             "\"triangles\": %zu, \"drawn\": %zu, \"limited\": %s, \"splits\": %zu, \"merges\": "
             "%zu, \"prepare_ms\": %.4f, \"mesh_ms\": %.4f, ",
             stats->mesh.triangles, stats->mesh.drawn, stats->mesh.limited ? "true" : "false",
             stats->mesh.splits, stats->mesh.merges, stats->prepare_ms, stats->mesh_ms);
    json_add(&line, "\"camera\": [%.15g, %.15g, %.15g, %.15g, %.15g], \"settings\": {",
             camera->position.x, camera->position.y, camera->position.z, camera->heading,
             camera->pitch);
    add_settings(g, &line);
    game_print(g, MESSAGE_REPLY, "%s}}", line.text);
}

static void print_text(game *g, const statistics *stats)
{
    const talus_camera *const camera = &g->camera;
    game_print(
        g, MESSAGE_REPLY,
        "terrain: %dx%d samples, cells of %.6g by %.6g, heights from %.7g to %.7g, %zu voids, "
        "prepared in %.1f ms",
        stats->terrain.width, stats->terrain.height, stats->terrain.cell_x, stats->terrain.cell_y,
        stats->terrain.min, stats->terrain.max, stats->terrain.voids, stats->prepare_ms);
    if (game_paged(g))
        game_print(g, MESSAGE_REPLY, "paged: %.0f MB in memory, %zu pages pending",
                   stats->memory.bytes / (1 << 20), stats->memory.pending);
    game_print(g, MESSAGE_REPLY, "mesh: %zu triangles%s, %zu drawn, updated in %.2f ms",
               stats->mesh.triangles, stats->mesh.limited ? " (held back by maxcount)" : "",
               stats->mesh.drawn, stats->mesh_ms);
    game_print(g, MESSAGE_REPLY, "camera: %.7g %.7g %.7g, heading %.1f, pitch %.1f",
               camera->position.x, camera->position.y, camera->position.z, camera->heading,
               camera->pitch);
}

static bool run_stats(game *g, const words *line, talus_error *error)
{
    bool as_json;
    if (!read_json_flag(line, &as_json, error) || !render_update_mesh(g, error))
        return false;
    statistics stats = {0};
    if (g->scene)
        stats = (statistics){scene_describe(g->scene), talus_mesh_describe(g->scene->mesh),
                             scene_memory_of(g->scene), g->scene->prepare_ms, g->scene->mesh_ms};
    if (as_json)
        print_json(g, &stats);
    else
        print_text(g, &stats);
    return true;
}

enum series { TRIANGLES, DRAWN, MESH_MS, VOXEL_MS, CPU_MS, FRAME_MS, SERIES };

/* Frame -1 is not timed: it bakes, compiles and uploads what every later frame reuses. */
static bool fly_lap(game *g, int frames, double *const series[SERIES], talus_error *error)
{
    for (int frame = -1; frame < frames; frame++) {
        talus_camera_lap(&g->camera, g->scene->terrain, frame < 0 ? TALUS_LAP_FRAMES - 1 : frame);
        g->undrawn_seconds = 1.0 / HEADLESS_FRAME_RATE;
        const uint64_t revision = talus_mesh_describe(g->scene->mesh).revision;
        /* As in a window, also where there is none. */
        render_settings settings = game_render_settings(g);
        settings.continuous = true;
        settings.morph = game_is_on(g, SETTING_MORPH);
        settings.waits &= frame < 0;
        const double start = talus_now_ms();
        if (!render_frame_with(g, &settings, false, error))
            return false;
        graphics_wait();
        const size_t at = (size_t)talus_maxi(frame, 0);
        series[FRAME_MS][at] = talus_now_ms() - start;
        const bool meshed = game_choice(g, SETTING_VIEW) != VIEW_VOXEL;
        const talus_mesh_info mesh =
            meshed ? talus_mesh_describe(g->scene->mesh) : (talus_mesh_info){.revision = revision};
        series[TRIANGLES][at] = (double)mesh.triangles;
        series[DRAWN][at] = (double)mesh.drawn;
        series[MESH_MS][at] = mesh.revision == revision ? 0 : g->scene->mesh_ms;
        series[VOXEL_MS][at] = g->report.voxel_ms;
        series[CPU_MS][at] = g->report.cpu_ms;
        if (!g->win) {
            pages_wait(g); /* as they would come while a window waits for the display */
        } else {
            render_present(g);
            if (window_poll(g->win).closing || input_take_escape(&g->in))
                return talus_fail(error, TALUS_ERROR_CANCELLED, "cancelled");
        }
    }
    return true;
}

static void print_lap(game *g, size_t frames, double *const series[SERIES])
{
    static const struct {
        const char *name;
        enum series series;
        double fraction;
    } QUANTILES[] = {{"triangles", TRIANGLES, 0.5},    {"drawn", DRAWN, 0.5},
                     {"mesh_ms", MESH_MS, 0.5},        {"voxel_ms", VOXEL_MS, 0.5},
                     {"frame_ms", FRAME_MS, 0.5},      {"mesh_p99_ms", MESH_MS, 0.99},
                     {"frame_p99_ms", FRAME_MS, 0.99}, {"cpu_ms", CPU_MS, 0.5},
                     {"cpu_p99_ms", CPU_MS, 0.99}};
    json line = {0};
    json_add(&line, "{\"frames\": %zu", frames);
    for (size_t i = 0; i < TALUS_COUNT(QUANTILES); i++)
        json_add(&line, ", \"%s\": %.*f", QUANTILES[i].name, QUANTILES[i].series < MESH_MS ? 0 : 4,
                 talus_quantile(series[QUANTILES[i].series], frames, QUANTILES[i].fraction));
    json_add(&line, ", \"renderer\": ");
    json_add_string(&line, graphics_renderer_name(g->gfx));
    game_print(g, MESSAGE_REPLY, "%s}", line.text);
}

static bool run_bench(game *g, const words *line, talus_error *error)
{
    double frames = TALUS_LAP_FRAMES;
    if (line->count > 1 &&
        !word_to_number(line->at[1], (number_range){1, 100000, true}, &frames, error))
        return false;
    double *const values = talus_allocate((size_t)frames * SERIES, sizeof *values, error);
    if (!values)
        return false;
    double *series[SERIES];
    for (size_t i = 0; i < SERIES; i++)
        series[i] = values + i * (size_t)frames;
    const talus_camera before = g->camera;
    const bool flown = fly_lap(g, (int)frames, series, error);
    g->camera = before;
    if (flown)
        print_lap(g, (size_t)frames, series);
    free(values);
    return flown;
}

const command STATS_COMMANDS[] = {
    {"stats", "[json]", "Bring the mesh up to date and print the figures", RUN(run_stats, 0, 1)},
    {"bench", "[FRAMES]", "Fly the benchmark lap and print its times as JSON",
     .flags = NEEDS_TERRAIN | DRAWS, RUN(run_bench, 0, 1)},
    {"threads", "N", "Threads for loading, preparing and the voxel pass", .flags = AFFECTS_LOADING,
     WHOLE(THREADS, "auto", 1, 256), .choices = ONLY_AUTO},
    {"simd", "", "Use AVX2 where the processor has it", .flags = AFFECTS_LOADING,
     CHOICE(SIMD, "on", ON_OR_OFF)},
    {0},
};
