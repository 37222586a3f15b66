/* What keeps a walker's eye over the ground while the scene changes. Both do nothing in flight. */
#ifndef TALUS_GAME_WALKING_H
#define TALUS_GAME_WALKING_H

#include "game/state.h"

/* Puts the eye at its height, after anything that may have moved the camera or the ground. */
void walking_settle(game *g);

/* Adjusts one frame's settings so that the eye is not under the triangles that it draws. The mesh
 * must be up to date. */
void walking_clear_mesh(const game *g, render_settings *settings);

#endif
