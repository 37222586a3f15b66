/* The statistics, in the top left corner. */
#ifndef TALUS_GAME_HUD_OVERLAY_H
#define TALUS_GAME_HUD_OVERLAY_H

#include "game/state.h"

void hud_overlay(game *g);

#endif
