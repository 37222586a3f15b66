/* The kernel, which draws one sector in three stages:
 *
 *   kernel/march.inc          marches each ray over the heights, and writes its *run starts*
 *   kernel/column_buffer.inc  expands those into the *column buffer*: a hit per ray and scanline
 *   kernel/shade.inc          resamples that into pixels, for kernel/scanlines.inc to write
 *
 * For a terrain with holes, kernel/holes.inc takes the place of the first two. A band of sky needs
 * none of them, and is drawn by kernel/sky_band.inc.
 *
 * It is one source, written for any number of SIMD lanes and compiled for one, four and eight.
 * Invariant: all give the same bits. */
#ifndef TALUS_GRAPHICS_VOXEL_KERNEL_H
#define TALUS_GRAPHICS_VOXEL_KERNEL_H

#include "graphics/voxel/sector_segments.h"

/* An odd number of cache lines. A read past the last ray may run on into the next row. */
enum { TALUS_COLUMN_BUFFER_STRIDE = TALUS_SECTOR_RAYS + 16 };

/* A *hit* is the ground that a ray sees on a scanline. It is two 32-bit words, kept in separate
 * arrays. In the column buffer, both are 0 where the ray sees no ground. */
enum {
    /* Unfiltered: */
    TALUS_HIT_COLOUR = 0, /* fogged, and opaque, so never 0 */
    TALUS_HIT_DEPTH = 1,  /* only if the caller wants depths */
    /* Filtered: */
    TALUS_HIT_INVERSE_DEPTH = 0, /* 1 / depth */
    TALUS_HIT_GRADIENT = 1,      /* the change in that from one scanline to the next */

    TALUS_HIT_WORDS = 2
};

/* Hits at [scanline * TALUS_COLUMN_BUFFER_STRIDE + ray], with room for a scanline past the last. */
typedef struct talus_hit_buffer {
    uint32_t *words[TALUS_HIT_WORDS];
} talus_hit_buffer;

typedef struct talus_sector_job {
    const talus_frame *frame;
    const talus_fan *fan;
    talus_sector sector;
    const talus_sector_segment *segments;
    int segment_count;
    talus_hit_buffer column_buffer;
    talus_hit_buffer underside; /* for the run starts of the ground's lower face */
} talus_sector_job;

void talus_sector_draw_plain(const talus_sector_job *job);
void talus_sector_draw_avx2(const talus_sector_job *job);
void talus_sector_draw_web(const talus_sector_job *job);

#endif
