/* The voxel renderer: images of a terrain, cast on the processor into the caller's buffers. */
#ifndef TALUS_VOXEL_H
#define TALUS_VOXEL_H

#include "talus/clipmap.h"
#include "talus/shading.h"

#define TALUS_MIN_VOXEL_STEP 0.1
#define TALUS_MAX_VOXEL_STEP 100.0

/* A surface packed for ray casting. Any number of casters may draw it at once. */
typedef struct talus_voxels talus_voxels;

/* The working memory of one view. */
typedef struct talus_caster talus_caster;

/* A world laid out from square tiles of a terrain. */
typedef struct talus_tilemap talus_tilemap;

typedef struct talus_voxels_desc {
    talus_look look;
    talus_compute compute; /* for packing, now and at every sync */
} talus_voxels_desc;

/* The surface must outlive the voxels. `desc` may be NULL.
 * Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API talus_voxels *talus_voxels_create(const talus_surface *surface,
                                            const talus_voxels_desc *desc, talus_error *error);

/* talus_voxels_create under a lighting that talus_surface_set_lighting has yet to swap in.
 * It only reads both, so another thread can run it while frames are drawn with the old sun. If the
 * swap is the surface's only change before the next talus_voxels_sync, that has nothing to
 * pack; otherwise it packs the colours anew. Fails as talus_voxels_create does. */
TALUS_API talus_voxels *talus_voxels_create_lit(const talus_surface *surface,
                                                const talus_lighting *lighting,
                                                const talus_voxels_desc *desc, talus_error *error);

TALUS_API void talus_voxels_destroy(talus_voxels *voxels);

/* Catches up with the surface and with `look`, packing only what has changed. Sync the surface
 * first. Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY, changing nothing. */
TALUS_API bool talus_voxels_sync(talus_voxels *voxels, talus_look look, talus_error *error);

/* Adds the windows of a clipmap over the voxels' surface, so that casters draw a paged terrain or
 * large imagery from them. Call it between every update of the clipmap and the next image, after
 * talus_voxels_sync. It packs only new windows, and reads no file. NULL takes them away: do that
 * before changing to another clipmap. A tile map is drawn without windows. Fails with
 * TALUS_ERROR_ARGUMENT, or with TALUS_ERROR_MEMORY, which leaves some ground coarse. */
TALUS_API bool talus_voxels_sync_windows(talus_voxels *voxels, const talus_clipmap *clipmap,
                                         talus_error *error);

/* Spares voxels from talus_voxels_create_lit the packing of the windows that the old ones have.
 * It does nothing unless both are of one surface. */
TALUS_API void talus_voxels_move_windows(talus_voxels *to, talus_voxels *from);

/* The memory that the windows' voxels take, besides the clipmap's own. 0 for NULL. */
TALUS_API uint64_t talus_voxels_window_bytes(const talus_voxels *voxels);

typedef enum talus_columns {
    TALUS_COLUMNS_FULL,       /* rays a pixel apart: one for each column, if looking level */
    TALUS_COLUMNS_HALF,       /* for every second one */
    TALUS_COLUMNS_INTERLEAVED /* for every one, but every second ray is cut short */
} talus_columns;

typedef struct talus_cast_settings {
    double range; /* the rays' length on the map, in world units; 0: all that can be seen */
    double step;  /* scales the steps along a ray, which grow with distance; 0: 1 */
    talus_columns columns;
    bool no_filter;               /* draw blocky columns instead of blending heights and colours */
    bool wrap;                    /* repeat the world without end */
    const talus_tilemap *tilemap; /* NULL: the terrain as it is */
    talus_compute compute;
} talus_cast_settings;

/* Fails with TALUS_ERROR_MEMORY. */
TALUS_API talus_caster *talus_caster_create(talus_error *error);

TALUS_API void talus_caster_destroy(talus_caster *caster);

/* From the next image on, ground and water at a distance d from the eye, on the map, are drawn
 * d * d / (2 * radius) lower, after exaggeration. The radius is in world units. At first it is 0,
 * which, like anything that is not positive, means flat. */
TALUS_API void talus_caster_set_curvature(talus_caster *caster, double radius);

/* Fills every pixel of the camera's image, top row first. `depths` gets the distance along the
 * view axis, or INFINITY where there is no ground. It and `settings` may be NULL. A camera under
 * the ground sees what it would from just above. Memory is allocated only when the image or the
 * number of threads grows. Fails with TALUS_ERROR_ARGUMENT or TALUS_ERROR_MEMORY. */
TALUS_API bool talus_caster_render(talus_caster *caster, const talus_voxels *voxels,
                                   const talus_camera *camera, const talus_cast_settings *settings,
                                   talus_rgba *colours, float *depths, talus_error *error);

/* Reads a text file that gives a tile size and then rows of tile numbers. The result suits any
 * terrain of the same width and height as this one. Fails with TALUS_ERROR_ARGUMENT,
 * TALUS_ERROR_FILE, TALUS_ERROR_FORMAT, TALUS_ERROR_LIMIT or TALUS_ERROR_MEMORY. */
TALUS_API talus_tilemap *talus_tilemap_load(const char *path, const talus_terrain *terrain,
                                            talus_error *error);

TALUS_API void talus_tilemap_destroy(talus_tilemap *tilemap);

/* talus_terrain_height in the world that the settings' `wrap` and `tilemap` lay out, to keep a
 * camera or a player on the ground or water that is drawn. -INFINITY in a hole, beyond that world,
 * and everywhere if the tile map is for a terrain of another size. `settings` may be NULL. */
TALUS_API double talus_voxel_world_height(const talus_terrain *terrain,
                                          const talus_cast_settings *settings, double x, double y);

#endif
