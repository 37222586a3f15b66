/* The surface's light map, albedo map and detail texture, which several passes sample. */
#include "graphics/gl/passes.h"
#include "math/scalar.h"

/* Uploads the texels that cover a region of samples, with a margin, to the bound texture. */
static void upload_region(const talus_surface_map *map, talus_region samples)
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
    glPixelStorei(GL_UNPACK_ROW_LENGTH, image->width);
    glTexSubImage2D(GL_TEXTURE_2D, 0, west, north, east - west, south - north, GL_RGBA,
                    GL_UNSIGNED_BYTE, image->pixels + (size_t)north * (size_t)image->width + west);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    glGenerateMipmap(GL_TEXTURE_2D);
}

static void upload_whole(surface_maps *maps, const device *gl, const talus_surface_info *surface)
{
    device_bind_texture(&maps->light, UNIT_LIGHT, GL_TEXTURE_2D);
    device_upload(gl, &surface->light.image, GL_CLAMP_TO_EDGE);
    device_bind_texture(&maps->albedo, UNIT_ALBEDO, GL_TEXTURE_2D);
    device_upload(gl, &surface->albedo.image, GL_CLAMP_TO_EDGE);
    maps->surface_revision = surface->revision;
}

void surface_maps_sync(surface_maps *maps, const device *gl, const talus_surface *surface)
{
    const talus_surface_info info = talus_surface_describe(surface);
    if (!maps->detail) {
        device_bind_texture(&maps->detail, UNIT_DETAIL, GL_TEXTURE_2D);
        device_upload(gl, &info.detail, GL_REPEAT);
        upload_whole(maps, gl, &info);
    }
    const talus_terrain_info terrain = talus_terrain_describe(info.terrain);
    for (talus_region region;
         talus_surface_next_change(surface, &maps->surface_revision, &region);) {
        /* After a change to the whole terrain, a map may have another size. */
        if (region.width == terrain.width && region.height == terrain.height) {
            upload_whole(maps, gl, &info);
            return;
        }
        device_bind_texture(&maps->light, UNIT_LIGHT, GL_TEXTURE_2D);
        upload_region(&info.light, region);
        if (!info.draped) {
            device_bind_texture(&maps->albedo, UNIT_ALBEDO, GL_TEXTURE_2D);
            upload_region(&info.albedo, region);
        }
    }
}

void surface_maps_release(surface_maps *maps)
{
    glDeleteTextures(3, (GLuint[]){maps->light, maps->albedo, maps->detail});
    *maps = (surface_maps){0};
}
