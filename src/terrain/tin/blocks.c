/* Blocks are refined apart from each other, on any number of threads, with their samples and
 * triangles in the cache. Two neighbours simplify the border between them in the same way (Douglas
 * and Peucker, 1973) and then leave it alone, so that they fit. Once the blocks are joined, edge
 * flips and a last refinement take the seams away. */
#include "terrain/tin/blocks.h"

#include "terrain/tin/delaunay.h"
#include "terrain/tin/refine.h"

enum { BLOCK_CELLS = 256, BIN_CELLS = 16, BINS = BLOCK_CELLS / BIN_CELLS };
enum { ESTIMATE_CELLS = 64, ESTIMATE_BLOCKS = 128 };

typedef struct block_mesh {
    talus_tin_box box;
    talus_triangulation mesh;
    talus_id_list border; /* the edges that have no twin, by their numbers in the joined mesh */
    uint32_t first;       /* its first triangle's number there */
} block_mesh;

typedef struct block_set {
    const talus_tin_domain *domain;
    talus_tin_criteria criteria;
    int columns, count;
    block_mesh *blocks;
    talus_triangulation *joined;
} block_set;

/* One block */

typedef struct block_builder {
    talus_triangulation *mesh;
    const talus_tin_domain *domain;
    double tolerance;
    uint32_t near; /* a triangle at the last vertex */
    talus_error *error;
} block_builder;

static bool add_vertex(block_builder *builder, talus_tin_point point)
{
    return talus_tin_insert(builder->mesh, builder->domain, point, &builder->near, builder->error);
}

static talus_tin_point step_towards(talus_tin_point from, talus_tin_point to, int steps)
{
    return talus_tin_point_at(from.x + (to.x > from.x) * steps, from.y + (to.y > from.y) * steps);
}

/* `to` is due east or due south of `from`. */
static bool simplify_span(block_builder *builder, talus_tin_point from, talus_tin_point to)
{
    const int length = to.x - from.x + to.y - from.y;
    const double base = talus_tin_height(builder->domain, from);
    const double rise = talus_tin_height(builder->domain, to) - base;
    double most = builder->tolerance * length;
    int worst = 0;
    for (int i = 1; i < length; i++) {
        const double height = talus_tin_height(builder->domain, step_towards(from, to, i));
        const double error = fabs((height - base) * length - rise * i);
        if (error > most) {
            most = error;
            worst = i;
        }
    }
    const talus_tin_point vertex = step_towards(from, to, worst);
    return worst == 0 || (add_vertex(builder, vertex) && simplify_span(builder, from, vertex) &&
                          simplify_span(builder, vertex, to));
}

static bool simplify_side(block_builder *builder, talus_tin_point from, talus_tin_point to)
{
    const int length = to.x - from.x + to.y - from.y;
    talus_tin_point start = from;
    for (int i = 1; builder->domain->surround.holes.words && i < length; i++) {
        const talus_tin_point at = step_towards(from, to, i);
        if (!talus_tin_on_outline(builder->domain, at.x, at.y))
            continue;
        if (!simplify_span(builder, start, at))
            return false;
        start = at;
    }
    return simplify_span(builder, start, to);
}

/* An edge one cell long is in every Delaunay triangulation that has its ends. So with all of an
 * outline's samples as vertices, each triangle is wholly in the hole or wholly out of it. */
static bool add_outlines(block_builder *builder, talus_tin_box box)
{
    if (!talus_tin_has_outline(builder->domain, box))
        return true;
    for (int y = box.north; y <= box.south; y++)
        for (int x = box.west; x <= box.east; x++)
            if (talus_tin_on_outline(builder->domain, x, y) &&
                !add_vertex(builder, talus_tin_point_at(x, y)))
                return false;
    return true;
}

static bool refine_block(void *context, int index, int thread, talus_error *error)
{
    (void)thread;
    const block_set *const set = context;
    const talus_tin_box box = set->blocks[index].box;
    const talus_tin_point north_west = talus_tin_point_at(box.west, box.north);
    const talus_tin_point north_east = talus_tin_point_at(box.east, box.north);
    const talus_tin_point south_west = talus_tin_point_at(box.west, box.south);
    const talus_tin_point south_east = talus_tin_point_at(box.east, box.south);
    talus_triangulation mesh = {0};
    block_builder builder = {&mesh, set->domain, set->criteria.tolerance, 0, error};
    const bool done =
        talus_tin_begin(&mesh, box, error) && simplify_side(&builder, north_west, north_east) &&
        simplify_side(&builder, north_east, south_east) &&
        simplify_side(&builder, south_west, south_east) &&
        simplify_side(&builder, north_west, south_west) && add_outlines(&builder, box) &&
        talus_tin_refine(&mesh, set->domain, set->criteria, &box, error);
    free(mesh.untested.ids);
    mesh.untested = (talus_id_list){0};
    set->blocks[index].mesh = mesh;
    return done;
}

