#include "graphics/roam/sight.h"

/* The end of each prism that lies further along a plane's normal. */
static TALUS_INLINE const float *ends_facing(const talus_lanes *lanes, talus_rule_plane plane)
{
    return plane.z < 0 ? lanes->lows : lanes->highs;
}

static TALUS_INLINE talus_mask lanes_within(const talus_rule *rule, talus_rule_plane plane,
                                            talus_board_size size, talus_point origin,
                                            const talus_lanes *lanes)
{
    const float *const ends = ends_facing(lanes, plane);
    int32_t within[TALUS_BOARD_LANES];
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++) {
        const talus_prism p =
            talus_prism_at(rule, (float)origin.x + talus_lane_east(size, lane),
                           (float)origin.y + talus_lane_south(size, lane),
                           (talus_range){ends[lane], ends[lane]}, size.reach, size.shoulder);
        within[lane] = -(talus_prism_along(plane, p).high >= 0);
    }
    return talus_mask_of(within);
}

/* Sets for each board the sides of the frustum that cut through it, a bit for each. Returns the
 * boards that are cut, or have come into view or gone out of it. */
static TALUS_INLINE talus_mask look_over(const talus_rule *restrict rule, talus_board_size size,
                                         const talus_shelf *restrict shelf, int32_t *restrict cuts,
                                         int32_t *restrict seen)
{
    const float margin = rule->culls ? rule->noise : -INFINITY;
    const float beyond = rule->culls ? -rule->noise : -INFINITY;
    int32_t affected[TALUS_SHELF];
    for (int i = 0; i < TALUS_SHELF; i++) {
        const talus_prism box = talus_board_box(rule, size, shelf, i);
        int32_t sides = 0;
#pragma GCC unroll 4
        for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++)
            sides |= -(talus_prism_along(rule->sides[side], box).low < margin) & 1 << side;
        const int32_t in_view = -(talus_prism_in_frustum(rule, box).high >= beyond);
        cuts[i] = sides & in_view;
        seen[i] = (sides ? TALUS_SEEN_IN_PART : TALUS_SEEN_WHOLE) & in_view;
        affected[i] = -((cuts[i] != 0) | (seen[i] != shelf->seen[i]));
    }
    return talus_mask_of(affected);
}

static TALUS_INLINE bool sight(talus_lasting *mesh, const talus_rule *rule, talus_stretch stretch,
                               talus_error *error)
{
    const talus_boards *const boards = &mesh->boards;
    talus_shelf *const shelf = stretch.shelf;
    const talus_board_size size = talus_board_size_of(boards, rule, stretch.level);
    int32_t cuts[TALUS_SHELF], seen[TALUS_SHELF];
    talus_mask places = look_over(rule, size, shelf, cuts, seen) & stretch.places;
    for (talus_mask later = places; later;) {
        const uint32_t place = talus_take_lane(&later);
        const int first_side =
            __builtin_ctz((unsigned)cuts[place] | 1 << (TALUS_FRUSTUM_SIDES - 1));
        __builtin_prefetch(&boards->all[shelf->ids[place]]);
        talus_lanes_foresee(
            ends_facing(&boards->lanes[shelf->ids[place]], rule->sides[first_side]));
    }
    while (places) {
        const uint32_t place = talus_take_lane(&places);
        const talus_board_id id = shelf->ids[place];
        const talus_board *const board = &boards->all[id];
        shelf->seen[place] = seen[place];
        talus_mask visible = seen[place] == TALUS_SEEN_NOT ? 0 : board->live;
        for (talus_mask sides = (talus_mask)cuts[place]; sides;)
            visible &= lanes_within(rule, rule->sides[talus_take_lane(&sides)], size, board->origin,
                                    &boards->lanes[id]);
        if (visible != board->visible && !talus_lasting_show(mesh, id, visible, error))
            return false;
    }
    return true;
}

static TALUS_AVX2 bool sight_avx2(talus_lasting *mesh, const talus_rule *rule,
                                  talus_stretch stretch, talus_error *error)
{
    return sight(mesh, rule, stretch, error);
}

bool talus_sight(talus_lasting *mesh, const talus_rule *rule, talus_stretch stretch,
                 talus_error *error)
{
    return rule->avx2 ? sight_avx2(mesh, rule, stretch, error) : sight(mesh, rule, stretch, error);
}
