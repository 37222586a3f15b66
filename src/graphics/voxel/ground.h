/* Kernel: finding places on the map, and the ground's height there. */
#ifndef TALUS_GRAPHICS_VOXEL_GROUND_H
#define TALUS_GRAPHICS_VOXEL_GROUND_H

#include "graphics/voxel/frame.h"
#include "terrain/terrain.h"

/* With TALUS_CELL_BITS bits within a cell. */
typedef struct places {
    ints x, y;
} places;

/* One level of the heights or the colours. */
typedef struct grid {
    const void *texels;
    int width;
    int bits_x, bits_y; /* a place shifted by these is a column and a row */
} grid;

KERNEL floats clamp_floats(floats value, float low, float high)
{
    return min_floats(max_floats(value, same_floats(low)), same_floats(high));
}

KERNEL floats absolute(floats value)
{
    return from_bits(bits_of(value) & 0x7fffffffU);
}

KERNEL floats load_floats(const void *from)
{
    return from_bits(load(from));
}

/* The quotient of a number that is not negative, by way of the divisor's reciprocal. */
KERNEL ints divide(ints number, float reciprocal)
{
    return to_ints((to_floats(number) + 0.5F) * reciprocal);
}

KERNEL ints wrap_round(const talus_map_axis *axis, ints place)
{
    const ints cell = place >> TALUS_CELL_BITS, west = cell >> 31;
    const ints laps = divide(cell ^ west, axis->per_cells) ^ west;
    return place - laps * (axis->cells << TALUS_CELL_BITS);
}

KERNEL places follow_tiles(const talus_frame *frame, places at)
{
    const talus_tilemap *const tilemap = frame->settings.tilemap;
    const int size = tilemap->tile_size;
    const ints column = divide(at.x >> TALUS_CELL_BITS, 1 / (float)size);
    const ints row = divide(at.y >> TALUS_CELL_BITS, 1 / (float)size);
    const words corner = gather(tilemap->corners, row * tilemap->columns + column);
    at.x += ((ints)(corner & 0xffffU) - column * size) * (1 << TALUS_CELL_BITS);
    at.y += ((ints)(corner >> 16) - row * size) * (1 << TALUS_CELL_BITS);
    return (places){min_ints(at.x, same_ints(frame->x.terrain_last)),
                    min_ints(at.y, same_ints(frame->y.terrain_last))};
}

KERNEL bool is_laid_out(const talus_frame *frame)
{
    return frame->settings.wrap || frame->settings.tilemap;
}

/* From offsets from the eye, in places. Whatever they are, the result is in the world. */
KERNEL places in_world(const talus_frame *frame, floats x, floats y)
{
    return (places){
        frame->x.origin + to_ints(clamp_floats(x + frame->x.eye, frame->x.low, frame->x.high)),
        frame->y.origin + to_ints(clamp_floats(y + frame->y.eye, frame->y.low, frame->y.high))};
}

/* The place on the terrain that a place in the world shows. */
KERNEL places on_terrain(const talus_frame *frame, places at, bool laid_out)
{
    if (laid_out && frame->settings.wrap)
        at = (places){wrap_round(&frame->x, at.x), wrap_round(&frame->y, at.y)};
    return laid_out && frame->settings.tilemap ? follow_tiles(frame, at) : at;
}

KERNEL grid level_of(const talus_levels *levels, int level, int bits_x, int bits_y)
{
    return (grid){(const uint32_t *)levels->texels + levels->starts[level],
                  talus_level_side(levels->width, level), bits_x + level, bits_y + level};
}

KERNEL grid heights_at(const talus_frame *frame, int level)
{
    grid heights = level_of(&frame->voxels->heights, level, TALUS_CELL_BITS, TALUS_CELL_BITS);
    if (level == 0)
        heights.texels = frame->voxels->surface->terrain->heights;
    return heights;
}

/* The texel nearest to a place or, for the filter, the one to its north-west. */
KERNEL ints texel_at(const grid *level, places at, bool filter)
{
    if (!filter)
        at = (places){at.x + same_ints(1 << (level->bits_x - 1)),
                      at.y + same_ints(1 << (level->bits_y - 1))};
    return (at.y >> level->bits_y) * level->width + (at.x >> level->bits_x);
}

KERNEL floats mix_floats(floats from, floats to, floats share)
{
    return from + (to - from) * share;
}

/* The ground's height over the eye's, not exaggerated. */
KERNEL floats ground_rise(const grid *heights, places at, ints number, float eye_height,
                          bool filter)
{
    if (!filter)
        return from_bits(gather(heights->texels, number)) - eye_height;
    const int bits = heights->bits_x, within = (1 << bits) - 1;
    words north[2], south[2];
    gather_pairs(heights->texels, number, north);
    gather_pairs((const float *)heights->texels + heights->width, number, south);
    const float per_place = 1 / (float)(1 << bits);
    const floats across = to_floats(at.x & within) * per_place;
    return mix_floats(
        mix_floats(from_bits(north[0]) - eye_height, from_bits(north[1]) - eye_height, across),
        mix_floats(from_bits(south[0]) - eye_height, from_bits(south[1]) - eye_height, across),
        to_floats(at.y & within) * per_place);
}

#endif
