/* The kernel, compiled for eight rays at a time. */
#include "graphics/voxel/kernel.h"
#include "platform/simd.h"

#if TALUS_HAS_AVX2
#include "graphics/voxel/kernel/lanes_avx2.inc"

#include "graphics/voxel/kernel/kernel.inc"

void talus_sector_draw_avx2(const talus_sector_job *job)
{
    draw_sector(job);
}
#endif
