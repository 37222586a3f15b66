/* The console, and the notices that show its recent messages while it is closed. */
#ifndef TALUS_GAME_HUD_CONSOLE_H
#define TALUS_GAME_HUD_CONSOLE_H

#include "game/state.h"

void hud_console(game *g);
float hud_console_height(const canvas_2d *canvas);
void hud_notices(game *g);

#endif
