/* Geomorphing (the vertex morphing of Duchaineau and others, "ROAMing Terrain", 1997). The morph
 * is a persistent mesh of its own that follows a target mesh.
 *
 * A diamond that the target has split is split at once, and its vertex slides in from the
 * hypotenuse. One that the target has merged is leaving: its vertex slides out, to where the
 * hypotenuse will come to rest, and it is merged on arrival. If an end of that hypotenuse starts
 * another slide meanwhile, the vertex starts again too.
 *
 * Invariant: a diamond is split and merged only while its vertex is on the hypotenuse, where that
 * does not change the surface; it is split after its parents, and merged after its children. Where
 * nobody could see the jump, or when told not to slide, it is split or merged at once. */
#include "graphics/roam/morph.h"

#include "graphics/roam/frustum_cull.h"
#include "graphics/roam/morph_busy.h"
#include "graphics/roam/morph_waiting.h"
#include "util/error.h"

#include <stdlib.h>

enum { LOOKAHEAD = 8 }; /* items between prefetching memory and using it */

typedef struct update {
    talus_morph *morph;
    const talus_split_criterion *criterion;
    talus_mask slides; /* all ones, or none if every change is made at once */
    float changed_at;  /* now, unless there was no mesh before and nothing counts as a change */
    bool budget_spent; /* a split has had to wait for room */
    talus_error *error;
} update;

static talus_morph_block *state_of(const talus_morph *morph, talus_diamond_id id)
{
    return &morph->states[id / TALUS_BLOCK_DIAMONDS];
}

/* Updates `visible` for a level's blocks from position `first` on. */
static bool cull(const update *u, const talus_split_criterion *criterion, int level, size_t first)
{
    talus_persistent_mesh *const mesh = &u->morph->mesh;
    const talus_mesh *const target = u->morph->target.mesh;
    const talus_blocks *const tested = target->by_priority && criterion == &target->criterion
                                           ? &target->priority.mesh.blocks
                                           : NULL;
    while (first < mesh->blocks.levels[level].count) {
        const talus_block_range range = talus_block_range_from(&mesh->blocks, level, first);
        first = range.end;
        if (!talus_frustum_cull(mesh, criterion, range, tested, u->error))
            return false;
    }
    return true;
}

/* Gives a level's new blocks, which are those from position `first` on, their state. */
static bool adopt_blocks(const update *u, int level, size_t first)
{
    talus_morph *const morph = u->morph;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const talus_block_level *const on_level = &blocks->levels[level];
    const bool cells = level == blocks->tree->shape.levels;
    if (!talus_reserve(&morph->states, &morph->state_capacity, blocks->capacity,
                       sizeof *morph->states, u->error) ||
        !talus_reserve(&morph->changed_at, &morph->changed_at_capacity,
                       blocks->capacity * TALUS_BLOCK_DIAMONDS, sizeof *morph->changed_at,
                       u->error) ||
        !talus_morph_reserve_busy(morph, level, u->error) ||
        !talus_vertices_cover(&morph->vertices, blocks, u->error) ||
        (!cells && u->slides && !cull(u, &morph->last_criterion, level, first)))
        return false;
    for (size_t i = first; i < on_level->count; i++) {
        const talus_block_id id = talus_level_block(on_level, i);
        const talus_block *const block = &blocks->all[id];
        morph->states[id] =
            (talus_morph_block){.target_split = *talus_morph_target_splits(&morph->target, block),
                                .was_visible = block->visible};
        if (morph->states[id].target_split)
            talus_morph_make_busy(morph, id);
        talus_morph_mark_waiting(morph, id);
    }
    return cells || cull(u, u->criterion, level, first);
}

/* The block at a position in a list of busy ones. It prefetches a later one. */
static talus_block_id busy_block(const talus_morph *morph, const talus_id_list *busy, size_t at)
{
    if (at + LOOKAHEAD < busy->count) {
        __builtin_prefetch(&morph->states[busy->ids[at + LOOKAHEAD]]);
        __builtin_prefetch(&morph->mesh.blocks.all[busy->ids[at + LOOKAHEAD]]);
    }
    return busy->ids[at];
}

