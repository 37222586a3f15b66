/* The kernel, compiled for one ray at a time. */
#include "graphics/voxel/kernel.h"

#include "graphics/voxel/kernel/lanes_plain.inc"

#include "graphics/voxel/kernel/kernel.inc"

void talus_sector_draw_plain(const talus_sector_job *job)
{
    draw_sector(job);
}
