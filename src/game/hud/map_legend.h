/* What `legend on` shows: the colour scale, the contour interval, a scale bar and a north arrow. */
#ifndef TALUS_GAME_HUD_MAP_LEGEND_H
#define TALUS_GAME_HUD_MAP_LEGEND_H

#include "game/state.h"

/* The game's camera, narrowed to the part of its picture that the legend leaves free. That much is
 * taken from both sides, so that what is framed stays in the centre. */
talus_camera hud_camera_clear_of_legend(const game *g);

/* There must be a terrain. */
void hud_map_legend(game *g);

#endif
