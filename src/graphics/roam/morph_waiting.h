/* Which of a morph's new splits wait for room.
 *
 * Vertices that slide out still count against the budget. So under a mesh that fills it, a morph in
 * flight always lacks some splits, and they should be those of the lowest priority. Priorities are
 * nested, so no split goes ahead of a parent that waits. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_WAITING_H
#define TALUS_GRAPHICS_ROAM_MORPH_WAITING_H

#include "graphics/roam/morph.h"

/* Sets `waiting` in the busy blocks, and `least_priority`: 0 if all their splits fit. */
bool talus_morph_choose_waiting(talus_morph *morph, talus_error *error);

/* Sets `waiting` in a block that has been added since. */
void talus_morph_mark_waiting(talus_morph *morph, talus_block_id id);

#endif
