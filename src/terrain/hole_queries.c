#include "terrain/hole_queries.h"

#include "math/scalar.h"
#include "terrain/fine_ground.h"

const uint8_t *talus_hidden_samples(const talus_terrain *terrain)
{
    return terrain->holes.blocks_with_holes > 0
               ? talus_holes_hidden(&terrain->holes, terrain->voids, terrain->void_mode)
               : NULL;
}

talus_hole_view talus_terrain_holes(const talus_terrain *terrain, talus_hole_use use)
{
    if (!terrain || terrain->holes.blocks_with_holes == 0 ||
        (use == TALUS_HOLES_CUT && terrain->void_mode != TALUS_VOIDS_HOLE))
        return (talus_hole_view){0};
    return (talus_hole_view){terrain->holes.words, terrain->holes.stride};
}

talus_hole_share talus_terrain_holes_in(const talus_terrain *terrain, talus_hole_use use,
                                        talus_region cells)
{
    return talus_terrain_holes(terrain, use).words ? talus_holes_in(&terrain->holes, cells)
                                                   : TALUS_NO_HOLES;
}

bool talus_hole_at(const talus_terrain *terrain, talus_hole_use use, double column, double row)
{
    const talus_hole_view view = talus_terrain_holes(terrain, use);
    if (!view.words)
        return false;
    /* The cells that the point touches, also when it was rounded on the way here. */
    const double margins[] = {-TALUS_GRID_TOLERANCE, TALUS_GRID_TOLERANCE};
    for (int k = 0; k < 4; k++)
        if (!talus_cell_is_hole(&view,
                                (int)talus_clamp(column + margins[k % 2], 0, terrain->width - 2),
                                (int)talus_clamp(row + margins[k / 2], 0, terrain->height - 2)))
            return false;
    return true;
}

static bool has_void_corner(const talus_terrain *terrain, double x, double y)
{
    talus_ground_piece piece = {0};
    const talus_cell_point at = talus_ground_locate(terrain, x, y, &piece);
    for (int corner = 0; corner < 4; corner++)
        if (talus_height_is_void(&piece.heights, at.column + corner % 2, at.row + corner / 2))
            return true;
    return false;
}

bool talus_terrain_is_hole(const talus_terrain *terrain, talus_hole_use use, double x, double y)
{
    if (!terrain)
        return false;
    if (terrain->fine && terrain->void_mode == TALUS_VOIDS_HOLE)
        return has_void_corner(terrain, x, y);
    /* An overview knows which voids are large, and its finer ground where they end. */
    return talus_hole_at(terrain, use, talus_column_at(terrain, x), talus_row_at(terrain, y)) &&
           (!terrain->fine || has_void_corner(terrain, x, y));
}
