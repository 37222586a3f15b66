#include "surface/ground.h"

#include "math/scalar.h"

talus_terrain *shaped_terrain(int width, int height, double (*shape)(double x, double y))
{
    talus_terrain *const terrain = talus_terrain_begin(width, height, NULL);
    require(terrain, "no terrain of %dx%d", width, height);
    terrain->cell_x = 10;
    terrain->cell_y = 12;
    for (size_t k = 0; k < talus_sample_count(terrain); k++) {
        const div_t place = div((int)k, width);
        const talus_vec3 at = talus_grid_to_world(terrain, (talus_vec3){place.rem, place.quot, 0});
        terrain->heights[k] = (float)shape(at.x, at.y);
    }
    assert_true(talus_terrain_finish(terrain, (talus_compute){0}, NULL));
    return terrain;
}

talus_surface *surface_of(const talus_terrain *terrain, talus_surface_desc desc)
{
    talus_error error;
    talus_surface *const surface = talus_surface_create(terrain, &desc, &error);
    require(surface, "%s", error.message);
    return surface;
}

talus_rgba pixel_of(talus_image image, int column, int row)
{
    return image.pixels[talus_clampi(row, 0, image.height - 1) * image.width +
                        talus_clampi(column, 0, image.width - 1)];
}

talus_rgba light_at(const talus_surface *surface, double x, double y)
{
    const talus_vec3 grid = talus_world_to_grid(surface->terrain, (talus_vec3){x, y, 0});
    return pixel_of(surface->daylight.light, (int)lround(grid.x / surface->step_x),
                    (int)lround(grid.y / surface->step_y));
}

talus_rgba albedo_at(const talus_surface *surface, double x, double y)
{
    const talus_vec3 grid = talus_world_to_grid(surface->terrain, (talus_vec3){x, y, 0});
    return pixel_of(surface->albedo, (int)floor(grid.x * surface->scale_u + surface->offset_u),
                    (int)floor(grid.y * surface->scale_v + surface->offset_v));
}

int code_of(talus_rgba colour)
{
    return colour.r << 16 | colour.g << 8 | colour.b;
}
