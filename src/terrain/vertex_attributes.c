#include "terrain/vertex_attributes.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "talus/export.h"
#include "terrain/terrain.h"
#include "util/error.h"

talus_vec2 talus_vertex_fall(const talus_terrain *terrain, int column, int row)
{
    const int west = talus_maxi(column - 1, 0), east = talus_mini(column + 1, terrain->width - 1);
    const int north = talus_maxi(row - 1, 0), south = talus_mini(row + 1, terrain->height - 1);
    const float fall_east = talus_sample(terrain, west, row) - talus_sample(terrain, east, row);
    const float fall_north =
        talus_sample(terrain, column, south) - talus_sample(terrain, column, north);
    return (talus_vec2){fall_east / ((east - west) * terrain->cell_x),
                        fall_north / ((south - north) * terrain->cell_y)};
}

talus_vec3 talus_vertex_normal(const talus_terrain *terrain, int column, int row)
{
    const talus_vec2 fall = talus_vertex_fall(terrain, column, row);
    return talus_vec3_unit((talus_vec3){fall.x, fall.y, 1 / terrain->exaggeration});
}

talus_drape talus_drape_with_edges(const talus_drape *drape, const talus_terrain *terrain)
{
    if (drape && drape->west != drape->east)
        return *drape;
    const talus_vec3 half = talus_vec3_scale(talus_terrain_extent(terrain), 0.5);
    return (talus_drape){drape ? drape->image : (talus_image){0}, -half.x, half.x, -half.y, half.y};
}

static bool check_edges(const talus_drape *drape, talus_error *error)
{
    return (isnormal(drape->east - drape->west) && isnormal(drape->north - drape->south)) ||
           talus_fail(error, TALUS_ERROR_ARGUMENT, "the drape's edges enclose no area");
}

bool talus_drape_place(talus_drape *placed, const talus_drape *drape, const talus_terrain *terrain,
                       talus_error *error)
{
    *placed = talus_drape_with_edges(drape, terrain);
    if (!placed->image.pixels || placed->image.width < 1 || placed->image.height < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the drape has no pixels");
    return check_edges(placed, error);
}

bool talus_arrays_normals(const talus_arrays *arrays, const talus_terrain *terrain, float *normals,
                          talus_error *error)
{
    if (!talus_given(arrays, error) || !talus_given(terrain, error))
        return false;
    if (arrays->vertex_count > 0 &&
        (!talus_given(arrays->samples, error) || !talus_given(normals, error)))
        return false;
    for (size_t i = 0; i < arrays->vertex_count; i++) {
        if (arrays->samples[i] >= talus_sample_count(terrain))
            return talus_fail(error, TALUS_ERROR_ARGUMENT,
                              "vertex %zu is no sample of the %dx%d terrain", i, terrain->width,
                              terrain->height);
        const int sample = (int)arrays->samples[i];
        const talus_vec3 normal =
            talus_vertex_normal(terrain, sample % terrain->width, sample / terrain->width);
        normals[3 * i] = (float)normal.x;
        normals[3 * i + 1] = (float)normal.y;
        normals[3 * i + 2] = (float)normal.z;
    }
    return true;
}

bool talus_arrays_texcoords(const talus_arrays *arrays, const talus_terrain *terrain,
                            const talus_drape *drape, float *texcoords, talus_error *error)
{
    if (!talus_given(arrays, error) || !talus_given(terrain, error))
        return false;
    if (arrays->vertex_count > 0 &&
        (!talus_given(arrays->positions, error) || !talus_given(texcoords, error)))
        return false;
    const talus_drape edges = talus_drape_with_edges(drape, terrain);
    if (!check_edges(&edges, error))
        return false;
    for (size_t i = 0; i < arrays->vertex_count; i++) {
        const float *const position = arrays->positions + 3 * i;
        const talus_vec2 texcoord = talus_drape_texcoord(&edges, position[0], position[1]);
        texcoords[2 * i] = (float)texcoord.x;
        texcoords[2 * i + 1] = (float)texcoord.y;
    }
    return true;
}