static void note_arrivals(talus_morph *morph)
{
    const talus_vertices *const vertices = &morph->vertices;
    size_t first = morph->first_departure;
    for (; first < morph->departure_count; first++) {
        const talus_departure slide = morph->departures[first];
        if (first + LOOKAHEAD < morph->departure_count) {
            const talus_diamond_id later = morph->departures[first + LOOKAHEAD].id;
            __builtin_prefetch(&vertices->items[later].start_ms);
            __builtin_prefetch(state_of(morph, later));
            __builtin_prefetch(talus_block_of(&morph->mesh.blocks, later));
        }
        if (vertices->clock_ms - slide.start_ms < TALUS_SLIDE_MS)
            break;
        const talus_mask still_on_it = vertices->items[slide.id].start_ms == slide.start_ms;
        talus_morph_block *const state = state_of(morph, slide.id);
        const talus_mask arrived = state->leaving & still_on_it << talus_index_of(slide.id);
        state->arrived |= arrived;
        if (arrived)
            talus_morph_make_busy(morph, slide.id / TALUS_BLOCK_DIAMONDS);
    }
    if (first > morph->departure_count / 2) {
        morph->departure_count -= first;
        memmove(morph->departures, morph->departures + first,
                morph->departure_count * sizeof *morph->departures);
        first = 0;
    }
    morph->first_departure = first;
}

static void set_leaving(talus_morph *morph, talus_morph_block *state, talus_mask leaving)
{
    morph->leaving_blocks += (size_t)(leaving != 0) - (size_t)(state->leaving != 0);
    state->leaving = leaving;
    state->arrived &= leaving;
}

static bool has_split_child(const talus_persistent_mesh *mesh, talus_diamond_id id)
{
    talus_diamond_id children[TALUS_CHILDREN];
    talus_mask split = 0;
    for (int k = talus_persistent_children(mesh, id, children); k-- > 0;)
        split |= talus_block_of(&mesh->blocks, children[k])->split & talus_bit_of(children[k]);
    return split != 0;
}

/* Merges the diamonds that the target has merged, if they have arrived or are out of view. The
 * children of one that is out of view are so too, and have gone before it, unless their page
 * has gone and left them looser bounds. */
static bool merge_block(const update *u, talus_block_id block_id)
{
    talus_morph *const morph = u->morph;
    talus_morph_block *const state = &morph->states[block_id];
    const talus_block *const block = &morph->mesh.blocks.all[block_id];
    const talus_mask seen = block->visible & u->slides;
    const talus_mask may_have_children = morph->mesh.blocks.tree->paged ? u->slides : seen;
    talus_mask mask = block->split & ~state->target_split & (state->arrived | ~seen);
    while (mask) {
        const talus_diamond_id id = talus_take_diamond(block_id, &mask);
        if (may_have_children & talus_bit_of(id) && has_split_child(&morph->mesh, id))
            continue;
        if (!talus_split_or_merge(&morph->mesh, id, u->error))
            return false;
        state->merged |= talus_bit_of(id);
        set_leaving(morph, state, state->leaving & ~talus_bit_of(id));
        state->displaced &= ~talus_bit_of(id);
        morph->changed_at[id] = u->changed_at;
    }
    return true;
}

/* Fine levels first, so that a parent can merge in the same update as its children. */
static bool cull_and_merge(const update *u)
{
    talus_morph *const morph = u->morph;
    talus_id_list *const changed = &morph->mesh.changed_blocks;
    for (int level = morph->mesh.blocks.tree->shape.levels - 1; level >= 0; level--) {
        changed->count = 0;
        if (!cull(u, u->criterion, level, 0))
            return false;
        for (size_t i = 0; i < changed->count; i++)
            if (morph->states[changed->ids[i]].leaving)
                talus_morph_make_busy(morph, changed->ids[i]);
        const talus_id_list *const busy = &morph->busy.levels[level];
        for (size_t i = 0; i < busy->count; i++)
            if (!merge_block(u, busy_block(morph, busy, i)))
                return false;
    }
    return true;
}

