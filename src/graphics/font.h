/* The built-in font, rasterised into a texture atlas at one size. */
#ifndef TALUS_GRAPHICS_FONT_H
#define TALUS_GRAPHICS_FONT_H

#include "graphics/canvas.h"

enum { FONT_GLYPHS = 0x460 }; /* Latin, Greek and Cyrillic */

typedef struct glyph {
    canvas_box box;     /* in pixels from the top left of the character's box */
    canvas_box texture; /* in texture coordinates */
} glyph;

typedef struct font {
    float scale;
    int side;
    glyph glyphs[FONT_GLYPHS];
    uint8_t coverage[];
} font;

/* To be given to free(). */
font *font_bake(const unsigned char *truetype, float scale, talus_error *error);

#endif
