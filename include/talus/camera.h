/* Camera presets. Each sets a camera's position, heading and pitch, and keeps the rest. Those that
 * fit the picture do nothing to a camera whose numbers are out of range. */
#ifndef TALUS_CAMERA_H
#define TALUS_CAMERA_H

#include "talus/terrain.h"

#define TALUS_LAP_FRAMES 600

/* A good first view: across the most striking relief, or over all the data if that is small, flat
 * or sparse. It takes a few milliseconds on a terrain of any size. Exaggeration lifts the camera,
 * but does not turn it to another place. */
TALUS_API void talus_camera_first_view(talus_camera *camera, const talus_terrain *terrain);

/* Moves the camera to where all the ground that has data just fits into its picture. It keeps its
 * heading and pitch too. */
TALUS_API void talus_camera_frame(talus_camera *camera, const talus_terrain *terrain);

/* Puts the ground at a point in the centre of the picture, from a distance that suits the cells and
 * the relief there. The camera keeps its heading, and looks down steeply enough that no hill is in
 * the way. */
TALUS_API void talus_camera_look_at(talus_camera *camera, const talus_terrain *terrain, double x,
                                    double y);

/* A frame, whole or not, of the benchmark lap. In TALUS_LAP_FRAMES it goes once anticlockwise round
 * the centre, at 0.3 of the shorter side from it and 1% of that side above the highest ground,
 * looking along the path and 10 degrees down. */
TALUS_API void talus_camera_lap(talus_camera *camera, const talus_terrain *terrain, double frame);

#endif
