/* The head-up display: all text and panels that are drawn over the scene. */
#ifndef TALUS_GAME_HUD_HUD_H
#define TALUS_GAME_HUD_HUD_H

#include "game/state.h"

/* Fills the game's canvas for this frame. `notices` adds the console's recent messages. */
void hud_build(game *g, bool notices);

/* While a film is recorded, hud_build leaves out all that speaks to the user. This is that rest. */
void hud_build_over_film(game *g);

#endif
