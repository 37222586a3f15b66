#include "graphics/voxel/detail_texture.h"

#include "talus/shading.h"
#include "util/memory.h"

static int stride_of(int side)
{
    return side + TALUS_DETAIL_PADDING;
}

static talus_detail_texel mean_of_four(talus_detail_texel west, talus_detail_texel east)
{
    return (talus_detail_texel){
        .soil = (uint8_t)((west.soil + west.south_soil + east.soil + east.south_soil + 2) / 4),
        .rock = (uint8_t)((west.rock + west.south_rock + east.rock + east.south_rock + 2) / 4)};
}

static void copy_neighbours(talus_detail_texel *texels, int side)
{
    for (ptrdiff_t j = 0; j < side; j++) {
        talus_detail_texel *const row = texels + j * stride_of(side);
        const talus_detail_texel *const south = j + 1 < side ? row + stride_of(side) : texels;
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
    const int fine_stride = stride_of(TALUS_DETAIL_SIDE >> (level - 1));
    const int west = texture->starts[level - 1] + 2 * j * fine_stride + 2 * i;
    return mean_of_four(texture->texels[west], texture->texels[west + 1]);
}

/* The mean of a texel and the coarser level's bilinear value at its centre. */
static talus_detail_texel blend_with_coarser(talus_detail_texel fine,
                                             const talus_detail_texel *coarser, int coarser_side,
                                             int i, int j)
{
    const int west = (i + 2 * coarser_side - 1) / 2 & (coarser_side - 1);
    const int north = (j + 2 * coarser_side - 1) / 2 & (coarser_side - 1);
    const talus_detail_texel *const pair =
        coarser + (ptrdiff_t)north * stride_of(coarser_side) + west;
    const int south_weight = j % 2 ? 1 : 3, north_weight = 4 - south_weight;
    int soil = 16 * fine.soil + 16, rock = 16 * fine.rock + 16;
    for (int east = 0; east < 2; east++) {
        const int weight = east == i % 2 ? 1 : 3;
        soil += weight * (north_weight * pair[east].soil + south_weight * pair[east].south_soil);
        rock += weight * (north_weight * pair[east].rock + south_weight * pair[east].south_rock);
    }
    return (talus_detail_texel){.soil = (uint8_t)(soil / 32), .rock = (uint8_t)(rock / 32)};
}

static void make_half_level(const talus_detail_texture *texture, int level)
{
    const int side = TALUS_DETAIL_SIDE >> level;
    const talus_detail_texel *const fine = texture->texels + texture->starts[level];
    const talus_detail_texel *const coarser = texture->texels + texture->starts[level + 1];
    talus_detail_texel *const half =
        texture->texels + texture->starts[level] + (ptrdiff_t)side * stride_of(side);
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            half[j * stride_of(side) + i] =
                blend_with_coarser(fine[j * stride_of(side) + i], coarser, side / 2, i, j);
    copy_neighbours(half, side);
}

bool talus_detail_texture_pack(talus_detail_texture *texture, const talus_image *image,
                               talus_error *error)
{
    int32_t count = 0;
    for (int level = 0; level < TALUS_MIP_LEVELS; level++) {
        texture->starts[level] = count;
        count += 2 * (TALUS_DETAIL_SIDE >> level) * stride_of(TALUS_DETAIL_SIDE >> level);
    }
    texture->texels = talus_allocate((size_t)count, sizeof *texture->texels, error);
    for (int level = 0; level < TALUS_MIP_LEVELS && texture->texels; level++) {
        const int side = TALUS_DETAIL_SIDE >> level;
        talus_detail_texel *const texels = texture->texels + texture->starts[level];
        for (int j = 0; j < side; j++)
            for (int i = 0; i < side; i++)
                texels[j * stride_of(side) + i] = make_texel(texture, image, level, i, j);
        copy_neighbours(texels, side);
        if (level > 0)
            make_half_level(texture, level - 1);
    }
    return texture->texels != NULL;
}
