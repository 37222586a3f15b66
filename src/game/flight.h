/* Moving the camera by keys and by the captured mouse, in the air or on foot. */
#ifndef TALUS_GAME_FLIGHT_H
#define TALUS_GAME_FLIGHT_H

#include "input/input.h"
#include "talus/voxel.h"

typedef struct flight_settings {
    double speed; /* 0: from the terrain's size and the camera's height over it */
    double cell;  /* its longer side */
    double sensitivity;
    bool reverse;
    talus_cast_settings layout; /* its wrap and tilemap decide what ground the camera stays above */
    bool voxels;                /* are in the view */
    double eye_height;          /* over the ground while walking; 0 while flying */
} flight_settings;

/* `terrain` may be NULL. */
void flight_steer(talus_camera *camera, const talus_terrain *terrain, const steering *steer,
                  flight_settings settings);

/* Adds degrees to the heading and the pitch. */
void flight_turn(talus_camera *camera, double turn, double tilt);

/* Takes a step on foot: x to the right and y ahead, in world units. */
void flight_walk(talus_camera *camera, const talus_terrain *terrain, talus_vec2 step,
                 const flight_settings *settings);

/* In world units a second. */
double flight_walking_speed(const flight_settings *settings);

/* The longer side of the terrain, or a default length if it is NULL. */
double flight_world_size(const talus_terrain *terrain);

#endif
