/* Geomorphing (the vertex morphing of Duchaineau and others, "ROAMing Terrain", 1997). The morph
 * is a persistent mesh of its own that follows a target mesh. Each of its split diamonds has a
 * weight w, which rises to 1 while the target has that diamond split, and otherwise falls to 0:
 *
 *     height of its centre = mix(height of the hypotenuse there, true height, smoothstep(w))
 *
 * Invariant: a diamond is split and merged only at w = 0, where that does not change the surface;
 * it is split after its parents, and merged after its children. Where nobody could see the jump, or
 * when told not to slide, w goes to its end at once. */
#include "graphics/roam/morph.h"

#include "graphics/roam/frustum_cull.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct update {
    talus_morph *morph;
    const talus_split_criterion *criterion;
    float weight_change; /* how far a weight moves in this update; 1 when nothing slides */
    double changed_at;   /* now, unless there was no mesh before and nothing counts as a change */
    bool budget_spent;   /* a split has had to wait for room */
    talus_error *error;
} update;

static void note_target_split(void *user, talus_point centre)
{
    talus_morph *const morph = user;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const int level = talus_diamond_level(&blocks->tree->shape, centre);
    const uint32_t entry = talus_directory_entry(blocks, level, centre);
    morph->target_entries.ids[morph->target_entries.count] = entry;
    morph->target_entries.count += !morph->target_masks[entry];
    morph->target_masks[entry] |= talus_bit_of(talus_index_at(&blocks->levels[level], centre));
}

/* Copies the target's split diamonds, whichever queue made them, into masks. */
static bool copy_target_splits(talus_morph *morph, const talus_mesh *mesh, talus_error *error)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    if (!morph->target_masks)
        morph->target_masks = talus_allocate(blocks->levels[mesh->tree->shape.levels].first,
                                             sizeof *morph->target_masks, error);
    if (!morph->target_masks)
        return false;
    while (morph->target_entries.count)
        morph->target_masks[morph->target_entries.ids[--morph->target_entries.count]] = 0;
    if (!talus_id_list_reserve(&morph->target_entries, talus_mesh_split_count(mesh), error))
        return false;
    talus_mesh_visit_splits(mesh, note_target_split, morph);
    return true;
}

/* Clears the state of a level's new blocks, which are those from position `first` on. */
static bool clear_new_blocks(const update *u, int level, size_t first)
{
    talus_morph *const morph = u->morph;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const talus_block_level *const on_level = &blocks->levels[level];
    if (first < on_level->count &&
        !talus_reserve(&morph->states, &morph->state_capacity, blocks->capacity,
                       sizeof *morph->states, u->error))
        return false;
    for (size_t i = first; i < on_level->count; i++) {
        talus_morph_block *const state = &morph->states[talus_level_block(on_level, i)];
        state->target_split = state->sliding = state->instant = state->merged = 0;
    }
    return true;
}

/* Updates `target_split` and `visible` for a level's blocks from position `first` on. */
static bool refresh_blocks(const update *u, int level, size_t first)
{
    talus_morph *const morph = u->morph;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const talus_block_level *const on_level = &blocks->levels[level];
    for (size_t i = first; i < on_level->count; i++) {
        const talus_block_id id = talus_level_block(on_level, i);
        morph->states[id].target_split =
            morph->target_masks[talus_directory_entry(blocks, level, blocks->all[id].origin)];
    }
    while (first < on_level->count) {
        const talus_block_range range = talus_block_range_from(blocks, level, first);
        first = range.end;
        if (!talus_frustum_cull(&morph->mesh, u->criterion, range, u->error))
            return false;
    }
    return true;
}

static bool has_split_child(const talus_persistent_mesh *mesh, talus_diamond_id id)
{
    talus_diamond_id children[TALUS_CHILDREN];
    talus_mask split = 0;
    for (int k = talus_persistent_children(mesh, id, children); k-- > 0;)
        split |= talus_block_of(&mesh->blocks, children[k])->split & talus_bit_of(children[k]);
    return split != 0;
}

