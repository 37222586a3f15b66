/* From the game's settings to a mesh and a picture. */
#ifndef TALUS_GAME_RENDER_H
#define TALUS_GAME_RENDER_H

#include "game/game.h"

talus_compute game_compute(const game *g);
talus_limits game_limits(const game *g);
talus_cast_settings game_cast_settings(const game *g);
render_settings game_render_settings(const game *g);

/* For the camera, or the frozen one. Does nothing in the empty scene. */
bool game_update_mesh(game *g, talus_error *error);

/* When headless, OpenGL starts here. */
bool render_start_graphics(game *g, talus_error *error);

/* Draws and completes a picture. `notices` adds the passing messages at its foot. */
bool render_frame(game *g, bool notices, talus_error *error);

#endif
