/* Marks, and the names of tracks. */
#ifndef TALUS_GAME_HUD_MARKS_H
#define TALUS_GAME_HUD_MARKS_H

#include "game/state.h"

void hud_marks(game *g);

#endif
