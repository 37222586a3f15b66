/* Keeping up with the pages of a paged terrain. With any other, these do nothing. */
#ifndef TALUS_GAME_PAGES_H
#define TALUS_GAME_PAGES_H

#include "game/state.h"

/* The next update asks first for the ground under the camera. */
void pages_follow_camera(game *g);

/* Waits for the pages that the last update asked for. False if there were none. */
bool pages_wait(const game *g);

/* Warns of reads that have failed, and of a `memory` that is too small for the view. */
void pages_report(game *g);

#endif
