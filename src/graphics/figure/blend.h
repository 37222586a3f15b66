#ifndef TALUS_GRAPHICS_FIGURE_BLEND_H
#define TALUS_GRAPHICS_FIGURE_BLEND_H

#include "math/scalar.h"
#include "talus/base.h"

/* Porter and Duff's "over" with straight alpha. `opacity` is above 0, and replaces `over.a`. */
static inline talus_rgba talus_blend(talus_rgba under, talus_rgba over, float opacity)
{
    const float alpha = talus_mixf((float)under.a / 255, 1, opacity), share = opacity / alpha;
    return (talus_rgba){(uint8_t)(talus_mixf(under.r, over.r, share) + 0.5F),
                        (uint8_t)(talus_mixf(under.g, over.g, share) + 0.5F),
                        (uint8_t)(talus_mixf(under.b, over.b, share) + 0.5F),
                        (uint8_t)(255 * alpha + 0.5F)};
}

#endif
