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

bool talus_diamond_half(const talus_shape *shape, talus_point centre, talus_point arm,
                        talus_triangle *triangle)
{
    return talus_triangle_clamp(shape, talus_point_sub(centre, arm), talus_point_add(centre, arm),
                                talus_point_add(centre, talus_point_turn(arm)), triangle);
}

bool talus_diamond_quarter(const talus_shape *shape, talus_point centre, talus_point corner,
                           talus_triangle *triangle)
{
    return talus_triangle_clamp(shape, talus_point_add(centre, corner),
                                talus_point_add(centre, talus_point_turn(corner)), centre,
                                triangle);
}

int talus_diamond_gain(const talus_shape *shape, int level, talus_point centre)
{
    if (talus_is_inland(shape, centre, talus_level_half(shape, level)))
        return 2;
    int gain = 0;
    talus_triangle unused;
    talus_point corner = talus_diamond_arm(shape, level, centre);
    for (int k = 0; k < TALUS_RING; k++, corner = talus_point_turn(corner)) {
        gain += talus_diamond_quarter(shape, centre, corner, &unused);
        gain -= k % 2 == 0 && talus_diamond_half(shape, centre, corner, &unused);
    }
    return gain;
}
