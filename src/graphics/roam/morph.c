#include "talus/graphics/roam/morph.h"

#include "talus/util/memory.h"

#include <stdlib.h>

typedef struct step {
    talus_morph *morph;
    const talus_rule *rule;
    float growth; /* gained or lost in this step; 1 when nothing slides */
    bool fresh;   /* there was no mesh before, so nothing counts as a change */
    talus_error *error;
    talus_batch batch;
} step;

static void want(void *user, talus_point centre)
{
    talus_morph *const morph = user;
    const talus_bintree *const tree = morph->shown.tree;
    const size_t index =
        talus_diamond_index(&tree->levels[talus_diamond_level(&tree->shape, centre)], centre);
    morph->wanted[index / 8] |= (uint8_t)(1 << index % 8);
    morph->wanted_list[morph->wanted_count++] = (uint32_t)(index / 8);
}

static bool is_wanted(const talus_morph *morph, const talus_node *node)
{
    const size_t index = talus_diamond_index(&morph->shown.tree->levels[node->level], node->centre);
    return morph->wanted[index / 8] >> index % 8 & 1;
}

static bool note_wanted(talus_morph *morph, const talus_mesh *mesh, talus_error *error)
{
    if (!morph->wanted)
        morph->wanted = talus_allocate(mesh->tree->diamond_count / 8 + 1, 1, error);
    if (!morph->wanted ||
        !talus_reserve(&morph->wanted_list, &morph->wanted_capacity, talus_mesh_split_count(mesh),
                       sizeof *morph->wanted_list, error))
        return false;
    while (morph->wanted_count)
        morph->wanted[morph->wanted_list[--morph->wanted_count]] = 0;
    talus_mesh_visit_splits(mesh, want, morph);
    return true;
}

static bool make_room(talus_morph *morph, talus_error *error)
{
    return talus_lasting_reserve(&morph->shown, TALUS_BATCH, error) &&
           talus_reserve(&morph->histories, &morph->history_capacity, morph->shown.capacity,
                         sizeof *morph->histories, error) &&
           talus_reserve(&morph->pending, &morph->pending_capacity,
                         morph->pending_count + morph->shown.capacity, sizeof *morph->pending,
                         error);
}

/* Merges a diamond whose vertex has slid home, and then its parents if theirs have. */
static void retire(const step *s, talus_node_id id)
{
    talus_morph *const morph = s->morph;
    const talus_node *const node = &morph->shown.nodes[id];
    if (!talus_node_can_merge(node) || morph->histories[id].growth > 0 || is_wanted(morph, node))
        return;
    talus_lasting_merge(&morph->shown, id);
    morph->histories[id] = (talus_history){.change = -1, .changed_at = morph->now};
    morph->pending[morph->pending_count++] = id;
    for (int side = 0; side < 2; side++)
        retire(s, node->parents[side]);
}

/* Moves every vertex on, and makes pending the leaves that are to be shown, hidden or split. */
static void advance(step *s)
{
    talus_morph *const morph = s->morph;
    const size_t count = morph->shown.node_count;
    for (size_t first = TALUS_ROOT_NODE; first < count; first += TALUS_BATCH) {
        talus_node_id ids[TALUS_BATCH];
        int lanes = 0;
        for (size_t id = first; id < count && id < first + TALUS_BATCH; id++)
            if (morph->shown.nodes[id].state != TALUS_NODE_FREE)
                ids[lanes++] = (talus_node_id)id;
        talus_lasting_rank(&morph->shown, s->rule, (talus_band){0}, ids, lanes, &s->batch);
        for (int lane = 0; lane < lanes; lane++) {
            const talus_node *const node = &morph->shown.nodes[ids[lane]];
            talus_history *const history = &morph->histories[ids[lane]];
            const bool visible = s->batch.verdict[lane] & TALUS_VISIBLE_DIAMOND;
            const bool wanted = is_wanted(morph, node);
            if (node->state == TALUS_NODE_SPLIT) {
                const float change = visible ? s->growth : 1;
                history->growth = talus_clampf(history->growth + (wanted ? change : -change), 0, 1);
            } else {
                history->sudden = !node->visible;
                if (wanted || visible != node->visible)
                    morph->pending[morph->pending_count++] = ids[lane];
            }
        }
    }
    for (talus_node_id id = TALUS_ROOT_NODE; id < count; id++)
        retire(s, id);
}

