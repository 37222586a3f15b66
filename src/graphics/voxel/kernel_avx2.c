/* The kernel, eight rays at a time. */
#include "talus/graphics/voxel/kernel.h"
#include "talus/util/compute.h"

#if TALUS_HAS_AVX2
#include "talus/graphics/voxel/lanes_avx2.h"

#include "talus/graphics/voxel/paint.h"

void talus_cast_avx2(const talus_cast *cast)
{
    draw_bundle(cast);
}
#endif
