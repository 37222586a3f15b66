/* The kernel, eight rays at a time. */
#include "graphics/voxel/kernel.h"
#include "platform/simd.h"

#if TALUS_HAS_AVX2
#include "graphics/voxel/lanes_avx2.h"

#include "graphics/voxel/paint.h"

void talus_cast_avx2(const talus_cast *cast)
{
    draw_bundle(cast);
}
#endif