static void sprout(const step *s, talus_node_id id)
{
    talus_morph *const morph = s->morph;
    const bool sudden = morph->histories[id].sudden || s->growth == 1;
    talus_lasting_split(&morph->shown, id);
    const talus_history history = {
        .growth = sudden, .sudden = sudden, .change = s->fresh ? 0 : 1, .changed_at = morph->now};
    morph->histories[id] = history;
    const talus_node *const node = &morph->shown.nodes[id];
    for (int k = 0; k < TALUS_RING && talus_lasting_has_children(&morph->shown, node); k++)
        if (node->links[k]) {
            morph->histories[node->links[k]] = history;
            morph->pending[morph->pending_count++] = node->links[k];
        }
}

/* Splits the pending leaves that are wanted, and their children in turn, and shows the rest. */
static bool catch_up(step *s)
{
    talus_morph *const morph = s->morph;
    talus_lasting *const shown = &morph->shown;
    for (size_t head = 0; head < morph->pending_count;) {
        if (!make_room(morph, s->error))
            return false;
        const talus_node_id *const ids = morph->pending + head;
        const size_t waiting = morph->pending_count - head;
        const int lanes = waiting < TALUS_BATCH ? (int)waiting : TALUS_BATCH;
        talus_lasting_rank(shown, s->rule, (talus_band){0}, ids, lanes, &s->batch);
        for (int lane = 0; lane < lanes; lane++, head++) {
            const talus_node *const node = &shown->nodes[ids[lane]];
            const bool ready = talus_node_can_split(node) && is_wanted(morph, node);
            if (ready && shown->count + talus_lasting_gain(shown, node) <= s->rule->max_count)
                sprout(s, ids[lane]);
            else if (node->state == TALUS_NODE_LEAF)
                talus_lasting_show(shown, ids[lane],
                                   s->batch.verdict[lane] & TALUS_VISIBLE_DIAMOND);
        }
    }
    return true;
}

static float height_now(const talus_morph *morph, talus_point at)
{
    const talus_bintree *const tree = morph->shown.tree;
    const uint32_t sample = talus_point_number(&tree->shape, at);
    const talus_number_entry *const entry = talus_number_map_find(&morph->sliding, sample);
    return entry->key == sample ? morph->moved[entry->value].height
                                : tree->terrain->heights[sample];
}

static void slide_vertex(talus_morph *morph, talus_node_id id)
{
    const talus_shape *const shape = &morph->shown.tree->shape;
    const talus_node *const node = &morph->shown.nodes[id];
    const talus_point a = talus_point_clamp(shape, talus_point_sub(node->centre, node->arm));
    const talus_point b = talus_point_clamp(shape, talus_point_add(node->centre, node->arm));
    /* A half, unless an end is clamped. */
    const float before = (float)(abs(node->centre.x - a.x) + abs(node->centre.y - a.y));
    const float share = before / (float)talus_maxi(abs(b.x - a.x) + abs(b.y - a.y), 1);
    const float start = talus_mixf(height_now(morph, a), height_now(morph, b), share);
    const uint32_t sample = talus_point_number(shape, node->centre);
    *talus_number_map_find(&morph->sliding, sample) =
        (talus_number_entry){sample, (uint32_t)morph->moved_count};
    const float growth = morph->histories[id].growth, eased = growth * growth * (3 - 2 * growth);
    morph->moved[morph->moved_count++] = (talus_moved_vertex){
        sample, talus_mixf(start, morph->shown.tree->terrain->heights[sample], eased)};
}

