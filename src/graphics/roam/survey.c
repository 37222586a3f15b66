#include "talus/graphics/roam/survey.h"

#include "talus/graphics/roam/prism.h"

enum {
    WORD = 32,    /* lanes whose bits are gathered at once */
    LOOKAHEAD = 6 /* boards between asking for their lanes and reading them */
};

#define FOUR_BITS(first) 1U << (first), 2U << (first), 4U << (first), 8U << (first)
static const uint32_t BITS[WORD] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),  FOUR_BITS(12),
                                    FOUR_BITS(16), FOUR_BITS(20), FOUR_BITS(24), FOUR_BITS(28)};
#define EIGHT(x) x, x, x, x, x, x, x, x
#define TO_SEVEN 0, 1, 2, 3, 4, 5, 6, 7
static const float COLUMNS[TALUS_BOARD_LANES] = {TO_SEVEN, TO_SEVEN, TO_SEVEN, TO_SEVEN,
                                                 TO_SEVEN, TO_SEVEN, TO_SEVEN, TO_SEVEN};
static const float ROWS[TALUS_BOARD_LANES] = {EIGHT(0), EIGHT(1), EIGHT(2), EIGHT(3),
                                              EIGHT(4), EIGHT(5), EIGHT(6), EIGHT(7)};

/* Each of `truths` is 0 or -1, as a comparison of vectors gives them. */
static TALUS_INLINE talus_mask mask_of(const int32_t truths[TALUS_BOARD_LANES])
{
    uint32_t low = 0, high = 0;
    for (int i = 0; i < WORD; i++) {
        low |= BITS[i] & (uint32_t)truths[i];
        high |= BITS[i] & (uint32_t)truths[WORD + i];
    }
    return (talus_mask)high << WORD | low;
}

static TALUS_INLINE void foresee(const float values[TALUS_BOARD_LANES])
{
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane += 16)
        __builtin_prefetch(values + lane);
}

/* What the boards of a level have in common, in cells. */
typedef struct scale {
    float spacing, to_middle; /* from a board's first lane to the next, and to the middle */
    float reach, shoulder;    /* of a diamond's prism */
} scale;

static TALUS_INLINE scale scale_of(const talus_boards *boards, const talus_rule *rule, int level)
{
    const float spacing = (float)(1 << boards->tiers[level].shift);
    return (scale){spacing, spacing * (TALUS_BOARD_SIDE - 1) / 2, rule->reach[level],
                   rule->shoulder[level]};
}

/* A box that holds the prisms of all a board's diamonds. */
static TALUS_INLINE talus_prism box_of(const talus_rule *rule, scale size, const talus_shelf *shelf,
                                       int place)
{
    const float reach = size.to_middle + size.reach;
    return talus_prism_at(rule, shelf->x[place] + size.to_middle, shelf->y[place] + size.to_middle,
                          (talus_range){shelf->low[place], shelf->high[place]}, reach, reach);
}

/* The end of each prism that lies further along a plane's normal. */
static TALUS_INLINE const float *ends_facing(const talus_lanes *lanes, talus_rule_plane plane)
{
    return plane.z < 0 ? lanes->lows : lanes->highs;
}

static TALUS_INLINE talus_mask lanes_within(const talus_rule *rule, talus_rule_plane plane,
                                            scale size, talus_point origin,
                                            const talus_lanes *lanes)
{
    const float *const ends = ends_facing(lanes, plane);
    int32_t within[TALUS_BOARD_LANES];
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++) {
        const talus_prism p =
            talus_prism_at(rule, (float)origin.x + size.spacing * COLUMNS[lane],
                           (float)origin.y + size.spacing * ROWS[lane],
                           (talus_range){ends[lane], ends[lane]}, size.reach, size.shoulder);
        within[lane] = -(talus_prism_along(plane, p).high >= 0);
    }
    return mask_of(within);
}

/* Sets for each board the sides of the frustum that cut through it, a bit for each. Returns the
 * boards that are cut, or have come into view or gone out of it. */
static TALUS_INLINE talus_mask look_over(const talus_rule *restrict rule, scale size,
                                         const talus_shelf *restrict shelf, int32_t *restrict cuts,
                                         int32_t *restrict seen)
{
    const float margin = rule->culls ? rule->noise : -INFINITY;
    const float beyond = rule->culls ? -rule->noise : -INFINITY;
    int32_t affected[TALUS_SHELF];
    for (int i = 0; i < TALUS_SHELF; i++) {
        const talus_prism box = box_of(rule, size, shelf, i);
        int32_t sides = 0;
#pragma GCC unroll 4
        for (int side = 0; side < TALUS_FRUSTUM_SIDES; side++)
            sides |= -(talus_prism_along(rule->sides[side], box).low < margin) & 1 << side;
        const int32_t in_view = -(talus_prism_in_frustum(rule, box).high >= beyond);
        cuts[i] = sides & in_view;
        seen[i] = (sides ? TALUS_SEEN_IN_PART : TALUS_SEEN_WHOLE) & in_view;
        affected[i] = -((cuts[i] != 0) | (seen[i] != shelf->seen[i]));
    }
    return mask_of(affected);
}

