#include "graphics/roam/mesh.h"

#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

enum { DEFAULT_DISTANCE_CELLS = 6 };

talus_limits talus_limits_resolve(const talus_bintree *tree, const talus_limits *limits)
{
    if (!tree)
        return (talus_limits){0};
    talus_limits resolved = limits ? *limits : (talus_limits){0};
    if (resolved.variance == 0)
        resolved.variance = tree->default_variance;
    if (resolved.distance == 0)
        resolved.distance =
            DEFAULT_DISTANCE_CELLS * talus_min(tree->terrain->cell_x, tree->terrain->cell_y);
    double *const off_by_default[] = {&resolved.max_size, &resolved.pixel_error,
                                      &resolved.min_size};
    for (size_t i = 0; i < TALUS_COUNT(off_by_default); i++)
        if (*off_by_default[i] == 0)
            *off_by_default[i] = TALUS_OFF;
    if (resolved.max_count == 0)
        resolved.max_count = TALUS_DEFAULT_MAX_COUNT;
    return resolved;
}

static bool check_limits(const talus_limits *limits, talus_error *error)
{
    const double pixel_error = limits->pixel_error == TALUS_AUTO ? TALUS_OFF : limits->pixel_error;
    const double lengths[] = {limits->variance, limits->distance, limits->max_size, pixel_error,
                              limits->min_size};
    for (size_t i = 0; i < TALUS_COUNT(lengths); i++)
        if (!(lengths[i] > 0 && isfinite(lengths[i])) && lengths[i] != TALUS_OFF)
            return talus_fail(error, TALUS_ERROR_ARGUMENT,
                              "a limit is %g, and must be positive, 0 or TALUS_OFF", lengths[i]);
    if (limits->max_count < 2)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a mesh has at least 2 triangles");
    if (limits->queue != TALUS_QUEUE_FIFO && limits->queue != TALUS_QUEUE_PRIORITY)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "there is no such queue");
    return true;
}

static talus_mesh *create(const talus_bintree *tree, bool unlisted, talus_error *error)
{
    talus_mesh *const mesh =
        talus_given(tree, error) ? talus_allocate(1, sizeof *mesh, error) : NULL;
    if (mesh) {
        mesh->tree = tree;
        mesh->unlisted = unlisted || tree->paged;
    }
    return mesh;
}

talus_mesh *talus_mesh_create(const talus_bintree *tree, talus_error *error)
{
    return create(tree, false, error);
}

talus_mesh *talus_mesh_create_unlisted(const talus_bintree *tree, talus_error *error)
{
    return create(tree, true, error);
}

static void empty(talus_mesh *mesh)
{
    talus_fifo_release(&mesh->fifo);
    talus_priority_release(&mesh->priority);
    mesh->built = mesh->by_priority = false;
}

void talus_mesh_destroy(talus_mesh *mesh)
{
    if (!mesh)
        return;
    empty(mesh);
    talus_geometry_release(&mesh->geometry);
    free(mesh->vertex_set.words);
    talus_split_masks_release(&mesh->splits);
    free(mesh);
}

void talus_mesh_set_curvature(talus_mesh *mesh, double radius)
{
    if (mesh)
        mesh->radius = radius > 0 ? radius : 0;
}

bool talus_mesh_check_numbered(const talus_mesh *mesh, talus_error *error)
{
    return !mesh->tree->paged ||
           talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "the samples of a paged terrain have no numbers: use an indexed morph");
}

static bool is_up_to_date(const talus_mesh *mesh, const talus_camera *camera,
                          const talus_limits *limits)
{
    const talus_limits *const old = &mesh->limits;
    return mesh->built && mesh->tree_revision == mesh->tree->revision &&
           mesh->page_revision == talus_paged_describe(mesh->tree->paged).revision &&
           mesh->criterion.exaggeration == (float)mesh->tree->terrain->exaggeration &&
           mesh->criterion.has_camera == (camera != NULL) &&
           mesh->criterion.radius == mesh->radius &&
           (!camera || talus_camera_equal(camera, &mesh->camera)) &&
           old->variance == limits->variance && old->distance == limits->distance &&
           old->max_size == limits->max_size && old->pixel_error == limits->pixel_error &&
           old->min_size == limits->min_size && old->max_count == limits->max_count &&
           old->no_cull == limits->no_cull && old->queue == limits->queue &&
           old->compute.no_simd == limits->compute.no_simd;
}

