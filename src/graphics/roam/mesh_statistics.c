/* The tints of a morph's drawn triangles, and the bound on their error on screen. That bound is the
 * largest priority of any drawn leaf. */
#include "graphics/roam/morph.h"

static uint8_t tint_of(const talus_morph *morph, talus_tint tint, talus_diamond_id id, float pixels)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    float value;
    if (tint == TALUS_TINT_LEVEL) {
        const int above_cells = blocks->tree->shape.levels - talus_block_of(blocks, id)->level;
        value = 1 - (float)above_cells / (float)talus_maxi(blocks->tree->shape.levels, 1);
    } else if (tint == TALUS_TINT_ERROR) {
        value = 0.5F + log2f(pixels) / 6;
    } else {
        const talus_morph_block *const state = &morph->states[id / TALUS_BLOCK_DIAMONDS];
        const double age = morph->now - state->changed_at[talus_index_of(id)];
        const float remaining = (float)talus_max(1 - age / TALUS_CHANGE_SECONDS, 0);
        value = 0.5F + (state->merged & talus_bit_of(id) ? -remaining : remaining) / 2;
    }
    return (uint8_t)(255 * talus_clampf(value, 0, 1) + 0.5F);
}

/* Drawn leaves are gathered until they fill most of a batch. */
typedef struct statistics {
    const talus_morph *morph;
    const talus_split_criterion *criterion;
    talus_tint tint;
    uint8_t *tints;
    float worst;
    talus_diamond_id ids[TALUS_BATCH];
    int count;
    talus_batch batch;
} statistics;

/* Measures the gathered leaves. Cells have no error. */
static void flush(statistics *s, bool cells)
{
    const talus_persistent_mesh *const mesh = &s->morph->mesh;
    if (!cells)
        talus_persistent_prioritise(mesh, s->criterion, s->ids, s->count, &s->batch);
    for (int i = 0; i < s->count; i++) {
        const float pixels = cells ? 0 : s->batch.priority[i];
        s->worst = talus_maxf(s->worst, pixels);
        if (s->tint == TALUS_TINT_OFF)
            continue;
        const uint8_t value = tint_of(s->morph, s->tint, s->ids[i], pixels);
        for (talus_half_id half = 2 * s->ids[i]; half < 2 * s->ids[i] + 2; half++)
            if (*talus_slot_of(&mesh->blocks, half) != TALUS_NO_SLOT)
                s->tints[*talus_slot_of(&mesh->blocks, half)] = value;
    }
    s->count = 0;
}

double talus_morph_measure(const talus_morph *morph, talus_tint tint, uint8_t *tints)
{
    if (!morph || morph->mesh.count == 0)
        return 0;
    const talus_split_criterion *const criterion = &morph->target->criterion;
    const talus_blocks *const blocks = &morph->mesh.blocks;
    statistics s = {.morph = morph, .criterion = criterion, .tint = tints ? tint : TALUS_TINT_OFF};
    s.tints = tints;
    for (int level = 0; level <= criterion->tree->shape.levels; level++) {
        const bool cells = level == criterion->tree->shape.levels;
        for (size_t i = 0; i < blocks->levels[level].count; i++) {
            const talus_block_id id = talus_level_block(&blocks->levels[level], i);
            for (talus_mask mask = talus_block_drawn(&blocks->all[id]); mask;)
                s.ids[s.count++] = talus_take_diamond(id, &mask);
            if (s.count > TALUS_BATCH - TALUS_BLOCK_DIAMONDS)
                flush(&s, cells);
        }
        flush(&s, cells);
    }
    return s.worst;
}
