/* Rendering the game: the mesh, the scene, and the HUD over it. */
#ifndef TALUS_GAME_RENDER_H
#define TALUS_GAME_RENDER_H

#include "game/state.h"

/* For the camera, or the frozen one. Does nothing without a terrain. */
bool render_update_mesh(game *g, talus_error *error);

/* Starts OpenGL, unless it is running. Headless, that is put off until an image is needed. */
bool render_start_graphics(game *g, talus_error *error);

/* Renders the scene and the HUD off screen. `notices` adds the console's recent messages. */
bool render_frame(game *g, bool notices, talus_error *error);

/* The same, with settings other than the game's own. */
bool render_frame_with(game *g, const render_settings *settings, bool notices, talus_error *error);

/* Starts the mesh and its morph afresh, so that the frames to come do not depend on earlier ones.
 */
void render_forget_mesh(game *g);

/* A frame of a film, `seconds` after the last. The image, which may be NULL, gets it without the
 * console, help or progress. Those are then drawn over it for the window. */
bool render_film_frame(game *g, double seconds, talus_image *image, talus_error *error);

/* For a window whose scene cannot be drawn, so that the error shows and the console works. */
bool render_hud_alone(game *g);

/* Shows the rendered frame. There must be a window. */
void render_present(game *g);

#endif
