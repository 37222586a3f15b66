#include "terrain/export/map_source.h"

#include "math/vector.h"
#include "terrain/terrain.h"
#include "terrain/vertex_attributes.h"

static talus_map_source on_samples(const talus_terrain *terrain)
{
    return (talus_map_source){.terrain = terrain,
                              .samples = terrain,
                              .x = {terrain->width, 0, terrain->width - 1},
                              .y = {terrain->height, 0, terrain->height - 1}};
}

static void add_heights(const talus_map_source *source, int column, int row, int count,
                        double weight, double *sums)
{
    const talus_terrain *const terrain = source->samples;
    const float *const heights = terrain->heights + talus_sample_number(terrain, column, row);
    for (int i = 0; i < count; i++)
        sums[i] += weight * heights[i];
}

static void to_height(const double *mean, float *pixel)
{
    *pixel = (float)*mean;
}

/* The second channel is 1 for a void. */
static void add_heights_and_voids(const talus_map_source *source, int column, int row, int count,
                                  double weight, double *sums)
{
    const talus_height_view view = talus_terrain_heights(source->samples);
    for (int i = 0; i < count; i++, sums += 2) {
        sums[0] += weight * talus_height_at(&view, column + i, row);
        sums[1] += weight * talus_height_is_void(&view, column + i, row);
    }
}

static void to_height_or_void(const double *mean, float *pixel)
{
    *pixel = mean[1] >= 0.5 ? NAN : (float)mean[0];
}

talus_map_source talus_elevation_source(const talus_terrain *terrain, bool with_voids)
{
    talus_map_source source = on_samples(terrain);
    source.channels = with_voids ? 2 : 1;
    source.pixel_channels = 1;
    source.add = with_voids ? add_heights_and_voids : add_heights;
    source.to_pixel = with_voids ? to_height_or_void : to_height;
    return source;
}

static void add_normals(const talus_map_source *source, int column, int row, int count,
                        double weight, double *sums)
{
    for (int i = 0; i < count; i++, sums += 3) {
        const talus_vec3 normal = talus_vertex_normal(source->samples, column + i, row);
        sums[0] += weight * normal.x;
        sums[1] += weight * normal.y;
        sums[2] += weight * normal.z;
    }
}

static void to_normal(const double *mean, float *pixel)
{
    const talus_vec3 normal = talus_vec3_unit((talus_vec3){mean[0], mean[1], mean[2]});
    pixel[0] = (float)(127.5 * (normal.x + 1));
    pixel[1] = (float)(127.5 * (normal.y + 1));
    pixel[2] = (float)(127.5 * (normal.z + 1));
}

talus_map_source talus_normal_source(const talus_terrain *terrain)
{
    talus_map_source source = on_samples(terrain);
    source.channels = source.pixel_channels = 3;
    source.add = add_normals;
    source.to_pixel = to_normal;
    return source;
}

static void add_colours(const talus_map_source *source, int column, int row, int count,
                        double weight, double *sums)
{
    const talus_rgba *const colours =
        source->image.pixels + (size_t)row * (size_t)source->image.width + column;
    for (int i = 0; i < count; i++, sums += 3) {
        sums[0] += weight * colours[i].r;
        sums[1] += weight * colours[i].g;
        sums[2] += weight * colours[i].b;
    }
}

static void to_colour(const double *mean, float *pixel)
{
    for (int k = 0; k < 3; k++)
        pixel[k] = (float)mean[k];
}

talus_map_source talus_colour_source(const talus_terrain *terrain, const talus_drape *drape)
{
    const talus_vec3 corner = talus_grid_to_world(terrain, (talus_vec3){0, 0, 0});
    const talus_vec2 from = talus_drape_texcoord(drape, corner.x, corner.y);
    const talus_vec2 to = talus_drape_texcoord(drape, -corner.x, -corner.y);
    const int width = drape->image.width, height = drape->image.height;
    return (talus_map_source){.terrain = terrain,
                              .image = drape->image,
                              .x = {width, from.x * width - 0.5, to.x * width - 0.5},
                              .y = {height, from.y * height - 0.5, to.y * height - 0.5},
                              .channels = 3,
                              .pixel_channels = 3,
                              .add = add_colours,
                              .to_pixel = to_colour};
}
