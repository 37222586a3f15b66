#include "terrain/tin/domain.h"

#include "platform/simd.h"

/* Up to this, the sample nearest to a sliver's circumcentre is inside its circumcircle, which
 * Delaunay refinement relies on. */
static const double MAX_CELL_ASPECT = 4;

talus_tin_domain talus_tin_domain_of(const talus_terrain *terrain, int tile_columns, int tile_rows,
                                     talus_compute compute)
{
    const double aspect =
        talus_clamp(terrain->cell_x / terrain->cell_y, 1 / MAX_CELL_ASPECT, MAX_CELL_ASPECT);
    return (talus_tin_domain){
        .terrain = terrain,
        .surround = {terrain, talus_terrain_holes(terrain, TALUS_HOLES_CUT), 0, 0},
        .x = {terrain->width - 1, tile_columns},
        .y = {terrain->height - 1, tile_rows},
        .x_weight = aspect,
        .y_weight = 1 / aspect,
        .avx2 = talus_use_avx2(compute)};
}

bool talus_tin_on_outline(const talus_tin_domain *domain, int x, int y)
{
    const talus_tin_surround *const all = &domain->surround;
    x += all->x;
    y += all->y;
    bool hole = false, ground = false;
    for (int row = talus_maxi(y - 1, 0); row <= talus_mini(y, all->terrain->height - 2); row++)
        for (int column = talus_maxi(x - 1, 0); column <= talus_mini(x, all->terrain->width - 2);
             column++)
            *(talus_cell_is_hole(&all->holes, column, row) ? &hole : &ground) = true;
    return hole && ground;
}

bool talus_tin_has_outline(const talus_tin_domain *domain, talus_tin_box box)
{
    const talus_tin_surround *const all = &domain->surround;
    const talus_region cells = {all->x + box.west - 1, all->y + box.north - 1,
                                box.east - box.west + 2, box.south - box.north + 2};
    return talus_terrain_holes_in(all->terrain, TALUS_HOLES_CUT, cells) == TALUS_SOME_HOLES;
}

bool talus_tin_in_hole(const talus_tin_domain *domain, const talus_tin_point corners[3])
{
    const talus_tin_surround *const all = &domain->surround;
    return talus_cell_is_hole(&all->holes,
                              all->x + (corners[0].x + corners[1].x + corners[2].x) / 3,
                              all->y + (corners[0].y + corners[1].y + corners[2].y) / 3);
}
