/* The kernel, one ray at a time. */
#include "graphics/voxel/lanes_plain.h"

#include "graphics/voxel/paint.h"

void talus_cast_plain(const talus_cast *cast)
{
    draw_bundle(cast);
}

float talus_frame_ground(const talus_frame *frame)
{
    const grid heights = heights_at(frame, 0);
    const bool filter = !frame->settings.no_filter;
    const places at = on_terrain(frame, in_world(frame, 0, 0), true);
    return ground_rise(&heights, at, texel_at(&heights, at, filter), 0, filter);
}
