/* Camera paths: key frames, joined by a spline that stays above the ground.
 *
 * Position and angles change smoothly, and never run past a key frame and back, however uneven the
 * timing. The heading turns the shorter way round. A path starts and ends at rest, unless its last
 * key frame is the same as its first: then it is a loop, and does not slow down there.
 *
 * Where the spline would come too near the ground, it is lifted in smooth arcs. Those leave the key
 * frames where they are, except for any that is in the ground itself. */
#ifndef TALUS_CAMERA_PATH_H
#define TALUS_CAMERA_PATH_H

#include "talus/track.h"

#define TALUS_MAX_KEY_FRAMES 10000
#define TALUS_MIN_KEY_SECONDS 1e-6
#define TALUS_MAX_KEY_SECONDS 1e6

typedef struct talus_camera_path talus_camera_path;

typedef struct talus_key_frame {
    double seconds; /* after the key frame before it; ignored in the first */
    talus_vec3 position;
    double heading, pitch; /* as in talus_camera */
} talus_key_frame;

/* The ground that a path stays above. It is read during the call only, so after an edit or a new
 * exaggeration, create a path again from its key frames. A NULL description is empty space. */
typedef struct talus_camera_path_desc {
    size_t size;
    const talus_terrain *terrain; /* may be NULL, except for a turntable or a track */
    /* The least height over ground and water, in world units; less near a key frame that is lower.
     * 0: half a cell. */
    double clearance;
    /* Optional: the z to stay above in place of the terrain's, or -INFINITY where there is none.
     * For a world that is wrapped or tiled, say. */
    double (*ground)(void *user, double x, double y);
    void *user;
} talus_camera_path_desc;

typedef struct talus_camera_path_info {
    const talus_key_frame *keys; /* live as long as the path */
    size_t key_count;
    double seconds; /* from the first to the last */
    bool loops;
} talus_camera_path_info;

/* These four fail with TALUS_ERROR_ARGUMENT, TALUS_ERROR_LIMIT or TALUS_ERROR_MEMORY. */

/* From two or more key frames, which are copied. */
TALUS_API talus_camera_path *talus_camera_path_create(const talus_camera_path_desc *desc,
                                                      const talus_key_frame *keys, size_t count,
                                                      talus_error *error);

/* A loop from the camera, once anticlockwise round the ground at the centre of its picture. If that
 * is sky, it goes round the furthest ground below the centre, or else round the origin. */
TALUS_API talus_camera_path *talus_camera_path_orbit(const talus_camera_path_desc *desc,
                                                     const talus_camera *camera, double seconds,
                                                     talus_error *error);

/* A loop once anticlockwise round the terrain's centre, from just so far off that all the ground
 * that has data stays in the camera's picture; with `sides`, all of the block of talus_sides. It
 * has the camera's pitch, and starts at its heading. */
TALUS_API talus_camera_path *talus_camera_path_turntable(const talus_camera_path_desc *desc,
                                                         const talus_camera *camera, bool sides,
                                                         double seconds, talus_error *error);

/* A flight along lines, joined in order, at an even speed. It looks ahead from above and behind,
 * and from further off the faster it is. Bends much smaller than that distance are smoothed away,
 * as are a receiver's noise and the pauses in a recording. */
TALUS_API talus_camera_path *talus_camera_path_track(const talus_camera_path_desc *desc,
                                                     const talus_track_line *lines, size_t count,
                                                     double seconds, talus_error *error);

TALUS_API void talus_camera_path_destroy(talus_camera_path *path);

TALUS_API talus_camera_path_info talus_camera_path_describe(const talus_camera_path *path);

/* Sets a camera's position, heading and pitch to those at a time, and keeps the rest. Before the
 * start and after the end, a loop repeats and any other path stands still. */
TALUS_API void talus_camera_path_at(const talus_camera_path *path, double seconds,
                                    talus_camera *camera);

#endif
