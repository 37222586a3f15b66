/* Cameras that suit a terrain. */
#ifndef TALUS_TERRAIN_VANTAGE_H
#define TALUS_TERRAIN_VANTAGE_H

#include "talus/terrain.h"

enum { TALUS_LAP_FRAMES = 600 };

/* Places the camera at a frame of the benchmark lap: once anticlockwise round the centre, at 0.3 of
 * the shorter side from it and 1% of that side above the highest ground, looking along the path
 * and 10 degrees down. */
void talus_lap_place(talus_camera *camera, const talus_terrain *terrain, double frame);

/* Places the camera for a good first view. */
void talus_first_view(talus_camera *camera, const talus_terrain *terrain);

#endif
