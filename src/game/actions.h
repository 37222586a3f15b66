/* What the game does with the input subsystem's actions. */
#ifndef TALUS_GAME_ACTIONS_H
#define TALUS_GAME_ACTIONS_H

#include "game/state.h"

/* Performs the waiting actions in order, and moves the camera for a frame of that length. */
void actions_perform(game *g, double seconds);

#endif