/* All the blocks */

/* Every tile has the same number of blocks along an axis. */
static int blocks_a_tile(talus_tin_axis axis, int block_cells)
{
    return ((axis.cells - 1) / axis.tiles) / block_cells + 1;
}

static int block_start(talus_tin_axis axis, int per_tile, int block)
{
    const int start = talus_tin_tile_start(axis, block / per_tile);
    const int cells = talus_tin_tile_start(axis, block / per_tile + 1) - start;
    return start + block % per_tile * cells / per_tile;
}

/* Lays out blocks of at most `cells` a side, and keeps `most` or fewer, evenly spread. */
static bool lay_out(block_set *set, int cells, int most, talus_error *error)
{
    const talus_tin_axis x = set->domain->x, y = set->domain->y;
    const int across = blocks_a_tile(x, cells), down = blocks_a_tile(y, cells);
    const int columns = across * x.tiles, rows = down * y.tiles;
    const bool all = columns * rows <= most;
    const int count = all ? columns * rows : most;
    set->blocks = talus_allocate((size_t)count, sizeof *set->blocks, error);
    if (!set->blocks)
        return false;
    set->columns = columns;
    set->count = count;
    for (int i = 0; i < count; i++) {
        /* A selection lies on a Fibonacci lattice. */
        const int column = all ? i % columns : (int)(fmod(i * 0.6180339887, 1) * columns);
        const int row = all ? i / columns : (int)((i + 0.5) / count * rows);
        set->blocks[i].box =
            (talus_tin_box){block_start(x, across, column), block_start(y, down, row),
                            block_start(x, across, column + 1), block_start(y, down, row + 1)};
    }
    return true;
}

static void release_blocks(block_set *set)
{
    for (int i = 0; i < set->count; i++) {
        talus_triangulation_release(&set->blocks[i].mesh);
        free(set->blocks[i].border.ids);
    }
    free(set->blocks);
}

bool talus_tin_estimate(const talus_tin_domain *domain, talus_tin_criteria criteria,
                        talus_tin_stage stage, double *triangles, talus_error *error)
{
    block_set set = {.domain = domain, .criteria = criteria};
    const bool done = lay_out(&set, ESTIMATE_CELLS, ESTIMATE_BLOCKS, error) &&
                      talus_tin_stage_run(stage, set.count, refine_block, &set, error);
    double count = 0, cells = 0;
    for (int i = 0; i < set.count; i++) {
        const talus_tin_box box = set.blocks[i].box;
        count += (double)set.blocks[i].mesh.count - 2; /* every block starts with two */
        cells += (box.east - box.west) * (box.south - box.north);
    }
    *triangles = done ? 2 + count / cells * domain->x.cells * domain->y.cells : 0;
    release_blocks(&set);
    return done;
}

/* Joining them */

static int bin_of(const talus_tin_triangle *triangle, talus_tin_box box)
{
    const talus_tin_box bounds = talus_tin_bounds(triangle->corners);
    return (bounds.north - box.north) / BIN_CELLS * BINS + (bounds.west - box.west) / BIN_CELLS;
}

/* Numbers the triangles bin by bin, so that those which are near in the list are near on the map.
 * That keeps decimation in the first level of the cache. */
static void renumber(const block_mesh *block, uint32_t *numbers)
{
    uint32_t next[BINS * BINS + 1] = {block->first};
    for (size_t i = 0; i < block->mesh.count; i++) {
        numbers[i] = (uint32_t)bin_of(&block->mesh.triangles[i], block->box);
        next[numbers[i] + 1]++;
    }
    for (int bin = 1; bin < BINS * BINS; bin++)
        next[bin] += next[bin - 1];
    for (size_t i = 0; i < block->mesh.count; i++)
        numbers[i] = next[numbers[i]]++;
}

static bool move_block(void *context, int index, int thread, talus_error *error)
{
    (void)thread;
    const block_set *const set = context;
    block_mesh *const block = &set->blocks[index];
    const talus_tin_box box = block->box;
    if (!talus_id_list_reserve(&block->border,
                               2 * (size_t)(box.east - box.west + box.south - box.north), error))
        return false;
    uint32_t *const numbers = talus_allocate(block->mesh.count, sizeof *numbers, error);
    if (!numbers)
        return false;
    renumber(block, numbers);
    for (size_t i = 0; i < block->mesh.count; i++) {
        talus_tin_triangle *const triangle = &set->joined->triangles[numbers[i]];
        *triangle = block->mesh.triangles[i];
        for (uint32_t k = 0; k < 3; k++) {
            const talus_tin_edge twin = triangle->twins[k];
            if (twin == TALUS_TIN_NO_EDGE)
                talus_id_list_push(&block->border, 4 * numbers[i] + k);
            else
                triangle->twins[k] = 4 * numbers[twin / 4] + twin % 4;
        }
    }
    free(numbers);
    talus_triangulation_release(&block->mesh);
    return true;
}

