#include "graphics/difference.h"

#include "graphics/palette.h"
#include "math/scalar.h"

enum { SHADES = 255 };

double difference_paint(talus_rgba *colours, const float *voxel_depths, const float *roam_depths,
                        size_t count)
{
    talus_rgba shades[SHADES];
    for (int i = 0; i < SHADES; i++)
        shades[i] = palette_colour(PALETTE_DIVERGING, i / (SHADES - 1.0));
    size_t compared = 0, agreed = 0;
    for (size_t i = 0; i < count; i++) {
        const int hits = !isinf(voxel_depths[i]) + !isinf(roam_depths[i]);
        compared += hits > 0;
        if (hits < 2) {
            colours[i] = hits ? DIFFERENCE_ONE_SIDED : (talus_rgba){28, 32, 40, 255};
            continue;
        }
        const double relative_error = voxel_depths[i] / roam_depths[i] - 1;
        agreed += fabs(relative_error) <= DIFFERENCE_TOLERANCE;
        const talus_rgba shade =
            shades[(int)(talus_clamp(0.5 + 0.5 * relative_error / DIFFERENCE_FULL_SCALE, 0, 1) *
                             (SHADES - 1) +
                         0.5)];
        /* Some of the voxel image's brightness keeps the relief readable. */
        const int light = 171 + colours[i].g / 3;
        colours[i] = (talus_rgba){(uint8_t)(shade.r * light >> 8), (uint8_t)(shade.g * light >> 8),
                                  (uint8_t)(shade.b * light >> 8), 255};
    }
    return compared ? (double)agreed / (double)compared : 1;
}
