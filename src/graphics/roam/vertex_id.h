/* Numbers for the vertices of a persistent mesh, which stay the same while a vertex is in it.
 *
 * A vertex has the id of its owner: the diamond whose split added it. The terrain's four corners
 * have ids 0 to 3, which no diamond has.
 *
 * Several centres beyond the east or south edge can be clamped onto one sample, and must share a
 * vertex. The coarsest of those diamonds owns it, as the others are its descendants. */
#ifndef TALUS_GRAPHICS_ROAM_VERTEX_ID_H
#define TALUS_GRAPHICS_ROAM_VERTEX_ID_H

#include "graphics/roam/block.h"

typedef talus_diamond_id talus_vertex_id;

/* For a valid diamond. If its block is missing, the id is one of block 0. */
static TALUS_INLINE talus_diamond_id talus_diamond_at(const talus_blocks *blocks, int level,
                                                      talus_point centre)
{
    return talus_directory_find(&blocks->directory, level, centre) * TALUS_BLOCK_DIAMONDS +
           talus_index_at(blocks->levels[level].shift, centre);
}

/* The centre of the owner of the vertex at a point, clamped or not; or a corner of the root. */
static TALUS_INLINE talus_point talus_vertex_owner(const talus_shape *shape, talus_point at)
{
    const bool east = at.x >= shape->last.x, south = at.y >= shape->last.y;
    if (!(east | south))
        return at;
    const int32_t side = 1 << shape->order;
    if (east & south)
        return (talus_point){side, side};
    const int32_t along_edge = (east ? at.y : at.x) | side, radius = along_edge & -along_edge;
    return east ? (talus_point){(shape->last.x + radius - 1) & -radius, at.y}
                : (talus_point){at.x, (shape->last.y + radius - 1) & -radius};
}

/* If the mesh has no vertex there, the id is still less than 64 times the count of blocks. */
static TALUS_INLINE talus_vertex_id talus_vertex_at(const talus_blocks *blocks, talus_point at)
{
    const talus_shape *const shape = &blocks->tree->shape;
    const talus_point centre = talus_vertex_owner(shape, at);
    if (!((centre.x | centre.y) & ((1 << shape->order) - 1)))
        return (centre.x != 0) + 2U * (centre.y != 0);
    return talus_diamond_at(blocks, talus_diamond_level(shape, centre), centre);
}

#endif
