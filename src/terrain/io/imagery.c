#include "terrain/io/imagery.h"

#include "terrain/io/raster.h"
#include "terrain/io/resample_image.h"
#include "terrain/paging/window.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct imagery {
    talus_terrain whole; /* it has no heights */
    talus_compute compute;
    talus_image_survey survey;
    talus_tiles tiles;
    talus_image decoded; /* in place of the tiles, if GDAL does not read the image */
    talus_box edges;     /* in the world, of an image that is not placed by its coordinates */
} imagery;

static bool read_stretched(const imagery *all, talus_loader *loader, const talus_drape *part)
{
    const talus_vec2 size = all->survey.size;
    const talus_box edges = all->edges;
    const talus_vec2 pixel = {(edges.east - edges.west) / size.x,
                              (edges.north - edges.south) / size.y};
    const int west = (int)talus_clamp((part->west - edges.west) / pixel.x - 1, 0, size.x - 1);
    const int east = (int)talus_clamp((part->east - edges.west) / pixel.x + 2, west + 1, size.x);
    const int north = (int)talus_clamp((edges.north - part->north) / pixel.y - 1, 0, size.y - 1);
    const int south =
        (int)talus_clamp((edges.north - part->south) / pixel.y + 2, north + 1, size.y);
    talus_image image = {0};
    const bool read = talus_raster_read_pixels(
        loader, &all->tiles.items[0], (talus_region){west, north, east - west, south - north},
        2 * talus_maxi(part->image.width, part->image.height), &image);
    if (read)
        talus_image_resample(part, image,
                             (talus_box){edges.west + west * pixel.x, edges.west + east * pixel.x,
                                         edges.north - south * pixel.y,
                                         edges.north - north * pixel.y},
                             all->compute);
    talus_image_release(&image);
    return read;
}

/* The part is made a terrain of one cell, over which only the tiles that reach it are draped. */
static bool read_placed(const imagery *all, talus_loader *loader, const talus_drape *part)
{
    const talus_terrain *const whole = &all->whole;
    const talus_box box = {talus_column_at(whole, part->west), talus_column_at(whole, part->east),
                           talus_row_at(whole, part->north), talus_row_at(whole, part->south)};
    const talus_window_place place = {.samples = {0, 0, 2, 2},
                                      .first = {box.west, box.south},
                                      .step = {box.east - box.west, box.north - box.south}};
    talus_terrain *const cell = talus_window_begin(whole, &place, loader->error);
    bool read = cell != NULL;
    for (size_t i = 0; read && i < all->tiles.count; i++)
        if (talus_box_overlaps(all->tiles.items[i].covers, box))
            read = talus_raster_paint(loader, &all->tiles.items[i], cell, all->survey.stretch,
                                      part->image);
    talus_terrain_destroy(cell);
    return read;
}

static bool read_part(void *user, const talus_drape *part, talus_error *error)
{
    const imagery *const all = user;
    if (all->decoded.pixels) {
        talus_image_resample(part, all->decoded, all->edges, all->compute);
        return true;
    }
    const talus_load_desc desc = {.path = all->tiles.items[0].path, .compute = all->compute};
    talus_loader loader = {.desc = &desc, .error = error, .image_only = true};
    const bool read =
        (all->survey.by_coordinates ? read_placed : read_stretched)(all, &loader, part);
    if (!read)
        talus_loader_name_error(&loader);
    return read;
}

static void release(void *user)
{
    imagery *const all = user;
    talus_tiles_release(&all->tiles);
    talus_image_release(&all->decoded);
    free(all);
}

/* As a surface lays it: an image with a pixel for each sample has its pixels' centres on them. */
static talus_box edges_over(const talus_terrain *terrain, talus_vec2 size)
{
    const double x = (terrain->width - (size.x != terrain->width)) * terrain->cell_x / 2;
    const double y = (terrain->height - (size.y != terrain->height)) * terrain->cell_y / 2;
    return (talus_box){-x, x, -y, y};
}

/* Keeps the decoded image, and leaves one in the drape that is halved until it fits. */
static bool keep_decoded(imagery *all, talus_drape *drape, int max_side, talus_error *error)
{
    const talus_image image = drape->image;
    int reduction = 2;
    while ((talus_maxi(image.width, image.height) - 1) / reduction >= max_side)
        reduction *= 2;
    const talus_box edges = all->edges;
    talus_drape reduced = {{0}, edges.west, edges.east, edges.south, edges.north};
    if (!talus_image_allocate(&reduced.image, (image.width - 1) / reduction + 1,
                              (image.height - 1) / reduction + 1, error))
        return false;
    talus_image_resample(&reduced, image, edges, all->compute);
    all->decoded = image;
    *drape = reduced;
    return true;
}

bool talus_imagery_open(talus_image_source *source, talus_drape *drape, talus_tiles *tiles,
                        const talus_image_survey *survey, const talus_drape_desc *desc,
                        talus_error *error)
{
    const talus_vec3 extent = talus_terrain_extent(desc->terrain);
    const talus_image image = drape->image;
    const bool decoded = survey->size.x == 0;
    const talus_vec2 size = decoded ? (talus_vec2){image.width, image.height} : survey->size;
    const double pixel = sqrt(extent.x / size.x * extent.y / size.y);
    const double area = drape->east > drape->west
                            ? (drape->east - drape->west) * (drape->north - drape->south)
                            : extent.x * extent.y;
    /* A surface puts a border round an image that does not cover it, which may pass `max_side`. */
    if (talus_maxi(image.width, image.height) + 2 * survey->by_coordinates <= desc->max_side &&
        sqrt(area / image.width / image.height) < 1.1 * pixel)
        return true;
    imagery *const all = talus_allocate(1, sizeof *all, error);
    if (!all)
        return false;
    *all = (imagery){talus_terrain_header(desc->terrain), desc->terrain->compute, *survey,
                     .edges = edges_over(desc->terrain, decoded ? size : (talus_vec2){0})};
    if (decoded && !keep_decoded(all, drape, desc->max_side, error)) {
        free(all);
        return false;
    }
    all->tiles = *tiles;
    *tiles = (talus_tiles){0};
    *source = (talus_image_source){sizeof *source, pixel, read_part, release, all};
    return true;
}
