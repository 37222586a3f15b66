/* Runs the commands that wait in the game's scripts, and reports their failures. */
#ifndef TALUS_GAME_INTERPRETER_H
#define TALUS_GAME_INTERPRETER_H

#include "game/state.h"

/* Runs commands until the scripts are empty or must wait: for frames, a task, `play` or the
 * network. */
void interpreter_run(game *g);

/* Starts the first command if it loads or generates a terrain, which needs no window yet. */
void interpreter_begin_loading(game *g);

/* Counts a frame against the scripts' `wait`. */
void interpreter_count_frame(game *g);

/* Appends to the console's script, as script_append does, and runs what can be run. */
void interpreter_queue(game *g, const char *verb, const char *text);

/* Runs one command at once, ahead of any script: a key's. */
void interpreter_run_now(game *g, const char *text);

#endif
