/* What makes a picture a figure: contours, solid sides, a plain background and a scale bar.
 *
 * A *picture* is a camera's pixels, top row first, with their *depths*: the distance along the view
 * axis, or INFINITY where there is no ground. talus_caster_render gives both, and so can a
 * renderer of your own. */
#ifndef TALUS_FIGURE_H
#define TALUS_FIGURE_H

#include "talus/voxel.h"

#define TALUS_INDEX_CONTOURS 5 /* every fifth, counted from height 0, is heavier */
#define TALUS_MIN_CONTOUR_INTERVAL 1e-6
#define TALUS_MAX_CONTOUR_WIDTH 12.0

typedef struct talus_contour_desc {
    size_t size;
    double interval; /* in height units; 0: talus_contour_interval */
    double width;    /* in pixels; 0: 1 */
    /* The settings that the picture was cast with, for their `wrap` and `tilemap`. May be NULL. */
    const talus_cast_settings *cast;
    talus_compute compute;
} talus_contour_desc;

/* A round interval that gives the terrain from 12 to 30 levels. */
TALUS_API double talus_contour_interval(const talus_terrain *terrain);

/* Blends contours over a picture, or onto transparent pixels to make an overlay. They are those of
 * the terrain's own heights, however coarse the ground that was drawn, and fade out where they
 * crowd. Voids, level water and flat ground get none. `desc` may be NULL.
 * Fails with TALUS_ERROR_ARGUMENT, changing nothing. */
TALUS_API bool talus_contours_draw(const talus_terrain *terrain, const talus_camera *camera,
                                   const talus_contour_desc *desc, talus_rgba *colours,
                                   const float *depths, talus_error *error);

/* Gives the pixels that show no ground a colour, which may be transparent, and smooths the outline
 * of the ground against it. `compute` may be NULL. */
TALUS_API void talus_background_fill(talus_image *picture, const float *depths,
                                     talus_rgba background, const talus_compute *compute);

/* An edge of a cell, with drawn ground on its left and none on its right. */
typedef struct talus_side {
    talus_vec3 from, to; /* in the world, on the ground */
    /* Outward and of length 1, for shading. Round a hole it is smoothed over the cells' steps. */
    talus_vec2 normal;
} talus_side;

typedef struct talus_floor_piece {
    double west, south, east, north;
} talus_floor_piece;

/* What closes the ground into a block. Draw a wall from each side down to the floor. Its top
 * belongs on the ground as it is drawn, such as talus_mesh_elevation, or on the water. */
typedef struct talus_sides {
    talus_side *sides; /* along the terrain's edge and round every drawn hole */
    size_t side_count;
    talus_floor_piece *floor; /* they lie under all the ground, and do not overlap */
    size_t floor_count;
    double floor_z; /* below the lowest ground, by a fortieth of the terrain's longer side */
} talus_sides;

/* Release `sides` afterwards. Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API bool talus_sides_find(talus_sides *sides, const talus_terrain *terrain,
                                talus_error *error);

TALUS_API void talus_sides_release(talus_sides *sides);

/* talus_camera_frame for the whole block. */
TALUS_API void talus_camera_frame_sides(talus_camera *camera, const talus_terrain *terrain);

/* Under perspective a scale holds at one distance only, and only across the view. */
typedef struct talus_scale_bar {
    talus_vec2 pixel; /* where it holds: the picture's centre, or else the first ground below it */
    double length;    /* round; true metres if talus_terrain_has_degrees, or else world units */
    double pixels;    /* that it spans there; 0 if no ground lies on the centre line */
    /* Where north points in the picture, in degrees clockwise from up. It is true north if the
     * terrain has degrees. */
    double north;
} talus_scale_bar;

/* The longest bar that spans at most `max_pixels`. All zeros for a camera that is out of range. */
TALUS_API talus_scale_bar talus_scale_bar_fit(const talus_terrain *terrain,
                                              const talus_camera *camera, double max_pixels);

#endif
