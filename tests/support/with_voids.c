#include "support/with_voids.h"

#include "terrain/voids.h"

#include <string.h>

static talus_terrain *unfinished_copy(const talus_terrain *terrain)
{
    talus_terrain *const copy = talus_terrain_begin(terrain->width, terrain->height, NULL);
    require(copy, "no memory");
    memcpy(copy->heights, terrain->heights, talus_sample_count(terrain) * sizeof(float));
    copy->cell_x = terrain->cell_x;
    copy->cell_y = terrain->cell_y;
    return copy;
}

/* Sets a region's heights to those of `from`, or to NaN if that is NULL. */
static void set_region(talus_terrain *terrain, talus_region region, const talus_terrain *from)
{
    region = talus_region_grow(region, 0, talus_terrain_whole(terrain));
    for (int row = region.row; row < region.row + region.height; row++)
        for (int column = region.column; column < region.column + region.width; column++)
            terrain->heights[talus_sample_number(terrain, column, row)] =
                from ? talus_sample(from, column, row) : NAN;
}

static talus_terrain *finish(talus_terrain *copy, talus_terrain *original)
{
    talus_terrain_destroy(original);
    assert_true(talus_voids_fill(copy, (talus_compute){0}, (talus_progress){0}, NULL));
    assert_true(talus_terrain_finish(copy, (talus_compute){0}, NULL));
    return copy;
}

talus_terrain *with_voids(talus_terrain *terrain, const talus_region *regions, int count)
{
    talus_terrain *const copy = unfinished_copy(terrain);
    for (int i = 0; i < count; i++)
        set_region(copy, regions[i], NULL);
    return finish(copy, terrain);
}

static talus_region random_region(talus_random *random, const talus_terrain *terrain, int width,
                                  int height)
{
    const int column = talus_random_int(random, 0, terrain->width - width);
    return (talus_region){column, talus_random_int(random, 0, terrain->height - height), width,
                          height};
}

talus_terrain *random_terrain_with_voids(talus_random *random, int width, int height)
{
    talus_terrain *const terrain = random_terrain(random, width, height);
    talus_terrain *const copy = unfinished_copy(terrain);
    for (int i = 0; i < 3; i++) {
        const int across = talus_random_int(random, 2, width / 2);
        const talus_region area =
            random_region(random, terrain, across, talus_random_int(random, 2, height / 2));
        set_region(copy, area, NULL);
        set_region(copy, talus_region_grow(area, -3, area), terrain);
    }
    for (int pairs = talus_random_int(random, 0, 6); pairs > 0; pairs--) {
        const talus_region area = random_region(random, terrain, 3, 3);
        set_region(copy, (talus_region){area.column + pairs % 2 * 2, area.row, 1, 1}, NULL);
        set_region(copy, (talus_region){area.column + 2 - pairs % 2 * 2, area.row + 2, 1, 1}, NULL);
    }
    set_region(copy, random_region(random, terrain, 2, 2), terrain); /* at least one real cell */
    return finish(copy, terrain);
}

bool has_void_corner(const talus_terrain *terrain, int column, int row)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    bool found = false;
    for (int corner = 0; corner < 4; corner++)
        found |= talus_height_is_void(&view, column + corner % 2, row + corner / 2);
    return found;
}
