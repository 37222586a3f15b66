#include "talus/tin.h"

#include "platform/parallel.h"
#include "terrain/tin/budget.h"
#include "terrain/tin/part.h"
#include "terrain/tin/scan.h"
#include "terrain/tin/tiles.h"
#include "util/description.h"

enum { TRIANGLES_A_STEP = 8192 };

struct talus_tin {
    talus_tin_axis x, y;
    size_t triangles;
    double error;
    talus_geometry tiles[];
};

static bool read_desc(const talus_terrain *terrain, const talus_tin_desc *given,
                      talus_tin_desc *desc, talus_error *error)
{
    if (!talus_description_copy(desc, sizeof *desc, given, error))
        return false;
    if (!(desc->error >= 0))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the error must be 0 or more");
    desc->tile_columns += desc->tile_columns == 0;
    desc->tile_rows += desc->tile_rows == 0;
    if (desc->tile_columns < 0 || desc->tile_columns >= terrain->width || desc->tile_rows < 0 ||
        desc->tile_rows >= terrain->height)
        return talus_fail(
            error, TALUS_ERROR_ARGUMENT, "%dx%d tiles cannot be cut from a terrain of %dx%d cells",
            desc->tile_columns, desc->tile_rows, terrain->width - 1, terrain->height - 1);
    return true;
}

/* A little under the error, so that it holds also after an exaggerated height is rounded to a
 * float, and for anyone who measures it in doubles. */
static double tolerance_for(const talus_terrain *terrain, double error)
{
    const double largest = talus_max(-terrain->min, terrain->max);
    return talus_max(error - largest * (terrain->exaggeration == 1 ? 0x1p-40 : 0x1p-23), 0);
}

typedef struct measurement {
    const talus_triangulation *mesh;
    const talus_tin_domain *domain;
    double worst[TALUS_MAX_THREADS];
} measurement;

static bool measure_triangles(void *context, int index, int thread, talus_error *error)
{
    (void)error;
    measurement *const m = context;
    const size_t first = (size_t)index * TRIANGLES_A_STEP;
    double worst = m->worst[thread];
    for (size_t id = first; id < first + TRIANGLES_A_STEP && id < m->mesh->count; id++)
        if (m->mesh->triangles[id].error > worst && !m->mesh->triangles[id].removed)
            worst = talus_max(worst, talus_tin_error(m->domain, m->mesh->triangles[id].corners));
    m->worst[thread] = worst;
    return true;
}

static bool measure(const talus_triangulation *mesh, const talus_tin_domain *domain,
                    talus_tin_stage stage, double *worst, talus_error *error)
{
    measurement m = {mesh, domain, {0}};
    const bool done = talus_tin_stage_run(stage, (int)(mesh->count / TRIANGLES_A_STEP) + 1,
                                          measure_triangles, &m, error);
    for (int thread = 0; thread < TALUS_MAX_THREADS; thread++)
        *worst = talus_max(*worst, m.worst[thread]);
    return done;
}

static talus_tin *create(const talus_terrain *terrain, const talus_tin_surround *surround,
                         const talus_tin_desc *desc, talus_error *error)
{
    talus_tin_desc asked;
    if (!talus_given(terrain, error) || !read_desc(terrain, desc, &asked, error))
        return NULL;
    talus_tin_domain domain =
        talus_tin_domain_of(terrain, asked.tile_columns, asked.tile_rows, asked.compute);
    domain.has_fixed_border = surround != NULL;
    if (surround)
        domain.surround = *surround;
    const size_t tiles = (size_t)asked.tile_columns * (size_t)asked.tile_rows;
    talus_tin *const tin = talus_allocate(1, sizeof *tin + tiles * sizeof *tin->tiles, error);
    if (!tin)
        return NULL;
    tin->x = domain.x;
    tin->y = domain.y;
    const talus_tin_criteria criteria = {tolerance_for(terrain, asked.error), TALUS_TIN_MAX_ASPECT};
    talus_tin_stage stage = {asked.compute, asked.progress, 0, 1};
    talus_triangulation mesh = {0};
    const bool done =
        talus_tin_build(&mesh, &domain, criteria, asked.max_triangles,
                        talus_tin_stage_take(&stage, 0.9), error) &&
        measure(&mesh, &domain, talus_tin_stage_take(&stage, 0.5), &tin->error, error) &&
        talus_tin_cut_tiles(&mesh, &domain, stage, tin->tiles, error);
    tin->triangles = talus_triangulation_size(&mesh);
    talus_triangulation_release(&mesh);
    if (!done)
        talus_tin_destroy(tin);
    return done ? tin : NULL;
}

talus_tin *talus_tin_create(const talus_terrain *terrain, const talus_tin_desc *desc,
                            talus_error *error)
{
    return create(terrain, NULL, desc, error);
}

talus_tin *talus_tin_create_part(const talus_terrain *part, const talus_terrain *surround, int x,
                                 int y, const talus_tin_desc *desc, talus_error *error)
{
    const talus_tin_surround all = {surround, talus_terrain_holes(surround, TALUS_HOLES_CUT), x, y};
    return create(part, &all, desc, error);
}

void talus_tin_destroy(talus_tin *tin)
{
    for (int i = 0; tin && i < tin->x.tiles * tin->y.tiles; i++)
        talus_geometry_release(&tin->tiles[i]);
    free(tin);
}

talus_tin_info talus_tin_describe(const talus_tin *tin)
{
    return tin ? (talus_tin_info){tin->triangles, tin->error, tin->x.tiles, tin->y.tiles}
               : (talus_tin_info){0};
}

talus_tin_tile talus_tin_tile_at(const talus_tin *tin, int column, int row)
{
    if (!tin || column < 0 || column >= tin->x.tiles || row < 0 || row >= tin->y.tiles)
        return (talus_tin_tile){0};
    const int west = talus_tin_tile_start(tin->x, column),
              north = talus_tin_tile_start(tin->y, row);
    return (talus_tin_tile){{west, north, talus_tin_tile_start(tin->x, column + 1) - west + 1,
                             talus_tin_tile_start(tin->y, row + 1) - north + 1},
                            talus_geometry_arrays(&tin->tiles[row * tin->x.tiles + column])};
}