bool talus_mesh_cut(const talus_mesh *mesh, talus_cut *cut, talus_error *error)
{
    if (!talus_cut_begin(cut, mesh->tree, error))
        return false;
    talus_mesh_visit_splits(mesh, talus_cut_split, cut);
    return talus_cut_finish(cut, error);
}

static bool cut_with_budget(talus_mesh *mesh, size_t budget, talus_cut *cut, talus_error *error)
{
    mesh->criterion.max_count = budget;
    return talus_priority_update(&mesh->priority, &mesh->criterion, error) &&
           talus_mesh_cut(mesh, cut, error);
}

/* Cutting adds triangles along the rims. This lowers the priority queue's budget, by bisection,
 * until the cut mesh fits max_count. */
static bool leave_room_for_rims(talus_mesh *mesh, talus_cut *cut, talus_error *error)
{
    const size_t most = mesh->limits.max_count;
    if (!talus_mesh_cut(mesh, cut, error))
        return false;
    if (cut->triangles.count <= most)
        return true;
    size_t fits = 2, too_many = talus_mesh_describe(mesh).triangles;
    while (too_many > fits + 1 + most / 512) {
        const size_t budget = (fits + too_many) / 2;
        if (!cut_with_budget(mesh, budget, cut, error))
            return false;
        *(cut->triangles.count <= most ? &fits : &too_many) = budget;
    }
    if (!cut_with_budget(mesh, fits, cut, error))
        return false;
    mesh->priority.mesh.list.all_changed = true;
    return cut->triangles.count <= most ||
           talus_fail(error, TALUS_ERROR_LIMIT, "the rims of the holes alone take %zu triangles",
                      cut->triangles.count);
}

static bool build(talus_mesh *mesh, const talus_camera *camera, const talus_limits *limits,
                  talus_error *error)
{
    mesh->criterion = talus_criterion_make(mesh->tree, camera, limits, mesh->radius);
    mesh->camera = camera ? *camera : (talus_camera){0};
    mesh->limits = *limits;
    mesh->tree_revision = mesh->tree->revision;
    mesh->page_revision = talus_paged_describe(mesh->tree->paged).revision;
    mesh->revision++;
    const bool by_priority = limits->queue == TALUS_QUEUE_PRIORITY;
    const bool switched = by_priority != mesh->by_priority;
    mesh->by_priority = by_priority;
    mesh->priority.mesh.changed_blocks.count = 0;
    mesh->priority.mesh.list.kind = mesh->unlisted ? TALUS_LIST_COUNT_ONLY : TALUS_LIST_SAMPLES;
    mesh->built = by_priority ? talus_priority_update(&mesh->priority, &mesh->criterion, error)
                              : talus_fifo_build(&mesh->fifo, &mesh->criterion, error);
    if (by_priority && !camera && talus_mesh_has_holes(mesh)) {
        talus_cut cut = {0};
        mesh->built = leave_room_for_rims(mesh, &cut, error);
        talus_cut_release(&cut);
    }
    /* A renderer holds the other queue's triangles, so it cannot patch them. */
    mesh->priority.mesh.list.all_changed |= switched;
    if (!mesh->built)
        empty(mesh);
    return mesh->built;
}

static float chosen_pixel_error(const talus_mesh *mesh)
{
    return mesh->by_priority ? mesh->priority.pixel_error : mesh->fifo.pixel_error;
}

static talus_cutoff cutoff_of(const talus_mesh *mesh)
{
    talus_cutoff cutoff = TALUS_NO_CUTOFF;
    if (mesh->built && mesh->criterion.fills_budget)
        cutoff.pixel_error = chosen_pixel_error(mesh);
    if (mesh->by_priority && mesh->priority.limited)
        cutoff.priority = mesh->priority.threshold;
    if (!mesh->by_priority && mesh->fifo.limited)
        cutoff.split_levels = mesh->fifo.split_levels;
    return cutoff;
}

/* A second round asks for more pages than the first. It meshes again only if some of those were
 * waiting to be taken in, and with more pages the budget ends no later. */
