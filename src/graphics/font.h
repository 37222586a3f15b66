/* The built-in font, rasterised into a texture atlas at one size. */
#ifndef TALUS_GRAPHICS_FONT_H
#define TALUS_GRAPHICS_FONT_H

#include "graphics/canvas.h"

/* Latin, Greek and Cyrillic; then Latin with more accents, and punctuation. */
enum { FONT_LOW_GLYPHS = 0x460, FONT_HIGH_START = 0x1E00, FONT_HIGH_GLYPHS = 0x240 };
enum { FONT_GLYPHS = FONT_LOW_GLYPHS + FONT_HIGH_GLYPHS };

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

/* A question mark for any character that the atlas lacks. */
static inline const glyph *font_glyph(const font *face, wchar_t character)
{
    if (character >= FONT_HIGH_START && character < FONT_HIGH_START + FONT_HIGH_GLYPHS)
        return &face->glyphs[FONT_LOW_GLYPHS + character - FONT_HIGH_START];
    return &face->glyphs[character < FONT_LOW_GLYPHS ? character : L'?'];
}

/* To be given to free(). */
font *font_bake(const unsigned char *truetype, float scale, talus_error *error);

#endif
