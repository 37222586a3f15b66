#include "graphics/sprites.h"

#include "math/random.h"
#include "math/scalar.h"
#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static const double DEFAULT_CELLS = 2, TREE_METRES = 18;
static const double GROVE_TREES = 30;     /* on average */
static const double GENTLE_COSINE = 0.92; /* 23 degrees */

static bool is_same_image(const talus_image *a, const talus_image *b)
{
    return a->width == b->width && a->height == b->height &&
           memcmp(a->pixels, b->pixels, (size_t)a->width * (size_t)a->height * sizeof *a->pixels) ==
               0;
}

/* Finds or adds the batch that has this image's pixels. */
static bool read_image(sprite_set *set, const char *path, sprite_origin *origin, talus_error *error)
{
    int *const index = &origin->batch;
    talus_image image = {0};
    if (!(path ? talus_image_load(&image, path, error)
               : talus_tree_bake_species(&image, origin->species, error)))
        return false;
    *index = 0;
    while (*index < set->batch_count && !is_same_image(&set->batches[*index].image, &image))
        ++*index;
    const bool fits =
        *index < MAX_SPRITE_IMAGES && talus_maxi(image.width, image.height) <= MAX_SPRITE_SIDE;
    if (fits && *index == set->batch_count)
        set->batches[set->batch_count++] = (sprite_batch){.image = image, .tree = !path};
    else
        talus_image_release(&image);
    return fits || talus_fail(error, TALUS_ERROR_LIMIT,
                              "%s: sprites can have %d pictures, of at most %d pixels a side",
                              path ? path : "the tree", MAX_SPRITE_IMAGES, MAX_SPRITE_SIDE);
}

/* Reads a file only if it is new to the set, or has changed. */
static const sprite_origin *origin_for(sprite_set *set, const char *path,
                                       talus_tree_species species, talus_error *error)
{
    sprite_origin origin = {.species = species};
    if (path && !talus_path_status(path, &origin.status)) {
        talus_file_fail(path, error);
        return NULL;
    }
    for (size_t i = 0; i < set->origin_count; i++)
        if (set->origins[i].species == species &&
            talus_file_is_unchanged(&set->origins[i].status, &origin.status))
            return &set->origins[i];
    if (!talus_reserve(&set->origins, &set->origin_capacity, set->origin_count + 1, sizeof origin,
                       error) ||
        !read_image(set, path, &origin, error) ||
        (path && !talus_sources_add(set->sources, path, error)))
        return NULL;
    origin.path = path ? strdup(path) : NULL;
    set->origins[set->origin_count] = origin;
    return &set->origins[set->origin_count++];
}

/* The batch that has this file or else this tree, with room reserved for `more` sprites. */
static sprite_batch *batch_for(sprite_set *set, const talus_terrain *terrain, const char *path,
                               talus_tree_species species, size_t more, talus_error *error)
{
    if (more > MAX_SPRITES - set->count) {
        talus_error_set(error, TALUS_ERROR_LIMIT, "there can be at most %d sprites", MAX_SPRITES);
        return NULL;
    }
    set->sources = talus_terrain_sources(terrain);
    const sprite_origin *const origin = origin_for(set, path, species, error);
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

static double default_size(const talus_terrain *terrain, bool tree)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    return tree && talus_terrain_has_units(terrain)
               ? TREE_METRES
               : DEFAULT_CELLS * talus_min(info.cell_x, info.cell_y);
}

bool sprites_add(sprite_set *set, const talus_terrain *terrain, sprite where, const char *path,
                 talus_error *error)
{
    sprite_batch *const batch = batch_for(set, terrain, path, TALUS_TREE_SPRUCE, 1, error);
    if (!batch)
        return false;
    where.size = where.size > 0 ? where.size : default_size(terrain, !path);
    append(set, batch, where);
    return true;
}

static bool can_grow_trees(talus_cover cover, bool only_vegetation)
{
    return cover == TALUS_COVER_VEGETATION || (cover == TALUS_COVER_BARE && !only_vegetation);
}

/* Beeches keep to the lowest third of the terrain's heights. */
static double beech_share(const talus_terrain *terrain, double x, double y)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    const double above = talus_terrain_elevation(terrain, x, y) - info.min;
    return 0.7 - 2 * above / talus_max(info.max - info.min, 1e-30);
}

bool sprites_scatter(sprite_set *set, const talus_surface *surface, size_t count,
                     talus_error *error)
{
    const talus_terrain *const terrain = talus_surface_describe(surface).terrain;
    sprite_batch *const spruces = batch_for(set, terrain, NULL, TALUS_TREE_SPRUCE, count, error);
    sprite_batch *const beeches =
        spruces ? batch_for(set, terrain, NULL, TALUS_TREE_BEECH, count, error) : NULL;
    if (!beeches)
        return false;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double height = default_size(terrain, true);
    talus_random random = {set->count};
    const size_t goal = set->count + count;
    /* A grove is a random walk, which ends by chance or where no tree can grow. */
    sprite at = {0};
    bool in_grove = false;
    /* The first half of the tries accept only vegetation; the rest let a desert have trees too. */
    const size_t tries = 60 * count + 5000;
    for (size_t tried = 0; tried < tries && set->count < goal; tried++) {
        const double u = talus_random_real(&random, -0.5, 0.5);
        const double v = talus_random_real(&random, -0.5, 0.5);
        at.x = in_grove ? at.x + 3 * height * u : extent.x * u;
        at.y = in_grove ? at.y + 3 * height * v : extent.y * v;
        in_grove = can_grow_trees(talus_surface_cover(surface, at.x, at.y), tried < tries / 2) &&
                   talus_terrain_normal(terrain, at.x, at.y).z >= GENTLE_COSINE;
        if (!in_grove)
            continue;
        const bool beech = talus_random_real(&random, 0, 1) < beech_share(terrain, at.x, at.y);
        at.size = height * talus_random_real(&random, 0.55, beech ? 1.1 : 1.4);
        append(set, beech ? beeches : spruces, at);
        in_grove = talus_random_real(&random, 0, GROVE_TREES) > 1;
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
