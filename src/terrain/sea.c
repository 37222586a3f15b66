/* The void mode and the sea. Together they decide the heights of the voids. */
#include "terrain/terrain.h"
#include "util/bits.h"
#include "util/error.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

/* The first set bit from `index` on, or else `count`. */
static size_t next_bit(const uint8_t *bits, size_t count, size_t index)
{
    for (; index < count; index += 32) {
        const uint32_t found = (uint32_t)talus_bits_from(bits, count, index);
        if (found)
            return index + (size_t)__builtin_ctz(found);
    }
    return count;
}

static void forget_fill(talus_terrain *terrain)
{
    free(terrain->saved_fill.voids);
    free(terrain->saved_fill.heights);
    terrain->saved_fill = (talus_saved_fill){0};
}

static bool save_fill(talus_terrain *terrain, talus_error *error)
{
    const size_t count = talus_sample_count(terrain), bytes = talus_bytes_for_bits(count);
    talus_saved_fill *const saved = &terrain->saved_fill;
    saved->voids = talus_allocate(bytes, 1, error);
    saved->heights = talus_allocate(terrain->void_count, sizeof *saved->heights, error);
    if (!saved->voids || !saved->heights) {
        forget_fill(terrain);
        return false;
    }
    memcpy(saved->voids, terrain->voids, bytes);
    float *height = saved->heights;
    for (size_t i = 0; (i = next_bit(saved->voids, count, i)) < count; i++)
        *height++ = terrain->heights[i];
    return true;
}

/* Gives the voids the height that the mode calls for. A sample that an edit has set since the fill
 * was saved is no void, and keeps its height. */
static void set_void_heights(talus_terrain *terrain)
{
    const size_t count = talus_sample_count(terrain);
    const talus_height_view view = talus_terrain_heights(terrain);
    const bool flooded = terrain->void_mode == TALUS_VOIDS_SEA;
    const float *height = terrain->saved_fill.heights;
    for (size_t i = 0; (i = next_bit(terrain->saved_fill.voids, count, i)) < count; i++, height++)
        if (view.voids && talus_bit(view.voids, i))
            terrain->heights[i] = flooded ? (float)terrain->sea.level : *height;
    if (!flooded)
        forget_fill(terrain);
}

static void follow_settings(talus_terrain *terrain)
{
    if (terrain->saved_fill.voids)
        set_void_heights(terrain);
    talus_terrain_changed(terrain, talus_terrain_whole(terrain));
}

bool talus_terrain_set_voids(talus_terrain *terrain, talus_void_mode mode, talus_error *error)
{
    if (!talus_given(terrain, error))
        return false;
    if ((unsigned)mode > TALUS_VOIDS_SEA)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "voids are auto, fill, hole or sea");
    if (mode == terrain->void_mode)
        return true;
    if (mode == TALUS_VOIDS_SEA && terrain->void_count > 0 && !save_fill(terrain, error))
        return false;
    terrain->void_mode = mode;
    if (terrain->holes.words)
        follow_settings(terrain);
    return true;
}

bool talus_terrain_set_sea(talus_terrain *terrain, talus_sea sea, talus_error *error)
{
    if (!talus_given(terrain, error))
        return false;
    if ((unsigned)sea.mode > TALUS_SEA_LEVEL)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the sea is auto, off or at a level");
    if (sea.mode != TALUS_SEA_LEVEL)
        sea.level = 0;
    if (!(fabs(sea.level) <= TALUS_MAX_HEIGHT))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the sea's level must be within %g of 0",
                          TALUS_MAX_HEIGHT);
    if (sea.mode == terrain->sea.mode && sea.level == terrain->sea.level)
        return true;
    terrain->sea = sea;
    follow_settings(terrain);
    return true;
}

talus_void_mode talus_terrain_void_mode(const talus_terrain *terrain)
{
    return terrain ? terrain->void_mode : TALUS_VOIDS_AUTO;
}

talus_sea talus_terrain_sea(const talus_terrain *terrain)
{
    return terrain ? terrain->sea : (talus_sea){0};
}
