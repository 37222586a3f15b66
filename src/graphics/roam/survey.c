#include "talus/graphics/roam/survey.h"

#include "talus/graphics/roam/prism.h"

enum {
    INFINITE_BITS = 0x7f800000,
    WORD = 32,    /* lanes whose bits are gathered at once */
    LOOKAHEAD = 4 /* boards between asking for their lanes and reading them */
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

/* A run's boards, to be looked at a vector at a time. */
typedef struct outlines {
    float x[TALUS_BATCH], y[TALUS_BATCH], low[TALUS_BATCH], high[TALUS_BATCH];
    float to_middle, to_edge; /* from the origin, and from there; in cells along either axis */
} outlines;

static TALUS_INLINE void gather(const talus_boards *boards, const talus_rule *rule,
                                talus_board_run run, outlines *out)
{
    for (int i = 0; i < talus_whole_vectors(run.count); i++) {
        const talus_board *const board = &boards->all[run.ids[i < run.count ? i : 0]];
        out->x[i] = (float)board->origin.x;
        out->y[i] = (float)board->origin.y;
        out->low[i] = board->heights.low;
        out->high[i] = board->heights.high;
    }
    out->to_middle = (float)((TALUS_BOARD_SIDE - 1) << boards->tiers[run.level].shift) / 2;
    out->to_edge = out->to_middle + rule->reach[run.level];
}

/* A box that holds the prisms of all a board's diamonds. */
static TALUS_INLINE talus_prism box_of(const talus_rule *rule, const outlines *in, int i)
{
    return talus_prism_at(rule, in->x[i] + in->to_middle, in->y[i] + in->to_middle,
                          (talus_range){in->low[i], in->high[i]}, in->to_edge, in->to_edge);
}

static TALUS_INLINE void foresee(const void *start, size_t bytes)
{
    for (size_t at = 0; at < bytes; at += 64)
        __builtin_prefetch((const char *)start + at);
}

static TALUS_INLINE talus_mask visible_lanes(const talus_rule *rule, const talus_board *board,
                                             float spacing)
{
    const float x = (float)board->origin.x, y = (float)board->origin.y;
    const float reach = rule->reach[board->level], shoulder = rule->shoulder[board->level];
    talus_mask lanes = 0;
    for (int first = 0; first < TALUS_BOARD_LANES; first += WORD) {
        uint32_t word = 0;
        for (int i = 0; i < WORD; i++) {
            const talus_prism p = talus_prism_at(
                rule, x + spacing * COLUMNS[first + i], y + spacing * ROWS[first + i],
                (talus_range){board->ranges[first + i].low, board->ranges[first + i].high}, reach,
                shoulder);
            word |= BITS[i] & -(uint32_t)(talus_prism_in_frustum(rule, p).high >= 0);
        }
        lanes |= (talus_mask)word << first;
    }
    return lanes;
}

static TALUS_INLINE void sight(const talus_boards *boards, const talus_rule *restrict rule,
                               talus_board_run run, talus_mask *restrict visible)
{
    outlines in;
    gather(boards, rule, run, &in);
    const float uncut = rule->culls ? 0 : INFINITY;
    int32_t inside[TALUS_BATCH], crossed[TALUS_BATCH];
    for (int i = 0; i < talus_whole_vectors(run.count); i++) {
        const talus_range span = talus_prism_in_frustum(rule, box_of(rule, &in, i));
        inside[i] = span.low + uncut >= rule->noise;
        crossed[i] = !inside[i] & (span.high >= -rule->noise);
    }
    int on_edge[TALUS_BATCH], edge_count = 0;
    for (int i = 0; i < run.count; i++) {
        visible[i] = -(talus_mask)inside[i];
        on_edge[edge_count] = i;
        edge_count += crossed[i];
    }
    const float spacing = (float)(1 << boards->tiers[run.level].shift);
    for (int i = -LOOKAHEAD; i < edge_count; i++) {
        if (i + LOOKAHEAD < edge_count)
            foresee(boards->all[run.ids[on_edge[i + LOOKAHEAD]]].ranges,
                    sizeof boards->all->ranges);
        if (i >= 0)
            visible[on_edge[i]] = visible_lanes(rule, &boards->all[run.ids[on_edge[i]]], spacing);
    }
}

static TALUS_AVX2 void sight_avx2(const talus_boards *boards, const talus_rule *rule,
                                  talus_board_run run, talus_mask *visible)
{
    sight(boards, rule, run, visible);
}

bool talus_survey_sight(talus_lasting *mesh, const talus_rule *rule, talus_board_run run,
                        talus_error *error)
{
    talus_mask visible[TALUS_BATCH];
    if (rule->avx2)
        sight_avx2(&mesh->boards, rule, run, visible);
    else
        sight(&mesh->boards, rule, run, visible);
    for (int i = 0; i < run.count; i++) {
        const talus_board *const board = &mesh->boards.all[run.ids[i]];
        if (!board->inland)
            visible[i] &= talus_board_live(&mesh->boards, board);
        if (visible[i] != board->visible &&
            !talus_lasting_show(mesh, run.ids[i], visible[i], error))
            return false;
    }
    return true;
}

/* The error that a diamond must pass to be wanted and beyond an end of the band. It grows with the
 * depth, which for each lane of a board is that of the first plus a ramp. */
typedef struct bar {
    float variance, wanted_slope, band_slope;
    float depth, least_depth;
} bar;

static TALUS_INLINE float bar_at(bar b, float ramp)
{
    const float depth = talus_maxf(b.depth + ramp, b.least_depth);
    return talus_maxf(talus_minf(b.variance, b.wanted_slope * depth), b.band_slope * depth);
}

/* One of the two bars for all of a run's boards. */
typedef struct bars {
    float variance[TALUS_BATCH], depth[TALUS_BATCH], least_depth[TALUS_BATCH];
    float wanted_slope, band_slope;
} bars;

static TALUS_INLINE bar bar_of(const bars *all, int i)
{
    return (bar){all->variance[i], all->wanted_slope, all->band_slope, all->depth[i],
                 all->least_depth[i]};
}

/* Errors over the upper bar are surely to be split, and those up to the lower surely not. */
typedef struct sieve {
    bars upper, lower;
    float ramps[TALUS_BOARD_LANES];
    talus_range ramp;
} sieve;

static TALUS_INLINE void set_slopes(bars *all, const talus_rule *rule, int level, float band_end,
                                    float margin)
{
    const float per_pixel = margin / rule->pixel_scale;
    all->wanted_slope = level < rule->split_levels ? rule->pixel_error * per_pixel : INFINITY;
    all->band_slope = band_end < TALUS_LEAST_PRIORITY ? -1 : band_end * per_pixel;
}

static TALUS_INLINE void set_ramps(sieve *s, const talus_rule *rule, float spacing)
{
    const float east = spacing * rule->cell_x * rule->ahead.x;
    const float south = -spacing * rule->cell_y * rule->ahead.y;
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++)
        s->ramps[lane] = east * COLUMNS[lane] + south * ROWS[lane];
    s->ramp = (talus_range){(TALUS_BOARD_SIDE - 1) * (talus_minf(east, 0) + talus_minf(south, 0)),
                            (TALUS_BOARD_SIDE - 1) * (talus_maxf(east, 0) + talus_maxf(south, 0))};
}

