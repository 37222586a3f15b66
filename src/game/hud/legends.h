/* The legends of the tints and the diff view, and the labels of the split view. */
#ifndef TALUS_GAME_HUD_LEGENDS_H
#define TALUS_GAME_HUD_LEGENDS_H

#include "game/state.h"

void hud_legends(game *g);

#endif
