#include "support/mirror.h"

#include "support/support.h"

static int mirror(int index, int count)
{
    return count - 1 - abs(index % (2 * (count - 1)) - (count - 1));
}

talus_terrain *mirror_out(const talus_terrain *small, int side)
{
    talus_error error;
    talus_terrain *const large = talus_terrain_begin(side, side, &error);
    require(large, "%s", error.message);
    large->cell_x = small->cell_x;
    large->cell_y = small->cell_y;
    const talus_height_view source = talus_terrain_heights(small);
    /* Written in place, as a second copy would count in the peak memory. */
    for (int row = 0; row < side; row++)
        for (int column = 0; column < side; column++)
            large->heights[talus_sample_number(large, column, row)] =
                talus_height_at(&source, mirror(column, small->width), mirror(row, small->height));
    require(talus_terrain_finish(large, (talus_compute){0}, &error), "%s", error.message);
    return large;
}
