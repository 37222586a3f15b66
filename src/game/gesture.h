/* The pointer's drags and the wheel, eased into camera moves. What they ask for is kept as a
 * remainder, of which each frame carries out a share, so the end is the same at any frame rate. */
#ifndef TALUS_GAME_GESTURE_H
#define TALUS_GAME_GESTURE_H

#include "game/flight.h"
#include "talus/navigation.h"

typedef enum drag_kind { DRAG_NONE, DRAG_PAN, DRAG_ORBIT } drag_kind;

/* All zeros is at rest. */
typedef struct gesture {
    drag_kind drag;
    talus_grab grab;
    talus_vec2 eased, pointer; /* where the drag has got to, and is going, in pixels */
    double scale;              /* pixels per point */
    double notches;            /* of the wheel, still to be zoomed by */
    /* As the last frame left it. If anything else moves the camera, the gesture ends. */
    talus_camera camera;
} gesture;

/* Carries out the rest of the drag at once. `terrain` may be NULL, here and below. */
void gesture_finish_drag(gesture *mouse, talus_camera *camera, const talus_terrain *terrain,
                         const flight_settings *settings);

/* `pixel` is the pointer's. What is left of the wheel's turns goes on about the new point. */
void gesture_begin(gesture *mouse, const talus_camera *camera, drag_kind drag, talus_grab grab,
                   talus_vec2 pixel);

/* Whether there has been a gesture, and no command has moved the camera since. */
bool gesture_placed(const gesture *mouse, const talus_camera *camera);

void gesture_drag(gesture *mouse, talus_vec2 pixel, double scale);

/* On foot, a drag turns the head and the wheel takes steps. */
void gesture_advance(gesture *mouse, talus_camera *camera, const talus_terrain *terrain,
                     const flight_settings *settings, double seconds);

#endif