static TALUS_INLINE void set_bars(sieve *restrict s, const talus_boards *boards,
                                  const talus_rule *restrict rule, talus_board_run run)
{
    outlines in;
    gather(boards, rule, run, &in);
    const int level = run.level;
    const float reach = rule->reach[level], shoulder = rule->shoulder[level];
    const float variance = rule->variance;
    const float barred = level < rule->split_levels ? -INFINITY : INFINITY;
    for (int i = 0; i < talus_whole_vectors(run.count); i++) {
        const talus_prism box = box_of(rule, &in, i);
        const float x = fabsf(box.x) + in.to_middle * rule->cell_x;
        const float y = fabsf(box.y) + in.to_middle * rule->cell_y;
        const float z = talus_maxf(box.top, -box.bottom);
        const float furthest = sqrtf(x * x + y * y + z * z) + rule->noise;
        const float nearest = talus_prism_distance(rule, box) - rule->noise;
        const talus_prism first = talus_prism_at(
            rule, in.x[i], in.y[i], (talus_range){in.low[i], in.high[i]}, reach, shoulder);
        const float depth = talus_prism_along(rule->ahead, first).low;
        s->lower.depth[i] = depth - rule->noise;
        s->upper.depth[i] = depth + rule->noise + fabsf(rule->ahead.z) * (box.top - box.bottom);
        s->lower.least_depth[i] = rule->nearest;
        s->upper.least_depth[i] = talus_maxf(furthest * rule->corner_cosine, rule->nearest);
        /* Within `distance`, any error is too much. */
        s->lower.variance[i] =
            talus_maxf(talus_maxf(nearest, 0) <= rule->distance ? -1 : variance, barred);
        s->upper.variance[i] = talus_maxf(furthest <= rule->distance ? -1 : variance, barred);
    }
    if (level >= talus_mini(talus_maxi(rule->oversized_levels[0], rule->oversized_levels[1]),
                            rule->split_levels))
        return;
    for (int i = 0; i < run.count; i++)
        if (talus_rule_is_oversized(rule, level, boards->all[run.ids[i]].origin))
            s->lower.variance[i] = s->upper.variance[i] = -1;
}

