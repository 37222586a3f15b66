#ifndef TALUS_TERRAIN_CAMERA_PRESETS_H
#define TALUS_TERRAIN_CAMERA_PRESETS_H

#include "talus/terrain.h"

/* talus_camera_frame or talus_camera_frame_sides, for ground that turns about the z axis. */
void talus_camera_frame_turning(talus_camera *camera, const talus_terrain *terrain, bool sides);

#endif
