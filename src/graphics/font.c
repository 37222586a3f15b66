#include "graphics/font.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <stdlib.h>

/* The analyser would follow calls into stb and report on that. */
#ifndef __clang_analyzer__
#define STB_TRUETYPE_IMPLEMENTATION
#endif
#include <stb_truetype.h>

enum { FIRST_GLYPH = ' ', BASELINE = 13 };

font *font_bake(const unsigned char *truetype, float scale, talus_error *error)
{
    const int side = 4 * (int)ceilf(130 * scale + 30);
    font *const baked = talus_allocate(sizeof *baked + (size_t)side * (size_t)side, 1, error);
    if (!baked)
        return NULL;
    baked->scale = scale;
    baked->side = side;

    /* The size at which a character is as wide as the canvas takes it to be. */
    stbtt_fontinfo info;
    stbtt_InitFont(&info, truetype, 0);
    int advance;
    stbtt_GetCodepointHMetrics(&info, 'M', &advance, NULL);
    const float height =
        CANVAS_COLUMN * scale / ((float)advance * stbtt_ScaleForPixelHeight(&info, 1));
    stbtt_bakedchar packed[FONT_GLYPHS] = {0};
    const int used =
        abs(stbtt_BakeFontBitmap(truetype, 0, height, baked->coverage, side, side, FIRST_GLYPH,
                                 FONT_LOW_GLYPHS - FIRST_GLYPH, packed + FIRST_GLYPH));
    const int top = talus_mini(used, side); /* of the high glyphs */
    stbtt_BakeFontBitmap(truetype, 0, height, baked->coverage + (size_t)top * (size_t)side, side,
                         side - top, FONT_HIGH_START, FONT_HIGH_GLYPHS, packed + FONT_LOW_GLYPHS);
    for (int i = 0; i < FONT_GLYPHS; i++) {
        const stbtt_bakedchar at = packed[i];
        const float width = (float)(at.x1 - at.x0), rows = (float)(at.y1 - at.y0),
                    per_texel = 1 / (float)side;
        baked->glyphs[i] = (glyph){{at.xoff, at.yoff + roundf(BASELINE * scale), width, rows},
                                   {(float)at.x0 * per_texel,
                                    (float)(at.y0 + (i < FONT_LOW_GLYPHS ? 0 : top)) * per_texel,
                                    width * per_texel, rows * per_texel}};
    }
    return baked;
}
