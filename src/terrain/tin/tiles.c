#include "terrain/tin/tiles.h"

typedef struct tile_corners {
    talus_id_list samples; /* three for each triangle */
    size_t border_edges;
} tile_corners;

typedef struct tile_set {
    const talus_terrain *terrain;
    tile_corners *corners;
    talus_geometry *tiles;
} tile_set;

static bool sort_into_tiles(const talus_triangulation *mesh, const talus_tin_domain *domain,
                            tile_corners *tiles, talus_error *error)
{
    for (size_t id = 0; id < mesh->count; id++) {
        const talus_tin_triangle *const triangle = &mesh->triangles[id];
        if (triangle->removed)
            continue;
        const talus_tin_point *const p = triangle->corners;
        const talus_tin_box box = talus_tin_bounds(p);
        tile_corners *const tile =
            &tiles[talus_tin_tile_of_cell(domain->y, box.north) * domain->x.tiles +
                   talus_tin_tile_of_cell(domain->x, box.west)];
        if (!talus_id_list_reserve(&tile->samples, 3, error))
            return false;
        for (int k = 0; k < 3; k++) {
            talus_id_list_push(&tile->samples,
                               (uint32_t)talus_sample_number(domain->terrain, p[k].x, p[k].y));
            tile->border_edges += triangle->twins[k] == TALUS_TIN_NO_EDGE ||
                                  talus_tin_along_cut(domain, p[k], p[(k + 1) % 3]);
        }
    }
    return true;
}

static bool index_tile(void *context, int index, int thread, talus_error *error)
{
    (void)thread;
    const tile_set *const set = context;
    const tile_corners *const corners = &set->corners[index];
    talus_geometry *const tile = &set->tiles[index];
    const size_t triangles = corners->samples.count / 3;
    if (triangles == 0)
        return true;
    /* By Euler's formula, as a piece has at least four edges on its border. */
    if (!talus_geometry_begin(tile, triangles, triangles / 2 + corners->border_edges, error))
        return false;
    talus_geometry_add(tile, set->terrain, corners->samples.ids, triangles);
    return true;
}

bool talus_tin_cut_tiles(const talus_triangulation *mesh, const talus_tin_domain *domain,
                         talus_tin_stage stage, talus_geometry *tiles, talus_error *error)
{
    const int count = domain->x.tiles * domain->y.tiles;
    tile_set set = {domain->terrain, talus_allocate((size_t)count, sizeof *set.corners, error),
                    tiles};
    if (!set.corners)
        return false;
    const bool done = sort_into_tiles(mesh, domain, set.corners, error) &&
                      talus_tin_stage_run(stage, count, index_tile, &set, error);
    for (int i = 0; i < count; i++)
        free(set.corners[i].samples.ids);
    free(set.corners);
    return done;
}
