/* The tracks and marks of a scene, in the order in which they were added. */
#ifndef TALUS_GRAPHICS_ANNOTATIONS_H
#define TALUS_GRAPHICS_ANNOTATIONS_H

#include "talus/sources.h"
#include "talus/track.h"

enum { MAX_TRACKS = 256, MAX_TYPED_MARKS = 10000 };

/* A file's lines, each with a strip tree (Ballard, "Strip trees: a hierarchical representation for
 * curves", 1981). A node is a range of a line's points, and splits at strip_middle. */
typedef struct scene_track {
    char *path;
    talus_sources *sources; /* the terrain's, which lists the path */
    talus_track *track;
    talus_rgba colour;
    /* For the points of each line in turn: how far the node that splits there strays from its
     * chord.
     */
    float *deviations;
    /* One for each named feature, in the middle of its longest line. */
    talus_track_mark *titles;
    size_t title_count;
} scene_track;

typedef struct typed_mark {
    talus_vec2 position;
    char text[TALUS_MAX_TRACK_NAME + 1];
} typed_mark;

/* All zeros is an empty set. */
typedef struct annotation_set {
    scene_track tracks[MAX_TRACKS];
    int track_count;
    typed_mark *marks; /* a file's own are in its track */
    size_t mark_count, mark_capacity;
} annotation_set;

static inline size_t strip_middle(size_t first, size_t last)
{
    return (first + last) / 2;
}

/* May run on another thread. Release the track also after a failure. */
bool scene_track_load(scene_track *track, const talus_track_desc *desc,
                      const talus_terrain *terrain, talus_error *error);
void scene_track_release(scene_track *track);

/* Takes the track over and zeroes it, unless it fails. It replaces one from the same path. */
bool annotations_add_track(annotation_set *set, scene_track *track, talus_error *error);
void annotations_clear_tracks(annotation_set *set);

bool annotations_add_mark(annotation_set *set, const typed_mark *mark, talus_error *error);
void annotations_clear_marks(annotation_set *set);

#endif