/* Moves a block's weights, and merges the diamonds that have reached 0. */
static bool advance_block(const update *u, talus_block_id block_id)
{
    talus_persistent_mesh *const mesh = &u->morph->mesh;
    talus_morph_block *const state = &u->morph->states[block_id];
    const talus_mask visible = mesh->blocks.all[block_id].visible;
    talus_mask mask = state->sliding | (mesh->blocks.all[block_id].split & ~state->target_split);
    while (mask) {
        const talus_diamond_id id = talus_take_diamond(block_id, &mask);
        const talus_mask bit = talus_bit_of(id);
        float *const weight = &state->weight[talus_index_of(id)];
        const bool target_split = state->target_split & bit;
        const float change = (visible & bit ? u->weight_change : 1) * (target_split ? 1.0F : -1);
        *weight = talus_clampf((state->sliding & bit ? *weight : 1) + change, 0, 1);
        const bool merges = *weight == 0 && !target_split && !has_split_child(mesh, id);
        const bool finished = merges || (target_split && *weight == 1);
        state->sliding = finished ? state->sliding & ~bit : state->sliding | bit;
        if (!merges)
            continue;
        state->merged |= bit;
        state->changed_at[talus_index_of(id)] = u->changed_at;
        if (!talus_split_or_merge(mesh, id, u->error))
            return false;
    }
    return true;
}

/* Fine levels first, so that a parent can merge in the same update as its children. */
static bool advance_and_merge(const update *u)
{
    const talus_blocks *const blocks = &u->morph->mesh.blocks;
    for (int level = blocks->tree->shape.levels - 1; level >= 0; level--) {
        const talus_block_level *const on_level = &blocks->levels[level];
        /* `visible` is still the last update's: what comes into view now has no need to slide. */
        for (size_t i = 0; i < on_level->count; i++)
            u->morph->states[talus_level_block(on_level, i)].instant =
                ~blocks->all[talus_level_block(on_level, i)].visible;
        if (!refresh_blocks(u, level, 0))
            return false;
        for (size_t i = 0; i < on_level->count; i++)
            if (!advance_block(u, talus_level_block(on_level, i)))
                return false;
    }
    return true;
}

/* Splits a diamond at weight 0, or at 1 if it is to be instant. */
static bool begin_split(const update *u, talus_diamond_id id)
{
    talus_morph *const morph = u->morph;
    const int child_level = talus_block_of(&morph->mesh.blocks, id)->level + 1;
    const size_t first_new = morph->mesh.blocks.levels[child_level].count;
    if (!talus_split_or_merge(&morph->mesh, id, u->error) ||
        !talus_persistent_propagate(&morph->mesh, u->error) ||
        !clear_new_blocks(u, child_level, first_new))
        return false;
    talus_morph_block *const state = &morph->states[id / TALUS_BLOCK_DIAMONDS];
    const bool instant = state->instant & talus_bit_of(id) || u->weight_change == 1;
    state->sliding |= instant ? 0 : talus_bit_of(id);
    state->weight[talus_index_of(id)] = 0;
    talus_diamond_id children[TALUS_CHILDREN];
    for (int k = talus_persistent_children(&morph->mesh, id, children); k-- > 0;) {
        talus_morph_block *const of_child = &morph->states[children[k] / TALUS_BLOCK_DIAMONDS];
        of_child->instant |= instant ? talus_bit_of(children[k]) : 0;
        of_child->merged &= ~talus_bit_of(children[k]);
        of_child->changed_at[talus_index_of(children[k])] = u->changed_at;
    }
    return true;
}

