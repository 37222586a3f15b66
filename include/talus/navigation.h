/* Moving a camera as in a map viewer, and on foot. No window or device is involved: a mouse, two
 * fingers or a script may drive these.
 *
 * A gesture grabs what is under a pixel, and then pans, orbits and zooms about it, in any order and
 * in steps of any size. None takes the camera under the ground or the water, through a hill, down a
 * hole or in under the terrain's edge.
 *
 * Pixels count from the image's top left corner. `voxels` is the settings of a voxel view, whose
 * `wrap` and `tilemap` lay out the world, or NULL for the terrain as it is. With a NULL terrain the
 * gestures move over the plane z = 0. A call with a number out of range, in the camera too, does
 * nothing. */
#ifndef TALUS_NAVIGATION_H
#define TALUS_NAVIGATION_H

#include "talus/voxel.h"

#define TALUS_EYE_HEIGHT 1.7 /* in metres */

typedef struct talus_grab {
    talus_vec2 pixel;
    talus_vec3 point; /* in the world */
    bool on_ground;   /* or on water. If not, the point is one on the pixel's ray that moves well */
    talus_vec2 source; /* the terrain's x and y that a wrapped or tiled world shows at the point */
    double drop;       /* from the eye to the level plane that a pan drags */
} talus_grab;

/* The first ground or water that is drawn at a pixel. It costs about as much as one
 * talus_terrain_ray for each tile that the ray crosses. */
TALUS_API talus_grab talus_camera_grab(const talus_camera *camera, const talus_terrain *terrain,
                                       const talus_cast_settings *voxels, talus_vec2 pixel);

/* Moves the camera on the level so that the grabbed point comes to another pixel. That is exact
 * down from 5 degrees below the horizon, until the ground lifts the camera. Above that line the
 * point lags behind, where it would otherwise race to infinity. */
TALUS_API void talus_camera_pan(talus_camera *camera, const talus_terrain *terrain,
                                const talus_cast_settings *voxels, talus_grab *grab,
                                talus_vec2 pixel);

/* Swings the camera round the grabbed point, which stays at its pixel, adding `turn` degrees to the
 * heading and `tilt` to the pitch. The pitch stops at straight down and at level, and is steeper
 * where the ground is in the way. */
TALUS_API void talus_camera_orbit(talus_camera *camera, const talus_terrain *terrain,
                                  const talus_cast_settings *voxels, talus_grab *grab, double turn,
                                  double tilt);

/* Divides the distance to the grabbed point by `factor`, as far as the ground allows, and out to 20
 * times the world's size. */
TALUS_API void talus_camera_zoom(talus_camera *camera, const talus_terrain *terrain,
                                 const talus_cast_settings *voxels, talus_grab *grab,
                                 double factor);

/* How far above the ground the gestures keep a camera: half a cell, or less on a tiny terrain. One
 * that starts lower may stay as low. */
TALUS_API double talus_camera_clearance(const talus_terrain *terrain);

/* Moves the camera by `step` on the map, and puts it `eye_height` above the ground or the water, in
 * world units. It stops at a hole or the edge, and slides along it. A camera that is over neither
 * ground nor water first goes to some nearby. Where the voxels' ground is higher than the terrain's
 * own, the eye stays at least half its height above that too. */
TALUS_API void talus_camera_walk(talus_camera *camera, const talus_terrain *terrain,
                                 const talus_cast_settings *voxels, talus_vec2 step,
                                 double eye_height);

#endif
