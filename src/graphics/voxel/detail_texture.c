#include "graphics/voxel/detail_texture.h"

#include "talus/shading.h"
#include "util/memory.h"

static talus_detail_texel mean_of_four(talus_detail_texel west, talus_detail_texel east)
{
    return (talus_detail_texel){
        .soil = (uint8_t)((west.soil + west.south_soil + east.soil + east.south_soil + 2) / 4),
        .rock = (uint8_t)((west.rock + west.south_rock + east.rock + east.south_rock + 2) / 4)};
}

static void copy_neighbours(talus_detail_texel *texels, ptrdiff_t side)
{
    for (ptrdiff_t j = 0; j < side; j++) {
        talus_detail_texel *const row = texels + j * (side + 1);
        const talus_detail_texel *const south = j + 1 < side ? row + side + 1 : texels;
        for (ptrdiff_t i = 0; i < side; i++) {
            row[i].south_soil = south[i].soil;
            row[i].south_rock = south[i].rock;
        }
        row[side] = row[0];
    }
}

static talus_detail_texel make_texel(const talus_detail_texture *texture, const talus_image *image,
                                     int level, int i, int j)
{
    if (level == 0) {
        const talus_rgba pixel = image->pixels[j * TALUS_DETAIL_SIDE + i];
        return (talus_detail_texel){.soil = pixel.r, .rock = pixel.g};
    }
    if (level == TALUS_MIP_LEVELS - 1)
        return (talus_detail_texel){.soil = 128, .rock = 128};
    const int fine_stride = (TALUS_DETAIL_SIDE >> (level - 1)) + 1;
    const int west = texture->starts[level - 1] + 2 * j * fine_stride + 2 * i;
    return mean_of_four(texture->texels[west], texture->texels[west + 1]);
}

bool talus_detail_texture_pack(talus_detail_texture *texture, const talus_image *image,
                               talus_error *error)
{
    int32_t count = 0;
    for (int level = 0; level < TALUS_MIP_LEVELS; level++) {
        texture->starts[level] = count;
        count += (TALUS_DETAIL_SIDE >> level) * ((TALUS_DETAIL_SIDE >> level) + 1);
    }
    texture->texels = talus_allocate((size_t)count, sizeof *texture->texels, error);
    for (int level = 0; level < TALUS_MIP_LEVELS && texture->texels; level++) {
        const int side = TALUS_DETAIL_SIDE >> level;
        talus_detail_texel *const texels = texture->texels + texture->starts[level];
        for (int j = 0; j < side; j++)
            for (int i = 0; i < side; i++)
                texels[j * (side + 1) + i] = make_texel(texture, image, level, i, j);
        copy_neighbours(texels, side);
    }
    return texture->texels != NULL;
}