static bool plan_slides(const update *u, talus_slide slide, talus_block_id block_id,
                        talus_mask mask)
{
    talus_id_list *const list = &u->morph->starting[slide];
    if (mask && !talus_id_list_reserve(list, TALUS_BLOCK_DIAMONDS, u->error))
        return false;
    while (mask)
        talus_id_list_push(list, talus_take_diamond(block_id, &mask));
    return true;
}

/* Makes the target's splits while the budget lasts, and lists the slides that are to start. */
static bool split_block(update *u, talus_block_id block_id)
{
    talus_morph *const morph = u->morph;
    talus_morph_block *const state = &morph->states[block_id];
    const talus_block *const block = &morph->mesh.blocks.all[block_id];
    const talus_mask before = block->split, unwanted = before & ~state->target_split;
    const talus_mask due = state->target_split & ~before & ~state->waiting;
    if (!(due | (unwanted ^ state->leaving) | state->disturbed))
        return true;
    for (talus_mask mask = due; mask && !u->budget_spent;) {
        const talus_diamond_id id = talus_take_diamond(block_id, &mask);
        u->budget_spent = !talus_split_fits_budget(&morph->mesh, u->criterion, id);
        if (u->budget_spent)
            break;
        if (!talus_split_or_merge(&morph->mesh, id, u->error))
            return false;
        morph->changed_at[id] = u->changed_at;
    }
    const talus_mask added = block->split & ~before, returning = state->leaving & ~unwanted;
    const talus_mask sliding_in = added & state->was_visible & u->slides;
    const bool planned = plan_slides(u, TALUS_SLIDE_NONE, block_id,
                                     (added & ~sliding_in) | (returning & ~u->slides)) &&
                         plan_slides(u, TALUS_SLIDE_IN, block_id, sliding_in) &&
                         plan_slides(u, TALUS_SLIDE_BACK_IN, block_id, returning & u->slides) &&
                         plan_slides(u, TALUS_SLIDE_OUT, block_id, unwanted & ~state->leaving) &&
                         plan_slides(u, TALUS_SLIDE_FOLLOW, block_id, unwanted & state->disturbed);
    set_leaving(morph, state, unwanted);
    state->disturbed = 0;
    state->displaced |= sliding_in | unwanted;
    return planned;
}

/* A vertex is an end of the hypotenuses of some of its descendants. */
static void disturb_children(talus_morph *morph, const talus_id_list *parents)
{
    for (size_t i = 0; i < parents->count; i++) {
        talus_diamond_id children[TALUS_CHILDREN];
        for (int k = talus_persistent_children(&morph->mesh, parents->ids[i], children); k-- > 0;) {
            talus_morph_block *const state = state_of(morph, children[k]);
            state->disturbed |= state->leaving & talus_bit_of(children[k]);
            if (state->disturbed)
                talus_morph_make_busy(morph, children[k] / TALUS_BLOCK_DIAMONDS);
        }
    }
}

/* Queues the slides out that are in the vertices' `changed` from `first` on. */
static bool note_departures(talus_morph *morph, size_t first, talus_error *error)
{
    const talus_id_list *const started = &morph->vertices.changed;
    if (!talus_reserve_small_pages(&morph->departures, &morph->departure_capacity,
                                   morph->departure_count + started->count - first,
                                   sizeof *morph->departures, error))
        return false;
    for (size_t i = first; i < started->count; i++) {
        const talus_diamond_id id = started->ids[i];
        morph->departures[morph->departure_count++] =
            (talus_departure){id, morph->vertices.clock_ms};
        state_of(morph, id)->arrived &= ~talus_bit_of(id);
    }
    return true;
}