static bool update_paged(talus_mesh *mesh, const talus_camera *camera, const talus_limits *limits,
                         talus_error *error)
{
    talus_motion_add(&mesh->motion, camera);
    talus_camera later;
    const bool moving = talus_motion_predict(&mesh->motion, &later);
    const talus_split_criterion now =
        talus_criterion_make(mesh->tree, camera, limits, mesh->radius);
    const talus_split_criterion ahead =
        moving ? talus_criterion_make(mesh->tree, &later, limits, mesh->radius) : now;
    talus_cutoff asked;
    do {
        asked = talus_demand_pages(&now, moving ? &ahead : NULL, cutoff_of(mesh));
        if (!is_up_to_date(mesh, camera, limits) && !build(mesh, camera, limits, error))
            return false;
    } while (!talus_cutoff_includes(asked, cutoff_of(mesh)));
    return true;
}

bool talus_mesh_update(talus_mesh *mesh, const talus_camera *camera, const talus_limits *limits,
                       talus_error *error)
{
    if (!talus_given(mesh, error))
        return false;
    const talus_limits resolved = talus_limits_resolve(mesh->tree, limits);
    if (!check_limits(&resolved, error) || (camera && !talus_camera_check(camera, error)))
        return false;
    if (talus_bintree_is_behind(mesh->tree))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the terrain was edited: call talus_bintree_sync first");
    if (mesh->tree->paged)
        return update_paged(mesh, camera, &resolved, error);
    return is_up_to_date(mesh, camera, &resolved) || build(mesh, camera, &resolved, error);
}

talus_mesh_info talus_mesh_describe(const talus_mesh *mesh)
{
    if (!mesh)
        return (talus_mesh_info){0};
    const talus_fifo *const fifo = &mesh->fifo;
    talus_mesh_info info = {
        .triangles = fifo->count,
        .drawn = fifo->drawn.count,
        .limited = fifo->limited,
        .corners = (const uint32_t *)fifo->drawn.items,
    };
    for (int kind = 0; kind < TALUS_FIFO_QUEUES; kind++)
        info.splits += fifo->queues[kind].tail;
    if (mesh->by_priority) {
        info = talus_persistent_describe(&mesh->priority.mesh);
        info.limited = mesh->priority.limited;
    }
    if (mesh->unlisted) {
        info.corners = info.changed = NULL;
        info.changed_count = 0;
    }
    info.revision = mesh->revision;
    return info;
}

talus_limits talus_mesh_limits(const talus_mesh *mesh)
{
    if (!mesh)
        return (talus_limits){0};
    talus_limits limits = mesh->limits;
    const float chosen = chosen_pixel_error(mesh);
    if (limits.pixel_error == TALUS_AUTO)
        limits.pixel_error = mesh->built && isfinite(chosen) ? chosen : TALUS_OFF;
    return limits;
}

void talus_mesh_reorder(talus_mesh *mesh)
{
    if (mesh && mesh->by_priority &&
        talus_draw_list_reorder(&mesh->priority.mesh.list, &mesh->priority.mesh.blocks))
        mesh->revision++;
}

void talus_mesh_visit_split_lists(const talus_mesh *mesh, talus_split_visitor *visit, void *user)
{
    const talus_blocks *const blocks = &mesh->priority.mesh.blocks;
    for (talus_block_id id = 1; mesh->by_priority && id < blocks->count; id++) {
        talus_point centres[TALUS_BLOCK_DIAMONDS];
        size_t count = 0;
        for (talus_mask split = blocks->all[id].split; split;)
            centres[count++] = talus_block_centre(&blocks->all[id], talus_take_bit(&split));
        if (count)
            visit(user, centres, count);
    }
    for (int kind = 0; !mesh->by_priority && kind < TALUS_FIFO_QUEUES; kind++)
        visit(user, mesh->fifo.queues[kind].centres, mesh->fifo.queues[kind].tail);
}

void talus_mesh_visit_splits(const talus_mesh *mesh, void (*visit)(void *user, talus_point centre),
                             void *user)
{
    const talus_blocks *const blocks = &mesh->priority.mesh.blocks;
    for (talus_block_id id = 1; mesh->by_priority && id < blocks->count; id++)
        for (talus_mask split = blocks->all[id].split; split;)
            visit(user, talus_centre_of(blocks, talus_take_diamond(id, &split)));
    for (int kind = 0; !mesh->by_priority && kind < TALUS_FIFO_QUEUES; kind++)
        for (size_t i = 0; i < mesh->fifo.queues[kind].tail; i++)
            visit(user, mesh->fifo.queues[kind].centres[i]);
}

size_t talus_mesh_split_count(const talus_mesh *mesh)
{
    return mesh->by_priority ? mesh->priority.mesh.split_count : talus_mesh_describe(mesh).splits;
}
