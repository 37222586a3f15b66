/* Tab completion of command names, their keywords, and paths. */
#ifndef TALUS_GAME_COMPLETION_H
#define TALUS_GAME_COMPLETION_H

#include "game/commands/command.h"

/* Completes the word before the cursor, or lists what it could be. */
void console_complete(console *con, const command *table);

#endif
