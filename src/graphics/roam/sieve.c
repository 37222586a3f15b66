#include "graphics/roam/sieve.h"

enum { LOOKAHEAD = 6 }; /* boards between asking for their errors and reading them */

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

static TALUS_INLINE void set_ramps(sieve *s, const talus_rule *rule, talus_board_size size)
{
    const float east = rule->cell_x * rule->ahead.x, south = -rule->cell_y * rule->ahead.y;
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++)
        s->ramps[lane] = east * talus_lane_east(size, lane) + south * talus_lane_south(size, lane);
    s->ramp = (talus_range){2 * size.to_middle * (talus_minf(east, 0) + talus_minf(south, 0)),
                            2 * size.to_middle * (talus_maxf(east, 0) + talus_maxf(south, 0))};
}

/* Bounds talus_prism_depth from both sides, for any heights within a board's. */
static TALUS_INLINE void set_bars(sieve *restrict s, const talus_rule *restrict rule,
                                  talus_board_size size, talus_stretch stretch)
{
    const talus_shelf *restrict shelf = stretch.shelf;
    const bool may_split = stretch.level < rule->split_levels;
    const float usual = may_split ? rule->variance : INFINITY, forced = may_split ? -1 : INFINITY;
    const int32_t half = talus_level_half(&rule->tree->shape, stretch.level);
    const int32_t long_rows = talus_rule_is_oversized(rule, stretch.level, (talus_point){half, 0});
    const int32_t long_columns =
        talus_rule_is_oversized(rule, stretch.level, (talus_point){0, half});
    for (int i = 0; i < TALUS_SHELF; i++) {
        const talus_prism box = talus_board_box(rule, size, shelf, i);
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
        const int32_t oversized = (int32_t)shelf->x[i] & half ? long_rows : long_columns;
        s->lower.variance[i] = (oversized | (nearest <= rule->distance)) ? forced : usual;
        s->upper.variance[i] = (oversized | (furthest <= rule->distance)) ? forced : usual;
    }
}

/* The boards on which a bar may have passed an error. */
static TALUS_INLINE talus_mask unsettled_boards(const sieve *s, const talus_shelf *shelf)
{
    int32_t unsettled[TALUS_SHELF];
    for (uint32_t i = 0; i < TALUS_SHELF; i++) {
        const float lowest = bar_at(&s->lower, i, s->ramp.low);
        const float highest = bar_at(&s->upper, i, s->ramp.high);
        unsettled[i] = -((shelf->whole_error[i] == INFINITY) | (shelf->whole_error[i] > lowest) |
                         (shelf->split_error[i] <= highest));
    }
    return talus_mask_of(unsettled);
}

static TALUS_INLINE talus_mask lanes_over(const sieve *s, const bar *b, uint32_t place,
                                          const float errors[TALUS_BOARD_LANES])
{
    int32_t over[TALUS_BOARD_LANES];
    for (int lane = 0; lane < TALUS_BOARD_LANES; lane++)
        over[lane] = -(errors[lane] > bar_at(b, place, s->ramps[lane]));
    return talus_mask_of(over);
}

/* Notes the errors nearest to the bars. Errors are not negative, so their bits are in the same
 * order, and the greatest of integers vectorises where that of floats does not. */
static TALUS_INLINE void settle(talus_shelf *shelf, uint32_t place, const talus_board *board,
                                const float errors[TALUS_BOARD_LANES])
{
    const float no_errors[] = {-1, INFINITY};
    int32_t bits[TALUS_BOARD_LANES], none[2];
    memcpy(bits, errors, sizeof bits);
    memcpy(none, no_errors, sizeof none);
    int32_t whole = none[0], split = none[1];
    for (int first = 0; first < TALUS_BOARD_LANES; first += TALUS_WORD) {
        const uint32_t wholes = (uint32_t)((board->visible & ~board->split) >> first);
        const uint32_t splits = (uint32_t)(board->split >> first);
        for (int i = 0; i < TALUS_WORD; i++) {
            whole = talus_maxi(whole, bits[first + i] | (-!(wholes & TALUS_BITS[i]) & INT32_MIN));
            split = talus_mini(split, bits[first + i] | (-!(splits & TALUS_BITS[i]) & INT32_MAX));
        }
    }
    memcpy(&shelf->whole_error[place], &whole, sizeof whole);
    memcpy(&shelf->split_error[place], &split, sizeof split);
}

static TALUS_INLINE int find(const talus_boards *boards, const talus_rule *rule, talus_band band,
                             talus_stretch stretch, talus_finding *findings)
{
    talus_shelf *const shelf = stretch.shelf;
    const talus_board_size size = talus_board_size_of(boards, rule, stretch.level);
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
            talus_lanes_foresee(boards->lanes[id].errors);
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

int talus_sieve(const talus_boards *boards, const talus_rule *rule, talus_band band,
                talus_stretch stretch, talus_finding findings[TALUS_SHELF])
{
    return rule->avx2 ? find_avx2(boards, rule, band, stretch, findings)
                      : find(boards, rule, band, stretch, findings);
}