static TALUS_INLINE bool sight(talus_lasting *mesh, const talus_rule *rule, talus_stretch stretch,
                               talus_error *error)
{
    const talus_boards *const boards = &mesh->boards;
    talus_shelf *const shelf = stretch.shelf;
    const scale size = scale_of(boards, rule, stretch.level);
    int32_t cuts[TALUS_SHELF], seen[TALUS_SHELF];
    talus_mask places = look_over(rule, size, shelf, cuts, seen) & stretch.places;
    for (talus_mask later = places; later;) {
        const uint32_t place = talus_take_lane(&later);
        const int first_side =
            __builtin_ctz((unsigned)cuts[place] | 1 << (TALUS_FRUSTUM_SIDES - 1));
        __builtin_prefetch(&boards->all[shelf->ids[place]]);
        foresee(ends_facing(&boards->lanes[shelf->ids[place]], rule->sides[first_side]));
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

bool talus_survey_sight(talus_lasting *mesh, const talus_rule *rule, talus_stretch stretch,
                        talus_error *error)
{
    return rule->avx2 ? sight_avx2(mesh, rule, stretch, error) : sight(mesh, rule, stretch, error);
}

/* For each board of a shelf, the error that a diamond must pass to be wanted and beyond one end of
 * the band. It grows with the depth, which for any lane is that of the first plus a ramp. */
typedef struct bar {
    float variance[TALUS_SHELF], depth[TALUS_SHELF], least_depth[TALUS_SHELF];
    float wanted_slope, band_slope;
} bar;

static TALUS_INLINE float bar_at(const bar *b, uint32_t place, float ramp)
{
    const float depth = talus_maxf(b->depth[place] + ramp, b->least_depth[place]);
    return talus_maxf(talus_minf(b->variance[place], b->wanted_slope * depth),
                      b->band_slope * depth);
}

/* Errors over the upper bar are surely to be split, and those up to the lower surely not. */
typedef struct sieve {
    bar upper, lower;
    float ramps[TALUS_BOARD_LANES];
    talus_range ramp;
} sieve;

static TALUS_INLINE void set_slopes(bar *b, const talus_rule *rule, int level, float band_end,
                                    float margin)
{
    const float per_pixel = margin / rule->pixel_scale;
    b->wanted_slope = level < rule->split_levels ? rule->pixel_error * per_pixel : INFINITY;
    /* An end that even an error of 0 gets past puts no bar in the way. */
    b->band_slope = band_end * margin < TALUS_LEAST_PRIORITY ? -1 : band_end * per_pixel;
}

static TALUS_INLINE void set_ramps(sieve *s, const talus_rule *rule, scale size)
{
    const float east = size.spacing * rule->cell_x * rule->ahead.x;
    const float south = -size.spacing * rule->cell_y * rule->ahead.y;
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++)
        s->ramps[lane] = east * COLUMNS[lane] + south * ROWS[lane];
    s->ramp = (talus_range){(TALUS_BOARD_SIDE - 1) * (talus_minf(east, 0) + talus_minf(south, 0)),
                            (TALUS_BOARD_SIDE - 1) * (talus_maxf(east, 0) + talus_maxf(south, 0))};
}

/* Bounds talus_prism_depth from both sides, for any heights within a board's. */
static TALUS_INLINE void set_bars(sieve *restrict s, const talus_rule *restrict rule, scale size,
                                  talus_stretch stretch)
{
    const talus_shelf *restrict shelf = stretch.shelf;
    const bool may_split = stretch.level < rule->split_levels;
    const float usual = may_split ? rule->variance : INFINITY, forced = may_split ? -1 : INFINITY;
    const int32_t half = talus_level_half(&rule->tree->shape, stretch.level);
    const int32_t oversized_bit =
        talus_rule_is_oversized(rule, stretch.level, (talus_point){half, 0});
    const int32_t oversized_else =
        talus_rule_is_oversized(rule, stretch.level, (talus_point){0, 0});
    for (int i = 0; i < TALUS_SHELF; i++) {
        const talus_prism box = box_of(rule, size, shelf, i);
        const float x = fabsf(box.x) + size.to_middle * rule->cell_x;
        const float y = fabsf(box.y) + size.to_middle * rule->cell_y;
        const float z = talus_maxf(box.top, -box.bottom);
        const float furthest = sqrtf(x * x + y * y + z * z) + rule->noise;
        const float nearest = talus_maxf(talus_prism_distance(rule, box) - rule->noise, 0);
        const talus_prism first =
            talus_prism_at(rule, shelf->x[i], shelf->y[i],
                           (talus_range){shelf->low[i], shelf->high[i]}, size.reach, size.shoulder);
        const float depth = talus_prism_along(rule->ahead, first).low;
        s->lower.depth[i] = depth - rule->noise;
        s->upper.depth[i] = depth + rule->noise + fabsf(rule->ahead.z) * (box.top - box.bottom);
        s->lower.least_depth[i] = rule->nearest;
        s->upper.least_depth[i] = talus_maxf(furthest * rule->corner_cosine, rule->nearest);
        const int32_t oversized = (int32_t)shelf->x[i] & half ? oversized_bit : oversized_else;
        s->lower.variance[i] = oversized | (nearest <= rule->distance) ? forced : usual;
        s->upper.variance[i] = oversized | (furthest <= rule->distance) ? forced : usual;
    }
}

/* The boards on which a bar may have passed an error. */
static TALUS_INLINE talus_mask unsettled_boards(const sieve *s, const talus_shelf *shelf)
{
    int32_t unsettled[TALUS_SHELF];
    for (uint32_t i = 0; i < TALUS_SHELF; i++)
        unsettled[i] = -((shelf->whole_error[i] == INFINITY) |
                         (shelf->whole_error[i] > bar_at(&s->lower, i, s->ramp.low)) |
                         (shelf->split_error[i] <= bar_at(&s->upper, i, s->ramp.high)));
    return mask_of(unsettled);
}

static TALUS_INLINE talus_mask lanes_over(const sieve *s, const bar *b, uint32_t place,
                                          const float errors[TALUS_BOARD_LANES])
{
    int32_t over[TALUS_BOARD_LANES];
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++)
        over[lane] = -(errors[lane] > bar_at(b, place, s->ramps[lane]));
    return mask_of(over);
}

