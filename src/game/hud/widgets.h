/* The HUD's colours and spacing, and the pieces that its parts share. */
#ifndef TALUS_GAME_HUD_WIDGETS_H
#define TALUS_GAME_HUD_WIDGETS_H

#include "graphics/canvas.h"
#include "util/error.h"

#define HUD_PANEL ((talus_rgba){14, 18, 26, 205})
#define HUD_TEXT ((talus_rgba){228, 233, 240, 255})
#define HUD_DIM ((talus_rgba){146, 158, 176, 255})
#define HUD_ACCENT ((talus_rgba){125, 205, 255, 255})
#define HUD_WARNING ((talus_rgba){255, 200, 90, 255})
#define HUD_ERROR ((talus_rgba){255, 130, 120, 255})

enum { HUD_MARGIN = 12, HUD_PADDING = 8, BAR_WIDTH = 360, BAR_HEIGHT = 10 };

/* One line on a panel of its own. `anchor` is the fraction of its width that lies left of `at`.
 * Returns the panel. */
canvas_box hud_label(canvas_2d *canvas, canvas_point at, float anchor, talus_rgba colour,
                     const char *format, ...) TALUS_PRINTF(5);

#endif
