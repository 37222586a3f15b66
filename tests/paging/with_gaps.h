#ifndef TALUS_TESTS_PAGING_WITH_GAPS_H
#define TALUS_TESTS_PAGING_WITH_GAPS_H

#include "support/support.h"

#include "terrain/paging/patch.h"
#include "terrain/voids.h"

/* Random ground with lone voids, a lake of them and an empty corner. */
static inline talus_terrain *terrain_with_gaps(talus_random *random, int width, int height)
{
    talus_terrain *const full = random_terrain(random, width, height);
    talus_terrain *const terrain = talus_terrain_begin(width, height, NULL);
    terrain->cell_x = full->cell_x;
    terrain->cell_y = full->cell_y;
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++) {
            const bool is_void = (column * 7 + row * 13) % 997 == 0 ||
                                 hypot(column - 128, row - 120) < 30 ||
                                 (column > width - 150 && row > height - 150);
            terrain->heights[talus_sample_number(terrain, column, row)] =
                is_void ? NAN : talus_sample(full, column, row);
        }
    talus_terrain_destroy(full);
    assert_true(talus_voids_fill(terrain, (talus_compute){0}, (talus_progress){0}, NULL));
    assert_true(talus_terrain_finish(terrain, (talus_compute){0}, NULL));
    return terrain;
}

#endif
