/* What `legend on` shows: the colour scale, the contour interval, a scale bar and a north arrow. */
#ifndef TALUS_GAME_HUD_MAP_LEGEND_H
#define TALUS_GAME_HUD_MAP_LEGEND_H

#include "game/state.h"

enum { MAP_LEGEND_ROOM = 152 }; /* the points that it takes from the right of the picture */

/* There must be a terrain. */
void hud_map_legend(game *g);

#endif
