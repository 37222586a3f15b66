#include "talus/export.h"
#include "talus/graphics/surface/surface.h"
#include "talus/terrain/terrain.h"

talus_drape talus_surface_colours(const talus_surface *surface)
{
    const talus_image *const albedo = &surface->albedo;
    const talus_vec3 first = talus_grid_to_world(
        surface->terrain, (talus_vec3){-surface->offset_u / surface->scale_u,
                                       -surface->offset_v / surface->scale_v, 0});
    return (talus_drape){
        .image = *albedo,
        .west = first.x,
        .east = first.x + albedo->width / surface->scale_u * surface->terrain->cell_x,
        .south = first.y - albedo->height / surface->scale_v * surface->terrain->cell_y,
        .north = first.y,
    };
}
