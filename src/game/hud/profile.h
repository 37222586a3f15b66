/* The last measured line: where it lies in the scene, and its profile as a chart. */
#ifndef TALUS_GAME_HUD_PROFILE_H
#define TALUS_GAME_HUD_PROFILE_H

#include "game/state.h"

/* Measures the line again if the terrain has been edited. */
void hud_profile(game *g);

#endif
