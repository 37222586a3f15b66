#include "surface/fixtures.h"

#include "math/scalar.h"

#include <string.h>

talus_terrain *shaped_terrain(int width, int height, double (*shape)(double x, double y))
{
    float *const heights = calloc((size_t)width * (size_t)height, sizeof *heights);
    require(heights, "no memory");
    const talus_terrain_desc desc = {width, height, heights, .cell_x = 10, .cell_y = 12};
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            heights[row * width + column] = (float)shape((column - (width - 1) / 2.0) * desc.cell_x,
                                                         ((height - 1) / 2.0 - row) * desc.cell_y);
    talus_terrain *const terrain = talus_terrain_create(&desc, NULL);
    free(heights);
    require(terrain, "no terrain of %dx%d", width, height);
    return terrain;
}

double peak(double x, double y)
{
    return 100 + 900 * exp(-(x * x + y * y) / (700 * 700));
}

talus_surface *surface_of(const talus_terrain *terrain, talus_surface_desc desc)
{
    talus_error error;
    talus_surface *const surface = talus_surface_create(terrain, &desc, &error);
    require(surface, "%s", error.message);
    return surface;
}

talus_image light_of(const talus_surface *surface)
{
    return talus_surface_describe(surface).light.image;
}

talus_image albedo_of(const talus_surface *surface)
{
    return talus_surface_describe(surface).albedo.image;
}

uint64_t revision_of(const talus_surface *surface)
{
    return talus_surface_describe(surface).revision;
}

talus_rgba pixel_of(talus_image image, int column, int row)
{
    return image.pixels[talus_clampi(row, 0, image.height - 1) * image.width +
                        talus_clampi(column, 0, image.width - 1)];
}

static talus_rgba texel_at(talus_surface_map map, const talus_terrain *terrain, double x, double y)
{
    const talus_terrain_info grid = talus_terrain_describe(terrain);
    const double column = x / grid.cell_x + (grid.width - 1) / 2.0;
    const double row = (grid.height - 1) / 2.0 - y / grid.cell_y;
    return pixel_of(map.image, (int)floor(column * map.scale_u + map.offset_u),
                    (int)floor(row * map.scale_v + map.offset_v));
}

talus_rgba light_at(const talus_surface *surface, double x, double y)
{
    const talus_surface_info info = talus_surface_describe(surface);
    return texel_at(info.light, info.terrain, x, y);
}

talus_rgba albedo_at(const talus_surface *surface, double x, double y)
{
    const talus_surface_info info = talus_surface_describe(surface);
    return texel_at(info.albedo, info.terrain, x, y);
}

int code_of(talus_rgba colour)
{
    return colour.r << 16 | colour.g << 8 | colour.b;
}

void assert_same_image(talus_image a, talus_image b)
{
    assert_int_equal(a.width, b.width);
    assert_int_equal(a.height, b.height);
    require(memcmp(a.pixels, b.pixels, (size_t)a.width * (size_t)a.height * sizeof *a.pixels) == 0,
            "two images of %dx%d differ", a.width, a.height);
}
