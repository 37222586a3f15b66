/* Coarser levels of a grid, by a 1-2-1 filter along both axes. */
#include "graphics/voxel/voxels.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"
#include "util/memory.h"

enum { TEXEL_BYTES = 4, TEXELS_WORTH_THREADS = 1 << 14 };

/* Makes the texel that lies on column[1] of row[1]. */
typedef void blur_texel(void *coarse, const void *const row[3], const int column[3]);

bool talus_levels_allocate(talus_levels *levels, int width, int height, int first,
                           talus_error *error)
{
    talus_levels made = {.width = width, .height = height};
    int32_t count = 0;
    for (int level = first; level < TALUS_VOXEL_LEVELS; level++) {
        made.starts[level] = count;
        count += talus_level_side(width, level) * talus_level_side(height, level);
    }
    made.texels = talus_allocate((size_t)count, TEXEL_BYTES, error);
    if (made.texels)
        *levels = made;
    return made.texels != NULL;
}

static TALUS_INLINE void blur_height(void *coarse, const void *const row[3], const int column[3])
{
    float across[3];
    for (int i = 0; i < 3; i++) {
        const float *const heights = row[i];
        across[i] = (heights[column[0]] + heights[column[2]]) + 2 * heights[column[1]];
    }
    *(float *)coarse = ((across[0] + across[2]) + 2 * across[1]) / 16;
}

static TALUS_INLINE void blur_colour(void *coarse, const void *const row[3], const int column[3])
{
    uint32_t even = 0x00080008, odd = even; /* sums of alternate bytes, starting at a half */
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const uint32_t colour = ((const uint32_t *)row[i])[column[j]];
            even += (colour & 0x00ff00ff) << (i % 2 + j % 2);
            odd += (colour >> 8 & 0x00ff00ff) << (i % 2 + j % 2);
        }
    *(uint32_t *)coarse = (even >> 4 & 0x00ff00ff) | (odd << 4 & 0xff00ff00);
}

/* One level made from the one before. */
typedef struct halving {
    const char *fine;
    char *coarse;
    int fine_width, fine_height, coarse_width;
    talus_region region; /* of the coarse level */
} halving;

static TALUS_INLINE void blur_row(const halving *job, int j, blur_texel *blur)
{
    const void *row[3];
    for (int i = 0; i < 3; i++)
        row[i] = job->fine + (size_t)talus_clampi(2 * j + i - 1, 0, job->fine_height - 1) *
                                 (size_t)job->fine_width * TEXEL_BYTES;
    char *const coarse = job->coarse + (size_t)j * (size_t)job->coarse_width * TEXEL_BYTES;
    const int last = job->fine_width - 1, end = job->region.column + job->region.width;
    for (int i = job->region.column; i < end; i++) {
        const int column[3] = {talus_maxi(2 * i - 1, 0), talus_mini(2 * i, last),
                               talus_mini(2 * i + 1, last)};
        blur(coarse + (size_t)i * TEXEL_BYTES, row, column);
    }
}

static void blur_levels(talus_levels *levels, const void *finest, bool colours, talus_region region,
                        talus_compute compute)
{
    halving job = {.fine = finest, .fine_width = levels->width, .fine_height = levels->height};
    for (int level = 1; level < TALUS_VOXEL_LEVELS; level++) {
        job.coarse = (char *)levels->texels + (size_t)levels->starts[level] * TEXEL_BYTES;
        job.coarse_width = talus_level_side(levels->width, level);
        const talus_region whole = {0, 0, job.coarse_width,
                                    talus_level_side(levels->height, level)};
        region = (talus_region){region.column / 2, region.row / 2, region.width / 2 + 2,
                                region.height / 2 + 2};
        job.region = region = talus_region_grow(region, 0, whole);
#pragma omp parallel for num_threads(                                                              \
    talus_thread_count(compute)) if (region.width * region.height > TEXELS_WORTH_THREADS)
        for (int j = region.row; j < region.row + region.height; j++) {
            if (colours)
                blur_row(&job, j, blur_colour);
            else
                blur_row(&job, j, blur_height);
        }
        job = (halving){.fine = job.coarse, .fine_width = whole.width, .fine_height = whole.height};
    }
}

void talus_levels_blur_heights(talus_levels *levels, const float *finest, talus_region region,
                               talus_compute compute)
{
    blur_levels(levels, finest, false, region, compute);
}

void talus_levels_blur_colours(talus_levels *levels, talus_region region, talus_compute compute)
{
    blur_levels(levels, levels->texels, true, region, compute);
}
