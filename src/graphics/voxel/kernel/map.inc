/* Positions on the map, and the ground's height at them. frame.h defines the terms.
 *
 * Invariant: an offset from the eye, whatever its value, becomes a position on the terrain, so no
 * fetch needs a bounds check. */

/* In subcells. */
typedef struct map_points {
    ints x, y;
} map_points;

/* One level of the heights or the colours. */
typedef struct mip_level {
    const void *texels;
    int stride;
    int shift_x, shift_y; /* column = x >> shift_x, and row = y >> shift_y */
} mip_level;

KERNEL floats clamp_floats(floats value, float low, float high)
{
    return min_floats(max_floats(value, splat_float(low)), splat_float(high));
}

KERNEL floats abs_floats(floats value)
{
    return from_bits(bits_of(value) & 0x7fffffffU);
}

KERNEL floats mix_floats(floats from, floats to, floats weight)
{
    return from + (to - from) * weight;
}

/* number / divisor rounded down, for number >= 0. Vectors have no integer division. */
KERNEL ints divide(ints number, float inverse_divisor)
{
    return to_ints((to_floats(number) + 0.5F) * inverse_divisor);
}

/* position modulo the world's width. */
KERNEL ints wrap_position(const talus_map_axis *axis, ints position)
{
    /* For cell < 0, floor(cell / n) = ~(~cell / n). `sign` is all ones there, and 0 elsewhere. */
    const ints cell = position >> TALUS_SUBCELL_BITS, sign = cell >> 31;
    const ints periods = divide(cell ^ sign, axis->inverse_cells) ^ sign;
    return position - periods * (axis->cells << TALUS_SUBCELL_BITS);
}

/* From a point in a tile of the world to the same point in that tile's source on the terrain. */
KERNEL map_points follow_tilemap(const talus_frame *frame, map_points at)
{
    const talus_tilemap *const tilemap = frame->settings.tilemap;
    const int size = tilemap->tile_size;
    const ints column = divide(at.x >> TALUS_SUBCELL_BITS, 1 / (float)size);
    const ints row = divide(at.y >> TALUS_SUBCELL_BITS, 1 / (float)size);
    const words corner = gather(tilemap->corners, row * tilemap->columns + column);
    at.x += ((ints)(corner & 0xffffU) - column * size) * (1 << TALUS_SUBCELL_BITS);
    at.y += ((ints)(corner >> 16) - row * size) * (1 << TALUS_SUBCELL_BITS);
    return (map_points){min_ints(at.x, splat_int(frame->x.terrain_last)),
                        min_ints(at.y, splat_int(frame->y.terrain_last))};
}

/* Whether a position in the world can differ from the one on the terrain that it shows. */
KERNEL bool is_remapped(const talus_frame *frame)
{
    return frame->settings.wrap || frame->settings.tilemap;
}

/* The points at (x, y) subcells from the eye, clamped to the world. */
KERNEL map_points offset_from_eye(const talus_frame *frame, floats x, floats y)
{
    return (map_points){
        frame->x.origin + to_ints(clamp_floats(x + frame->x.eye, frame->x.low, frame->x.high)),
        frame->y.origin + to_ints(clamp_floats(y + frame->y.eye, frame->y.low, frame->y.high))};
}

/* The points at `distance` along unit directions, likewise. */
KERNEL map_points along_rays(const talus_frame *frame, floats east, floats north, floats distance)
{
    return offset_from_eye(frame, east * frame->x.subcells_per_unit * distance,
                           north * frame->y.subcells_per_unit * distance);
}

KERNEL map_points world_to_terrain(const talus_frame *frame, map_points at, bool remapped)
{
    if (remapped && frame->settings.wrap)
        at = (map_points){wrap_position(&frame->x, at.x), wrap_position(&frame->y, at.y)};
    return remapped && frame->settings.tilemap ? follow_tilemap(frame, at) : at;
}

/* Moves both ends of a line from the world to the terrain, if one shift does that for all of it in
 * every lane. If not, it returns false and changes nothing. */
KERNEL bool move_line_to_terrain(const talus_frame *frame, map_points *from, map_points *to)
{
    if (frame->settings.tilemap)
        return false;
    const map_points new_from = world_to_terrain(frame, *from, true);
    const map_points new_to = world_to_terrain(frame, *to, true);
    if (any((new_to.x - new_from.x != to->x - from->x) |
            (new_to.y - new_from.y != to->y - from->y)))
        return false;
    *from = new_from;
    *to = new_to;
    return true;
}

/* The shifts are those of level 0. */
KERNEL mip_level level_of(const talus_mipmap *mipmap, int level, int shift_x, int shift_y)
{
    return (mip_level){(const uint32_t *)mipmap->texels + mipmap->starts[level],
                       talus_mip_stride(mipmap->width, level), shift_x + level, shift_y + level};
}

KERNEL mip_level height_level(const talus_frame *frame, int level)
{
    const talus_voxels *const voxels = frame->voxels;
    mip_level heights = level_of(&voxels->heights, level, TALUS_SUBCELL_BITS, TALUS_SUBCELL_BITS);
    if (level == 0) {
        heights.texels = voxels->finest_heights.samples;
        heights.stride = (int)voxels->finest_heights.stride;
    }
    return heights;
}

KERNEL mip_level colour_level(const talus_frame *frame, int level)
{
    return level_of(&frame->voxels->colours, level, frame->x.colour_shift, frame->y.colour_shift);
}

/* The texel nearest to a point or, for the filter, the north-west one of the four round it. */
KERNEL ints texel_index(const mip_level *level, map_points at, bool filter)
{
    if (!filter)
        at = (map_points){at.x + splat_int(1 << (level->shift_x - 1)),
                          at.y + splat_int(1 << (level->shift_y - 1))};
    return (at.y >> level->shift_y) * level->stride + (at.x >> level->shift_x);
}

/* The nearest or the bilinear height, minus the eye's. `index` is from texel_index. The eye's
 * height is taken off before the blend, which keeps the precision for ground close to the eye. */
KERNEL floats sample_rise(const mip_level *heights, map_points at, ints index, float eye_height,
                          bool filter)
{
    if (!filter)
        return from_bits(gather(heights->texels, index)) - eye_height;
    const int shift = heights->shift_x, fraction_mask = (1 << shift) - 1;
    words north[2], south[2];
    gather_pairs(heights->texels, index, north);
    gather_pairs((const float *)heights->texels + heights->stride, index, south);
    const float texels_per_subcell = 1 / (float)(1 << shift);
    const floats east = to_floats(at.x & fraction_mask) * texels_per_subcell;
    const floats north_west = from_bits(north[0]), south_west = from_bits(south[0]);
    return mix_floats(north_west - eye_height + (from_bits(north[1]) - north_west) * east,
                      south_west - eye_height + (from_bits(south[1]) - south_west) * east,
                      to_floats(at.y & fraction_mask) * texels_per_subcell);
}
