/* Keeping up with the pages of a paged terrain. With any other, these do nothing. */
#ifndef TALUS_GAME_PAGES_H
#define TALUS_GAME_PAGES_H

#include "game/state.h"

/* The next update asks first for the ground under the camera. */
void pages_follow_camera(game *g);

/* Waits for the pages that the last update asked for. False if there were none. */
bool pages_wait(const game *g);

/* Brings the surface up to date, and its clipmap nearer to what the camera needs, or all the way if
 * the frame waits. That goes for large imagery on any terrain. It warns of a window that fails. */
bool pages_update_windows(game *g, const render_settings *settings, talus_error *error);

/* Warns of reads that have failed, and of a `memory` that is too small for the view. */
void pages_report(game *g);

#endif
