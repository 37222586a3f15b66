#include "graphics/roam/morph.h"

#include "graphics/roam/sight.h"
#include "util/error.h"

#include <stdlib.h>

typedef struct step {
    talus_morph *morph;
    const talus_rule *rule;
    float growth;      /* gained or lost in this step; 1 when nothing slides */
    double changed_at; /* now, unless there was no mesh before and nothing counts as a change */
    bool full;         /* a split has had to wait for room */
    talus_error *error;
} step;

static void want(void *user, talus_point centre)
{
    talus_morph *const morph = user;
    const talus_boards *const boards = &morph->shown.boards;
    const int level = talus_diamond_level(&boards->tree->shape, centre);
    const uint32_t entry = talus_boards_entry(boards, level, centre);
    morph->wanted_entries.ids[morph->wanted_entries.count] = entry;
    morph->wanted_entries.count += !morph->wanted[entry];
    morph->wanted[entry] |= talus_bit_of(talus_lane_at(&boards->tiers[level], centre));
}

static bool note_wanted(talus_morph *morph, const talus_mesh *mesh, talus_error *error)
{
    const talus_boards *const boards = &morph->shown.boards;
    if (!morph->wanted)
        morph->wanted = talus_allocate(boards->tiers[mesh->tree->shape.levels].first,
                                       sizeof *morph->wanted, error);
    if (!morph->wanted)
        return false;
    while (morph->wanted_entries.count)
        morph->wanted[morph->wanted_entries.ids[--morph->wanted_entries.count]] = 0;
    if (!talus_id_list_reserve(&morph->wanted_entries, talus_mesh_split_count(mesh), error))
        return false;
    talus_mesh_visit_splits(mesh, want, morph);
    return true;
}

/* Gives a history to each board of a level from the `first` on. */
static bool begin_histories(const step *s, int level, size_t first)
{
    talus_morph *const morph = s->morph;
    const talus_boards *const boards = &morph->shown.boards;
    const talus_tier *const tier = &boards->tiers[level];
    if (first < tier->count && !talus_reserve(&morph->histories, &morph->history_capacity,
                                              boards->capacity, sizeof *morph->histories, s->error))
        return false;
    for (size_t i = first; i < tier->count; i++) {
        talus_history *const history = &morph->histories[talus_tier_board(tier, i)];
        history->wanted = history->sliding = history->sudden = history->merged = 0;
    }
    return true;
}

/* Finds what is wanted and what is visible, on a level's boards from the `first` on. */
static bool look_at(const step *s, int level, size_t first)
{
    talus_morph *const morph = s->morph;
    const talus_boards *const boards = &morph->shown.boards;
    const talus_tier *const tier = &boards->tiers[level];
    for (size_t i = first; i < tier->count; i++) {
        const talus_board_id id = talus_tier_board(tier, i);
        morph->histories[id].wanted =
            morph->wanted[talus_boards_entry(boards, level, boards->all[id].origin)];
    }
    while (first < tier->count) {
        const talus_stretch stretch = talus_stretch_from(boards, level, first);
        first = stretch.end;
        if (!talus_sight(&morph->shown, s->rule, stretch, s->error))
            return false;
    }
    return true;
}

static bool has_split_child(const talus_lasting *mesh, talus_diamond_id id)
{
    talus_diamond_id children[TALUS_RING];
    talus_mask split = 0;
    for (int k = talus_lasting_children(mesh, id, children); k-- > 0;)
        split |= talus_board_of(&mesh->boards, children[k])->split & talus_bit_of(children[k]);
    return split != 0;
}

/* Moves a board's vertices on, and merges the diamonds whose vertices have slid home. */
static bool advance_board(const step *s, talus_board_id board_id)
{
    talus_lasting *const shown = &s->morph->shown;
    talus_history *const history = &s->morph->histories[board_id];
    const talus_mask visible = shown->boards.all[board_id].visible;
    talus_mask lanes = history->sliding | (shown->boards.all[board_id].split & ~history->wanted);
    while (lanes) {
        const talus_diamond_id id = talus_take_diamond(board_id, &lanes);
        const talus_mask bit = talus_bit_of(id);
        float *const growth = &history->growth[talus_lane_of(id)];
        const bool wanted = history->wanted & bit;
        const float change = (visible & bit ? s->growth : 1) * (wanted ? 1.0F : -1);
        *growth = talus_clampf((history->sliding & bit ? *growth : 1) + change, 0, 1);
        const bool gone = *growth == 0 && !wanted && !has_split_child(shown, id);
        const bool at_rest = gone || (wanted && *growth == 1);
        history->sliding = at_rest ? history->sliding & ~bit : history->sliding | bit;
        if (!gone)
            continue;
        history->merged |= bit;
        history->changed_at[talus_lane_of(id)] = s->changed_at;
        if (!talus_lasting_flip(shown, id, s->error))
            return false;
    }
    return true;
}

