/* Everything that decides how a scene is drawn. */
#ifndef TALUS_GRAPHICS_RENDER_SETTINGS_H
#define TALUS_GRAPHICS_RENDER_SETTINGS_H

#include "graphics/palette.h"
#include "graphics/shapes.h"
#include "talus/morph.h"
#include "talus/voxel.h"

typedef enum view_mode { VIEW_ROAM, VIEW_VOXEL, VIEW_SPLIT, VIEW_DIFF } view_mode;
typedef enum render_mode { RENDER_FILL, RENDER_WIRE, RENDER_POINT } render_mode;
typedef enum shade_mode { SHADE_SMOOTH, SHADE_FLAT } shade_mode;
typedef enum antialias_mode { ANTIALIAS_AUTO, ANTIALIAS_ON, ANTIALIAS_OFF } antialias_mode;
typedef enum background_mode {
    BACKGROUND_SKY,
    BACKGROUND_WHITE,
    BACKGROUND_TRANSPARENT
} background_mode;

typedef struct render_settings {
    talus_camera camera;
    float scale; /* pixels per point */
    view_mode view;
    double wipe; /* where the split view changes over, as a fraction of the width */
    render_mode render;
    shade_mode shade;
    antialias_mode antialias;
    talus_look look;
    background_mode background; /* any but the sky needs `look` to have no fog and no sky */
    bool sides, contours;
    double contour_interval; /* 0: automatic */
    double radius;           /* of the body, as in talus/curvature.h; 0: flat */
    talus_sun sun;
    talus_tint tint;
    bool measure_error; /* fill in frame_report.worst_pixels */
    bool continuous;    /* one of a window's frames, so measuring may be spread over several */
    bool waits;         /* for all that it wants of a paged terrain: headless, and in a film */
    bool morph;
    double seconds; /* since the last frame, for geomorphing */
    talus_cast_settings cast;
    const shape_set *shapes;
} render_settings;

/* In any view that has voxels. */
static inline int first_voxel_column(const render_settings *settings)
{
    return settings->view == VIEW_SPLIT ? (int)(settings->wipe * settings->camera.width) : 0;
}

static inline palette tint_palette(talus_tint tint)
{
    if (tint == TALUS_TINT_LEVEL)
        return PALETTE_RAINBOW;
    return tint == TALUS_TINT_ERROR ? PALETTE_HEAT : PALETTE_DIVERGING;
}

#endif
