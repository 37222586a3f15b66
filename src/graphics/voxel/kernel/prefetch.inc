/* Neighbouring rays read nearly the same texels, so cache misses come one at a time, and each
 * stalls the march for its whole latency. These functions start many at once, and early. */

enum { TEXELS_PER_CACHE_LINE = 16 };

KERNEL void prefetch_cells(const mip_level *level, talus_region cells, int part, int parts)
{
    const int west = (cells.column << TALUS_SUBCELL_BITS) >> level->shift_x;
    const int east = ((cells.column + cells.width) << TALUS_SUBCELL_BITS) >> level->shift_x;
    const int south = ((cells.row + cells.height) << TALUS_SUBCELL_BITS) >> level->shift_y;
    for (int row = part + ((cells.row << TALUS_SUBCELL_BITS) >> level->shift_y); row <= south;
         row += parts) {
        const uint32_t *const texels =
            (const uint32_t *)level->texels + (ptrdiff_t)row * level->stride;
        for (int column = west; column < east; column += TEXELS_PER_CACHE_LINE)
            __builtin_prefetch(texels + column, 0, 2);
        __builtin_prefetch(texels + east, 0, 2);
    }
}

/* The heights and the colours that all the sector's rays read in a segment. Too many prefetches at
 * once stall too, so each call takes one of some `parts` of the rows. */
KERNEL void prefetch_segment(const talus_sector_segment *segment, int part, int parts)
{
    enum { MOST_TEXELS_A_SIDE = 128 }; /* more are too sparsely read, as in a very wide sector */
    const talus_frame *const source = segment->source;
    const mip_level heights = height_level(source, segment->steps.height_level);
    const mip_level colours = colour_level(source, segment->steps.colour_level);
    const int side = talus_maxi(segment->cells.width, segment->cells.height) << TALUS_SUBCELL_BITS;
    if (side > 0 && side >> heights.shift_x <= MOST_TEXELS_A_SIDE)
        prefetch_cells(&heights, segment->cells, part, parts);
    if (side > 0 && side >> talus_mini(colours.shift_x, colours.shift_y) <= MOST_TEXELS_A_SIDE)
        prefetch_cells(&colours, segment->cells, part, parts);
}
