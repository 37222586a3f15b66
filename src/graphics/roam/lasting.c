#include "talus/graphics/roam/lasting.h"

#include "talus/util/error.h"
#include "talus/util/memory.h"

#include <stdlib.h>

/* A split adds a node and two triangles, so the slots never outgrow this. */
static size_t slot_capacity(size_t node_capacity)
{
    return 2 * node_capacity + TALUS_RING;
}

static bool grow(talus_lasting *mesh, size_t capacity, talus_error *error)
{
    if (capacity > UINT32_MAX / TALUS_RING)
        return talus_fail(error, TALUS_ERROR_MEMORY, "too many triangles for a lasting mesh");
    void *const arrays[] = {&mesh->drawn, &mesh->owners, &mesh->holes, &mesh->changed};
    for (size_t i = 0; i < TALUS_COUNT(arrays); i++) {
        size_t unknown = 0;
        if (!talus_reserve(arrays[i], &unknown, slot_capacity(capacity),
                           i == 0 ? sizeof *mesh->drawn : sizeof(uint32_t), error))
            return false;
    }
    talus_node *const nodes = talus_allocate_aligned(capacity, sizeof *nodes, error);
    if (!nodes)
        return false;
    if (mesh->nodes)
        memcpy(nodes, mesh->nodes, mesh->node_count * sizeof *nodes);
    free(mesh->nodes);
    mesh->nodes = nodes;
    mesh->capacity = capacity;
    return true;
}

bool talus_lasting_reserve(talus_lasting *mesh, size_t splits, talus_error *error)
{
    const size_t needed = mesh->node_count + TALUS_RING * splits;
    return needed <= mesh->capacity || grow(mesh, 2 * needed, error);
}

static void add_slot(talus_lasting *mesh, talus_node_id id, int link, talus_triangle triangle)
{
    const uint32_t slot =
        mesh->hole_count ? mesh->holes[--mesh->hole_count] : (uint32_t)mesh->slot_count++;
    mesh->drawn[slot] = triangle;
    mesh->owners[slot] = id * TALUS_RING + (uint32_t)link;
    mesh->nodes[id].links[link] = slot;
    if (mesh->changed_count < slot_capacity(mesh->capacity))
        mesh->changed[mesh->changed_count++] = slot;
    else
        mesh->all_changed = true;
}

static void drop_slot(talus_lasting *mesh, talus_node *node, int link)
{
    const uint32_t slot = node->links[link];
    if (slot == TALUS_NO_SLOT)
        return;
    mesh->owners[slot] = 0;
    mesh->holes[mesh->hole_count++] = slot;
    node->links[link] = TALUS_NO_SLOT;
}

static TALUS_INLINE bool side_triangle(const talus_lasting *mesh, const talus_node *node, int side,
                                       talus_triangle *triangle)
{
    const talus_shape *const shape = &mesh->tree->shape;
    const talus_point arm = side ? (talus_point){-node->arm.x, -node->arm.y} : node->arm;
    if (!node->parents[side] && node->level > 0)
        return false;
    if (!node->inland)
        return talus_diamond_half(shape, node->centre, arm, triangle);
    const uint32_t centre = talus_point_number(shape, node->centre);
    const uint32_t along = talus_point_number(shape, arm);
    *triangle = (talus_triangle){{centre - along, centre + along,
                                  centre + talus_point_number(shape, talus_point_turn(arm))}};
    return true;
}

static void show_side(talus_lasting *mesh, talus_node_id id, int side)
{
    talus_triangle triangle;
    if (side_triangle(mesh, &mesh->nodes[id], side, &triangle))
        add_slot(mesh, id, side, triangle);
}

void talus_lasting_show(talus_lasting *mesh, talus_node_id id, bool visible)
{
    talus_node *const node = &mesh->nodes[id];
    if (node->visible == visible)
        return;
    node->visible = visible;
    for (int side = 0; side < 2; side++)
        if (visible)
            show_side(mesh, id, side);
        else
            drop_slot(mesh, node, side);
}

static talus_node_id add_node(talus_lasting *mesh, int level, talus_point centre, talus_point arm)
{
    talus_node_id id = mesh->first_free;
    if (id)
        mesh->first_free = mesh->nodes[id].links[0];
    else
        id = (talus_node_id)mesh->node_count++;
    __builtin_prefetch(&mesh->nodes[mesh->first_free]);
    const talus_shape *const shape = &mesh->tree->shape;
    mesh->nodes[id] = (talus_node){
        .centre = centre,
        .arm = arm,
        .bounds = talus_diamond_bounds(mesh->tree, level, centre),
        .links = {TALUS_NO_SLOT, TALUS_NO_SLOT, TALUS_NO_SLOT, TALUS_NO_SLOT},
        .level = (uint8_t)level,
        .state = TALUS_NODE_LEAF,
        .inland = talus_is_inland(shape, centre, talus_level_half(shape, level)),
    };
    return id;
}

/* Child k's other parent is a sibling of this node: the next round the ring of the parent on that
 * side. 0 if it has no other. */
