#include "graphics/gl/windows.h"

#include "graphics/gl/device_array.h"
#include "graphics/gl/frame.h"
#include "graphics/mip_level.h"
#include "math/scalar.h"
#include "talus/voids.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { FEW_WINDOWS = 7, MANY_WINDOWS = 19, SPARE_LAYERS = 2 };

_Static_assert(MANY_WINDOWS == TALUS_MAX_WINDOWS - 1, "the shaders must hold every window");

const char *window_maps_defines(const window_maps *maps)
{
    static const char *const DEFINES[WINDOW_VARIANTS] = {
        [NO_WINDOWS] = "",
        [IMAGERY_WINDOWS] = "#define WINDOWS 19\n",
        [FEW_PAGED_WINDOWS] = "#define PAGED\n#define WINDOWS 7\n",
        [MANY_PAGED_WINDOWS] = "#define PAGED\n#define WINDOWS 19\n"};
    return DEFINES[maps->variant];
}

static size_t hole_stride(const window_maps *maps)
{
    return ((size_t)maps->side + 31) / 32;
}

static void allocate_layers(GLuint *texture, texture_unit unit, const window_maps *maps,
                            const device *gl)
{
    device_bind_texture(texture, unit, GL_TEXTURE_2D_ARRAY);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    if (device_is_anisotropic(gl))
        glTexParameterf(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_ANISOTROPY_EXT, DEVICE_ANISOTROPY);
    for (int level = 0, side = maps->side / maps->reduction; side > 0; level++, side /= 2)
        glTexImage3D(GL_TEXTURE_2D_ARRAY, level, GL_RGBA8, side, side, maps->capacity, 0, GL_RGBA,
                     GL_UNSIGNED_BYTE, NULL);
}

/* Leaves every layer empty if there has to be more room. */
static bool make_room(window_maps *maps, const device *gl, int side, int layers, bool paged,
                      talus_error *error)
{
    if (side <= maps->side && layers <= maps->capacity)
        return true;
    /* A first picture needs no spare layers, and a software driver takes time over each. */
    const int capacity = maps->capacity ? layers + SPARE_LAYERS : layers;
    window_maps_release(maps);
    maps->reduction = device_reduction(gl, side);
    maps->side = device_texels(gl, side) * maps->reduction;
    maps->capacity = talus_mini(capacity, TALUS_MAX_WINDOWS);
    maps->bias = device_is_anisotropic(gl) ? 1 : exp2f(DEVICE_LOD_BIAS);
    if (paged)
        allocate_layers(&maps->lights, UNIT_WINDOW_LIGHTS, maps, gl);
    allocate_layers(&maps->albedos, UNIT_WINDOW_ALBEDOS, maps, gl);
    return device_check("making room for the clipmap", error);
}

/* To the active unit's texture, with all the levels after this. */
static bool upload_levels(const talus_image *image, int level, int layer, talus_error *error)
{
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, level, 0, 0, layer, image->width, image->height, 1,
                    GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    talus_image half = {0};
    const bool uploaded = image->width == 1 || (mip_level_make(&half, image, error) &&
                                                upload_levels(&half, level + 1, layer, error));
    talus_image_release(&half);
    return uploaded;
}

/* An image that is smaller than a layer has its last column and row repeated. */
static bool upload_image(const window_maps *maps, const talus_image *image, int layer,
                         talus_error *error)
{
    const int step = maps->reduction, side = maps->side / step;
    if (step == 1 && image->width == side && image->height == side)
        return upload_levels(image, 0, layer, error);
    talus_image padded;
    if (!talus_image_allocate(&padded, side, side, error))
        return false;
    talus_rgba *next = padded.pixels;
    for (int j = 0; j < side; j++) {
        const talus_rgba *const row =
            image->pixels + (size_t)talus_mini(j * step, image->height - 1) * (size_t)image->width;
        for (int i = 0; i < side; i++)
            *next++ = row[talus_mini(i * step, image->width - 1)];
    }
    const bool uploaded = upload_levels(&padded, 0, layer, error);
    talus_image_release(&padded);
    return uploaded;
}

