/* Checks and kinds of argument that several commands share. */
#ifndef TALUS_GAME_COMMANDS_ARGUMENTS_H
#define TALUS_GAME_COMMANDS_ARGUMENTS_H

#include "game/state.h"

bool check_terrain(const game *g, talus_error *error);
bool check_on_terrain(const talus_terrain *terrain, double x, double y, talus_error *error);

/* Reads `count` coordinates, from word `first` on. */
bool read_coordinates(const words *line, int first, int count, double *numbers, talus_error *error);

/* For a command whose one optional argument is `json`. */
bool read_json_flag(const words *line, bool *as_json, talus_error *error);

#endif
