/* All that the rays of one picture share, worked out before any is cast. */
#ifndef TALUS_GRAPHICS_VOXEL_FRAME_H
#define TALUS_GRAPHICS_VOXEL_FRAME_H

#include "graphics/voxel/tilemap.h"
#include "graphics/voxel/voxels.h"
#include "math/camera.h"

enum {
    TALUS_CELL_BITS = 14, /* places on the map are integers, with this many bits within a cell */
    TALUS_LEG_STEPS = 16,
    TALUS_MAX_LEGS = 2048
};

/* West to east, or north to south. A place is a whole cell near the eye plus a small float, which
 * is as exact in the far corner of a huge map as anywhere. */
typedef struct talus_map_axis {
    int32_t origin;        /* a place */
    float eye, low, high;  /* the eye and the world's edges, in places from the origin */
    float places_a_unit;   /* along the world's x or y */
    int32_t cells;         /* across the world, which is also its period */
    float per_cells;       /* 1 / cells */
    int32_t terrain_last;  /* the last place on the terrain */
    int colour_bits;       /* a place shifted by this is a colour's column or row */
    double before, beyond; /* the world's edges, in world units from the eye */
} talus_map_axis;

/* A few equal steps along a ray. Every ray of a picture takes the same legs. */
typedef struct talus_leg {
    float start, end; /* on the map, in world units */
    int height_level, colour_level;
} talus_leg;

typedef struct talus_frame {
    const talus_voxels *voxels;
    talus_cast_settings settings;
    talus_view view;
    talus_map_axis x, y;
    float eye_height, ceiling; /* not exaggerated; the highest ground is `ceiling` above the eye */
    double to_world;           /* the distance on the map from the eye to the world; 0 over it */
    double altitude;           /* of the eye over the ground below it, in world units */
    double clear; /* ground within this distance on the map is this far below the eye */
    double range, short_range; /* of the rays, and of those that are cut short */
    const talus_leg *legs;
    int leg_count;

    float pixel;                           /* the width that a pixel covers at a depth of 1 */
    float colours_a_unit, grain_level_gap; /* how fine the colours are, and the grain beside them */
    float fog_density;
    uint32_t haze;
    const talus_image *sky; /* NULL: haze */

    talus_rgba *colours;
    float *depths; /* may be NULL */
} talus_frame;

/* Fills in all but the two buffers. The camera and the settings have been checked. */
void talus_frame_plan(talus_frame *frame, const talus_voxels *voxels, const talus_camera *camera,
                      const talus_cast_settings *settings, talus_leg legs[TALUS_MAX_LEGS]);

/* The height of the ground that is drawn at the eye's place. */
float talus_frame_ground(const talus_frame *frame);

#endif
