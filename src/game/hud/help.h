/* The help screen, drawn from the table of bindings and the table of commands. */
#ifndef TALUS_GAME_HUD_HELP_H
#define TALUS_GAME_HUD_HELP_H

#include "game/state.h"

enum { HELP_WIDTH = 1240, HELP_HEIGHT = 710 }; /* in points */

void hud_help(game *g);

#endif
