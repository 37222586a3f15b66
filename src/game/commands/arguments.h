/* Checks and kinds of argument that several commands share. */
#ifndef TALUS_GAME_COMMANDS_ARGUMENTS_H
#define TALUS_GAME_COMMANDS_ARGUMENTS_H

#include "game/state.h"

bool check_terrain(const game *g, talus_error *error);
bool check_resident(const game *g, talus_error *error); /* fails only for a paged terrain */

/* Whether a path has that ending, and may be written. */
bool check_output(const game *g, const char *path, const char *ending, talus_error *error);

/* Wherever a command's usage has `X Y`, the one word @LAT,LON may stand for both. This replaces
 * such words with their two numbers. It is done for every command before it runs, so a command only
 * ever reads numbers. */
bool expand_degrees(const game *g, const char *usage, const words *line, words *expanded,
                    talus_error *error);

/* Reads `count` coordinates, from word `first` on. */
bool read_coordinates(const words *line, int first, int count, double *numbers, talus_error *error);

/* Reads the X Y at word `first`, which must be on the terrain. If it is not, the error says how
 * far the terrain reaches. */
bool read_position(const game *g, const words *line, int first, talus_vec2 *at, talus_error *error);

/* For a command whose one optional argument is `json`. */
bool read_json_flag(const words *line, bool *as_json, talus_error *error);

#endif
