#include "graphics/sprites.h"

#include "math/random.h"
#include "math/scalar.h"
#include "talus/shading.h"
#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static const double TREE_CELLS = 2;
static const double GENTLE_COSINE = 0.92; /* 23 degrees */

static bool is_same_image(const talus_image *a, const talus_image *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, (size_t)a->width * (size_t)a->height * sizeof *a->pixels) ==
               0;
}

/* Finds or adds the batch that has this image's pixels. */
static bool read_image(sprite_set *set, const char *path, int *index, talus_error *error)
{
    talus_image image = {0};
    if (!(path ? talus_image_load(&image, path, error) : talus_tree_bake(&image, error)))
        return false;
    *index = 0;
    while (*index < set->batch_count && !is_same_image(&set->batches[*index].image, &image))
        ++*index;
    const bool fits =
        *index < MAX_SPRITE_IMAGES && talus_maxi(image.width, image.height) <= MAX_SPRITE_SIDE;
    if (fits && *index == set->batch_count)
        set->batches[set->batch_count++].image = image;
    else
        talus_image_release(&image);
    return fits || talus_fail(error, TALUS_ERROR_LIMIT,
                              "%s: sprites can have %d pictures, of at most %d pixels a side",
                              path ? path : "the tree", MAX_SPRITE_IMAGES, MAX_SPRITE_SIDE);
}

/* Reads a file only if it is new to the set, or has changed. */
static const sprite_origin *origin_for(sprite_set *set, const char *path, talus_error *error)
{
    sprite_origin origin = {0};
    if (path && !talus_path_status(path, &origin.status)) {
        talus_file_fail(path, error);
        return NULL;
    }
    for (size_t i = 0; i < set->origin_count; i++)
        if (talus_file_is_unchanged(&set->origins[i].status, &origin.status))
            return &set->origins[i];
    if (!talus_reserve(&set->origins, &set->origin_capacity, set->origin_count + 1, sizeof origin,
                       error) ||
        !read_image(set, path, &origin.batch, error) ||
        (path && !talus_sources_add(set->sources, path, error)))
        return NULL;
    origin.path = path ? strdup(path) : NULL;
    set->origins[set->origin_count] = origin;
    return &set->origins[set->origin_count++];
}

/* The batch that has this image, with room reserved for `more` sprites. */
static sprite_batch *batch_for(sprite_set *set, const talus_terrain *terrain, const char *path,
                               size_t more, talus_error *error)
{
    if (more > MAX_SPRITES - set->count) {
        talus_error_set(error, TALUS_ERROR_LIMIT, "there can be at most %d sprites", MAX_SPRITES);
        return NULL;
    }
    set->sources = talus_terrain_sources(terrain);
    const sprite_origin *const origin = origin_for(set, path, error);
    if (!origin)
        return NULL;
    sprite_batch *const batch = &set->batches[origin->batch];
    return talus_reserve(&batch->items, &batch->capacity, batch->count + more, sizeof *batch->items,
                         error)
               ? batch
               : NULL;
}

static void append(sprite_set *set, sprite_batch *batch, sprite where)
{
    batch->items[batch->count++] = where;
    set->count++;
    set->revision++;
}

static double tree_size(const talus_terrain *terrain)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    return TREE_CELLS * talus_min(info.cell_x, info.cell_y);
}

bool sprites_add(sprite_set *set, const talus_terrain *terrain, sprite where, const char *path,
                 talus_error *error)
{
    sprite_batch *const batch = batch_for(set, terrain, path, 1, error);
    if (!batch)
        return false;
    where.size = where.size > 0 ? where.size : tree_size(terrain);
    append(set, batch, where);
    return true;
}

static bool can_grow_trees(talus_cover cover, bool only_vegetation)
{
    return cover == TALUS_COVER_VEGETATION || (cover == TALUS_COVER_BARE && !only_vegetation);
}

bool sprites_scatter(sprite_set *set, const talus_surface *surface, size_t count,
                     talus_error *error)
{
    const talus_terrain *const terrain = talus_surface_describe(surface).terrain;
    sprite_batch *const batch = batch_for(set, terrain, NULL, count, error);
    if (!batch)
        return false;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    talus_random random = {set->count};
    const size_t goal = set->count + count;
    /* The first half of the tries accept only vegetation; the rest let a desert have trees too.
     */
    const size_t tries = 60 * count + 5000;
    for (size_t tried = 0; tried < tries && set->count < goal; tried++) {
        const double x = extent.x * talus_random_real(&random, -0.5, 0.5);
        const double y = extent.y * talus_random_real(&random, -0.5, 0.5);
        if (can_grow_trees(talus_surface_cover(surface, x, y), tried < tries / 2) &&
            talus_terrain_normal(terrain, x, y).z >= GENTLE_COSINE)
            append(set, batch,
                   (sprite){x, y, tree_size(terrain) * talus_random_real(&random, 0.7, 1.3)});
    }
    return true;
}

void sprites_clear(sprite_set *set)
{
    for (int i = 0; i < set->batch_count; i++) {
        talus_image_release(&set->batches[i].image);
        free(set->batches[i].items);
    }
    for (size_t i = 0; i < set->origin_count; i++) {
        talus_sources_remove(set->sources, set->origins[i].path);
        free(set->origins[i].path);
    }
    free(set->origins);
    *set = (sprite_set){.revision = set->revision + 1};
}