/* Fine levels first, so that a parent can follow its children at once. */
static bool advance(const step *s)
{
    const talus_boards *const boards = &s->morph->shown.boards;
    for (int level = boards->tree->shape.levels - 1; level >= 0; level--) {
        const talus_tier *const tier = &boards->tiers[level];
        for (size_t i = 0; i < tier->count; i++)
            s->morph->histories[talus_tier_board(tier, i)].sudden =
                ~boards->all[talus_tier_board(tier, i)].visible;
        if (!look_at(s, level, 0))
            return false;
        for (size_t i = 0; i < tier->count; i++)
            if (!advance_board(s, talus_tier_board(tier, i)))
                return false;
    }
    return true;
}

static bool sprout(const step *s, talus_diamond_id id)
{
    talus_morph *const morph = s->morph;
    const int child_level = talus_board_of(&morph->shown.boards, id)->level + 1;
    const size_t known = morph->shown.boards.tiers[child_level].count;
    if (!talus_lasting_flip(&morph->shown, id, s->error) ||
        !talus_lasting_hand_down(&morph->shown, s->error) ||
        !begin_histories(s, child_level, known))
        return false;
    talus_history *const history = &morph->histories[id / TALUS_BOARD_LANES];
    const bool sudden = history->sudden & talus_bit_of(id) || s->growth == 1;
    history->sliding |= sudden ? 0 : talus_bit_of(id);
    history->growth[talus_lane_of(id)] = 0;
    talus_diamond_id children[TALUS_RING];
    for (int k = talus_lasting_children(&morph->shown, id, children); k-- > 0;) {
        talus_history *const of_child = &morph->histories[children[k] / TALUS_BOARD_LANES];
        of_child->sudden |= sudden ? talus_bit_of(children[k]) : 0;
        of_child->merged &= ~talus_bit_of(children[k]);
        of_child->changed_at[talus_lane_of(children[k])] = s->changed_at;
    }
    return true;
}

static bool sprout_board(step *s, talus_board_id board_id)
{
    const talus_lasting *const shown = &s->morph->shown;
    talus_mask lanes = s->morph->histories[board_id].wanted & ~shown->boards.all[board_id].split;
    while (lanes && !s->full) {
        const talus_diamond_id id = talus_take_diamond(board_id, &lanes);
        s->full = !talus_lasting_affords(shown, s->rule, id);
        if (!s->full && !sprout(s, id))
            return false;
    }
    return true;
}

/* Splits the wanted diamonds while there is room. Coarse levels go first, so parents do. */
static bool catch_up(step *s)
{
    const talus_boards *const boards = &s->morph->shown.boards;
    size_t known = 1;
    for (int level = 0; level < boards->tree->shape.levels; level++) {
        if (!look_at(s, level, known))
            return false;
        known = boards->tiers[level + 1].count;
        for (size_t i = 0; i < boards->tiers[level].count; i++)
            if (!sprout_board(s, talus_tier_board(&boards->tiers[level], i)))
                return false;
    }
    return true;
}

static float height_now(const talus_morph *morph, talus_point at)
{
    const talus_bintree *const tree = morph->shown.boards.tree;
    const uint32_t sample = talus_point_number(&tree->shape, at);
    const talus_number_entry *const entry = talus_number_map_find(&morph->sliding, sample);
    return entry->key == sample ? morph->moved[entry->value].height
                                : tree->terrain->heights[sample];
}

static void slide_vertex(talus_morph *morph, int level, talus_point centre, float growth)
{
    const talus_bintree *const tree = morph->shown.boards.tree;
    const talus_shape *const shape = &tree->shape;
    /* A centre beyond the edge is clamped onto a sample that is another diamond's to move. */
    if (!talus_is_inland(shape, centre, 0))
        return;
    const talus_point arm = talus_diamond_arm(shape, level, centre);
    const talus_point a = talus_point_clamp(shape, talus_point_sub(centre, arm));
    const talus_point b = talus_point_clamp(shape, talus_point_add(centre, arm));
    /* A half, unless an end is clamped. */
    const float before = (float)(abs(centre.x - a.x) + abs(centre.y - a.y));
    const float share = before / (float)talus_maxi(abs(b.x - a.x) + abs(b.y - a.y), 1);
    const float start = talus_mixf(height_now(morph, a), height_now(morph, b), share);
    const uint32_t sample = talus_point_number(shape, centre);
    *talus_number_map_find(&morph->sliding, sample) =
        (talus_number_entry){sample, (uint32_t)morph->moved_count};
    const float eased = growth * growth * (3 - 2 * growth);
    morph->moved[morph->moved_count++] =
        (talus_height_change){sample, talus_mixf(start, tree->terrain->heights[sample], eased)};
}

