/* The command that saves a mesh or a map. */
#include "game/commands/arguments.h"
#include "game/commands/export_keys.h"
#include "game/commands/groups.h"
#include "game/parameters.h"
#include "game/render.h"
#include "game/task.h"
#include "math/scalar.h"
#include "util/file.h"
#include "util/output.h"

#include <string.h>

typedef struct export_task {
    char path[MAX_COMMAND_BYTES];
    export_request request;
    const talus_terrain *terrain;
    const talus_paged *paged;  /* if it is to be meshed in one piece, and so has to be read first */
    const talus_bintree *tree; /* for ROAM */
    talus_compute compute;
    talus_drape colours; /* the surface's own, if the file has a use for them */

    talus_arrays arrays; /* ROAM's */
    double roam_error;
    talus_mesh_export_info mesh;
    talus_map_export_info map;
} export_task;

static bool mesh_by_roam(export_task *t, const talus_mesh_export_desc *desc, talus_mesh *mesh,
                         talus_error *error)
{
    const bool has_budget = desc->max_triangles > 0;
    talus_limits limits = {.max_count = has_budget ? desc->max_triangles : TALUS_UNLIMITED,
                           .queue = has_budget ? TALUS_QUEUE_PRIORITY : TALUS_QUEUE_FIFO,
                           .compute = t->compute};
    if (!talus_export_tolerance(desc, &limits.variance, error))
        return false;
    limits.variance = talus_max(limits.variance, TALUS_EXACT);
    if (!talus_mesh_update(mesh, NULL, &limits, error) ||
        !talus_mesh_arrays(mesh, true, &t->arrays, error))
        return false;
    t->roam_error = talus_mesh_error(mesh);
    return true;
}

static bool write_mesh_of(background_task *task, export_task *t, talus_error *error)
{
    const export_request *const request = &t->request;
    talus_mesh_export_desc desc = {.size = sizeof desc,
                                   .path = t->path,
                                   .terrain = t->terrain,
                                   .error = request->error,
                                   .max_triangles = (size_t)request->triangles,
                                   .tile_columns = request->tile_columns,
                                   .tile_rows = request->tile_rows,
                                   .print_width = request->width,
                                   .base = request->base,
                                   .texture = t->colours.image.pixels ? &t->colours : NULL,
                                   .compute = t->compute,
                                   .progress = {task_report, task},
                                   .notes = {task_note, task}};
    talus_mesh *mesh = NULL;
    bool meshed = true;
    if (request->method == METHOD_ROAM && !request->view) {
        mesh = talus_mesh_create(t->tree, error);
        meshed = mesh && mesh_by_roam(t, &desc, mesh, error);
    }
    desc.arrays = request->method == METHOD_ROAM ? &t->arrays : NULL;
    const bool written = meshed && talus_export_mesh(&desc, &t->mesh, error);
    talus_mesh_destroy(mesh);
    return written;
}

static bool write_mesh(background_task *task, void *data, talus_error *error)
{
    export_task *const t = data;
    if (!t->paged)
        return write_mesh_of(task, t, error);
    int level = 0;
    talus_terrain *const whole = talus_paged_read_whole(t->paged, &level, error);
    const bool by_roam = t->request.method == METHOD_ROAM;
    talus_bintree *const tree =
        whole && by_roam ? talus_bintree_create(whole, &t->compute, error) : NULL;
    t->terrain = whole;
    t->tree = tree;
    const bool written = whole && (tree || !by_roam) && write_mesh_of(task, t, error);
    talus_bintree_destroy(tree);
    talus_terrain_destroy(whole);
    char warning[200];
    snprintf(warning, sizeof warning,
             "only one column and row in %d fit in memory, and the error is of those samples; "
             "tiles= with error= meshes them all",
             1 << level);
    if (written && level > 0)
        task_note(task, true, warning);
    return written;
}

static bool write_map(background_task *task, void *data, talus_error *error)
{
    export_task *const t = data;
    const talus_map_export_desc desc = {.size = sizeof desc,
                                        .path = t->path,
                                        .terrain = t->terrain,
                                        .kind = t->request.map,
                                        .colours = &t->colours,
                                        .width = t->request.map_width,
                                        .height = t->request.map_height,
                                        .tile_columns = t->request.tile_columns,
                                        .tile_rows = t->request.tile_rows,
                                        .compute = t->compute,
                                        .progress = {task_report, task},
                                        .notes = {task_note, task}};
    return talus_export_map(&desc, &t->map, error);
}

static void report_tiles(game *g, const export_task *t, size_t files)
{
    const int columns = t->request.tile_columns, rows = t->request.tile_rows;
    if (columns == 0)
        return;
    const char *const ending = strrchr(t->path, '.');
    const int stem = (int)(ending - t->path), missing = columns * rows - (int)files;
    char holes[64] = "";
    if (missing > 0)
        snprintf(holes, sizeof holes, ", without the %d that would be all hole", missing);
    game_print(g, MESSAGE_REPLY, "%zu tile%s: %.*s_0_0%s to %.*s_%d_%d%s%s", files,
               files == 1 ? "" : "s", stem, t->path, ending, stem, t->path, rows - 1, columns - 1,
               ending, holes);
}

