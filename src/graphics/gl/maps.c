#include "graphics/gl/passes.h"
#include "graphics/surface/surface.h"

/* Sends the texels under a region of samples, where texel = sample * scale + offset. */
static void patch(const talus_image *image, talus_region samples, double scale_u, double offset_u,
                  double scale_v, double offset_v)
{
    const double us[] = {samples.column * scale_u + offset_u,
                         (samples.column + samples.width) * scale_u + offset_u};
    const double vs[] = {samples.row * scale_v + offset_v,
                         (samples.row + samples.height) * scale_v + offset_v};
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

static void fill(surface_maps *maps, const device *gl, const talus_surface *surface)
{
    device_bind_texture(&maps->light, UNIT_LIGHT, GL_TEXTURE_2D);
    device_upload(gl, &surface->daylight.light, GL_CLAMP_TO_EDGE);
    device_bind_texture(&maps->albedo, UNIT_ALBEDO, GL_TEXTURE_2D);
    device_upload(gl, &surface->albedo, GL_CLAMP_TO_EDGE);
    maps->albedo_width = surface->albedo.width;
    maps->albedo_height = surface->albedo.height;
    maps->seen = surface->changes.revision;
}

void surface_maps_sync(surface_maps *maps, const device *gl, const talus_surface *surface)
{
    if (!maps->detail) {
        device_bind_texture(&maps->detail, UNIT_DETAIL, GL_TEXTURE_2D);
        device_upload(gl, &surface->detail, GL_REPEAT);
        fill(maps, gl, surface);
    }
    const talus_region whole = talus_terrain_whole(surface->terrain);
    for (talus_region region; talus_changes_next(&surface->changes, &maps->seen, whole, &region);) {
        /* A new drape, which may have another size, counts as a change to everything. */
        if (region.width == whole.width && region.height == whole.height) {
            fill(maps, gl, surface);
            return;
        }
        device_bind_texture(&maps->light, UNIT_LIGHT, GL_TEXTURE_2D);
        patch(&surface->daylight.light, region, 1.0 / surface->step_x, 0.5, 1.0 / surface->step_y,
              0.5);
        if (surface->draped || surface->albedo.width != maps->albedo_width ||
            surface->albedo.height != maps->albedo_height)
            continue;
        device_bind_texture(&maps->albedo, UNIT_ALBEDO, GL_TEXTURE_2D);
        patch(&surface->albedo, region, surface->scale_u, surface->offset_u, surface->scale_v,
              surface->offset_v);
    }
}

void surface_maps_release(surface_maps *maps)
{
    glDeleteTextures(3, (GLuint[]){maps->light, maps->albedo, maps->detail});
    *maps = (surface_maps){0};
}
