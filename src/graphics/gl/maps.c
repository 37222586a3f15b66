/* The surface's light map, albedo map and material tiles, which several passes sample. */
#include "graphics/gl/passes.h"
#include "math/scalar.h"

/* Uploads the texels that cover a region of samples, with a margin, to the bound texture. */
static bool upload_region(const device *gl, const talus_surface_map *map, talus_region samples,
                          talus_error *error)
{
    const talus_image *const image = &map->image;
    const double us[] = {samples.column * map->scale_u + map->offset_u,
                         (samples.column + samples.width) * map->scale_u + map->offset_u};
    const double vs[] = {samples.row * map->scale_v + map->offset_v,
                         (samples.row + samples.height) * map->scale_v + map->offset_v};
    const int west = (int)talus_clamp(us[0] - 2, 0, image->width - 1),
              east = (int)talus_clamp(us[1] + 2, west + 1, image->width);
    const int north = (int)talus_clamp(vs[0] - 2, 0, image->height - 1),
              south = (int)talus_clamp(vs[1] + 2, north + 1, image->height);
    return device_update(gl, image, (talus_region){west, north, east - west, south - north}, error);
}

static bool upload_whole(surface_maps *maps, const device *gl, const talus_surface_info *surface,
                         talus_error *error)
{
    maps->surface_revision = surface->revision;
    device_bind_texture(&maps->light, UNIT_LIGHT, GL_TEXTURE_2D);
    if (!device_upload(gl, &surface->light.image, GL_LINEAR_MIPMAP_LINEAR, error))
        return false;
    device_bind_texture(&maps->albedo, UNIT_ALBEDO, GL_TEXTURE_2D);
    return device_upload(gl, &surface->albedo.image, GL_LINEAR_MIPMAP_LINEAR, error);
}

static bool sync_surface(surface_maps *maps, const device *gl, const talus_surface *surface,
                         talus_error *error)
{
    const talus_surface_info info = talus_surface_describe(surface);
    if (!maps->light)
        return upload_whole(maps, gl, &info, error);
    const talus_terrain_info terrain = talus_terrain_describe(info.terrain);
    for (talus_region region;
         talus_surface_next_change(surface, &maps->surface_revision, &region);) {
        /* After a change to the whole terrain, a map may have another size. */
        if (region.width == terrain.width && region.height == terrain.height)
            return upload_whole(maps, gl, &info, error);
        device_bind_texture(&maps->light, UNIT_LIGHT, GL_TEXTURE_2D);
        if (!upload_region(gl, &info.light, region, error))
            return false;
        device_bind_texture(&maps->albedo, UNIT_ALBEDO, GL_TEXTURE_2D);
        if (!info.draped && !upload_region(gl, &info.albedo, region, error))
            return false;
    }
    return true;
}

bool surface_maps_sync(surface_maps *maps, const device *gl, const terrain_scene *scene,
                       talus_error *error)
{
    if (!maps->materials) {
        const talus_image tiles = talus_surface_materials(scene->surface).tiles;
        device_bind_texture(&maps->materials, UNIT_MATERIALS, GL_TEXTURE_2D);
        if (!device_upload(gl, &tiles, GL_LINEAR, error))
            return false;
    }
    return (scene->paged || sync_surface(maps, gl, scene->surface, error)) &&
           window_maps_sync(&maps->windows, gl, scene, error);
}

void surface_maps_release(surface_maps *maps)
{
    window_maps_release(&maps->windows);
    glDeleteTextures(3, (GLuint[]){maps->light, maps->albedo, maps->materials});
    *maps = (surface_maps){0};
}
