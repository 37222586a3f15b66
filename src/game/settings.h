/* The values of the settings. The command table has their names, ranges and defaults. */
#ifndef TALUS_GAME_SETTINGS_H
#define TALUS_GAME_SETTINGS_H

#include "talus/base.h"

#include <string.h>

typedef enum setting_id {
    NO_SETTING,
    SETTING_EXAGGERATE,
    SETTING_VARIANCE,
    SETTING_DISTANCE,
    SETTING_MAXTRISIZE,
    SETTING_PIXELERROR,
    SETTING_MINTRISIZE,
    SETTING_MAXCOUNT,
    SETTING_CULL,
    SETTING_QUEUE,
    SETTING_FREEZE,
    SETTING_MORPH,
    SETTING_TINT,
    SETTING_FOV,
    SETTING_SPEED,
    SETTING_SENSITIVITY,
    SETTING_REVERSE,
    SETTING_RENDER,
    SETTING_SHADE,
    SETTING_LIGHTING,
    SETTING_TEXTURING,
    SETTING_SKYBOX,
    SETTING_GRID,
    SETTING_OVERLAY,
    SETTING_FOG,
    SETTING_SHADOWS,
    SETTING_ANTIALIAS,
    SETTING_VIEW,
    SETTING_WIPE,
    SETTING_VOXELFILTER,
    SETTING_VOXELRANGE,
    SETTING_VOXELSTEP,
    SETTING_VOXELCOLUMNS,
    SETTING_VOXELWRAP,
    SETTING_THREADS,
    SETTING_SIMD,
    SETTING_COUNT
} setting_id;

typedef struct setting {
    char word[16]; /* empty for a number */
    int place;     /* of the word among the choices */
    double number; /* 0 for a word */
    bool typed;    /* somebody has set it */
} setting;

static inline bool setting_is(const setting *value, const char *word)
{
    return strcmp(value->word, word) == 0;
}

#endif