static bool split_block(update *u, talus_block_id block_id)
{
    const talus_persistent_mesh *const mesh = &u->morph->mesh;
    talus_mask mask = u->morph->states[block_id].target_split & ~mesh->blocks.all[block_id].split;
    while (mask && !u->budget_spent) {
        const talus_diamond_id id = talus_take_diamond(block_id, &mask);
        u->budget_spent = !talus_split_fits_budget(mesh, u->criterion, id);
        if (!u->budget_spent && !begin_split(u, id))
            return false;
    }
    return true;
}

/* Makes the target's splits while the budget lasts. Coarse levels go first, so parents do. */
static bool split_to_target(update *u)
{
    const talus_blocks *const blocks = &u->morph->mesh.blocks;
    /* advance_and_merge refreshed the old blocks, so only those added here need it. */
    size_t first_new = 1;
    for (int level = 0; level < blocks->tree->shape.levels; level++) {
        if (!refresh_blocks(u, level, first_new))
            return false;
        first_new = blocks->levels[level + 1].count;
        for (size_t i = 0; i < blocks->levels[level].count; i++)
            if (!split_block(u, talus_level_block(&blocks->levels[level], i)))
                return false;
    }
    return true;
}

static void slide_vertex(talus_morph *morph, int level, talus_point centre, float weight)
{
    const talus_bintree *const tree = morph->mesh.blocks.tree;
    const talus_shape *const shape = &tree->shape;
    /* A centre beyond the edge is clamped onto a sample that belongs to another diamond. */
    if (!talus_is_interior(shape, centre, 0))
        return;
    const talus_point to_end = talus_hypotenuse_end(shape, level, centre);
    const talus_point a = talus_point_clamp(shape, talus_point_sub(centre, to_end));
    const talus_point b = talus_point_clamp(shape, talus_point_add(centre, to_end));
    /* How far along the hypotenuse the centre is: 1/2, unless an end is clamped. */
    const float before = (float)(abs(centre.x - a.x) + abs(centre.y - a.y));
    const float share = before / (float)talus_maxi(abs(b.x - a.x) + abs(b.y - a.y), 1);
    const float start =
        talus_mixf(talus_morph_vertex_height(morph, a), talus_morph_vertex_height(morph, b), share);
    const uint32_t sample = talus_point_number(shape, centre);
    *talus_number_map_find(&morph->change_of_sample, sample) =
        (talus_number_entry){sample, (uint32_t)morph->change_count};
    const float eased = weight * weight * (3 - 2 * weight);
    morph->changes[morph->change_count++] = (talus_height_change){
        sample, talus_mixf(start, talus_height_at(&tree->heights, centre.x, centre.y), eased)};
}

/* Coarse levels first: the ends of a hypotenuse may be sliding themselves. */
static bool slide_vertices(talus_morph *morph, talus_error *error)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    size_t count = 0;
    for (talus_block_id id = 1; id < blocks->count; id++)
        count += (size_t)__builtin_popcountll(morph->states[id].sliding);
    morph->at_rest = count == 0;
    if (!talus_number_map_begin(&morph->change_of_sample, count, error) ||
        !talus_reserve(&morph->changes, &morph->change_capacity, morph->change_count + count,
                       sizeof *morph->changes, error))
        return false;
    for (int level = 0; level < blocks->tree->shape.levels; level++)
        for (size_t i = 0; i < blocks->levels[level].count; i++) {
            const talus_block_id block_id = talus_level_block(&blocks->levels[level], i);
            const talus_morph_block *const state = &morph->states[block_id];
            for (talus_mask mask = state->sliding; mask;) {
                const talus_diamond_id id = talus_take_diamond(block_id, &mask);
                slide_vertex(morph, level, talus_centre_of(blocks, id),
                             state->weight[talus_index_of(id)]);
            }
        }
    return true;
}

/* Replaces the last update's changes by ones that undo them. Vertices that still slide then get a
 * second entry. */
static void restore_heights(talus_morph *morph)
{
    const float *const heights = morph->target->tree->heights.samples;
    const size_t count = morph->change_count - morph->restored_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = morph->changes[morph->restored_count + i].sample;
        morph->changes[i] = (talus_height_change){sample, heights[sample]};
    }
    morph->change_count = morph->restored_count = count;
}

