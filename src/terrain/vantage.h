/* The former names of talus/camera.h. */
#include "talus/camera.h"
#define talus_lap_place talus_camera_lap
#define talus_first_view talus_camera_first_view
