/* The blocks that a morph's update has to look at, so that it costs by what changes.
 *
 * A block becomes busy when it is new and has splits due, when the target's splits in it change,
 * and when a leaving diamond of its own arrives, goes out of view or is disturbed. It stays so
 * while it has work that must wait. A vertex that only slides on needs no work.
 *
 * Invariant: every block's `target_split` is up to date, and so is `was_visible` where splits are
 * due. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_BUSY_H
#define TALUS_GRAPHICS_ROAM_MORPH_BUSY_H

#include "graphics/roam/morph.h"

/* Makes room for all of a level's blocks. */
bool talus_morph_reserve_busy(talus_morph *morph, int level, talus_error *error);

/* Catches up with the target, which has been read, and lists the blocks that have work. */
void talus_morph_find_busy(talus_morph *morph);

void talus_busy_blocks_release(talus_busy_blocks *busy);

static inline void talus_morph_make_busy(talus_morph *morph, talus_block_id id)
{
    if (morph->busy.listed[id])
        return;
    morph->busy.listed[id] = true;
    talus_id_list_push(&morph->busy.levels[morph->mesh.blocks.all[id].level], id);
}

/* Whether a diamond in it is to be split or merged, or to turn round. */
static inline bool talus_morph_has_work(const talus_morph *morph, talus_block_id id)
{
    const talus_block *const block = &morph->mesh.blocks.all[id];
    const talus_morph_block *const state = &morph->states[id];
    const talus_mask unwanted = block->split & ~state->target_split;
    return (state->target_split & ~block->split) | (unwanted ^ state->leaving) |
           (unwanted & (state->arrived | ~block->visible));
}

#endif
