#include "talus/graphics/roam/study.h"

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

double talus_study(const talus_morph *morph, const talus_rule *rule, talus_tint tint,
                   uint8_t *values)
{
    const talus_lasting *const shown = &morph->shown;
    talus_batch batch = {0};
    float worst = 0;
    for (talus_board_id board_id = 1; board_id < shown->boards.count; board_id++) {
        const talus_board *const board = &shown->boards.all[board_id];
        talus_mask lanes = (board->sides[0] | board->sides[1]) & ~board->split & board->visible;
        talus_diamond_id ids[TALUS_BOARD_LANES];
        int count = 0;
        while (lanes)
            ids[count++] = talus_take_diamond(board_id, &lanes);
        const bool exact = board->level == rule->tree->shape.levels;
        if (!exact)
            talus_lasting_rank(shown, rule, ids, count, &batch);
        for (int half = 0; half < 2 * count; half++) {
            const uint32_t slot =
                *talus_lasting_slot(shown, 2 * ids[half / 2] + (uint32_t)half % 2);
            if (slot == TALUS_NO_SLOT)
                continue;
            const float pixels = exact ? 0 : batch.priority[half / 2];
            worst = talus_maxf(worst, pixels);
            if (tint != TALUS_TINT_OFF)
                values[slot] = tint_of(morph, tint, ids[half / 2], pixels);
        }
    }
    return worst;
}