static bool is_sliding(const talus_morph *morph, talus_node_id id)
{
    return morph->shown.nodes[id].state == TALUS_NODE_SPLIT && morph->histories[id].growth < 1;
}

/* Coarse levels first: the ends of a hypotenuse may be sliding themselves. */
static bool slide_vertices(talus_morph *morph, talus_error *error)
{
    const talus_lasting *const shown = &morph->shown;
    size_t starts[TALUS_MAX_LEVELS + 1] = {0};
    for (talus_node_id id = TALUS_ROOT_NODE; id < shown->node_count; id++)
        starts[shown->nodes[id].level + 1] += is_sliding(morph, id);
    for (int level = 0; level < TALUS_MAX_LEVELS; level++)
        starts[level + 1] += starts[level];
    const size_t count = starts[TALUS_MAX_LEVELS];
    morph->settled = count == 0;
    if (!talus_number_map_begin(&morph->sliding, count, error) ||
        !talus_reserve(&morph->moved, &morph->moved_capacity, morph->moved_count + count,
                       sizeof *morph->moved, error))
        return false;
    for (talus_node_id id = TALUS_ROOT_NODE; id < shown->node_count; id++)
        if (is_sliding(morph, id))
            morph->pending[starts[shown->nodes[id].level]++] = id;
    /* A centre beyond the edge is clamped onto a sample that is another diamond's to move. */
    for (size_t i = 0; i < count; i++)
        if (talus_is_inland(&shown->tree->shape, shown->nodes[morph->pending[i]].centre, 0))
            slide_vertex(morph, morph->pending[i]);
    return true;
}

void talus_morph_restore(talus_morph *morph, const talus_terrain *terrain)
{
    const size_t count = morph->moved_count - morph->restored_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = morph->moved[morph->restored_count + i].sample;
        morph->moved[i] = (talus_moved_vertex){sample, terrain->heights[sample]};
    }
    morph->moved_count = morph->restored_count = count;
}

bool talus_morph_step(talus_morph *morph, const talus_mesh *mesh, double seconds, bool slide,
                      talus_error *error)
{
    morph->now += seconds;
    talus_morph_restore(morph, mesh->tree->terrain);
    if (morph->settled && morph->mesh_revision == mesh->revision)
        return true;

    step s = {.morph = morph, .rule = &mesh->rule, .error = error};
    s.fresh = !morph->shown.tree || morph->tree_revision != mesh->tree_revision;
    talus_lasting_begin(&morph->shown);
    if (s.fresh && !talus_lasting_reset(&morph->shown, &mesh->rule, error))
        return false;
    morph->pending_count = 0;
    if (!make_room(morph, error) ||
        (morph->mesh_revision != mesh->revision && !note_wanted(morph, mesh, error)))
        return false;
    if (s.fresh)
        morph->histories[TALUS_ROOT_NODE] = (talus_history){0};
    morph->tree_revision = mesh->tree_revision;
    morph->mesh_revision = mesh->revision;
    morph->revision++;

    const bool over_budget = morph->shown.count > mesh->rule.max_count;
    s.growth = slide && !over_budget ? (float)talus_min(seconds / TALUS_MORPH_SECONDS, 1) : 1;
    advance(&s);
    if (!catch_up(&s))
        return false;
    talus_lasting_end(&morph->shown);
    return slide_vertices(morph, error);
}

talus_mesh_info talus_morph_describe(const talus_morph *morph)
{
    talus_mesh_info info = talus_lasting_describe(&morph->shown);
    info.revision = morph->revision;
    return info;
}

void talus_morph_release(talus_morph *morph)
{
    talus_lasting_release(&morph->shown);
    free(morph->moved);
    free(morph->histories);
    free(morph->wanted);
    free(morph->wanted_list);
    free(morph->pending);
    free(morph->sliding.entries);
    *morph = (talus_morph){0};
}