/* Coarse levels first: the ends of a hypotenuse may be sliding themselves. */
static bool slide_vertices(talus_morph *morph, talus_error *error)
{
    const talus_boards *const boards = &morph->shown.boards;
    size_t count = 0;
    for (talus_board_id id = 1; id < boards->count; id++)
        count += (size_t)__builtin_popcountll(morph->histories[id].sliding);
    morph->settled = count == 0;
    if (!talus_number_map_begin(&morph->sliding, count, error) ||
        !talus_reserve(&morph->moved, &morph->moved_capacity, morph->moved_count + count,
                       sizeof *morph->moved, error))
        return false;
    for (int level = 0; level < boards->tree->shape.levels; level++)
        for (size_t i = 0; i < boards->tiers[level].count; i++) {
            const talus_board_id board_id = talus_tier_board(&boards->tiers[level], i);
            const talus_history *const history = &morph->histories[board_id];
            for (talus_mask lanes = history->sliding; lanes;) {
                const talus_diamond_id id = talus_take_diamond(board_id, &lanes);
                slide_vertex(morph, level, talus_centre_of(boards, id),
                             history->growth[talus_lane_of(id)]);
            }
        }
    return true;
}

void talus_morph_restore(talus_morph *morph, const talus_terrain *terrain)
{
    const size_t count = morph->moved_count - morph->restored_count;
    for (size_t i = 0; i < count; i++) {
        const uint32_t sample = morph->moved[morph->restored_count + i].sample;
        morph->moved[i] = (talus_height_change){sample, terrain->heights[sample]};
    }
    morph->moved_count = morph->restored_count = count;
}

static bool follow(talus_morph *morph, const talus_mesh *mesh, double seconds, bool slide,
                   talus_error *error)
{
    const bool fresh = morph->shown.count == 0;
    const bool edited = morph->shown.tree_revision != mesh->tree_revision;
    const bool over_budget = morph->shown.count > mesh->rule.max_count;
    step s = {.morph = morph, .rule = &mesh->rule, .growth = 1, .error = error};
    s.changed_at = fresh ? -INFINITY : morph->now;
    if (slide && !edited && !over_budget)
        s.growth = (float)talus_min(seconds / TALUS_MORPH_SECONDS, 1);
    if (!talus_lasting_begin(&morph->shown, &mesh->rule, error) ||
        (fresh && !begin_histories(&s, 0, 0)) ||
        (morph->mesh_revision != mesh->revision && !note_wanted(morph, mesh, error)))
        return false;
    if (fresh)
        morph->histories[talus_tier_board(morph->shown.boards.tiers, 0)].changed_at[0] = -INFINITY;
    morph->mesh_revision = mesh->revision;
    morph->revision++;
    return advance(&s) && catch_up(&s) && talus_lasting_end(&morph->shown, error) &&
           slide_vertices(morph, error);
}

bool talus_morph_step(talus_morph *morph, const talus_mesh *mesh, double seconds, bool slide,
                      talus_error *error)
{
    morph->now += seconds;
    talus_morph_restore(morph, mesh->tree->terrain);
    if ((morph->settled && morph->mesh_revision == mesh->revision) ||
        follow(morph, mesh, seconds, slide, error))
        return true;
    /* The next step starts again from the root. */
    talus_lasting_release(&morph->shown);
    morph->settled = false;
    morph->mesh_revision = 0;
    return false;
}

talus_mesh_info talus_morph_describe(const talus_morph *morph)
{
    if (!morph)
        return (talus_mesh_info){0};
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
    free(morph->wanted_entries.ids);
    free(morph->sliding.entries);
    *morph = (talus_morph){0};
}

talus_morph *talus_morph_create(const talus_mesh *mesh, talus_error *error)
{
    talus_morph *const morph =
        talus_given(mesh, error) ? talus_allocate(1, sizeof *morph, error) : NULL;
    if (morph)
        morph->mesh = mesh;
    return morph;
}

void talus_morph_destroy(talus_morph *morph)
{
    if (morph)
        talus_morph_release(morph);
    free(morph);
}

void talus_morph_reset(talus_morph *morph)
{
    if (!morph)
        return;
    talus_morph_restore(morph, morph->mesh->tree->terrain);
    const talus_morph kept = {
        .mesh = morph->mesh,
        .revision = morph->revision + (morph->shown.count > 0),
        .moved = morph->moved,
        .moved_count = morph->moved_count,
        .restored_count = morph->restored_count,
        .moved_capacity = morph->moved_capacity,
    };
    morph->moved = NULL;
    talus_morph_release(morph);
    *morph = kept;
}

bool talus_morph_update(talus_morph *morph, double seconds, bool slide, talus_error *error)
{
    if (!talus_given(morph, error))
        return false;
    if (!(seconds >= 0 && isfinite(seconds)))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%g seconds cannot pass", seconds);
    if (morph->mesh->built)
        return talus_morph_step(morph, morph->mesh, seconds, slide, error);
    talus_morph_reset(morph);
    return true;
}

talus_height_changes talus_morph_heights(const talus_morph *morph)
{
    return morph ? (talus_height_changes){morph->moved, morph->moved_count}
                 : (talus_height_changes){0};
}

void talus_morph_reorder(talus_morph *morph)
{
    if (morph && talus_draw_list_tidy(&morph->shown.list, &morph->shown.boards))
        morph->revision++;
}
