/* Keeping the eye over the ground while the scene changes: on foot, on a path, and where the mouse
 * put it. */
#ifndef TALUS_GAME_EYE_H
#define TALUS_GAME_EYE_H

#include "game/state.h"

/* Brings a walker down from the air, to a place and a pitch that make a view. */
void eye_land(game *g);

/* Puts a walker's eye at its height, after anything that may have moved the camera or the ground.
 */
void eye_settle(game *g);

/* Adjusts one frame's settings so that the eye is not under the triangles that it draws. The mesh
 * must be up to date. */
void eye_clear_mesh(const game *g, render_settings *settings);

#endif
