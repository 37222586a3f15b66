/* The game object, as its host sees it. It owns the window, input, graphics and network subsystems.
 */
#ifndef TALUS_GAME_GAME_H
#define TALUS_GAME_GAME_H

#include "game/options.h"

typedef struct game game;

/* Takes over the options' script. */
game *game_create(options *given, talus_error *error);
void game_destroy(game *g);

/* Runs one frame: polls input, runs commands, moves the camera, renders and presents. It never
 * sleeps, so any host can drive it. Returns false when the game is over: it was told to exit or,
 * when headless, has run out of commands. Headless, a frame runs its long commands to their end. */
bool game_frame(game *g);

/* When the next frame is due, by talus_now_ms. A host with a frame clock of its own ignores it. */
double game_next_frame_ms(const game *g);

/* False if a command from the command line has failed. */
bool game_succeeded(const game *g);

#endif