static TALUS_INLINE talus_mask lanes_over(const talus_board *board, const sieve *s, bar b)
{
    talus_mask lanes = 0;
    for (int first = 0; first < TALUS_BOARD_LANES; first += WORD) {
        uint32_t word = 0;
        for (int i = 0; i < WORD; i++)
            word |=
                BITS[i] & -(uint32_t)(board->errors[first + i] > bar_at(b, s->ramps[first + i]));
        lanes |= (talus_mask)word << first;
    }
    return lanes;
}

/* Errors are not negative, so their bits are in the same order, and integers vectorise better. */
static TALUS_INLINE talus_range gap_of(const talus_board *board)
{
    int32_t whole = 0, split = INFINITE_BITS, errors[TALUS_BOARD_LANES];
    memcpy(errors, board->errors, sizeof errors);
    for (int first = 0; first < TALUS_BOARD_LANES; first += WORD) {
        const uint32_t word = (uint32_t)(board->split >> first);
        for (int i = 0; i < WORD; i++) {
            const int32_t is_whole = -(int32_t)((word & BITS[i]) == 0);
            whole = talus_maxi(whole, errors[first + i] & is_whole);
            split = talus_mini(split, errors[first + i] | (is_whole & INT32_MAX));
        }
    }
    talus_range gap;
    memcpy(&gap, (int32_t[]){whole, split}, sizeof gap);
    return gap;
}

static TALUS_INLINE void doubt(talus_boards *boards, const talus_rule *rule, talus_band band,
                               talus_board_run run, talus_id_list *doubts)
{
    sieve s;
    set_slopes(&s.upper, rule, run.level, band.high, 1 + 0x1p-18F);
    set_slopes(&s.lower, rule, run.level, band.low / 1.0001F, 1 - 0x1p-18F);
    set_ramps(&s, rule, (float)(1 << boards->tiers[run.level].shift));
    set_bars(&s, boards, rule, run);

    int unsure[TALUS_BATCH], count = 0;
    for (int i = 0; i < run.count; i++) {
        const talus_board *const board = &boards->all[run.ids[i]];
        const bool within_gap = (board->gap.low <= bar_at(bar_of(&s.lower, i), s.ramp.low)) &
                                (board->gap.high > bar_at(bar_of(&s.upper, i), s.ramp.high));
        unsure[count] = i;
        count += ((board->visible != 0) & !within_gap) | ((board->split & ~board->visible) != 0);
    }
    for (int k = -LOOKAHEAD; k < count; k++) {
        if (k + LOOKAHEAD < count)
            foresee(boards->all[run.ids[unsure[k + LOOKAHEAD]]].errors, sizeof boards->all->errors);
        if (k < 0)
            continue;
        const int i = unsure[k];
        talus_board *const board = &boards->all[run.ids[i]];
        const talus_mask sure = board->visible & lanes_over(board, &s, bar_of(&s.upper, i));
        const talus_mask maybe = board->visible & lanes_over(board, &s, bar_of(&s.lower, i));
        talus_mask lanes = (board->split & ~sure) | (~board->split & maybe);
        if (!lanes && board->gap.low == INFINITY)
            board->gap = gap_of(board);
        while (lanes) {
            const talus_diamond_id id = talus_take_diamond(run.ids[i], &lanes);
            __builtin_prefetch(&board->ranges[talus_lane_of(id)]);
            talus_id_list_push(doubts, id);
        }
    }
}

static TALUS_AVX2 void doubt_avx2(talus_boards *boards, const talus_rule *rule, talus_band band,
                                  talus_board_run run, talus_id_list *doubts)
{
    doubt(boards, rule, band, run, doubts);
}

bool talus_survey_doubts(talus_boards *boards, const talus_rule *rule, talus_band band,
                         talus_board_run run, talus_id_list *doubts, talus_error *error)
{
    if (!talus_id_list_reserve(doubts, (size_t)run.count * TALUS_BOARD_LANES, error))
        return false;
    if (rule->avx2)
        doubt_avx2(boards, rule, band, run, doubts);
    else
        doubt(boards, rule, band, run, doubts);
    return true;
}
