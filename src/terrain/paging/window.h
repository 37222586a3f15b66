/* Resident terrains made from parts of a paged one, so that all the code for those serves. */
#ifndef TALUS_TERRAIN_PAGING_WINDOW_H
#define TALUS_TERRAIN_PAGING_WINDOW_H

#include "terrain/paging/patch.h"
#include "terrain/terrain.h"

typedef struct talus_paged_settings {
    double exaggeration;
    talus_sea sea;
    talus_void_mode void_mode;
} talus_paged_settings;

/* Which of the whole's samples a window has: `samples`, of a level. */
typedef struct talus_window_place {
    int level;
    talus_region samples;
    talus_vec2 first, step; /* in columns and rows of level 0: the first sample, and the next */
} talus_window_place;

/* Only what never changes: the size, cells and georeference. Any thread may keep and read it. */
static inline talus_terrain talus_terrain_header(const talus_terrain *terrain)
{
    return (talus_terrain){.width = terrain->width,
                           .height = terrain->height,
                           .cell_x = terrain->cell_x,
                           .cell_y = terrain->cell_y,
                           .exaggeration = 1,
                           .compute = terrain->compute,
                           .georeference = terrain->georeference};
}

/* With the level's own cells. */
talus_window_place talus_window_on_level(int level, talus_region samples);

/* With cells that make its last column and row end where they truly do. */
talus_window_place talus_window_fitted(talus_last_sample last, int level, talus_region samples);

/* Where the window's origin lies in the world of `whole`, which needs no heights. */
talus_vec2 talus_window_centre(const talus_terrain *whole, const talus_window_place *place);

/* A terrain with its georeference, whose heights and voids are to be filled in. */
talus_terrain *talus_window_begin(const talus_terrain *whole, const talus_window_place *place,
                                  talus_error *error);

/* Returns the window, or destroys it and returns NULL. It may be NULL already. */
talus_terrain *talus_window_finish(talus_terrain *window, const talus_terrain *whole,
                                   const talus_window_place *place, talus_paged_settings settings,
                                   talus_error *error);

/* Both steps, from a patch of that level. */
talus_terrain *talus_window_of_patch(const talus_terrain *whole, const talus_window_place *place,
                                     const talus_patch *patch, talus_paged_settings settings,
                                     talus_error *error);

/* Gives a sample's height, and returns whether the cells round it are holes. */
typedef bool talus_window_sampler(const void *user, int column, int row, float *height);

/* A window that need not lie on a level. The settings' void mode is not used. */
talus_terrain *talus_window_sampled(const talus_terrain *whole, const talus_window_place *place,
                                    talus_paged_settings settings, talus_window_sampler *sample,
                                    const void *user, talus_error *error);

/* A whole level, resampled so that its corners are the terrain's. `with_whole_range` moves its
 * lowest and highest samples to the ends of the whole's range. */
talus_terrain *talus_window_of_level(const talus_terrain *whole, const talus_patch *level,
                                     talus_paged_settings settings, bool with_whole_range,
                                     talus_error *error);

#endif
