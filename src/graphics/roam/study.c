#include "talus/graphics/roam/study.h"

static float tint_of(const talus_morph *morph, talus_tint tint, talus_node_id id, float pixels)
{
    const talus_node *const node = &morph->shown.nodes[id];
    if (tint == TALUS_TINT_LEVEL)
        return (float)(node->level + (node->state == TALUS_NODE_SPLIT)) /
               (float)morph->shown.tree->shape.levels;
    if (tint == TALUS_TINT_ERROR)
        return 0.5F + log2f(pixels) / 6;
    const talus_history *const history = &morph->histories[id];
    const double left = 1 - (morph->now - history->changed_at) / TALUS_CHANGE_SECONDS;
    return (float)(0.5 + 0.5 * history->change * talus_max(left, 0));
}

double talus_study(const talus_morph *morph, const talus_rule *rule, talus_tint tint,
                   uint8_t *values)
{
    const talus_lasting *const shown = &morph->shown;
    talus_batch batch = {0};
    float worst = 0;
    for (size_t first = 0; first < shown->slot_count; first += TALUS_BATCH) {
        talus_node_id ids[TALUS_BATCH];
        int lanes = 0;
        for (size_t slot = first; slot < shown->slot_count && lanes < TALUS_BATCH; slot++)
            ids[lanes++] = shown->owners[slot] / TALUS_RING;
        talus_lasting_rank(shown, rule, (talus_band){0}, ids, lanes, &batch);
        for (int lane = 0; lane < lanes; lane++) {
            /* A split diamond owns triangles only at the finest level, where they are exact. */
            const bool exact = shown->nodes[ids[lane]].state == TALUS_NODE_SPLIT;
            const float pixels = exact ? 0 : batch.priority[lane];
            worst = talus_maxf(worst, pixels);
            if (tint != TALUS_TINT_OFF)
                values[first + (size_t)lane] =
                    (uint8_t)(255 * talus_clampf(tint_of(morph, tint, ids[lane], pixels), 0, 1) +
                              0.5F);
        }
    }
    return worst;
}
