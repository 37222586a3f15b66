/* The kernel, compiled for four rays at a time with WebAssembly's SIMD. */
#include "graphics/voxel/kernel.h"

#include "graphics/voxel/kernel/lanes_wasm.inc"

#include "graphics/voxel/kernel/kernel.inc"

void talus_sector_draw_web(const talus_sector_job *job)
{
    draw_sector(job);
}