/* Likewise the last cells repeat, as far as a point on the terrain's edge can reach. */
static bool copy_holes(window_maps *maps, const talus_terrain *terrain, int layer,
                       talus_error *error)
{
    const talus_hole_view view = talus_terrain_holes(terrain, TALUS_HOLES_DRAWN);
    const size_t stride = hole_stride(maps), layer_words = stride * (size_t)maps->side;
    if (view.words && !maps->hole_words)
        maps->hole_words =
            talus_allocate(layer_words * (size_t)maps->capacity, sizeof(uint32_t), error);
    if (!maps->hole_words)
        return !view.words;
    uint32_t *words =
        memset(maps->hole_words + layer_words * (size_t)layer, 0, layer_words * sizeof *words);
    const talus_terrain_info info = talus_terrain_describe(terrain);
    const int last = info.width - 1;
    for (int j = 0; view.words && j < info.height; j++, words += stride) {
        const int row = talus_mini(j, info.height - 2);
        memcpy(words, view.words + (size_t)row * view.stride, view.stride * sizeof *words);
        words[last / 32] |= (uint32_t)talus_cell_is_hole(&view, last - 1, row) << last % 32;
    }
    return true;
}

static bool upload_window(window_maps *maps, talus_window window, int layer, talus_error *error)
{
    const talus_surface_info surface = talus_surface_describe(window.surface);
    maps->layers[layer] = (window_layer){true, window.id, surface.revision};
    device_bind_texture(&maps->albedos, UNIT_WINDOW_ALBEDOS, GL_TEXTURE_2D_ARRAY);
    if (!upload_image(maps, &surface.albedo.image, layer, error))
        return false;
    if (!maps->lights)
        return true;
    device_bind_texture(&maps->lights, UNIT_WINDOW_LIGHTS, GL_TEXTURE_2D_ARRAY);
    return upload_image(maps, &surface.light.image, layer, error) &&
           copy_holes(maps, surface.terrain, layer, error);
}

/* -1 if it has none. */
static int layer_of(const window_maps *maps, talus_window window)
{
    const uint64_t revision = talus_surface_describe(window.surface).revision;
    for (int k = 0; k < maps->capacity; k++)
        if (maps->layers[k].used && maps->layers[k].id == window.id &&
            maps->layers[k].revision == revision)
            return k;
    return -1;
}

bool window_maps_sync(window_maps *maps, const device *gl, const terrain_scene *scene,
                      talus_error *error)
{
    const talus_clipmap_info info = talus_clipmap_describe(scene->clipmap);
    const int count = scene->paged ? info.count : info.count - 1;
    if (count <= 0 && maps->capacity == 0)
        return true;
    const int side = talus_maxi(info.side + 1, scene->paged ? TALUS_PAGED_MAP_SIDE : 0);
    if (!make_room(maps, gl, side, count, scene->paged != NULL, error))
        return false;
    maps->variant = !scene->paged                       ? IMAGERY_WINDOWS
                    : maps->capacity <= FEW_WINDOWS + 1 ? FEW_PAGED_WINDOWS
                                                        : MANY_PAGED_WINDOWS;
    bool kept[TALUS_MAX_WINDOWS] = {0}, changed = false;
    maps->has_holes = false;
    for (int k = 0; k < count; k++) {
        const int layer = layer_of(maps, info.windows[k]);
        if (layer >= 0)
            kept[layer] = true;
        const talus_terrain *const terrain =
            talus_surface_describe(info.windows[k].surface).terrain;
        maps->has_holes |= talus_terrain_holes(terrain, TALUS_HOLES_DRAWN).words != NULL;
    }
    /* The coarsest first, so that an overview gets layer 0. */
    for (int k = count - 1, layer = 0; k >= 0; k--) {
        if (layer_of(maps, info.windows[k]) >= 0)
            continue;
        while (kept[layer])
            layer++;
        if (!upload_window(maps, info.windows[k], layer++, error))
            return false;
        changed = true;
    }
    if (changed && maps->hole_words) {
        device_bind_texture(&maps->holes, UNIT_HOLES, GL_TEXTURE_2D);
        return device_upload_list(gl, GL_R32UI, maps->hole_words,
                                  hole_stride(maps) * (size_t)maps->side * (size_t)maps->capacity,
                                  error);
    }
    return !changed || device_check("taking a window of the clipmap", error);
}