static talus_node_id sibling_at(const talus_lasting *mesh, const talus_node *node, int k)
{
    return mesh->nodes[node->parents[k / 2]]
        .links[(node->places[k / 2] + (k % 2 ? 3 : 1)) % TALUS_RING];
}

/* Child k of a leaf, if its other parent has made it already. */
static talus_node_id existing_child(const talus_lasting *mesh, const talus_node *node, int k)
{
    const talus_node *const sibling = &mesh->nodes[sibling_at(mesh, node, k)];
    const int link = 2 * (sibling->parents[1] == node->parents[k / 2]) + 1 - k % 2;
    return sibling->state == TALUS_NODE_SPLIT ? sibling->links[link] : 0;
}

static talus_node_id adopt_child(talus_lasting *mesh, talus_node_id id, int k, talus_point corner)
{
    const talus_node *const node = &mesh->nodes[id];
    const talus_point offset = talus_child_offset(corner);
    const talus_point centre = talus_point_add(node->centre, offset);
    if (!talus_diamond_is_live(&mesh->tree->shape, node->level + 1, centre))
        return 0;
    const talus_node_id existing = existing_child(mesh, node, k);
    const talus_node_id child_id =
        existing ? existing : add_node(mesh, node->level + 1, centre, talus_point_turn(offset));
    talus_node *const child = &mesh->nodes[child_id];
    const int side = child->parents[0] != 0;
    child->parents[side] = id;
    child->places[side] = (uint8_t)k;
    child->missing_parents = !existing && sibling_at(mesh, node, k);
    if (child->visible)
        show_side(mesh, child_id, side);
    return child_id;
}

void talus_lasting_split(talus_lasting *mesh, talus_node_id id)
{
    talus_node *const node = &mesh->nodes[id];
    talus_lasting_show(mesh, id, false);
    node->state = TALUS_NODE_SPLIT;
    for (int side = 0; side < 2; side++)
        mesh->nodes[node->parents[side]].split_children++;
    mesh->count += talus_lasting_gain(mesh, node);
    mesh->split_count++;
    mesh->splits++;
    const bool has_children = talus_lasting_has_children(mesh, node);
    talus_point corner = node->arm;
    for (int k = 0; k < TALUS_RING; k++, corner = talus_point_turn(corner)) {
        talus_triangle triangle;
        if (has_children)
            node->links[k] = adopt_child(mesh, id, k, corner);
        else if (talus_diamond_quarter(&mesh->tree->shape, node->centre, corner, &triangle))
            add_slot(mesh, id, k, triangle);
    }
}

static void disown_child(talus_lasting *mesh, talus_node_id parent, talus_node_id id)
{
    talus_node *const child = &mesh->nodes[id];
    const int side = child->parents[1] == parent;
    drop_slot(mesh, child, side);
    child->parents[side] = 0;
    child->missing_parents++;
    if (child->parents[!side])
        return;
    child->state = TALUS_NODE_FREE;
    child->links[0] = mesh->first_dying;
    mesh->last_dying = mesh->first_dying ? mesh->last_dying : id;
    mesh->first_dying = id;
}

void talus_lasting_merge(talus_lasting *mesh, talus_node_id id)
{
    talus_node *const node = &mesh->nodes[id];
    const bool has_children = talus_lasting_has_children(mesh, node);
    for (int k = 0; k < TALUS_RING; k++) {
        if (!has_children)
            drop_slot(mesh, node, k);
        else if (node->links[k])
            disown_child(mesh, id, node->links[k]);
        node->links[k] = TALUS_NO_SLOT;
    }
    node->state = TALUS_NODE_LEAF;
    for (int side = 0; side < 2; side++)
        mesh->nodes[node->parents[side]].split_children--;
    mesh->count -= talus_lasting_gain(mesh, node);
    mesh->split_count--;
    mesh->merges++;
}

static void foresee_slots(const talus_lasting *mesh, const talus_node *node, int links)
{
    for (int link = 0; link < links; link++)
        if (node->links[link] != TALUS_NO_SLOT) {
            __builtin_prefetch(&mesh->owners[node->links[link]]);
            __builtin_prefetch(&mesh->drawn[node->links[link]]);
        }
}

static bool will_have_children(const talus_lasting *mesh, const talus_node *node)
{
    return talus_node_can_split(node) && node->inland && node->level < mesh->tree->shape.levels - 1;
}

