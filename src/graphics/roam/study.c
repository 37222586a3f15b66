#include "graphics/roam/study.h"

static uint8_t tint_of(const talus_morph *morph, talus_tint tint, talus_diamond_id id, float pixels)
{
    const talus_boards *const boards = &morph->shown.boards;
    float value;
    if (tint == TALUS_TINT_LEVEL) {
        const int above_cells = boards->tree->shape.levels - talus_board_of(boards, id)->level;
        value = 1 - (float)above_cells / (float)talus_maxi(boards->tree->shape.levels, 1);
    } else if (tint == TALUS_TINT_ERROR) {
        value = 0.5F + log2f(pixels) / 6;
    } else {
        const talus_history *const history = &morph->histories[id / TALUS_BOARD_LANES];
        const double age = morph->now - history->changed_at[talus_lane_of(id)];
        const float left = (float)talus_max(1 - age / TALUS_CHANGE_SECONDS, 0);
        value = 0.5F + (history->merged & talus_bit_of(id) ? -left : left) / 2;
    }
    return (uint8_t)(255 * talus_clampf(value, 0, 1) + 0.5F);
}

/* Whole diamonds with a triangle on screen, gathered until they fill most of a batch. */
typedef struct study {
    const talus_morph *morph;
    const talus_rule *rule;
    talus_tint tint;
    uint8_t *values;
    float worst;
    talus_diamond_id ids[TALUS_BATCH];
    int count;
    talus_batch batch;
} study;

static void work_off(study *s, bool cells)
{
    const talus_lasting *const shown = &s->morph->shown;
    if (!cells)
        talus_lasting_rank(shown, s->rule, s->ids, s->count, &s->batch);
    for (int i = 0; i < s->count; i++) {
        const float pixels = cells ? 0 : s->batch.priority[i];
        s->worst = talus_maxf(s->worst, pixels);
        if (s->tint == TALUS_TINT_OFF)
            continue;
        const uint8_t value = tint_of(s->morph, s->tint, s->ids[i], pixels);
        for (talus_half_id half = 2 * s->ids[i]; half < 2 * s->ids[i] + 2; half++)
            if (*talus_slot_of(&shown->boards, half) != TALUS_NO_SLOT)
                s->values[*talus_slot_of(&shown->boards, half)] = value;
    }
    s->count = 0;
}

double talus_study(const talus_morph *morph, const talus_rule *rule, talus_tint tint,
                   uint8_t *values)
{
    const talus_boards *const boards = &morph->shown.boards;
    study s = {.morph = morph, .rule = rule, .tint = tint};
    s.values = values;
    for (int level = 0; level <= rule->tree->shape.levels; level++) {
        const bool cells = level == rule->tree->shape.levels;
        for (size_t i = 0; i < boards->tiers[level].count; i++) {
            const talus_board_id id = talus_tier_board(&boards->tiers[level], i);
            for (talus_mask lanes = talus_board_shown(&boards->all[id]); lanes;)
                s.ids[s.count++] = talus_take_diamond(id, &lanes);
            if (s.count > TALUS_BATCH - TALUS_BOARD_LANES)
                work_off(&s, cells);
        }
        work_off(&s, cells);
    }
    return s.worst;
}

double talus_morph_measure(const talus_morph *morph, talus_tint tint, uint8_t *tints)
{
    if (!morph || morph->shown.count == 0)
        return 0;
    return talus_study(morph, &morph->mesh->rule, tints ? tint : TALUS_TINT_OFF, tints);
}
