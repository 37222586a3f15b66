#include "graphics/roam/bintree.h"

void talus_bintree_lay_out(talus_bintree *tree)
{
    talus_shape *const shape = &tree->shape;
    shape->last = (talus_point){tree->terrain->width - 1, tree->terrain->height - 1};
    while (1 << shape->order < talus_maxi(shape->last.x, shape->last.y))
        shape->order++;
    shape->levels = 2 * shape->order;
    for (int level = 0; level < shape->levels; level++) {
        const int radius = talus_level_radius(shape, level),
                  shift = talus_level_shift(shape, level);
        const bool axis_aligned = talus_level_is_axis_aligned(level);
        const int overhang = axis_aligned ? -1 : radius - 1;
        talus_level_layout *const layout = &tree->levels[level];
        layout->first = tree->diamond_count;
        layout->column_shift = shift;
        layout->row_shift = axis_aligned ? shift : shift - 1;
        layout->columns = ((shape->last.x + overhang) >> layout->column_shift) + 1;
        layout->rows = ((shape->last.y + overhang) >> layout->row_shift) + 1;
        tree->diamond_count += (size_t)layout->columns * (size_t)layout->rows;
    }
}

talus_bounds talus_finest_bounds_anywhere(const talus_bintree *tree, talus_point centre)
{
    const talus_shape *const shape = &tree->shape;
    const talus_height_view *const heights = &tree->heights;
    const talus_point to_end = talus_hypotenuse_end(shape, shape->levels - 1, centre);
    if (talus_is_interior(shape, centre, 1)) {
        const ptrdiff_t south = (ptrdiff_t)heights->stride;
        return talus_up_to_water(
            talus_finest_bounds(talus_heights_from(heights, centre.x, centre.y),
                                to_end.x ? 1 : south, to_end.x ? south : 1),
            tree->water_level);
    }
    const talus_point across = talus_point_turn(to_end), end = talus_point_add(centre, to_end);
    const talus_point points[] = {talus_point_sub(centre, across), talus_point_sub(centre, to_end),
                                  centre, end, talus_point_add(centre, across)};
    float samples[5];
    for (int k = 0; k < 5; k++) {
        const talus_point at = talus_point_clamp(shape, points[k]);
        samples[k] = talus_height_at(heights, at.x, at.y);
    }
    talus_bounds bounds = talus_finest_bounds(&samples[2], 1, 2);
    /* If an end of the hypotenuse is clamped onto the centre, the centre is a vertex already. */
    if (end.x > shape->last.x || end.y > shape->last.y)
        bounds.error = 0;
    return talus_up_to_water(bounds, tree->water_level);
}

bool talus_bintree_is_behind(const talus_bintree *tree)
{
    if (!tree->paged)
        return tree->revision != tree->terrain->changes.revision;
    const float flood = talus_paged_flood(tree->paged);
    return tree->water_level != talus_water_level(tree->terrain) ||
           (tree->flood != flood && !(isnan(tree->flood) && isnan(flood)));
}

int talus_bintree_levels(const talus_bintree *tree)
{
    return tree ? tree->shape.levels : 0;
}
