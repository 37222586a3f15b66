/* Every sample on a rim is made a vertex, by splitting the diamond that has it as its centre. Of
 * two neighbours on a rim, one is the centre of a finest diamond, whose split joins it to the
 * other. So the rim is made of edges, and each triangle lies wholly in a hole or wholly outside.
 *
 * More splits keep the bound on the error, as the errors are nested. */
#include "graphics/roam/cut.h"

#include "util/bits.h"
#include "util/memory.h"

#include <stdlib.h>

static size_t bit_of(const talus_cut *cut, int level, talus_point centre)
{
    return talus_packed_index(&cut->tree->levels[level], centre);
}

static void split_with_ancestors(talus_cut *cut, int level, talus_point centre)
{
    const talus_shape *const shape = &cut->tree->shape;
    if (level < 0 || !talus_diamond_is_valid(shape, level, centre))
        return;
    const size_t bit = bit_of(cut, level, centre);
    if (talus_bit(cut->split, bit))
        return;
    talus_bits_set(cut->split, bit, bit + 1);
    cut->split_count++;
    const talus_point to_apex = talus_point_turn(talus_hypotenuse_end(shape, level, centre));
    split_with_ancestors(cut, level - 1, talus_point_add(centre, to_apex));
    split_with_ancestors(cut, level - 1, talus_point_sub(centre, to_apex));
}

void talus_cut_split(void *user, talus_point centre)
{
    talus_cut *const cut = user;
    const talus_shape *const shape = &cut->tree->shape;
    /* The corners of the root are no diamond's centre. */
    if ((centre.x | centre.y) & ((1 << shape->order) - 1))
        split_with_ancestors(cut, talus_diamond_level(shape, centre), centre);
}

/* Whether a square of samples touches both a hole and ground. */
static bool touches_rim(const talus_cut *cut, talus_point first, int side)
{
    const talus_region cells = {first.x - 1, first.y - 1, side + 1, side + 1};
    return talus_terrain_holes_in(cut->tree->terrain, TALUS_HOLES_CUT, cells) == TALUS_SOME_HOLES;
}

static void split_rim_in_square(talus_cut *cut, talus_point first, int side)
{
    if (!touches_rim(cut, first, side))
        return;
    const int half = side / 2;
    if (half == 0)
        talus_cut_split(cut, first);
    for (int k = 0; half > 0 && k < 4; k++)
        split_rim_in_square(cut, talus_point_add(first, (talus_point){k % 2 * half, k / 2 * half}),
                            half);
}

bool talus_cut_begin(talus_cut *cut, const talus_bintree *tree, talus_error *error)
{
    free(cut->split);
    *cut = (talus_cut){.tree = tree,
                       .holes = talus_terrain_holes(tree->terrain, TALUS_HOLES_CUT),
                       .split = talus_allocate(tree->diamond_count / 8 + 1, 1, error),
                       .triangles = {cut->triangles.items, 0, cut->triangles.capacity}};
    if (cut->split)
        split_rim_in_square(cut, (talus_point){0, 0}, 2 << tree->shape.order);
    return cut->split != NULL;
}

static bool is_in_hole(const talus_cut *cut, const talus_point corners[3])
{
    talus_point sum = {0, 0};
    for (int k = 0; k < 3; k++)
        sum = talus_point_add(sum, talus_point_clamp(&cut->tree->shape, corners[k]));
    return talus_cell_is_hole(&cut->holes, sum.x / 3, sum.y / 3);
}

/* Adds the leaves under the triangle with the hypotenuse from `a` to `b`. */
static void add_leaves(talus_cut *cut, int level, talus_point a, talus_point b, talus_point apex)
{
    const talus_shape *const shape = &cut->tree->shape;
    const talus_point centre = {(a.x + b.x) / 2, (a.y + b.y) / 2};
    talus_triangle triangle;
    if (level < shape->levels && talus_diamond_is_valid(shape, level, centre) &&
        talus_bit(cut->split, bit_of(cut, level, centre))) {
        add_leaves(cut, level + 1, apex, a, centre);
        add_leaves(cut, level + 1, b, apex, centre);
    } else if (talus_triangle_clamp(shape, a, b, apex, &triangle) &&
               !is_in_hole(cut, (talus_point[]){a, b, apex})) {
        cut->triangles.items[cut->triangles.count++] = triangle;
    }
}

bool talus_cut_finish(talus_cut *cut, talus_error *error)
{
    if (!talus_triangles_reserve(&cut->triangles, 2 + 2 * cut->split_count, error))
        return false;
    const int side = 1 << cut->tree->shape.order;
    const talus_point north_west = {0, 0}, south_east = {side, side};
    add_leaves(cut, 0, north_west, south_east, (talus_point){side, 0});
    add_leaves(cut, 0, south_east, north_west, (talus_point){0, side});
    return true;
}

void talus_cut_release(talus_cut *cut)
{
    free(cut->split);
    free(cut->triangles.items);
    *cut = (talus_cut){0};
}
