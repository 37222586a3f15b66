/* The detail picture, packed so that one fetch feeds a bilinear filter. */
#include "talus/graphics/voxel/voxels.h"

#include "talus/graphics/surface/shading.h"
#include "talus/util/memory.h"

static uint32_t mean_of_bytes(uint32_t word)
{
    return ((word & 255) + (word >> 8 & 255) + (word >> 16 & 255) + (word >> 24) + 2) / 4;
}

/* Given quads whose lowest bytes are set, fills in their neighbours. */
static void add_neighbours(talus_grain_quad *quads, int side)
{
    for (int j = 0; j < side; j++)
        for (int i = 0; i < side; i++)
            for (int corner = 1; corner < 4; corner++) {
                const talus_grain_quad other =
                    quads[((j + corner / 2) & (side - 1)) * side + ((i + corner % 2) & (side - 1))];
                quads[j * side + i].soil |= (other.soil & 255) << 8 * corner;
                quads[j * side + i].rock |= (other.rock & 255) << 8 * corner;
            }
}

bool talus_grain_pack(talus_grain *grain, const talus_image *detail, talus_error *error)
{
    enum { FINEST = TALUS_DETAIL_SIDE * TALUS_DETAIL_SIDE, NEUTRAL = 128 };
    talus_grain_quad *const quads = talus_allocate(FINEST + FINEST / 3, sizeof *quads, error);
    if (!quads)
        return false;
    *grain = (talus_grain){.quads = quads};
    for (int texel = 0; texel < FINEST; texel++)
        quads[texel] = (talus_grain_quad){detail->pixels[texel].r, detail->pixels[texel].g};
    add_neighbours(quads, TALUS_DETAIL_SIDE);
    for (int level = 1; level < TALUS_VOXEL_LEVELS; level++) {
        const int side = TALUS_DETAIL_SIDE >> level;
        grain->starts[level] = grain->starts[level - 1] + 4 * side * side;
        talus_grain_quad *const coarse = quads + grain->starts[level];
        for (int j = 0; j < side; j++)
            for (int i = 0; i < side; i++) {
                const talus_grain_quad fine =
                    quads[grain->starts[level - 1] + 4 * j * side + 2 * i];
                coarse[j * side + i] =
                    level == TALUS_VOXEL_LEVELS - 1
                        ? (talus_grain_quad){NEUTRAL, NEUTRAL}
                        : (talus_grain_quad){mean_of_bytes(fine.soil), mean_of_bytes(fine.rock)};
            }
        add_neighbours(coarse, side);
    }
    return true;
}
