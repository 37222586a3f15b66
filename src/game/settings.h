/* The values of the settings. A setting's name, choices, range and default are in its row of the
 * command table. */
#ifndef TALUS_GAME_SETTINGS_H
#define TALUS_GAME_SETTINGS_H

#include "game/choice.h"

typedef enum setting_id {
    NO_SETTING,
    SETTING_MEMORY,
    SETTING_EXAGGERATE,
    SETTING_VOIDS,
    SETTING_SEA,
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
    SETTING_WALK,
    SETTING_RENDER,
    SETTING_SHADE,
    SETTING_LIGHTING,
    SETTING_TEXTURING,
    SETTING_SKYBOX,
    SETTING_GRID,
    SETTING_OVERLAY,
    SETTING_FOG,
    SETTING_CURVATURE,
    SETTING_SHADOWS,
    SETTING_ANTIALIAS,
    SETTING_COLOUR,
    SETTING_CONTOURS,
    SETTING_LEGEND,
    SETTING_SIDES,
    SETTING_BACKGROUND,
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

/* The values of the choices for which a setting has no enum of its own. */
enum { CHOICE_OFF, CHOICE_ON, CHOICE_AUTO };

extern const choice ON_OR_OFF[], AUTO_OR_OFF[], ONLY_AUTO[], ONLY_OFF[];

/* Either a choice or a number. */
typedef struct setting {
    const choice *chosen; /* NULL for a number */
    double number;        /* 0 for a choice */
    bool set_by_user;
} setting;

static inline bool setting_is(const setting *value, int choice_value)
{
    return value->chosen && value->chosen->value == choice_value;
}

#endif