/* Errors are not negative, so their bits are in the same order, and integers vectorise better. */
static TALUS_INLINE void settle(talus_shelf *shelf, uint32_t place, const talus_board *board,
                                const float errors[TALUS_BOARD_LANES])
{
    const float no_errors[] = {-1, INFINITY};
    int32_t bits[TALUS_BOARD_LANES], none[2];
    memcpy(bits, errors, sizeof bits);
    memcpy(none, no_errors, sizeof none);
    int32_t whole = none[0], split = none[1];
    for (int first = 0; first < TALUS_BOARD_LANES; first += WORD) {
        const uint32_t wholes = (uint32_t)((board->visible & ~board->split) >> first);
        const uint32_t splits = (uint32_t)(board->split >> first);
        for (int i = 0; i < WORD; i++) {
            whole = talus_maxi(whole, bits[first + i] | (-!(wholes & BITS[i]) & INT32_MIN));
            split = talus_mini(split, bits[first + i] | (-!(splits & BITS[i]) & INT32_MAX));
        }
    }
    memcpy(&shelf->whole_error[place], &whole, sizeof whole);
    memcpy(&shelf->split_error[place], &split, sizeof split);
}

static TALUS_INLINE int find(const talus_boards *boards, const talus_rule *rule, talus_band band,
                             talus_stretch stretch, talus_finding *findings)
{
    talus_shelf *const shelf = stretch.shelf;
    const scale size = scale_of(boards, rule, stretch.level);
    sieve s;
    set_slopes(&s.upper, rule, stretch.level, band.high, 1 + 0x1p-18F);
    set_slopes(&s.lower, rule, stretch.level, band.low, 1 - 0x1p-18F);
    set_ramps(&s, rule, size);
    set_bars(&s, rule, size, stretch);

    int found = 0;
    talus_mask places = unsettled_boards(&s, shelf) & stretch.places, later = places;
    for (int turn = -LOOKAHEAD; places; turn++) {
        if (later) {
            const talus_board_id id = shelf->ids[talus_take_lane(&later)];
            __builtin_prefetch(&boards->all[id]);
            foresee(boards->lanes[id].errors);
        }
        if (turn < 0)
            continue;
        const uint32_t place = talus_take_lane(&places);
        const talus_board *const board = &boards->all[shelf->ids[place]];
        const float *const errors = boards->lanes[shelf->ids[place]].errors;
        const talus_mask surely = board->visible & lanes_over(&s, &s.upper, place, errors);
        const talus_mask perhaps = board->visible & lanes_over(&s, &s.lower, place, errors);
        const bool is_right = (surely == board->split) & (perhaps == board->split);
        findings[found] = (talus_finding){shelf->ids[place], surely, perhaps};
        found += !is_right;
        if (is_right & (shelf->whole_error[place] == INFINITY))
            settle(shelf, place, board, errors);
    }
    return found;
}

static TALUS_AVX2 int find_avx2(const talus_boards *boards, const talus_rule *rule, talus_band band,
                                talus_stretch stretch, talus_finding *findings)
{
    return find(boards, rule, band, stretch, findings);
}

int talus_survey_errors(const talus_boards *boards, const talus_rule *rule, talus_band band,
                        talus_stretch stretch, talus_finding findings[TALUS_SHELF])
{
    return rule->avx2 ? find_avx2(boards, rule, band, stretch, findings)
                      : find(boards, rule, band, stretch, findings);
}
