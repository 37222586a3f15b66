/* The help screen, drawn from the table of bindings and the table of commands. */
#ifndef TALUS_GAME_HUD_HELP_H
#define TALUS_GAME_HUD_HELP_H

#include "game/state.h"

/* It keeps `help_page` among the pages that there are. */
void hud_help(game *g);

#endif
