#include "graphics/voxel/ground_shading.h"

#include "graphics/voxel/frame.h"

#include <math.h>

/* The last position before the centre of the last texel. */
static float last_position(int texels)
{
    return 256 * (float)(texels - 1) - 1;
}

static talus_map_lookup lookup_in(const talus_surface_map *map)
{
    const double per_subcell = ldexp(256, -TALUS_SUBCELL_BITS);
    return (talus_map_lookup){.pixels = map->image.pixels,
                              .width = map->image.width,
                              .scale_x = (float)(map->scale_u * per_subcell),
                              .offset_x = (float)(256 * map->offset_u - 128),
                              .last_x = last_position(map->image.width),
                              .scale_y = (float)(map->scale_v * per_subcell),
                              .offset_y = (float)(256 * map->offset_v - 128),
                              .last_y = last_position(map->image.height)};
}

talus_ground_shading talus_ground_shading_plan(const talus_surface *surface,
                                               const talus_surface *finest, talus_look look,
                                               const talus_shading_constants *shading,
                                               talus_vec3 eye, float pixel_size)
{
    const talus_surface_info info = talus_surface_describe(surface);
    const talus_terrain_info terrain = talus_terrain_describe(info.terrain);
    talus_materials materials = talus_surface_materials(finest);
    materials.map_texel = talus_surface_materials(surface).map_texel;
    const double period = materials.texel * TALUS_MATERIAL_SIDE;
    /* A drape one pixel wide has no pairs to filter, so nothing is shaded in full. */
    const bool filterable = info.albedo.image.width > 1 && info.albedo.image.height > 1;
    talus_ground_shading ground = {
        .detailed = !look.no_texturing && (!info.plain || materials.water),
        .tiles = materials.tiles.pixels,
        .layers = materials.layers,
        .texel = (float)materials.texel,
        .repeats_per_unit = (float)(1 / period),
        .near_depth = filterable ? (float)materials.texel / (8 * pixel_size) : 0,
        .far_depth = 2 * (float)materials.texel / pixel_size,
        .map_texel = filterable ? (float)materials.map_texel : 0,
        .slope_x = (float)(terrain.exaggeration / (2 * terrain.cell_x)),
        .slope_y = (float)(terrain.exaggeration / (2 * terrain.cell_y)),
        .albedo = lookup_in(&info.albedo),
        .light = lookup_in(&info.light),
        .unlit = look.no_lighting ? 1 : 0,
        .no_shadows = look.no_shadows,
        .plain = info.plain,
        .level_water = info.water,
        .blue_water = materials.water && !info.plain};
    const double repeats[] = {eye.x / period, eye.y / period, eye.z / period};
    for (int k = 0; k < 3; k++) {
        ground.origin[k] = (float)(repeats[k] - floor(repeats[k]));
        ground.to_sun[k] = shading->to_sun[k];
        ground.sun_light[k] = look.no_lighting ? 0 : shading->sun_light[k];
        ground.sky_light[k] = look.no_lighting ? 0 : shading->sky_light[k];
        ground.fog_colour[k] = shading->fog_colour[k];
        ground.water_albedo[k] = shading->water_albedo[k];
    }
    return ground;
}
