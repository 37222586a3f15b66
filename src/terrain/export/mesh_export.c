/* A mesh's way to its files: meshed, cut into tiles, scaled for printing, closed, and written. */
#include "math/scalar.h"
#include "talus/tin.h"
#include "terrain/export/file_set.h"
#include "terrain/export/formats.h"
#include "terrain/export/paged_tiles.h"
#include "terrain/export/print.h"
#include "terrain/export/solid.h"
#include "terrain/paging/paged_ground.h"
#include "terrain/paging/pages.h"
#include "util/description.h"
#include "util/memory.h"
#include "util/progress_part.h"

#include <stdlib.h>

/* A tile's texture reaches this many texels past it, so that filtering, also in the first mipmaps,
 * finds the neighbour's colours there. It starts at a multiple of this, so those mipmaps line up.
 */
enum { TEXTURE_MARGIN = 8 };

static const double MESHING_FRACTION = 0.7; /* of the progress */

/* Of a paged terrain's tile: two copies of its heights, and a TIN with a small error. */
static const double BYTES_A_SAMPLE = 32;

typedef struct mesh_export {
    /* With a print's defaults filled in, and in place of an overview the paged terrain's frame. */
    talus_mesh_export_desc desc;
    const talus_paged *paged; /* NULL for a resident terrain */
    const talus_export_format *format;
    bool is_print, is_tiled, is_textured;
    talus_print print;
    talus_drape texture; /* with its edges, in the files' units */
    talus_tin *tin;

    /* Of what has been written: */
    size_t triangles;
    double error;
    talus_bounding_box bounds;
} mesh_export;

static bool check_arrays(const mesh_export *e, talus_error *error)
{
    const talus_arrays *const arrays = e->desc.arrays;
    if (arrays->triangle_count == 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "an export needs triangles");
    if (e->is_tiled)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "only a TIN can be cut into tiles");
    for (size_t i = 0; e->is_print && i < arrays->vertex_count; i++)
        if (!arrays->samples || arrays->samples[i] >= talus_sample_count(e->desc.terrain))
            return talus_fail(error, TALUS_ERROR_ARGUMENT, "vertex %zu is no sample", i);
    return true;
}

static bool fit_print(mesh_export *e, talus_error *error)
{
    talus_mesh_export_desc *const desc = &e->desc;
    if (desc->base == 0)
        desc->base = TALUS_DEFAULT_PRINT_BASE;
    if (desc->error == 0 && desc->max_triangles == 0)
        desc->error = TALUS_DEFAULT_PRINT_ERROR;
    return talus_print_fit(&e->print, desc->terrain, desc->print_width, desc->base, error);
}

static bool place_texture(mesh_export *e, talus_error *error)
{
    if (!talus_drape_place(&e->texture, e->desc.texture, e->desc.terrain, error))
        return false;
    if (e->is_print)
        e->texture = talus_print_drape(&e->print, e->texture);
    return true;
}

static bool check_paged(const mesh_export *e, talus_error *error)
{
    const talus_mesh_export_desc *const desc = &e->desc;
    if (desc->max_triangles > 0)
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "paged terrain is meshed a tile at a time, so it takes an error and no "
                          "number of triangles");
    return talus_paged_tiles_fit(e->paged, desc->terrain->width - 1, desc->terrain->height - 1,
                                 desc->tile_columns, desc->tile_rows, BYTES_A_SAMPLE, error);
}

