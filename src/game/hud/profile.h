/* The last measured line: where it lies in the scene, and its profile as a chart. */
#ifndef TALUS_GAME_HUD_PROFILE_H
#define TALUS_GAME_HUD_PROFILE_H

#include "game/state.h"

/* Measures the line again if the terrain has been edited. Returns how many of its ends' letters it
 * drew, and gives their boxes. */
int hud_profile_line(game *g, canvas_box letters[2]);

/* `taken` is the bottom right corner of a panel on the left. The chart goes under it, or else
 * beside it. */
void hud_profile_chart(game *g, canvas_point taken);

/* The height that the chart takes at the bottom of the picture, or 0. */
float hud_profile_room(const game *g);

#endif
