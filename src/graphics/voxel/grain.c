/* The detail picture, packed so that one fetch feeds a bilinear filter. */
#include "graphics/voxel/voxels.h"

#include "graphics/surface/shading.h"
#include "util/memory.h"

static talus_grain_texel halve(talus_grain_texel west, talus_grain_texel east)
{
    return (talus_grain_texel){
        .soil = (uint8_t)((west.soil + west.south_soil + east.soil + east.south_soil + 2) / 4),
        .rock = (uint8_t)((west.rock + west.south_rock + east.rock + east.south_rock + 2) / 4)};
}

static void add_neighbours(talus_grain_texel *texels, ptrdiff_t side)
{
    for (ptrdiff_t j = 0; j < side; j++) {
        talus_grain_texel *const row = texels + j * (side + 1);
        const talus_grain_texel *const south = j + 1 < side ? row + side + 1 : texels;
        for (ptrdiff_t i = 0; i < side; i++) {
            row[i].south_soil = south[i].soil;
            row[i].south_rock = south[i].rock;
        }
        row[side] = row[0];
    }
}

static talus_grain_texel grain_texel(const talus_grain *grain, const talus_image *detail, int level,
                                     int i, int j)
{
    if (level == 0) {
        const talus_rgba pixel = detail->pixels[j * TALUS_DETAIL_SIDE + i];
        return (talus_grain_texel){.soil = pixel.r, .rock = pixel.g};
    }
    if (level == TALUS_VOXEL_LEVELS - 1)
        return (talus_grain_texel){.soil = 128, .rock = 128};
    const int fine_pitch = (TALUS_DETAIL_SIDE >> (level - 1)) + 1;
    const int west = grain->starts[level - 1] + 2 * j * fine_pitch + 2 * i;
    return halve(grain->texels[west], grain->texels[west + 1]);
}

bool talus_grain_pack(talus_grain *grain, const talus_image *detail, talus_error *error)
{
    int32_t count = 0;
    for (int level = 0; level < TALUS_VOXEL_LEVELS; level++) {
        grain->starts[level] = count;
        count += (TALUS_DETAIL_SIDE >> level) * ((TALUS_DETAIL_SIDE >> level) + 1);
    }
    grain->texels = talus_allocate((size_t)count, sizeof *grain->texels, error);
    for (int level = 0; level < TALUS_VOXEL_LEVELS && grain->texels; level++) {
        const int side = TALUS_DETAIL_SIDE >> level;
        talus_grain_texel *const texels = grain->texels + grain->starts[level];
        for (int j = 0; j < side; j++)
            for (int i = 0; i < side; i++)
                texels[j * (side + 1) + i] = grain_texel(grain, detail, level, i, j);
        add_neighbours(texels, side);
    }
    return grain->texels != NULL;
}
