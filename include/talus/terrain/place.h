/* Where on the Earth a terrain lies. */
#ifndef TALUS_TERRAIN_PLACE_H
#define TALUS_TERRAIN_PLACE_H

#include "talus/terrain.h"

typedef struct talus_place {
    bool known;
} talus_place;

#endif
