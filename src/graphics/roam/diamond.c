#include "graphics/roam/diamond.h"

bool talus_triangle_clamp(const talus_shape *shape, talus_point a, talus_point b, talus_point apex,
                          talus_triangle *triangle)
{
    a = talus_point_clamp(shape, a);
    b = talus_point_clamp(shape, b);
    apex = talus_point_clamp(shape, apex);
    *triangle = (talus_triangle){{talus_point_number(shape, a), talus_point_number(shape, b),
                                  talus_point_number(shape, apex)}};
    return (int64_t)(b.x - a.x) * (apex.y - a.y) != (int64_t)(b.y - a.y) * (apex.x - a.x);
}

bool talus_diamond_half(const talus_shape *shape, talus_point centre, talus_point to_end,
                        talus_triangle *triangle)
{
    return talus_triangle_clamp(shape, talus_point_sub(centre, to_end),
                                talus_point_add(centre, to_end),
                                talus_point_add(centre, talus_point_turn(to_end)), triangle);
}

bool talus_diamond_quarter(const talus_shape *shape, talus_point centre, talus_point corner,
                           talus_triangle *triangle)
{
    return talus_triangle_clamp(shape, talus_point_add(centre, corner),
                                talus_point_add(centre, talus_point_turn(corner)), centre,
                                triangle);
}

int talus_diamond_split_cost(const talus_shape *shape, int level, talus_point centre)
{
    if (talus_is_interior(shape, centre, talus_level_radius(shape, level)))
        return 2;
    int cost = 0;
    talus_triangle unused;
    talus_point corner = talus_hypotenuse_end(shape, level, centre);
    for (int k = 0; k < TALUS_CHILDREN; k++, corner = talus_point_turn(corner)) {
        cost += talus_diamond_quarter(shape, centre, corner, &unused);
        cost -= k % 2 == 0 && talus_diamond_half(shape, centre, corner, &unused);
    }
    return cost;
}
