#include "graphics/voxel/mipmap.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "platform/simd.h"
#include "util/changes.h"
#include "util/memory.h"

enum { TEXEL_BYTES = 4 };

/* Makes one coarse texel from the 3x3 fine ones in these rows and columns. */
typedef void texel_filter(void *coarse, const void *const row[3], const int column[3]);

typedef struct fine_level {
    const char *texels;
    int width, height;
    size_t stride;
} fine_level;

/* The context of the loop that makes a region of one level from the level before. */
typedef struct downsampling {
    fine_level fine;
    char *coarse;
    int coarse_stride;
    talus_region region; /* of the coarse level */
} downsampling;

bool talus_mipmap_allocate(talus_mipmap *mipmap, int width, int height, int first_level,
                           talus_error *error)
{
    talus_mipmap made = {.width = width, .height = height};
    int32_t count = 0;
    for (int level = first_level; level < TALUS_MIP_LEVELS; level++) {
        made.starts[level] = count;
        count += talus_mip_stride(width, level) * talus_mip_side(height, level);
    }
    made.texels = talus_allocate((size_t)count, TEXEL_BYTES, error);
    if (made.texels)
        *mipmap = made;
    return made.texels != NULL;
}

static TALUS_INLINE void filter_height(void *coarse, const void *const row[3], const int column[3])
{
    float across[3];
    for (int i = 0; i < 3; i++) {
        const float *const heights = row[i];
        across[i] = (heights[column[0]] + heights[column[2]]) + 2 * heights[column[1]];
    }
    *(float *)coarse = ((across[0] + across[2]) + 2 * across[1]) / 16;
}

static TALUS_INLINE void filter_colour(void *coarse, const void *const row[3], const int column[3])
{
    /* Two 16-bit sums in each word. They start at 8, so that dividing by 16 rounds. */
    uint32_t red_blue = 0x00080008, green_alpha = red_blue;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const uint32_t colour = ((const uint32_t *)row[i])[column[j]];
            const int weight_log2 = i % 2 + j % 2;
            red_blue += (colour & 0x00ff00ff) << weight_log2;
            green_alpha += (colour >> 8 & 0x00ff00ff) << weight_log2;
        }
    *(uint32_t *)coarse = (red_blue >> 4 & 0x00ff00ff) | (green_alpha << 4 & 0xff00ff00);
}

static TALUS_INLINE void downsample_rows(downsampling job, talus_chunk rows, texel_filter *filter)
{
    const int last = job.fine.width - 1, end = job.region.column + job.region.width;
    for (int j = rows.begin; j < rows.end; j++) {
        const void *row[3];
        for (int i = 0; i < 3; i++) {
            const int fine_row = talus_clampi(2 * j + i - 1, 0, job.fine.height - 1);
            row[i] = job.fine.texels + (size_t)fine_row * job.fine.stride * TEXEL_BYTES;
        }
        char *const coarse = job.coarse + (size_t)j * (size_t)job.coarse_stride * TEXEL_BYTES;
        for (int i = job.region.column; i < end; i++) {
            const int column[3] = {talus_maxi(2 * i - 1, 0), talus_mini(2 * i, last),
                                   talus_mini(2 * i + 1, last)};
            filter(coarse + (size_t)i * TEXEL_BYTES, row, column);
        }
    }
}

static void downsample_heights(const void *context, talus_chunk rows)
{
    downsample_rows(*(const downsampling *)context, rows, filter_height);
}

static void downsample_colours(const void *context, talus_chunk rows)
{
    downsample_rows(*(const downsampling *)context, rows, filter_colour);
}

static void update_levels(talus_mipmap *mipmap, fine_level fine, talus_loop_body *downsample,
                          talus_region region, talus_compute compute)
{
    for (int level = 1; level < TALUS_MIP_LEVELS; level++) {
        char *const coarse = (char *)mipmap->texels + (size_t)mipmap->starts[level] * TEXEL_BYTES;
        const talus_region whole = {0, 0, talus_mip_side(mipmap->width, level),
                                    talus_mip_side(mipmap->height, level)};
        const int stride = talus_mip_stride(mipmap->width, level);
        /* The coarse texels whose filter may read the region. */
        region = (talus_region){region.column / 2, region.row / 2, region.width / 2 + 2,
                                region.height / 2 + 2};
        region = talus_region_grow(region, 0, whole);
        talus_parallel_for(compute, region.row, region.row + region.height,
                           talus_rows_a_chunk(region.width), downsample,
                           &(downsampling){fine, coarse, stride, region});
        fine = (fine_level){coarse, whole.width, whole.height, (size_t)stride};
    }
}

void talus_mipmap_update_heights(talus_mipmap *mipmap, const talus_height_view *finest,
                                 talus_region region, talus_compute compute)
{
    const fine_level fine = {(const char *)finest->samples, mipmap->width, mipmap->height,
                             finest->stride};
    update_levels(mipmap, fine, downsample_heights, region, compute);
}

void talus_mipmap_update_colours(talus_mipmap *mipmap, talus_region region, talus_compute compute)
{
    const fine_level fine = {mipmap->texels, mipmap->width, mipmap->height,
                             (size_t)talus_mip_stride(mipmap->width, 0)};
    update_levels(mipmap, fine, downsample_colours, region, compute);
}