/* Links the edges that a block shares with its neighbour to the west or north, and lists them. */
static bool link_seam(talus_triangulation *mesh, const block_mesh *block,
                      const block_mesh *neighbour, talus_id_list *seams, talus_error *error)
{
    if (!talus_id_list_reserve(seams, block->border.count, error))
        return false;
    const talus_tin_box box = block->box;
    const bool west = neighbour->box.east == box.west;
    talus_tin_edge by_position[BLOCK_CELLS] = {0};
    for (int side = 0; side < 2; side++) {
        const talus_id_list *const border = side == 0 ? &neighbour->border : &block->border;
        for (size_t i = 0; i < border->count; i++) {
            const talus_tin_edge edge = border->ids[i];
            const talus_tin_point a = talus_tin_origin(mesh, edge);
            const talus_tin_point b = talus_tin_origin(mesh, talus_tin_next(edge));
            if (west ? a.x != box.west || b.x != box.west : a.y != box.north || b.y != box.north)
                continue;
            const int at =
                west ? talus_mini(a.y, b.y) - box.north : talus_mini(a.x, b.x) - box.west;
            if (side == 0) {
                by_position[at] = edge;
            } else {
                talus_tin_link(mesh, edge, by_position[at]);
                talus_id_list_push(seams, edge);
            }
        }
    }
    return true;
}

static bool list_untested(talus_triangulation *mesh, talus_error *error)
{
    for (uint32_t id = 0; id < mesh->count; id++)
        if (mesh->triangles[id].untested) {
            if (!talus_id_list_reserve(&mesh->untested, 1, error))
                return false;
            talus_id_list_push(&mesh->untested, id);
        }
    return true;
}

static bool join(block_set *set, talus_tin_stage stage, talus_error *error)
{
    talus_triangulation *const mesh = set->joined;
    size_t count = 0;
    for (int i = 0; i < set->count; i++) {
        set->blocks[i].first = (uint32_t)count;
        count += set->blocks[i].mesh.count;
    }
    if (!talus_triangulation_reserve(mesh, count, error))
        return false;
    mesh->count = count;
    talus_id_list seams = {0};
    bool done = talus_tin_stage_run(stage, set->count, move_block, set, error) &&
                list_untested(mesh, error);
    for (int i = 0; done && i < set->count; i++) {
        const block_mesh *const block = &set->blocks[i];
        done = (i % set->columns == 0 || link_seam(mesh, block, block - 1, &seams, error)) &&
               (i < set->columns || link_seam(mesh, block, block - set->columns, &seams, error));
    }
    done = done && talus_tin_restore_delaunay(mesh, set->domain, &seams, error);
    free(seams.ids);
    return done;
}

static void remove_holes(talus_triangulation *mesh, const talus_tin_domain *domain)
{
    for (size_t id = 0; domain->surround.holes.words && id < mesh->count; id++) {
        talus_tin_triangle *const triangle = &mesh->triangles[id];
        if (!talus_tin_in_hole(domain, triangle->corners))
            continue;
        for (int k = 0; k < 3; k++)
            if (triangle->twins[k] != TALUS_TIN_NO_EDGE)
                talus_tin_link(mesh, triangle->twins[k], TALUS_TIN_NO_EDGE);
        triangle->removed = true;
        mesh->removed++;
    }
}

bool talus_tin_triangulate(talus_triangulation *mesh, const talus_tin_domain *domain,
                           talus_tin_criteria criteria, talus_tin_stage stage, talus_error *error)
{
    talus_triangulation_release(mesh);
    block_set set = {.domain = domain, .criteria = criteria, .joined = mesh};
    const talus_tin_box whole = {0, 0, domain->x.cells, domain->y.cells};
    const talus_tin_stage refining = talus_tin_stage_take(&stage, 0.9);
    const bool done =
        lay_out(&set, BLOCK_CELLS, INT32_MAX, error) &&
        talus_tin_stage_run(refining, set.count, refine_block, &set, error) &&
        join(&set, stage, error) &&
        talus_tin_refine(mesh, domain, criteria, domain->has_fixed_border ? &whole : NULL, error);
    release_blocks(&set);
    if (done)
        remove_holes(mesh, domain);
    return done;
}
