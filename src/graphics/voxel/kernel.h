/* Drawing one bundle of rays. The plain and the AVX2 version are one source, which is written for
 * any number of lanes, and they give the same bits. */
#ifndef TALUS_GRAPHICS_VOXEL_KERNEL_H
#define TALUS_GRAPHICS_VOXEL_KERNEL_H

#include "graphics/voxel/fan.h"

enum {
    TALUS_PACKET_RAYS = 8, /* rays that take the same legs, whatever the number of lanes */
    /* Room to read past the last ray, and an odd number of cache lines. */
    TALUS_SHEET_PITCH = TALUS_BUNDLE_RAYS + 16
};

/* What a ray sees on a line. Both words are 0 where it sees no ground.
 * Unfiltered: the colour, and the depth.
 * Filtered: the nearness, which is 1 / depth, and how much that changes from line to line. */
enum { TALUS_COLOUR = 0, TALUS_DEPTH = 1, TALUS_NEARNESS = 0, TALUS_SLOPE = 1, TALUS_WORDS = 2 };

/* One thread's working memory. Each array has one line more than the picture's longer side. */
typedef struct talus_scratch {
    uint32_t *marks[TALUS_WORDS]; /* TALUS_PACKET_RAYS to a line; all 0 between uses */
    uint32_t *sheet[TALUS_WORDS]; /* TALUS_SHEET_PITCH to a line */
} talus_scratch;

/* A bundle on its way into the picture. */
typedef struct talus_cast {
    const talus_frame *frame;
    const talus_fan *fan;
    talus_bundle bundle;
    talus_scratch scratch;
} talus_cast;

void talus_cast_plain(const talus_cast *cast);
void talus_cast_avx2(const talus_cast *cast);

#endif