static bool follow_target(talus_morph *morph, double seconds, bool slide, talus_error *error)
{
    const talus_mesh *const target = morph->target;
    const bool fresh = morph->mesh.count == 0;
    const bool edited = morph->mesh.tree_revision != target->tree_revision;
    const bool over_budget = morph->mesh.count > target->criterion.max_count;
    update u = {
        .morph = morph, .criterion = &target->criterion, .weight_change = 1, .error = error};
    u.changed_at = fresh ? -INFINITY : morph->now;
    if (slide && !edited && !over_budget)
        u.weight_change = (float)talus_min(seconds / TALUS_MORPH_SECONDS, 1);
    if (!talus_persistent_begin(&morph->mesh, &target->criterion, error) ||
        (fresh && !clear_new_blocks(&u, 0, 0)) ||
        (morph->target_revision != target->revision && !copy_target_splits(morph, target, error)))
        return false;
    if (fresh)
        morph->states[talus_level_block(morph->mesh.blocks.levels, 0)].changed_at[0] = -INFINITY;
    morph->target_revision = target->revision;
    morph->revision++;
    return advance_and_merge(&u) && split_to_target(&u) &&
           talus_persistent_end(&morph->mesh, error) && slide_vertices(morph, error);
}

/* Keeps only the height changes, which the caller has yet to apply. */
static void release_triangles(talus_morph *morph)
{
    const talus_morph kept = {
        .target = morph->target,
        .revision = morph->revision + (morph->mesh.count > 0),
        .changes = morph->changes,
        .change_count = morph->change_count,
        .restored_count = morph->restored_count,
        .change_capacity = morph->change_capacity,
    };
    talus_persistent_release(&morph->mesh);
    free(morph->states);
    free(morph->target_masks);
    free(morph->target_entries.ids);
    free(morph->change_of_sample.entries);
    *morph = kept;
}

talus_morph *talus_morph_create(const talus_mesh *mesh, talus_error *error)
{
    talus_morph *const morph =
        talus_given(mesh, error) ? talus_allocate(1, sizeof *morph, error) : NULL;
    if (morph)
        morph->target = mesh;
    return morph;
}

void talus_morph_destroy(talus_morph *morph)
{
    if (!morph)
        return;
    release_triangles(morph);
    free(morph->changes);
    free(morph);
}

void talus_morph_reset(talus_morph *morph)
{
    if (!morph)
        return;
    restore_heights(morph);
    release_triangles(morph);
}

bool talus_morph_update(talus_morph *morph, double seconds, bool slide, talus_error *error)
{
    if (!talus_given(morph, error))
        return false;
    if (!(seconds >= 0 && isfinite(seconds)))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "the time step is %g seconds, and must be 0 or more", seconds);
    if (!morph->target->built) {
        talus_morph_reset(morph);
        return true;
    }
    morph->now += seconds;
    restore_heights(morph);
    const bool up_to_date = morph->at_rest && morph->target_revision == morph->target->revision;
    if (up_to_date || follow_target(morph, seconds, slide, error))
        return true;
    release_triangles(morph);
    return false;
}

talus_height_changes talus_morph_heights(const talus_morph *morph)
{
    return morph ? (talus_height_changes){morph->changes, morph->change_count}
                 : (talus_height_changes){0};
}

talus_mesh_info talus_morph_describe(const talus_morph *morph)
{
    if (!morph)
        return (talus_mesh_info){0};
    talus_mesh_info info = talus_persistent_describe(&morph->mesh);
    info.revision = morph->revision;
    return info;
}

void talus_morph_reorder(talus_morph *morph)
{
    if (morph && talus_draw_list_reorder(&morph->mesh.list, &morph->mesh.blocks))
        morph->revision++;
}
