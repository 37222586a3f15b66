/* The kernel, which draws one sector in three stages:
 *
 *   kernel/march.inc          marches each ray over the heights, and writes its *run starts*
 *   kernel/column_buffer.inc  expands those into the *column buffer*: a hit per ray and scanline
 *   kernel/shade.inc          resamples that into pixels, for kernel/scanlines.inc to write
 *
 * For a terrain with holes, kernel/holes.inc takes the place of the first two.
 *
 * It is one source, written for any number of SIMD lanes and compiled for one, four and eight.
 * Invariant: all give the same bits. */
#ifndef TALUS_GRAPHICS_VOXEL_KERNEL_H
#define TALUS_GRAPHICS_VOXEL_KERNEL_H

#include "graphics/voxel/sector_segments.h"

enum {
    /* A packet is rays that are marched over the same segments, so that the kernels of one lane and
       of eight give the same bits. */
    TALUS_PACKET_RAYS = 8,
    /* Leaves room to read past the last ray, and is an odd number of cache lines. */
    TALUS_COLUMN_BUFFER_STRIDE = TALUS_SECTOR_RAYS + 16
};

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

/* One thread's hits. Each array has room for one scanline past the last. */
typedef struct talus_sector_scratch {
    /* [scanline * LANES + lane], for the rays being marched. Word 0 is 0 where no run starts. */
    uint32_t *run_starts[TALUS_HIT_WORDS];
    /* [scanline * TALUS_COLUMN_BUFFER_STRIDE + ray], for the whole sector. */
    uint32_t *column_buffer[TALUS_HIT_WORDS];
} talus_sector_scratch;

typedef struct talus_sector_job {
    const talus_frame *frame;
    const talus_fan *fan;
    talus_sector sector;
    talus_sector_segment *segments;
    talus_sector_scratch scratch;
} talus_sector_job;

void talus_sector_draw_plain(const talus_sector_job *job);
void talus_sector_draw_avx2(const talus_sector_job *job);
void talus_sector_draw_web(const talus_sector_job *job);

#endif
