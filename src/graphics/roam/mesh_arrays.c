/* A mesh as vertex and index arrays. The vertices are in the order of their sample numbers, so a
 * corner's index is its rank in the set of those. */
#include "graphics/roam/mesh.h"

#include "platform/parallel.h"
#include "util/error.h"

enum {
    /* With more samples to a vertex, clearing the set takes longer than a hash table would. */
    SPARSEST_SET = 1024,
    WORDS_A_CHUNK = 4096,
    TRIANGLES_A_CHUNK = 16384
};

/* The drawn triangles, and the culled ones if they are wanted. */
typedef struct triangle_lists {
    const uint32_t *corners[2];
    size_t counts[2];
} triangle_lists;

typedef struct conversion {
    talus_mesh *mesh;
    triangle_lists lists;
    int first_chunks[2]; /* of each list; those before are of the set's words */
} conversion;

static int chunks_of(size_t count, size_t a_chunk)
{
    return (int)((count + a_chunk - 1) / a_chunk);
}

static void convert_chunk(const void *context, talus_chunk chunk)
{
    const conversion *const c = context;
    const talus_number_set *const set = &c->mesh->vertex_set;
    talus_geometry *const geometry = &c->mesh->geometry;
    if (chunk.begin < c->first_chunks[0]) {
        const size_t begin = (size_t)chunk.begin * WORDS_A_CHUNK;
        const size_t end =
            set->word_count - begin > WORDS_A_CHUNK ? begin + WORDS_A_CHUNK : set->word_count;
        talus_geometry_place(geometry, c->mesh->tree->terrain, set->words[begin].rank,
                             talus_number_set_list(set, begin, end, geometry->samples));
        return;
    }
    const int list = chunk.begin >= c->first_chunks[1];
    const size_t first = (size_t)(chunk.begin - c->first_chunks[list]) * TRIANGLES_A_CHUNK;
    const size_t left = c->lists.counts[list] - first;
    talus_number_set_ranks(set, c->lists.corners[list] + 3 * first,
                           3 * (left < TRIANGLES_A_CHUNK ? left : TRIANGLES_A_CHUNK),
                           geometry->indices + 3 * (first + (list ? c->lists.counts[0] : 0)),
                           c->mesh->limits.compute);
}

static void add_vertices(void *user, const talus_point *points, size_t count)
{
    const talus_mesh *const mesh = user;
    const talus_shape shape = mesh->tree->shape;
    const talus_number_set set = mesh->vertex_set;
    for (size_t i = 0; i < count; i++)
        talus_number_set_add(&set,
                             talus_point_number(&shape, talus_point_clamp(&shape, points[i])));
}

/* The whole mesh's vertices are the root's corners and the centres of the split diamonds, which are
 * a sixth as many as the triangles' corners. */
static void find_vertices(talus_mesh *mesh, triangle_lists lists)
{
    const talus_point last = mesh->tree->shape.last;
    const talus_number_set set = mesh->vertex_set;
    if (mesh->built && lists.counts[0] + lists.counts[1] == talus_mesh_describe(mesh).triangles) {
        add_vertices(mesh, (talus_point[]){{0, 0}, {last.x, 0}, {0, last.y}, last}, TALUS_CORNERS);
        talus_mesh_visit_split_lists(mesh, add_vertices, mesh);
        return;
    }
    for (size_t i = 0; i < 3 * lists.counts[0]; i++)
        talus_number_set_add(&set, lists.corners[0][i]);
}

