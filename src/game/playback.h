/* The camera path that the user has made, and flying along it in real time. */
#ifndef TALUS_GAME_PLAYBACK_H
#define TALUS_GAME_PLAYBACK_H

#include "talus/camera_path.h"

/* Only the key frames are kept, as the ground may change before the path is flown. */
typedef struct key_frames {
    talus_key_frame *keys;
    size_t count, capacity;
} key_frames;

/* All zeros is stopped. */
typedef struct playback {
    talus_camera_path *path;
    double seconds;      /* negative until the first frame */
    talus_camera placed; /* where it last put the camera */
} playback;

struct game;

/* The ground as the present view lays it out. */
talus_camera_path_desc playback_ground(struct game *g);

/* The game's key frames, lifted over that ground. */
talus_camera_path *playback_make_path(struct game *g, talus_error *error);

/* Where the path is at that time or, on foot, on the ground below. */
void playback_place_camera(struct game *g, const talus_camera_path *path, double seconds);

bool playback_start(struct game *g, talus_error *error);

/* Moves the camera on. It stops at the end, or if anything else has moved the camera. */
void playback_advance(struct game *g, double seconds);

/* Stops it if it is playing, and says so. */
void playback_interrupt(struct game *g);

void playback_stop(playback *playing);

#endif
