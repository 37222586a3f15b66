/* What all the rays of a frame share: the eye's position, how far they go, and in what steps.
 *
 * The *world* is the ground that is drawn: the terrain, or a tile map's layout of it, repeated if
 * it wraps. The *map* is the world seen from above, with x east and y south. Positions on it are
 * integers, in *subcells*, measured from the world's north-west corner. Distances along a ray are
 * on the map too, in world units. A *rise* is a height minus the eye's, before exaggeration.
 *
 * Heights and colours come from a *source*: the whole terrain, or a window of a clipmap. A window
 * has a frame of its own, in which it is the world, and which shares the eye.
 *
 * Invariant: the ray segments follow one another with no gap, from the world's nearest point to the
 * rays' range. They are the same for every ray, so neighbouring rays read the same mip levels. */
#ifndef TALUS_GRAPHICS_VOXEL_FRAME_H
#define TALUS_GRAPHICS_VOXEL_FRAME_H

#include "graphics/voxel/ground_shading.h"
#include "graphics/voxel/tilemap.h"
#include "graphics/voxel/voxels.h"
#include "math/camera.h"
#include "talus/voids.h"

enum {
    TALUS_SUBCELL_BITS = 14, /* a cell is 2^14 subcells wide */
    TALUS_SEGMENT_STEPS = 16,
    TALUS_MAX_SEGMENT_STEPS = 48, /* of one that follows the grid */
    TALUS_MAX_RAY_SEGMENTS = 2048
};

/* The map's x or y. A position is `origin` plus a float that is small near the eye, so it is as
 * exact in the far corner of a huge terrain as anywhere. */
typedef struct talus_map_axis {
    int32_t origin;          /* the start of the world's cell nearest the eye, in subcells */
    float eye, low, high;    /* the eye and the world's edges, in subcells from the origin */
    float subcells_per_unit; /* negative for y: a camera's y runs north, and the map's south */
    int32_t cells;           /* across the world, which is its period if it wraps */
    float inverse_cells;     /* 1 / cells */
    int32_t terrain_last;    /* the last subcell that is on the terrain */
    int colour_shift;        /* position >> colour_shift is a column or row of the finest colours */
    int light_shift;         /* likewise for the light map */
    double world_low, world_high; /* the world's edges, in world coordinates minus the eye's */
    float held_low, held_high;    /* likewise, the part that a window is the source of */
} talus_map_axis;

/* Steps along a ray that read one mip level. There are TALUS_SEGMENT_STEPS equal ones, unless the
 * segment follows the grid. Then they may be twice as long, but one ends on each edge of a cell,
 * where the filtered ground has its creases. So no step cuts off a crest. */
typedef struct talus_ray_segment {
    float start, end; /* distances */
    bool follows_grid;
    int height_level;
    int colour_level; /* unfiltered only: the filter chooses a level for each pixel */
} talus_ray_segment;

typedef struct talus_frame {
    const talus_voxels *voxels;
    talus_cast_settings settings;
    talus_view view;

    talus_map_axis x, y;
    float eye_height;         /* before exaggeration; lifted out of the ground if need be */
    float min_rise, max_rise; /* of the lowest and the highest ground or water */
    float water_rise; /* lower ground is drawn at this rise; -INFINITY if the sea has no level */
    float curvature;  /* ground at a distance d is drawn at its rise minus curvature * d^2 */
    talus_hole_view holes;
    bool has_holes;           /* in any source */
    bool over_ground;         /* the eye is over the world, and not over a hole */
    double distance_to_world; /* 0 if the eye is over it */
    double altitude;          /* of the eye over the ground, in world units */
    double clearance; /* all ground within this distance is at least this far below the eye */

    double range, short_range; /* of the rays, and of the odd ones with interleaved columns */
    const talus_ray_segment *segments;
    int segment_count;

    const struct talus_frame *windows; /* the finest first */
    int window_count;
    bool marched; /* if not, it is a window whose heights add nothing, and only pixels read it */

    float pixel_size;             /* the width that a pixel covers at a depth of 1 */
    float colour_texels_per_unit; /* on level 0 */
    talus_ground_shading ground;
    float fog_density;
    uint32_t fog_colour;
    float horizon_dip;                /* talus_horizon_dip */
    const talus_image *sky;           /* NULL: the fog's colour all round */
    const talus_image *reflected_sky; /* in water, which no_sky leaves */

    talus_rgba *colours;
    float *depths; /* may be NULL */
} talus_frame;

/* What a frame points to. */
typedef struct talus_frame_storage {
    talus_ray_segment segments[TALUS_MAX_RAY_SEGMENTS];
    talus_frame windows[TALUS_MAX_WINDOWS];
} talus_frame_storage;

/* Fills in all but `colours` and `depths`. The camera and the settings have been checked. */
void talus_frame_plan(talus_frame *frame, const talus_voxels *voxels, const talus_camera *camera,
                      const talus_cast_settings *settings, double radius,
                      talus_frame_storage *storage);

#endif