static bool read_desc(mesh_export *e, const talus_mesh_export_desc *given, talus_error *error)
{
    *e = (mesh_export){.bounds = TALUS_NO_BOUNDS};
    const talus_mesh_export_desc *const desc = &e->desc;
    if (!talus_description_copy(&e->desc, sizeof e->desc, given, error))
        return false;
    if (!desc->path || !desc->terrain)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "an export needs a path and a terrain");
    if (!(desc->base >= 0 && desc->base <= TALUS_MAX_HEIGHT))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the base must be from 0 to %g thick",
                          TALUS_MAX_HEIGHT);
    if (!(desc->error >= 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the error must be 0 or more");
    e->format = talus_export_format_of(desc->path, TALUS_EXPORT_MESH, error);
    if (!e->format)
        return false;
    e->paged = desc->arrays ? NULL : talus_paged_of(desc->terrain);
    if (e->paged)
        e->desc.terrain = talus_paged_frame(e->paged);
    e->is_print = desc->print_width != 0;
    e->is_tiled = desc->tile_columns != 0;
    e->is_textured = desc->texture && e->format->has_texture;
    return talus_tiles_check(desc->terrain, desc->tile_columns, desc->tile_rows, error) &&
           (!e->paged || check_paged(e, error)) && (!desc->arrays || check_arrays(e, error)) &&
           (!e->is_print || fit_print(e, error)) && (!e->is_textured || place_texture(e, error));
}

static double tolerance_of(const mesh_export *e)
{
    return e->is_print ? talus_print_tolerance(&e->print, e->desc.error) : e->desc.error;
}

/* However thin the base, the floor must not round up onto the lowest vertex. */
static float floor_under(const mesh_export *e)
{
    if (e->is_print)
        return 0;
    const double lowest = e->desc.terrain->min * e->desc.terrain->exaggeration;
    return fminf((float)(lowest - e->desc.base), nextafterf((float)lowest, -INFINITY));
}

/* The texels, of `count` along one axis, that a tile between two texture coordinates needs. */
static void texels_between(double a, double b, int count, int *first, int *length)
{
    const double from = floor(talus_min(a, b) * count / TEXTURE_MARGIN - 1) * TEXTURE_MARGIN;
    const double to = ceil(talus_max(a, b) * count / TEXTURE_MARGIN + 1) * TEXTURE_MARGIN;
    *first = (int)talus_clamp(from, 0, count - 1);
    *length = (int)talus_clamp(to, *first + 1, count) - *first;
}

/* Copies the part of the texture that lies over a box. Release its image afterwards. */
static bool cut_texture(talus_drape *part, const talus_drape *whole, talus_bounding_box box,
                        talus_error *error)
{
    const talus_image *const image = &whole->image;
    const talus_vec2 a = talus_drape_texcoord(whole, box.low.x, box.low.y);
    const talus_vec2 b = talus_drape_texcoord(whole, box.high.x, box.high.y);
    talus_region cut;
    texels_between(a.x, b.x, image->width, &cut.column, &cut.width);
    texels_between(a.y, b.y, image->height, &cut.row, &cut.height);
    const double step_x = (whole->east - whole->west) / image->width;
    const double step_y = (whole->north - whole->south) / image->height;
    *part = (talus_drape){.west = whole->west + cut.column * step_x,
                          .east = whole->west + (cut.column + cut.width) * step_x,
                          .south = whole->north - (cut.row + cut.height) * step_y,
                          .north = whole->north - cut.row * step_y};
    if (!talus_image_allocate(&part->image, cut.width, cut.height, error))
        return false;
    for (int row = 0; row < cut.height; row++)
        memcpy(part->image.pixels + (size_t)row * (size_t)cut.width,
               image->pixels + (size_t)(cut.row + row) * (size_t)image->width + cut.column,
               (size_t)cut.width * sizeof *image->pixels);
    return true;
}

static bool write_model(mesh_export *e, FILE *stream, const talus_terrain *samples,
                        talus_arrays arrays, talus_progress progress, talus_error *error)
{
    talus_model model = {.terrain = samples,
                         .arrays = arrays,
                         .bounds = TALUS_NO_BOUNDS,
                         .texture = e->is_textured ? &e->texture : NULL,
                         .needs_normals = e->is_tiled && e->desc.base == 0,
                         .progress = progress};
    for (size_t i = 0; i < arrays.vertex_count; i++)
        model.bounds = talus_bounds_add(model.bounds, talus_arrays_vertex(&arrays, i));
    e->bounds = talus_bounds_add(talus_bounds_add(e->bounds, model.bounds.low), model.bounds.high);
    e->triangles += arrays.triangle_count;
    talus_drape part = {0};
    if (e->is_textured && e->is_tiled) {
        if (!cut_texture(&part, &e->texture, model.bounds, error))
            return false;
        model.texture = &part;
    }
    const bool written = e->format->write_mesh(stream, &model, error);
    talus_image_release(&part.image);
    return written;
}

/* The arrays' sample numbers are those of `samples`, which holds that region of the whole. */
static bool write_arrays(mesh_export *e, talus_arrays arrays, const talus_terrain *samples,
                         talus_region region, talus_output *output, talus_progress progress,
                         talus_error *error)
{
    if (arrays.triangle_count == 0) {
        talus_output_abandon(output, 1);
        return true;
    }
    float *scaled = NULL;
    if (e->is_print) {
        const talus_print print = {samples, e->print.west - region.column,
                                   e->print.south - region.row, e->print.scale, e->print.base};
        arrays.positions = scaled = talus_print_positions(&print, &arrays, error);
        if (!scaled)
            return false;
    }
    talus_geometry solid = {0};
    const bool is_solid = e->desc.base > 0;
    const bool written =
        (!is_solid || talus_solid_build(&solid, &arrays, floor_under(e), error)) &&
        write_model(e, output->stream, samples, is_solid ? talus_geometry_arrays(&solid) : arrays,
                    progress, error);
    talus_geometry_release(&solid);
    free(scaled);
    return written;
}

static talus_tin_desc tin_desc(const mesh_export *e, talus_progress progress)
{
    return (talus_tin_desc){.size = sizeof(talus_tin_desc),
                            .error = tolerance_of(e),
                            .max_triangles = e->desc.max_triangles,
                            .tile_columns = e->desc.tile_columns,
                            .tile_rows = e->desc.tile_rows,
                            .compute = e->desc.compute,
                            .progress = progress};
}

static bool write_resident_tile(void *user, int column, int row, talus_output *output,
                                talus_progress progress, talus_error *error)
{
    mesh_export *const e = user;
    return write_arrays(e, e->tin ? talus_tin_tile_at(e->tin, column, row).arrays : *e->desc.arrays,
                        e->desc.terrain, talus_terrain_whole(e->desc.terrain), output, progress,
                        error);
}

static bool write_paged_tile(void *user, int column, int row, talus_output *output,
                             talus_progress progress, talus_error *error)
{
    mesh_export *const e = user;
    talus_progress_part meshing = {progress, 0, MESHING_FRACTION};
    talus_progress_part writing = {progress, MESHING_FRACTION, 1 - MESHING_FRACTION};
    const talus_tin_desc desc = tin_desc(e, talus_progress_of(&meshing));
    talus_meshed_tile tile;
    const bool written = talus_meshed_tile_make(&tile, e->paged, &desc, column, row, error) &&
                         write_arrays(e, tile.arrays, tile.samples.terrain, tile.samples.region,
                                      output, talus_progress_of(&writing), error);
    e->error = talus_max(e->error, talus_tin_describe(tile.tin).error);
    talus_meshed_tile_release(&tile);
    return written;
}

static bool check_some(size_t triangles, talus_error *error)
{
    return triangles > 0 || talus_fail(error, TALUS_ERROR_ARGUMENT, "every cell is a hole");
}

static bool make_tin(mesh_export *e, talus_progress progress, talus_error *error)
{
    const talus_tin_desc desc = tin_desc(e, progress);
    e->tin = talus_tin_create(e->desc.terrain, &desc, error);
    e->error = talus_tin_describe(e->tin).error;
    return e->tin && check_some(talus_tin_describe(e->tin).triangles, error);
}

bool talus_export_mesh(const talus_mesh_export_desc *desc, talus_mesh_export_info *info,
                       talus_error *error)
{
    mesh_export e;
    talus_file_set set;
    if (!read_desc(&e, desc, error) ||
        !talus_file_set_begin(&set, e.desc.path, desc->terrain, e.desc.tile_columns,
                              e.desc.tile_rows, e.desc.notes, error))
        return false;
    const bool meshes_first = !e.desc.arrays && !e.paged;
    talus_progress_part meshing = {e.desc.progress, 0, meshes_first ? MESHING_FRACTION : 0};
    talus_progress_part writing = {e.desc.progress, meshing.length, 1 - meshing.length};
    size_t files = 0;
    const bool done = (!meshes_first || make_tin(&e, talus_progress_of(&meshing), error)) &&
                      talus_file_set_write(&set, e.paged ? write_paged_tile : write_resident_tile,
                                           &e, talus_progress_of(&writing), &files, error) &&
                      check_some(e.triangles, error);
    if (done && info) {
        const double scale = e.is_print ? talus_print_height_scale(&e.print) : 1;
        *info = (talus_mesh_export_info){files, e.triangles, e.error * scale, scale,
                                         talus_vec3_sub(e.bounds.high, e.bounds.low)};
    }
    talus_tin_destroy(e.tin);
    talus_file_set_release(&set);
    return done;
}

bool talus_export_tolerance(const talus_mesh_export_desc *desc, double *tolerance,
                            talus_error *error)
{
    mesh_export e;
    if (!talus_given(tolerance, error) || !read_desc(&e, desc, error))
        return false;
    *tolerance = tolerance_of(&e);
    return true;
}

bool talus_export(const talus_export_desc *desc, size_t *written, talus_error *error)
{
    if (!talus_given(desc, error))
        return false;
    const talus_mesh_export_desc mesh = {.size = sizeof mesh,
                                         .path = desc->path,
                                         .terrain = desc->terrain,
                                         .arrays = &desc->arrays,
                                         .base = desc->base,
                                         .texture = desc->texture};
    talus_mesh_export_info info;
    if (!talus_export_mesh(&mesh, &info, error))
        return false;
    if (written)
        *written = info.triangles;
    return true;
}