static bool report_mesh(game *g, void *data, talus_error *error)
{
    (void)error;
    const export_task *const t = data;
    const talus_mesh_export_info *const info = &t->mesh;
    const double reached =
        t->request.method == METHOD_ROAM ? t->roam_error * info->error_scale : info->error;
    game_print(g, MESSAGE_REPLY, "saved %s: %zu triangles, error %.9g (%.6g x %.6g x %.6g%s)",
               t->path, info->triangles, reached, info->extent.x, info->extent.y, info->extent.z,
               t->request.width > 0 ? " mm" : "");
    report_tiles(g, t, info->files);
    return true;
}

static bool report_map(game *g, void *data, talus_error *error)
{
    (void)error;
    const export_task *const t = data;
    const talus_map_export_info *const info = &t->map;
    char levels[80] = "";
    if (info->z_scale != 0)
        snprintf(levels, sizeof levels, " zscale=%.10g zoffset=%.10g", info->z_scale,
                 info->z_offset);
    game_print(g, MESSAGE_REPLY, "saved %s: %dx%d %s, cell=%.10g,%.10g%s", t->path, info->width,
               info->height, t->request.map == TALUS_MAP_HEIGHT ? "samples" : "pixels",
               info->cell_x, info->cell_y, levels);
    report_tiles(g, t, info->files);
    return true;
}

static void release_nothing(void *data)
{
    (void)data;
}

static bool take_view(game *g, export_task *t, talus_error *error)
{
    if (!render_update_mesh(g, error) ||
        !talus_mesh_arrays(g->scene->mesh, true, &t->arrays, error))
        return false;
    t->roam_error = talus_mesh_error(g->scene->mesh);
    return true;
}

/* Does the part of the meshing that needs the game's thread. */
static bool prepare_mesh(game *g, export_task *t, talus_error *error)
{
    export_request *const request = &t->request;
    if (request->view)
        return check_resident(g, error) && take_view(g, t, error);
    if (request->tile_columns == 0 || request->triangles > 0)
        t->paged = g->scene->paged;
    const bool follows_variance =
        request->error == 0 && request->triangles == 0 && request->width == 0;
    if (request->method == METHOD_TIN && !follows_variance)
        return true;
    if (!scene_update_bintree(g->scene, t->compute, error))
        return false;
    t->tree = g->scene->tree;
    if (!follows_variance)
        return true;
    const talus_limits limits = game_limits(g);
    request->error = talus_limits_resolve(t->tree, &limits).variance;
    return request->error != TALUS_OFF ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "variance is off, so give error= or triangles=");
}

static bool prepare_colours(game *g, export_task *t, talus_error *error)
{
    if (t->request.map != TALUS_MAP_COLOUR && !talus_path_ends_with(t->path, ".glb"))
        return true;
    if (!scene_update_surface(g->scene, g->sun, t->compute, error))
        return false;
    t->colours = talus_surface_colours(g->scene->surface);
    if (t->colours.image.width < scene_describe(g->scene).width && game_paged(g))
        game_print(g, MESSAGE_WARNING,
                   "a paged terrain's colours are exported from a map of %dx%d; for more detail, "
                   "load a part with bbox= or window=",
                   t->colours.image.width, t->colours.image.height);
    return true;
}

static bool run_export(game *g, const words *line, talus_error *error)
{
    static const task_kind MESH = {.data_size = sizeof(export_task),
                                   .work = write_mesh,
                                   .finish = report_mesh,
                                   .release = release_nothing};
    static const task_kind MAP = {.data_size = sizeof(export_task),
                                  .work = write_map,
                                  .finish = report_map,
                                  .release = release_nothing};
    export_task t = {.terrain = g->scene->terrain, .compute = game_compute(g)};
    snprintf(t.path, sizeof t.path, "%s", line->at[1]);
    if (!export_request_read(&t.request, line, error))
        return false;
    const bool is_mesh = t.request.kind == TALUS_EXPORT_MESH;
    /* The library would refuse these sources too, but only after ROAM's work. */
    if ((t.request.tile_columns == 0 && !talus_output_check(t.path, game_sources(g), error)) ||
        (is_mesh && !prepare_mesh(g, &t, error)) || !prepare_colours(g, &t, error))
        return false;
    char label[256];
    snprintf(label, sizeof label, "Exporting %.200s", t.path);
    return task_start(g, is_mesh ? &MESH : &MAP, &t, label, error);
}

const command EXPORT_COMMANDS[] = {
    {"export", "FILE [view] [key=value]...",
     "Save a mesh (.stl .obj .ply .glb; view: the camera's) or a map (.tif .exr .r32 .png .r16)",
     .flags = NEEDS_TERRAIN | TAKES_FILE, .keys = EXPORT_KEYS, RUN(run_export, 1, MAX_WORDS)},
    {0},
};
