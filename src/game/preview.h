/* While an index is built, a rough scene stands in for the terrain that is coming. The old scene is
 * only put aside, so that a load that fails or is cancelled leaves it. */
#ifndef TALUS_GAME_PREVIEW_H
#define TALUS_GAME_PREVIEW_H

#include "game/state.h"

/* Takes over the preview, and goes to its first view. */
void preview_show(game *g, terrain_scene *preview);

/* Brings back what was put aside, if anything was. */
void preview_end(game *g);

#endif
