/* Marks, and the names of tracks. */
#ifndef TALUS_GAME_HUD_MARKS_H
#define TALUS_GAME_HUD_MARKS_H

#include "game/state.h"

/* No label covers one of the `reserved` boxes. */
void hud_marks(game *g, const canvas_box *reserved, int reserved_count);

#endif
