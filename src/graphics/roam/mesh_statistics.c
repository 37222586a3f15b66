/* The tints of a morph's drawn triangles, and the bound on their error on screen. That bound is the
 * largest priority of any drawn leaf. */
#include "graphics/roam/morph.h"

#include "graphics/roam/bounds_test.h"

/* A triangle came with the later of its parent's split and its own diamond's merge. Its apex is
 * that parent's centre. */
static float change_of(const talus_morph *morph, talus_half_id half)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const talus_diamond_id id = half / 2;
    const int level = talus_block_of(blocks, id)->level;
    const talus_point apex =
        talus_point_add(talus_centre_of(blocks, id), talus_half_corners(blocks, half)[2]);
    const float split_at =
        level ? morph->changed_at[talus_diamond_at(blocks, level - 1, apex)] : -INFINITY;
    const bool merged = morph->states[id / TALUS_BLOCK_DIAMONDS].merged & talus_bit_of(id) &&
                        morph->changed_at[id] >= split_at;
    const double age = morph->now - (merged ? morph->changed_at[id] : split_at);
    const float remaining = (float)talus_max(1 - age / TALUS_CHANGE_SECONDS, 0);
    return 0.5F + (merged ? -remaining : remaining) / 2;
}

static uint8_t tint_of(const talus_morph *morph, talus_tint tint, talus_half_id half, float pixels)
{
    const talus_blocks *const blocks = &morph->mesh.blocks;
    const int levels = blocks->tree->shape.levels;
    const int above_cells = levels - talus_block_of(blocks, half / 2)->level;
    const float value = tint == TALUS_TINT_LEVEL
                            ? 1 - (float)above_cells / (float)talus_maxi(levels, 1)
                        : tint == TALUS_TINT_ERROR ? 0.5F + log2f(pixels) / 6
                                                   : change_of(morph, half);
    return (uint8_t)(255 * talus_clampf(value, 0, 1) + 0.5F);
}

/* Drawn leaves are gathered until they fill most of a batch. */
typedef struct statistics {
    const talus_morph *morph;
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
        talus_persistent_prioritise(mesh, &s->morph->target.mesh->criterion, s->ids, s->count,
                                    &s->batch);
    for (int i = 0; i < s->count; i++) {
        const float pixels = cells ? 0 : s->batch.priority[i];
        s->worst = talus_maxf(s->worst, pixels);
        if (s->tint == TALUS_TINT_OFF)
            continue;
        for (talus_half_id half = 2 * s->ids[i]; half < 2 * s->ids[i] + 2; half++)
            if (*talus_slot_of(&mesh->blocks, half) != TALUS_NO_SLOT)
                s->tints[*talus_slot_of(&mesh->blocks, half)] =
                    tint_of(s->morph, s->tint, half, pixels);
    }
    s->count = 0;
}

static TALUS_INLINE void prefetch_block(const talus_blocks *blocks, size_t id)
{
    __builtin_prefetch(&blocks->all[id]);
    talus_prefetch_floats(blocks->data[id].errors);
    talus_prefetch_floats(blocks->data[id].lows);
    talus_prefetch_floats(blocks->data[id].highs);
}

/* Goes through every `step`th block, of the cells or of the other levels. */
static void measure_blocks(statistics *s, size_t first, size_t step, bool cells)
{
    const talus_blocks *const blocks = &s->morph->mesh.blocks;
    for (size_t id = first; id < blocks->count; id += step) {
        if (!cells && id + 2 * step < blocks->count)
            prefetch_block(blocks, id + 2 * step);
        if ((blocks->all[id].level == blocks->tree->shape.levels) != cells)
            continue;
        for (talus_mask mask = talus_block_drawn(&blocks->all[id]); mask;)
            s->ids[s->count++] = talus_take_diamond((talus_block_id)id, &mask);
        if (s->count > TALUS_BATCH - TALUS_BLOCK_DIAMONDS)
            flush(s, cells);
    }
    flush(s, cells);
}

double talus_morph_measure(const talus_morph *morph, talus_tint tint, uint8_t *tints)
{
    if (!morph || morph->mesh.count == 0)
        return 0;
    statistics s = {.morph = morph, .tint = tints ? tint : TALUS_TINT_OFF};
    s.tints = tints;
    measure_blocks(&s, 1, 1, false);
    if (s.tint != TALUS_TINT_OFF)
        measure_blocks(&s, 1, 1, true);
    return s.worst;
}

double talus_morph_measure_part(const talus_morph *morph, int part, int parts)
{
    if (!morph || morph->mesh.count == 0 || part < 0 || part >= parts)
        return 0;
    statistics s = {.morph = morph};
    measure_blocks(&s, 1 + (size_t)part, (size_t)parts, false);
    return s.worst;
}
