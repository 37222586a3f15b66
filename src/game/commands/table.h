/* The table of all commands. */
#ifndef TALUS_GAME_COMMANDS_TABLE_H
#define TALUS_GAME_COMMANDS_TABLE_H

#include "game/commands/command.h"

/* The rows of every group in the order of help, and then a row of zeros. To be given to free(). */
command *command_table_create(talus_error *error);

#endif
