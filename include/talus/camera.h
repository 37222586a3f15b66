/* Camera presets. Each sets a camera's position, heading and pitch, and keeps the rest. */
#ifndef TALUS_CAMERA_H
#define TALUS_CAMERA_H

#include "talus/terrain.h"

#define TALUS_LAP_FRAMES 600

/* A good first view: across the ground from one end, or from outside if the terrain is tall. */
TALUS_API void talus_camera_first_view(talus_camera *camera, const talus_terrain *terrain);

/* A frame, whole or not, of the benchmark lap. In TALUS_LAP_FRAMES it goes once anticlockwise round
 * the centre, at 0.3 of the shorter side from it and 1% of that side above the highest ground,
 * looking along the path and 10 degrees down. */
TALUS_API void talus_camera_lap(talus_camera *camera, const talus_terrain *terrain, double frame);

#endif
