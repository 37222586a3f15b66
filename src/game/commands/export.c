/* The command that saves a mesh. */
#include "talus/export.h"
#include "game/commands/groups.h"
#include "game/parameters.h"
#include "game/render.h"
#include "math/scalar.h"
#include "talus/tin.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/output.h"

typedef struct export_options {
    bool view, tin;
    double error, triangles, base; /* negative where not given */
} export_options;

static bool read_options(export_options *options, const words *line, talus_error *error)
{
    *options = (export_options){false, false, -1, -1, -1};
    const struct {
        const char *key;
        number_range range;
        double *value;
    } keys[] = {{"error", {0, 1e12, false}, &options->error},
                {"triangles", {2, 4e9, true}, &options->triangles},
                {"base", {1e-9, TALUS_MAX_HEIGHT, false}, &options->base}};
    for (int i = 2; i < line->count; i++) {
        size_t k = 0;
        while (k < TALUS_COUNT(keys) && !word_value(line->at[i], keys[k].key))
            k++;
        if (k < TALUS_COUNT(keys)) {
            if (!word_to_number(word_value(line->at[i], keys[k].key), keys[k].range, keys[k].value,
                                error))
                return false;
        } else if (word_is(line->at[i], "view")) {
            options->view = true;
        } else if (word_value(line->at[i], "method")) {
            const char *const method = word_value(line->at[i], "method");
            options->tin = word_is(method, "tin");
            if (!options->tin && !word_is(method, "roam"))
                return talus_fail(error, TALUS_ERROR_ARGUMENT, "'%.60s' is not roam or tin",
                                  method);
        } else {
            return talus_fail(
                error, TALUS_ERROR_ARGUMENT,
                "'%.60s' is not view, method=, error=, triangles= or base=", line->at[i]);
        }
    }
    if (options->view && (options->error >= 0 || options->triangles >= 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "view is the mesh as it is, and takes no error= or triangles=");
    if (options->view && options->tin)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "view is the ROAM mesh, and cannot be a TIN");
    return true;
}

static bool choose_error(const game *g, const export_options *options, double *most,
                         talus_error *error)
{
    *most = options->error >= 0 || options->triangles >= 0 ? talus_max(options->error, TALUS_EXACT)
                                                           : game_limits(g).variance;
    return *most != TALUS_OFF ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "variance is off, so give error= or triangles=");
}

static bool mesh_whole_terrain(const game *g, const export_options *options, talus_mesh *mesh,
                               talus_error *error)
{
    talus_limits limits = {.max_count = TALUS_UNLIMITED, .compute = game_compute(g)};
    if (!choose_error(g, options, &limits.variance, error))
        return false;
    if (options->triangles >= 0) {
        limits.max_count = (size_t)options->triangles;
        limits.queue = TALUS_QUEUE_PRIORITY;
    }
    return talus_mesh_update(mesh, NULL, &limits, error);
}

static bool write_arrays(game *g, const char *path, double base, talus_arrays arrays,
                         double reached, talus_error *error)
{
    talus_export_desc desc = {
        .path = path, .terrain = g->scene->terrain, .arrays = arrays, .base = talus_max(base, 0)};
    talus_drape colours;
    if (talus_path_ends_with(path, ".glb")) {
        if (!scene_update_surface(g->scene, g->sun, game_compute(g), error))
            return false;
        colours = talus_surface_colours(g->scene->surface);
        desc.texture = &colours;
    }
    size_t written;
    if (!talus_export(&desc, &written, error))
        return false;
    game_print(g, MESSAGE_REPLY, "saved %s: %zu triangles, error %.9g", path, written, reached);
    return true;
}

static bool write_mesh(game *g, const char *path, double base, talus_mesh *mesh, talus_error *error)
{
    talus_arrays arrays;
    return talus_mesh_arrays(mesh, true, &arrays, error) &&
           write_arrays(g, path, base, arrays, talus_mesh_error(mesh), error);
}

static bool export_tin(game *g, const char *path, const export_options *options, talus_error *error)
{
    talus_tin_desc desc = {.size = sizeof desc,
                           .max_triangles = (size_t)talus_max(options->triangles, 0),
                           .compute = game_compute(g)};
    if (!choose_error(g, options, &desc.error, error))
        return false;
    if (desc.error == 0) { /* the variance is automatic */
        if (!scene_update_bintree(g->scene, desc.compute, error))
            return false;
        desc.error = talus_limits_resolve(g->scene->tree, NULL).variance;
    }
    talus_tin *const tin = talus_tin_create(g->scene->terrain, &desc, error);
    const bool saved =
        tin && write_arrays(g, path, options->base, talus_tin_tile_at(tin, 0, 0).arrays,
                            talus_tin_describe(tin).error, error);
    talus_tin_destroy(tin);
    return saved;
}

static bool run_export(game *g, const words *line, talus_error *error)
{
    const char *const path = line->at[1];
    export_options options;
    if (!talus_export_check_path(path, error) ||
        !talus_output_check(path, game_sources(g), error) || !read_options(&options, line, error))
        return false;
    if (options.view)
        return render_update_mesh(g, error) &&
               write_mesh(g, path, options.base, g->scene->mesh, error);
    if (options.tin)
        return export_tin(g, path, &options, error);
    if (!scene_update_bintree(g->scene, game_compute(g), error))
        return false;
    talus_mesh *const mesh = talus_mesh_create(g->scene->tree, error);
    const bool saved = mesh && mesh_whole_terrain(g, &options, mesh, error) &&
                       write_mesh(g, path, options.base, mesh, error);
    talus_mesh_destroy(mesh);
    return saved;
}

const command EXPORT_COMMANDS[] = {
    {"export", "FILE [view] [method=roam|tin] [error=E] [triangles=N] [base=B]",
     "Save the whole terrain, or with view the camera's mesh, as .stl, .obj, .ply or .glb",
     .flags = NEEDS_TERRAIN | TAKES_FILE, RUN(run_export, 1, 5)},
    {0},
};
