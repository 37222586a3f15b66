/* The head-up display: all text and panels that are drawn over the scene. */
#ifndef TALUS_GAME_HUD_HUD_H
#define TALUS_GAME_HUD_HUD_H

#include "game/state.h"

/* Fills the game's canvas for this frame. `notices` adds the console's recent messages. */
void hud_build(game *g, bool notices);

#endif
