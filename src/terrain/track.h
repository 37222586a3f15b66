/* The inside of a track. */
#ifndef TALUS_TERRAIN_TRACK_H
#define TALUS_TERRAIN_TRACK_H

#include "talus/track.h"
#include "terrain/features.h"

struct talus_track {
    talus_vec2 *points; /* of each line in turn */
    talus_track_line *lines;
    talus_track_mark *marks;
    char *names;
    size_t point_count, line_count, mark_count, unplaced;
    size_t point_capacity, line_capacity, mark_capacity;
    double length;
    bool clipped;
};

/* Projects the features into the terrain's world, and clips them to its edges. */
talus_track *talus_track_from_features(const talus_features *features, const talus_terrain *terrain,
                                       talus_error *error);

#endif