static bool start_slides(const update *u, int level)
{
    talus_morph *const morph = u->morph;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    for (talus_slide slide = 0; slide < TALUS_COUNT(morph->starting); slide++) {
        talus_id_list *const diamonds = &morph->starting[slide];
        const size_t first = morph->vertices.changed.count;
        if (!talus_vertices_start(&morph->vertices, blocks, slide, diamonds, u->error) ||
            (slide >= TALUS_SLIDE_OUT && !note_departures(morph, first, u->error)))
            return false;
        if (slide >= TALUS_SLIDE_BACK_IN && level + 1 < blocks->tree->shape.levels)
            disturb_children(morph, diamonds);
        diamonds->count = 0;
    }
    return true;
}

/* Leaves busy the blocks that still have work. */
static bool split_level(update *u, int level)
{
    talus_morph *const morph = u->morph;
    talus_id_list *const busy = &morph->busy.levels[level];
    size_t kept = 0;
    for (size_t i = 0; i < busy->count; i++) {
        const talus_block_id id = busy_block(morph, busy, i);
        if (!split_block(u, id))
            return false;
        morph->busy.listed[id] = talus_morph_has_work(morph, id);
        busy->ids[kept] = id;
        kept += morph->busy.listed[id];
    }
    busy->count = kept;
    morph->settled &= kept == 0;
    return true;
}

/* Coarse levels first, so that parents go before their children. */
static bool split_and_slide(update *u)
{
    talus_morph *const morph = u->morph;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    morph->settled = true;
    for (int level = 0; level < blocks->tree->shape.levels; level++) {
        if (!split_level(u, level))
            return false;
        const size_t first_new = blocks->levels[level + 1].count;
        if (!talus_persistent_propagate(&morph->mesh, u->error) ||
            !adopt_blocks(u, level + 1, first_new) || !start_slides(u, level))
            return false;
    }
    morph->settled &= morph->leaving_blocks == 0;
    return true;
}

static bool follow_target(talus_morph *morph, bool slides, talus_error *error)
{
    const talus_mesh *const target = morph->target.mesh;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const bool edited = morph->mesh.tree_revision != target->tree_revision;
    const bool fresh = morph->fresh = morph->mesh.count == 0;
    update u = {.morph = morph,
                .criterion = &target->criterion,
                .slides = slides ? UINT64_MAX : 0,
                .changed_at = fresh ? -INFINITY : (float)morph->now,
                .error = error};
    morph->revision++;
    morph->vertex_revision++;
    morph->vertices.changed.count = 0;
    morph->mesh.list.kind = morph->indexed ? TALUS_LIST_VERTICES : TALUS_LIST_SAMPLES;
    if (!talus_persistent_begin(&morph->mesh, u.criterion, error) ||
        !talus_morph_target_read(&morph->target, error) || (fresh && !adopt_blocks(&u, 0, 0)))
        return false;
    talus_morph_find_busy(morph);
    note_arrivals(morph); /* before an edit replaces the slides */
    if (((fresh || edited) && !talus_vertices_reload(&morph->vertices, blocks, error)) ||
        !cull_and_merge(&u) || !talus_morph_choose_waiting(morph, error) || !split_and_slide(&u))
        return false;
    morph->last_criterion = *u.criterion;
    return talus_persistent_end(&morph->mesh, error);
}

/* Lists the heights of the vertices that slide, and forgets those that have come to rest. */
static bool list_heights(talus_morph *morph, talus_error *error)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const uint32_t now = morph->vertices.clock_ms;
    for (talus_block_id block_id = 1; block_id < blocks->count; block_id++) {
        talus_morph_block *const state = &morph->states[block_id];
        if (state->displaced && !talus_reserve(&morph->changes, &morph->change_capacity,
                                               morph->change_count + TALUS_BLOCK_DIAMONDS,
                                               sizeof *morph->changes, error))
            return false;
        for (talus_mask mask = state->displaced; mask;) {
            const talus_diamond_id id = talus_take_diamond(block_id, &mask);
            const talus_morph_vertex *const vertex = &morph->vertices.items[id];
            const talus_point at = {vertex->column, vertex->row};
            if (now - vertex->start_ms >= TALUS_SLIDE_MS && !(state->leaving & talus_bit_of(id)))
                state->displaced &= ~talus_bit_of(id);
            else if (talus_vertex_at(blocks, at) == id)
                morph->changes[morph->change_count++] =
                    (talus_height_change){talus_point_number(&blocks->tree->shape, at),
                                          talus_morph_height_at(vertex, now)};
        }
    }
    return true;
}

