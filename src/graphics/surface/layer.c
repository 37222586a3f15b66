#include "graphics/surface/layer.h"

#include "util/memory.h"

#include <stdlib.h>

talus_layer talus_layer_of(const talus_surface *surface, talus_window_place place)
{
    const talus_surface_info info = talus_surface_describe(surface);
    return (talus_layer){.place = place,
                         .heights = talus_terrain_heights(surface->terrain).samples,
                         .holes = talus_terrain_holes(surface->terrain, TALUS_HOLES_DRAWN),
                         .light = info.light,
                         .albedo = info.albedo};
}

/* The texels under `part`, placed over its samples. */
static bool copy_map(talus_surface_map *copy, const talus_surface_map *map,
                     const talus_window_place *part, talus_error *error)
{
    const talus_region all = {0, 0, map->image.width, map->image.height};
    const double scale_u = map->scale_u * part->step.x, scale_v = map->scale_v * part->step.y;
    const double u = part->first.x * map->scale_u + map->offset_u;
    const double v = part->first.y * map->scale_v + map->offset_v;
    talus_region texels = {(int)talus_clamp(u - 1, 0, all.width - 1),
                           (int)talus_clamp(v - 1, 0, all.height - 1), 0, 0};
    texels.width =
        (int)talus_clamp(u + scale_u * part->samples.width + 2, 1, all.width) - texels.column;
    texels.height =
        (int)talus_clamp(v + scale_v * part->samples.height + 2, 1, all.height) - texels.row;
    *copy = (talus_surface_map){{0}, scale_u, u - texels.column, scale_v, v - texels.row};
    if (!talus_image_allocate(&copy->image, texels.width, texels.height, error))
        return false;
    talus_region_copy(copy->image.pixels, texels, map->image.pixels, all, sizeof(talus_rgba));
    return true;
}

static bool copy_ground(talus_layer *layer, const talus_terrain *terrain,
                        const talus_window_place *part, talus_error *error)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    const talus_hole_view holes = talus_terrain_holes(terrain, TALUS_HOLES_DRAWN);
    const size_t width = (size_t)part->samples.width, stride = (width + 31) / 32;
    float *const heights = talus_allocate(talus_region_size(part->samples), sizeof(float), error);
    uint32_t *const words =
        holes.words ? talus_allocate(stride * (size_t)part->samples.height, sizeof *words, error)
                    : NULL;
    layer->heights = layer->copied_heights = heights;
    layer->copied_holes = words;
    layer->holes = (talus_hole_view){words, stride};
    if (!heights || (holes.words && !words))
        return false;
    const int west = (int)part->first.x, north = (int)part->first.y, step = (int)part->step.x;
    for (size_t j = 0; j < (size_t)part->samples.height; j++) {
        const int row = talus_mini(north + (int)j * step, terrain->height - 1);
        for (size_t i = 0; i < width; i++) {
            const int column = talus_mini(west + (int)i * step, terrain->width - 1);
            heights[j * width + i] = talus_height_at(&view, column, row);
            if (words && talus_cell_is_hole(&holes, talus_mini(column, terrain->width - 2),
                                            talus_mini(row, terrain->height - 2)))
                words[j * stride + i / 32] |= 1U << i % 32;
        }
    }
    return true;
}

bool talus_layer_copy(talus_layer *layer, const talus_surface *surface, talus_window_place part,
                      talus_vec2 cells, talus_error *error)
{
    *layer = (talus_layer){.place = part};
    layer->place.first = (talus_vec2){part.first.x * cells.x, part.first.y * cells.y};
    layer->place.step = (talus_vec2){part.step.x * cells.x, part.step.y * cells.y};
    const talus_surface_info info = talus_surface_describe(surface);
    return copy_ground(layer, surface->terrain, &part, error) &&
           copy_map(&layer->light, &info.light, &part, error) &&
           copy_map(&layer->albedo, &info.albedo, &part, error);
}

void talus_layer_release(talus_layer *layer)
{
    free(layer->copied_heights);
    free(layer->copied_holes);
    talus_image_release(&layer->light.image);
    talus_image_release(&layer->albedo.image);
    *layer = (talus_layer){0};
}

static int cell_of(double position, int samples)
{
    return (int)talus_clamp(position, 0, samples - 2);
}

float talus_layer_height(const talus_layer *layer, talus_vec2 at)
{
    const talus_region size = layer->place.samples;
    const int column = cell_of(at.x, size.width), row = cell_of(at.y, size.height);
    const float u = talus_clampf((float)(at.x - column), 0, 1);
    const float v = talus_clampf((float)(at.y - row), 0, 1);
    const float *const north = layer->heights + (size_t)row * (size_t)size.width + column;
    const float *const south = north + size.width;
    return talus_mixf(talus_mixf(north[0], north[1], u), talus_mixf(south[0], south[1], u), v);
}

bool talus_layer_is_hole(const talus_layer *layer, talus_vec2 at)
{
    return talus_cell_is_hole(&layer->holes, cell_of(at.x, layer->place.samples.width),
                              cell_of(at.y, layer->place.samples.height));
}

static bool holds(const talus_layer *layer, talus_vec2 at)
{
    return at.x >= 0 && at.y >= 0 && at.x <= layer->place.samples.width - 1 &&
           at.y <= layer->place.samples.height - 1;
}

/* Marches towards the sun a cell at a time, through each layer in turn, until even the highest
 * ground could add nothing. */
talus_range talus_surroundings_shadow(const talus_surroundings *around, talus_vec2 point,
                                      talus_vec2 to_sun, talus_range drop)
{
    talus_range shadow = {-1e30F, -1e30F};
    float distance = 0;
    for (const talus_layer *layer = around->layers; layer < around->layers + around->count;
         layer++) {
        const float stride = (float)(layer->place.step.x / around->place.step.x);
        talus_vec2 at = talus_layer_locate(layer, &around->place, point.x + to_sun.x * distance,
                                           point.y + to_sun.y * distance);
        const talus_vec2 step = {to_sun.x,
                                 to_sun.y * stride * around->place.step.y / layer->place.step.y};
        for (at.x += step.x, at.y += step.y; holds(layer, at); at.x += step.x, at.y += step.y) {
            distance += stride;
            if (around->highest - distance * drop.low <= shadow.low &&
                around->highest - distance * drop.high <= shadow.high)
                return shadow;
            if (talus_layer_is_hole(layer, at))
                continue;
            const float height = talus_maxf(talus_layer_height(layer, at), around->water_level);
            shadow.low = talus_maxf(shadow.low, height - distance * drop.low);
            shadow.high = talus_maxf(shadow.high, height - distance * drop.high);
        }
    }
    return shadow;
}
