/* The true error of a finished mesh: the largest vertical distance from any sample to it. */
#include "graphics/roam/exact_error.h"
#include "graphics/roam/mesh.h"
#include "platform/parallel.h"

enum { TRIANGLES_A_CHUNK = 4096, BLOCKS_A_CHUNK = 256 };

typedef struct measurement {
    talus_error_scan scan;
    talus_compute compute;
    double bound;  /* no error is larger, so a thread that finds one this large can stop */
    double *worst; /* so far, for each thread */
} measurement;

typedef struct triangle_list {
    const measurement *m;
    size_t count;
    const uint32_t *corners; /* three for each triangle */
    const uint32_t *samples; /* each corner's sample number, or NULL if corners are those */
} triangle_list;

static void measure_triangles(const triangle_list *list, size_t begin, size_t end, int thread)
{
    const measurement *const m = list->m;
    double worst = m->worst[thread];
    for (size_t i = begin; i < end && worst < m->bound; i++) {
        talus_triangle triangle;
        for (size_t k = 0; k < 3; k++) {
            const uint32_t corner = list->corners[3 * i + k];
            triangle.corners[k] = list->samples ? list->samples[corner] : corner;
        }
        worst = talus_triangle_error(&m->scan, triangle, worst);
    }
    m->worst[thread] = worst;
}

/* The loop counts chunks, as there can be more triangles than an int holds. */
static void measure_chunk(const void *context, talus_chunk chunk)
{
    const triangle_list *const list = context;
    const size_t end = (size_t)chunk.end * TRIANGLES_A_CHUNK;
    measure_triangles(list, (size_t)chunk.begin * TRIANGLES_A_CHUNK,
                      end < list->count ? end : list->count, chunk.thread);
}

static void measure_list(triangle_list list)
{
    const int chunks = (int)((list.count + TRIANGLES_A_CHUNK - 1) / TRIANGLES_A_CHUNK);
    talus_parallel_for(list.m->compute, 0, chunks, 1, measure_chunk, &list);
}

static void measure_array(const measurement *m, const talus_triangles *triangles)
{
    measure_list((triangle_list){m, triangles->count, (const uint32_t *)triangles->items, NULL});
}

/* The priority queue has no list of all its triangles. */
typedef struct block_triangles {
    const measurement *m;
    const talus_blocks *blocks;
} block_triangles;

static void measure_blocks(const void *context, talus_chunk chunk)
{
    const block_triangles *const all = context;
    for (int id = chunk.begin; id < chunk.end; id++) {
        talus_triangle triangles[2 * TALUS_BLOCK_DIAMONDS];
        const size_t count =
            talus_block_triangles(all->blocks, (talus_block_id)id, UINT64_MAX, triangles);
        const triangle_list list = {all->m, count, (const uint32_t *)triangles, NULL};
        measure_triangles(&list, 0, count, chunk.thread);
    }
}

static double worst_of_all_threads(const measurement *m)
{
    double worst = 0;
    for (int thread = 0; thread < TALUS_MAX_THREADS; thread++)
        worst = talus_max(worst, m->worst[thread]);
    return worst;
}

/* The variance, if nothing kept the mesh from meeting it everywhere. With whole-number heights some
 * triangle soon reaches it. */
static double known_bound(const talus_mesh *mesh)
{
    const talus_split_criterion *const criterion = &mesh->criterion;
    const bool met = !criterion->culls && !talus_mesh_describe(mesh).limited &&
                     criterion->split_levels == mesh->tree->shape.levels &&
                     mesh->tree_revision == mesh->tree->terrain->changes.revision;
    return met ? criterion->variance : INFINITY;
}

static double error_when_cut(const talus_mesh *mesh, const measurement *m)
{
    talus_cut cut = {0};
    const bool made = talus_mesh_cut(mesh, &cut, NULL);
    measure_array(m, &cut.triangles);
    talus_cut_release(&cut);
    return made ? worst_of_all_threads(m) : INFINITY;
}

double talus_mesh_error(const talus_mesh *mesh)
{
    if (!mesh)
        return 0;
    if (mesh->tree->paged)
        return NAN;
    double worst[TALUS_MAX_THREADS] = {0};
    const talus_compute compute = mesh->limits.compute;
    const measurement m = {talus_error_scan_of(mesh->tree->terrain, compute), compute,
                           known_bound(mesh), worst};
    if (talus_mesh_has_holes(mesh))
        return error_when_cut(mesh, &m);
    if (mesh->by_priority) {
        const block_triangles all = {&m, &mesh->priority.mesh.blocks};
        talus_parallel_for(m.compute, 1, (int)all.blocks->count, BLOCKS_A_CHUNK, measure_blocks,
                           &all);
    } else {
        measure_array(&m, &mesh->fifo.drawn);
        measure_array(&m, &mesh->fifo.culled);
    }
    return worst_of_all_threads(&m);
}

double talus_arrays_error(const talus_arrays *arrays, const talus_terrain *terrain)
{
    if (!arrays || !terrain)
        return 0;
    double worst[TALUS_MAX_THREADS] = {0};
    const measurement m = {talus_error_scan_of(terrain, terrain->compute), terrain->compute,
                           INFINITY, worst};
    measure_list((triangle_list){&m, arrays->triangle_count, arrays->indices, arrays->samples});
    return worst_of_all_threads(&m);
}
