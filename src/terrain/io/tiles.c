#include "terrain/io/tiles.h"

#include "math/scalar.h"
#include "terrain/io/foreign.h"
#include "util/bits.h"
#include "util/file.h"

#include <stdlib.h>
#include <string.h>

void talus_tile_release(talus_mosaic_tile *tile)
{
    free(tile->path);
    free(tile->member);
    free(tile->grid.crs);
    free(tile->notes);
    talus_terrain_destroy(tile->terrain);
    *tile = (talus_mosaic_tile){0};
}

void talus_tiles_release(talus_tiles *tiles)
{
    for (size_t i = 0; i < tiles->count; i++)
        talus_tile_release(&tiles->items[i]);
    free(tiles->items);
}

const char *talus_tile_name(const talus_mosaic_tile *tile, char *name, size_t size)
{
    snprintf(name, size, "%s%s%s", tile->path, tile->member ? "/" : "",
             tile->member ? tile->member : "");
    return name;
}

bool talus_tile_blame(const talus_mosaic_tile *tile, talus_loader *loader)
{
    char name[sizeof loader->error->message];
    talus_error_prefix(loader->error, talus_tile_name(tile, name, sizeof name));
    loader->error_has_name = true;
    return false;
}

talus_region talus_tile_window(const talus_mosaic_tile *tile, talus_region part)
{
    if (!tile->windowed)
        return (talus_region){0, 0, tile->grid.width, tile->grid.height};
    part.width = talus_maxi(part.width, 2);
    part.height = talus_maxi(part.height, 2);
    part.column = talus_maxi(talus_mini(part.column, tile->grid.width - part.width), 0);
    part.row = talus_maxi(talus_mini(part.row, tile->grid.height - part.height), 0);
    return part;
}

void talus_tile_mark_voids(const talus_terrain *terrain, const talus_loader *loader)
{
    const size_t count = talus_sample_count(terrain);
    for (size_t i = 0; terrain->voids && i < count; i++)
        terrain->heights[i] = talus_bit(terrain->voids, i) ? NAN : terrain->heights[i];
    talus_loader_mark_nodata(loader, terrain->heights, count);
}

void talus_tile_paste(const talus_mosaic_tile *tile, const talus_loader *whole,
                      const float *restrict from, float *restrict to, int count)
{
    const double scale = tile->scale / whole->scale;
    const double offset = (tile->offset - whole->offset) / whole->scale;
    if (scale == 1 && offset == 0)
        for (int i = 0; i < count; i++)
            to[i] = isnan(from[i]) ? to[i] : from[i];
    else
        for (int i = 0; i < count; i++)
            to[i] = isnan(from[i]) ? to[i] : (float)(from[i] * scale + offset);
}

static bool open_file(talus_loader *loader)
{
    const char *const path = loader->desc->path;
    loader->stream = talus_file_open(path, &loader->size, loader->error);
    loader->error_has_name = !loader->stream;
    return loader->stream && talus_loader_add_part(loader, path);
}

static bool close_file(talus_loader *loader, bool succeeded)
{
    if (!loader->stream)
        return false;
    if (!succeeded && !loader->terrain && !loader->member)
        talus_explain_foreign(loader);
    fclose(loader->stream);
    loader->stream = NULL;
    return succeeded;
}

bool talus_tile_read_alone(const talus_mosaic_tile *tile, talus_loader *loader, talus_reader *read)
{
    const talus_load_desc *const whole = loader->desc;
    talus_load_desc desc = *whole;
    desc.path = tile->path;
    loader->desc = &desc;
    loader->member = tile->member;
    const bool succeeded = close_file(loader, open_file(loader) && read(loader));
    loader->desc = whole;
    return succeeded || (!loader->error_has_name && talus_tile_blame(tile, loader));
}

static void keep_note(void *user, bool warning, const char *text)
{
    talus_tile_load *const load = user;
    const size_t length = strlen(load->notes);
    if (length + strlen(text) + 2 < sizeof load->notes)
        snprintf(load->notes + length, sizeof load->notes - length, "%c%s\n", warning ? '!' : ' ',
                 text);
}

static bool report(void *user, double fraction)
{
    const talus_tile_load *const load = user;
    return load->from == load->to ||
           talus_loader_report(load->whole, load->from + (load->to - load->from) * fraction);
}

void talus_tile_load_prepare(talus_tile_load *load, const talus_mosaic_tile *tile,
                             const talus_loader *whole, double from, double to)
{
    *load = (talus_tile_load){.desc = *whole->desc, .whole = whole, .from = from, .to = to};
    load->desc.path = tile->path;
    load->desc.notes = (talus_notes){keep_note, load};
    load->desc.progress = (talus_progress){report, load};
    load->loader = (talus_loader){.desc = &load->desc,
                                  .options = whole->options,
                                  .error = &load->error,
                                  .parts = whole->parts,
                                  .scale = 1,
                                  .image_only = whole->image_only,
                                  .is_tile = true,
                                  .member = tile->member};
}

bool talus_tile_load_begin(talus_tile_load *load, const talus_mosaic_tile *tile,
                           const talus_loader *whole, double from, double to)
{
    talus_tile_load_prepare(load, tile, whole, from, to);
    return open_file(&load->loader);
}

bool talus_tile_load_end(talus_tile_load *load, bool succeeded)
{
    return close_file(&load->loader, succeeded);
}

bool talus_tile_load_fail(const talus_tile_load *load, const talus_mosaic_tile *tile,
                          talus_loader *whole)
{
    if (whole->error)
        *whole->error = load->error;
    whole->error_has_name = load->loader.error_has_name;
    return !whole->error_has_name && talus_tile_blame(tile, whole);
}