/* A window's samples in the mesh's cells, counted from the anchor. */
typedef struct placement {
    talus_vec2 centre, half, step;
} placement;

static placement place_window(talus_window window, const talus_terrain_info *grid,
                              talus_vec2 anchor)
{
    const talus_terrain_info own =
        talus_terrain_describe(talus_surface_describe(window.surface).terrain);
    const talus_vec2 step = {own.cell_x / grid->cell_x, own.cell_y / grid->cell_y};
    return (placement){{(grid->width - 1) / 2.0 + window.centre.x / grid->cell_x - anchor.x,
                        (grid->height - 1) / 2.0 - window.centre.y / grid->cell_y - anchor.y},
                       {step.x * (own.width - 1) / 2, step.y * (own.height - 1) / 2},
                       step};
}

static void find_uv(float uv[4], const placement *at, const talus_surface_map *map, int side)
{
    const double scale_u = map->scale_u / at->step.x, scale_v = map->scale_v / at->step.y;
    uv[0] = (float)(scale_u / side);
    uv[1] = (float)(scale_v / side);
    uv[2] = (float)(((at->half.x - at->centre.x) * scale_u + map->offset_u) / side);
    uv[3] = (float)(((at->half.y - at->centre.y) * scale_v + map->offset_v) / side);
}

void window_maps_set_uniforms(const window_maps *maps, GLuint program, const terrain_scene *scene,
                              talus_vec3 eye)
{
    if (maps->variant == NO_WINDOWS)
        return;
    const talus_clipmap_info info = talus_clipmap_describe(scene->clipmap);
    const talus_terrain_info grid = scene_describe(scene);
    const talus_vec2 anchor = frame_anchor(&grid, eye);
    /* So that a pixel on the terrain's very edge is not left to a coarser window. */
    const double overlap = 0.01;
    float boxes[MANY_WINDOWS][4] = {0}, places[MANY_WINDOWS][4] = {0}, uv[4];
    for (int k = 0; k < info.count - 1; k++) {
        const talus_window window = info.windows[info.count - 2 - k];
        const placement at = place_window(window, &grid, anchor);
        const talus_surface_info surface = talus_surface_describe(window.surface);
        find_uv(uv, &at, &surface.albedo, maps->side);
        memcpy(boxes[k],
               (float[]){(float)at.centre.x, (float)at.centre.y,
                         (float)(at.half.x + overlap * at.step.x),
                         (float)(at.half.y + overlap * at.step.y)},
               sizeof boxes[k]);
        memcpy(places[k], (float[]){uv[0], uv[2], uv[3], (float)layer_of(maps, window)},
               sizeof places[k]);
    }
    const GLsizei count = maps->variant == FEW_PAGED_WINDOWS ? FEW_WINDOWS : MANY_WINDOWS;
    glUniform4fv(glGetUniformLocation(program, "window_boxes"), count, &boxes[0][0]);
    glUniform4fv(glGetUniformLocation(program, "window_places"), count, &places[0][0]);
    const placement whole = place_window(info.windows[info.count - 1], &grid, anchor);
    const talus_surface_info surface = talus_surface_describe(scene->surface);
    find_uv(uv, &whole, &surface.light, maps->side);
    glUniform4fv(glGetUniformLocation(program, "whole_light_uv"), 1, uv);
    find_uv(uv, &whole, &surface.albedo, maps->side);
    glUniform4fv(glGetUniformLocation(program, "whole_albedo_uv"), 1, uv);
    glUniform1f(glGetUniformLocation(program, "window_side"), (float)maps->side);
    glUniform1f(glGetUniformLocation(program, "window_bias"), maps->bias);
    if (scene->paged)
        glUniform3i(glGetUniformLocation(program, "hole_grid"), maps->side - 1, maps->side - 1,
                    (GLint)hole_stride(maps));
}

void window_maps_release(window_maps *maps)
{
    glDeleteTextures(3, (GLuint[]){maps->lights, maps->albedos, maps->holes});
    free(maps->hole_words);
    *maps = (window_maps){0};
}