/* Replaces the last update's changes by ones that undo them. Vertices that still slide then get a
 * second entry. */
static void restore_heights(talus_morph *morph)
{
    const float *const heights = morph->target.mesh->tree->heights.samples;
    const size_t count = morph->change_count - morph->restored_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = morph->changes[morph->restored_count + i].sample;
        morph->changes[i] = (talus_height_change){sample, heights[sample]};
    }
    morph->change_count = morph->restored_count = count;
}

/* Keeps only the changes that restore heights, which the caller has yet to apply. */
static void release_triangles(talus_morph *morph)
{
    const bool had_triangles = morph->mesh.count > 0;
    talus_split_masks_release(&morph->target.splits);
    talus_persistent_release(&morph->mesh);
    talus_vertices_release(&morph->vertices);
    free(morph->states);
    free(morph->changed_at);
    free(morph->departures);
    free(morph->new_splits.ids);
    free(morph->priorities);
    for (size_t i = 0; i < TALUS_COUNT(morph->starting); i++)
        free(morph->starting[i].ids);
    talus_busy_blocks_release(&morph->busy);
    *morph = (talus_morph){
        .target.mesh = morph->target.mesh,
        .indexed = morph->indexed,
        .revision = morph->revision + had_triangles,
        .vertex_revision = morph->vertex_revision + had_triangles,
        .changes = morph->changes,
        .change_count = morph->restored_count,
        .restored_count = morph->restored_count,
        .change_capacity = morph->change_capacity,
    };
}

static talus_morph *create(const talus_mesh *mesh, bool indexed, talus_error *error)
{
    talus_morph *const morph =
        talus_given(mesh, error) && (indexed || talus_mesh_check_numbered(mesh, error))
            ? talus_allocate(1, sizeof *morph, error)
            : NULL;
    if (morph) {
        morph->target.mesh = mesh;
        morph->indexed = indexed;
    }
    return morph;
}

talus_morph *talus_morph_create(const talus_mesh *mesh, talus_error *error)
{
    return create(mesh, false, error);
}

talus_morph *talus_morph_create_indexed(const talus_mesh *mesh, talus_error *error)
{
    return create(mesh, true, error);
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
    const talus_mesh *const target = morph->target.mesh;
    if (!target->built) {
        talus_morph_reset(morph);
        return true;
    }
    const bool slides = slide && seconds < TALUS_MORPH_SECONDS && morph->mesh.count > 0 &&
                        morph->mesh.count <= target->criterion.max_count &&
                        morph->mesh.tree_revision == target->tree_revision;
    morph->now += seconds;
    /* A jump of the clock ends every slide, and no vertex has to be written. */
    morph->clock_ms += slides ? 1000 * seconds : TALUS_SLIDE_MS;
    morph->vertices.clock_ms = (uint32_t)llround(morph->clock_ms);
    restore_heights(morph);
    const bool up_to_date = morph->settled && morph->target.revision == target->revision;
    if ((up_to_date || follow_target(morph, slides, error)) &&
        (morph->indexed || list_heights(morph, error)))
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

talus_morph_vertices talus_morph_describe_vertices(const talus_morph *morph)
{
    if (!morph || !morph->indexed)
        return (talus_morph_vertices){0};
    const talus_vertices *const vertices = &morph->vertices;
    return (talus_morph_vertices){.items = vertices->items,
                                  .count = vertices->count,
                                  .revision = morph->vertex_revision,
                                  .changed = morph->fresh ? NULL : vertices->changed.ids,
                                  .changed_count = morph->fresh ? 0 : vertices->changed.count,
                                  .clock_ms = vertices->clock_ms};
}

void talus_morph_reorder(talus_morph *morph)
{
    if (morph && talus_draw_list_reorder(&morph->mesh.list, &morph->mesh.blocks))
        morph->revision++;
}
