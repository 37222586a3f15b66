/* What is drawn over the picture, on the game's canvas. */
#ifndef TALUS_GAME_HUD_H
#define TALUS_GAME_HUD_H

#include "game/game.h"

#define HUD_PANEL ((talus_rgba){14, 18, 26, 205})
#define HUD_TEXT ((talus_rgba){228, 233, 240, 255})
#define HUD_DIM ((talus_rgba){146, 158, 176, 255})
#define HUD_ACCENT ((talus_rgba){125, 205, 255, 255})
#define HUD_WARNING ((talus_rgba){255, 200, 90, 255})
#define HUD_ERROR ((talus_rgba){255, 130, 120, 255})

enum { HUD_MARGIN = 12, HUD_PADDING = 8 };
/* The least room that they need, in points. */
enum { HUD_WIDTH = 400, HUD_HEIGHT = 300, HELP_WIDTH = 1240, HELP_HEIGHT = 690 };

void hud_overlay(game *g);
void hud_legends(game *g);
void hud_progress(game *g);
void hud_players(game *g);
void hud_console(game *g);
float hud_console_height(const canvas_2d *canvas);
void hud_notices(game *g);
void hud_help(game *g);

/* The other players' aircraft and the beacon, among the game's shapes. */
void hud_player_shapes(game *g);
talus_rgba hud_player_colour(int id);

/* One line on a panel of its own. `anchor` is the share of its width that lies left of `at`. */
void hud_label(canvas_2d *canvas, canvas_point at, float anchor, talus_rgba colour,
               const char *format, ...) TALUS_PRINTF(5);

#endif
