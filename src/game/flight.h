/* Moving the camera by keys and mouse. */
#ifndef TALUS_GAME_FLIGHT_H
#define TALUS_GAME_FLIGHT_H

#include "input/input.h"
#include "talus/voxel.h"

typedef struct flight_settings {
    double speed; /* 0: from the terrain's size and the camera's height over it */
    double sensitivity;
    bool reverse;
    talus_cast_settings layout; /* its wrap and tilemap decide what ground the camera stays above */
} flight_settings;

/* `terrain` may be NULL. */
void flight_steer(talus_camera *camera, const talus_terrain *terrain, const steering *steer,
                  flight_settings settings);

/* The longer side of the terrain, or a default length if it is NULL. */
double flight_world_size(const talus_terrain *terrain);

#endif