/* Each step needs what the one before has fetched, so each goes over all the nodes in turn. */
void talus_lasting_foresee(const talus_lasting *mesh, const talus_node_id *ids, int count)
{
    for (int i = 0; i < count; i++) {
        const talus_node *const node = &mesh->nodes[ids[i]];
        __builtin_prefetch(&mesh->nodes[node->parents[0]]);
        __builtin_prefetch(&mesh->nodes[node->parents[1]]);
        for (int k = 0; k < TALUS_RING && talus_lasting_has_children(mesh, node); k++)
            __builtin_prefetch(&mesh->nodes[node->links[k]]);
        if (!talus_lasting_has_children(mesh, node))
            foresee_slots(mesh, node, TALUS_RING);
        talus_point corner = node->arm;
        for (int k = 0; k < TALUS_RING && will_have_children(mesh, node);
             k++, corner = talus_point_turn(corner))
            talus_diamond_foresee(mesh->tree, node->level + 1,
                                  talus_point_add(node->centre, talus_child_offset(corner)));
    }
    for (int i = 0; i < count; i++) {
        const talus_node *const node = &mesh->nodes[ids[i]];
        for (int k = 0; k < TALUS_RING && will_have_children(mesh, node); k++)
            __builtin_prefetch(&mesh->nodes[sibling_at(mesh, node, k)]);
    }
    for (int i = 0; i < count; i++) {
        const talus_node *const node = &mesh->nodes[ids[i]];
        for (int k = 0; k < TALUS_RING && will_have_children(mesh, node); k++)
            __builtin_prefetch(&mesh->nodes[existing_child(mesh, node, k)]);
        for (int k = 0; k < TALUS_RING && talus_lasting_has_children(mesh, node); k++)
            if (node->links[k])
                foresee_slots(mesh, &mesh->nodes[node->links[k]], 2);
    }
}

bool talus_lasting_reset(talus_lasting *mesh, const talus_rule *rule, talus_error *error)
{
    const talus_bintree *const tree = mesh->tree = rule->tree;
    mesh->node_count = mesh->split_count = mesh->slot_count = mesh->hole_count = 0;
    mesh->first_free = mesh->first_dying = 0;
    mesh->count = 2;
    mesh->all_changed = true;
    if (!talus_lasting_reserve(mesh, 1 + talus_rule_room(rule) / 8, error))
        return false;
    /* Node 0 stands in for every missing parent and sibling: never split, and with no children. */
    mesh->nodes[mesh->node_count++] = (talus_node){.state = TALUS_NODE_FREE};
    const talus_point root = talus_root(&tree->shape);
    add_node(mesh, 0, root, talus_diamond_arm(&tree->shape, 0, root));
    return true;
}

void talus_lasting_begin(talus_lasting *mesh)
{
    mesh->changed_count = mesh->splits = mesh->merges = 0;
    mesh->all_changed = false;
}

void talus_lasting_end(talus_lasting *mesh)
{
    /* The last triangles move into the holes, so that the list can be drawn in one call. */
    const size_t count = mesh->slot_count - mesh->hole_count;
    while (mesh->hole_count) {
        if (mesh->holes[mesh->hole_count - 1] >= count) {
            mesh->hole_count--;
            continue;
        }
        const uint32_t owner = mesh->owners[--mesh->slot_count];
        if (owner)
            add_slot(mesh, owner / TALUS_RING, (int)(owner % TALUS_RING),
                     mesh->drawn[mesh->slot_count]);
    }
    mesh->slot_count = count;
    size_t kept = 0;
    for (size_t i = 0; i < mesh->changed_count; i++) {
        mesh->changed[kept] = mesh->changed[i];
        kept += mesh->changed[i] < count;
    }
    mesh->changed_count = kept;

    if (mesh->first_dying) {
        mesh->nodes[mesh->last_dying].links[0] = mesh->first_free;
        mesh->first_free = mesh->first_dying;
        mesh->first_dying = 0;
    }
}

talus_mesh_info talus_lasting_describe(const talus_lasting *mesh)
{
    return (talus_mesh_info){
        .triangles = mesh->count,
        .drawn = mesh->slot_count,
        .splits = mesh->splits,
        .merges = mesh->merges,
        .corners = (const uint32_t *)mesh->drawn,
        .changed = mesh->all_changed ? NULL : mesh->changed,
        .changed_count = mesh->all_changed ? 0 : mesh->changed_count,
    };
}

void talus_lasting_culled(const talus_lasting *mesh, talus_triangle *culled)
{
    for (const talus_node *node = mesh->nodes; node < mesh->nodes + mesh->node_count; node++)
        for (int side = 0; side < 2 && node->state == TALUS_NODE_LEAF && !node->visible; side++) {
            talus_triangle triangle;
            if (side_triangle(mesh, node, side, &triangle))
                *culled++ = triangle;
        }
}

void talus_lasting_rank(const talus_lasting *mesh, const talus_rule *rule, talus_band band,
                        const talus_node_id *ids, int count, talus_batch *batch)
{
    batch->count = count;

    for (int lane = 0; lane < count; lane++) {
        const talus_node *const node = &mesh->nodes[ids[lane]];
        talus_batch_set(batch, lane, rule, node->level, node->centre, node->bounds);
    }
    talus_rule_rank(rule, band, batch);
}

void talus_lasting_release(talus_lasting *mesh)
{
    free(mesh->nodes);
    free(mesh->drawn);
    free(mesh->owners);
    free(mesh->holes);
    free(mesh->changed);
    *mesh = (talus_lasting){0};
}