static bool convert_by_rank(talus_mesh *mesh, triangle_lists lists, talus_error *error)
{
    talus_geometry *const geometry = &mesh->geometry;
    if (!talus_number_set_begin(&mesh->vertex_set, talus_sample_count(mesh->tree->terrain), error))
        return false;
    find_vertices(mesh, lists);
    const size_t vertices = talus_number_set_count(&mesh->vertex_set, mesh->limits.compute);
    const size_t triangles = lists.counts[0] + lists.counts[1];
    if (!talus_geometry_reserve(geometry, triangles, vertices, error))
        return false;
    geometry->vertex_count = vertices;
    geometry->index_count = 3 * triangles;
    conversion c = {mesh, lists, {chunks_of(mesh->vertex_set.word_count, WORDS_A_CHUNK)}};
    c.first_chunks[1] = c.first_chunks[0] + chunks_of(lists.counts[0], TRIANGLES_A_CHUNK);
    talus_compute compute = mesh->limits.compute;
    if (triangles < TRIANGLES_A_CHUNK)
        compute.threads = 1;
    talus_parallel_for(compute, 0,
                       c.first_chunks[1] + chunks_of(lists.counts[1], TRIANGLES_A_CHUNK), 1,
                       convert_chunk, &c);
    return true;
}

static bool convert_by_hash(talus_mesh *mesh, triangle_lists lists, size_t splits,
                            talus_error *error)
{
    if (!talus_geometry_begin(&mesh->geometry, lists.counts[0] + lists.counts[1],
                              TALUS_CORNERS + splits, error))
        return false;
    for (int list = 0; list < 2; list++)
        talus_geometry_add(&mesh->geometry, mesh->tree->terrain, lists.corners[list],
                           lists.counts[list]);
    return true;
}

static bool convert_cut(talus_mesh *mesh, talus_error *error)
{
    talus_cut cut = {0};
    const bool made =
        talus_mesh_cut(mesh, &cut, error) &&
        (cut.triangles.count > 0 ||
         talus_fail(error, TALUS_ERROR_ARGUMENT, "no cell has four corners with data")) &&
        convert_by_hash(
            mesh, (triangle_lists){{(const uint32_t *)cut.triangles.items}, {cut.triangles.count}},
            cut.split_count, error);
    talus_cut_release(&cut);
    return made;
}

/* Where the priority queue keeps no list of its drawn or culled triangles, it borrows the FIFO's.
 */
static bool list_from_blocks(talus_mesh *mesh, bool drawn, size_t count, talus_error *error)
{
    talus_triangles *const list = drawn ? &mesh->fifo.drawn : &mesh->fifo.culled;
    if (!mesh->by_priority || count == 0)
        return true;
    list->count = 0;
    if (!talus_triangles_reserve(list, count, error))
        return false;
    talus_blocks_triangles(&mesh->priority.mesh.blocks, drawn, list->items);
    return true;
}

static bool convert(talus_mesh *mesh, bool whole, talus_error *error)
{
    if (whole && talus_mesh_has_holes(mesh))
        return convert_cut(mesh, error);
    const talus_mesh_info info = talus_mesh_describe(mesh);
    const size_t culled = whole ? info.triangles - info.drawn : 0;
    if ((mesh->unlisted && !list_from_blocks(mesh, true, info.drawn, error)) ||
        !list_from_blocks(mesh, false, culled, error))
        return false;
    const uint32_t *const drawn =
        mesh->unlisted ? (const uint32_t *)mesh->fifo.drawn.items : info.corners;
    const triangle_lists lists = {{drawn, (const uint32_t *)mesh->fifo.culled.items},
                                  {info.drawn, culled}};
    const size_t splits = talus_mesh_split_count(mesh);
    return talus_sample_count(mesh->tree->terrain) / SPARSEST_SET < splits
               ? convert_by_rank(mesh, lists, error)
               : convert_by_hash(mesh, lists, splits, error);
}

bool talus_mesh_arrays(talus_mesh *mesh, bool whole, talus_arrays *arrays, talus_error *error)
{
    if (!talus_given(mesh, error) || !talus_given(arrays, error) ||
        !talus_mesh_check_numbered(mesh, error) || !convert(mesh, whole, error))
        return false;
    *arrays = talus_geometry_arrays(&mesh->geometry);
    return true;
}
