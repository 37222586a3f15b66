/* 2D shapes and text that are drawn over the scene, collected anew for each frame. Lengths are in
 * points from the top left corner; a point is `scale` pixels. */
#ifndef TALUS_GRAPHICS_CANVAS_H
#define TALUS_GRAPHICS_CANVAS_H

#include "talus/base.h"

#include <wchar.h>

enum { CANVAS_COLUMN = 8, CANVAS_LINE = 18 }; /* a character's box */

typedef struct canvas_point {
    float x, y;
} canvas_point;

typedef struct canvas_box {
    float x, y, width, height;
} canvas_box;

enum { CANVAS_QUAD, CANVAS_DISC }; /* the quad itself, and the disc inside it */

typedef struct canvas_item {
    canvas_point
        corners[4]; /* in order round the quad; a glyph uses only the first, its top left */
    talus_rgba colour;
    wchar_t glyph; /* or CANVAS_QUAD or CANVAS_DISC */
} canvas_item;

/* All zeros is an empty canvas. Free `items` when done. */
typedef struct canvas_2d {
    float scale, width, height;
    canvas_item *items;
    size_t count, capacity;
} canvas_2d;

void canvas_begin(canvas_2d *canvas, int width_pixels, int height_pixels, float scale);
void canvas_fill(canvas_2d *canvas, canvas_box box, talus_rgba colour);
void canvas_quad(canvas_2d *canvas, const canvas_point corners[4], talus_rgba colour);
void canvas_disc(canvas_2d *canvas, canvas_point centre, float radius, talus_rgba colour);

/* A line with smooth edges. Its ends are cut along a row or column of pixels, so that lines which
 * follow one another do not overlap. */
void canvas_line(canvas_2d *canvas, canvas_point from, canvas_point to, float width,
                 talus_rgba colour);

void canvas_glyphs(canvas_2d *canvas, canvas_point at, talus_rgba colour, const wchar_t *text,
                   size_t length);

/* Returns the x at which the text ends. */
float canvas_text(canvas_2d *canvas, canvas_point at, talus_rgba colour, const char *text);

#endif
