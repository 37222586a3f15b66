#include "graphics/canvas.h"

#include "util/memory.h"
#include "util/wide_text.h"

#include <string.h>

void canvas_begin(canvas_2d *canvas, int width_pixels, int height_pixels, float scale)
{
    canvas->scale = scale;
    canvas->width = (float)width_pixels / scale;
    canvas->height = (float)height_pixels / scale;
    canvas->count = 0;
}

/* Short of memory, an item is left out: the frame matters more than its labels. */
static void add(canvas_2d *canvas, canvas_item item)
{
    if (talus_reserve(&canvas->items, &canvas->capacity, canvas->count + 1, sizeof item, NULL))
        canvas->items[canvas->count++] = item;
}

void canvas_quad(canvas_2d *canvas, const canvas_point corners[4], talus_rgba colour)
{
    canvas_item item = {.colour = colour};
    memcpy(item.corners, corners, sizeof item.corners);
    add(canvas, item);
}

void canvas_fill(canvas_2d *canvas, canvas_box box, talus_rgba colour)
{
    const float right = box.x + box.width, bottom = box.y + box.height;
    canvas_quad(canvas,
                (canvas_point[]){{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}},
                colour);
}

void canvas_disc(canvas_2d *canvas, canvas_point centre, float radius, talus_rgba colour)
{
    const float left = centre.x - radius, right = centre.x + radius;
    const float top = centre.y - radius, bottom = centre.y + radius;
    add(canvas, (canvas_item){{{left, top}, {right, top}, {right, bottom}, {left, bottom}},
                              colour,
                              CANVAS_DISC});
}

void canvas_glyphs(canvas_2d *canvas, canvas_point at, talus_rgba colour, const wchar_t *text,
                   size_t length)
{
    for (size_t i = 0; i < length; i++, at.x += CANVAS_COLUMN)
        if (text[i] > L' ')
            add(canvas, (canvas_item){{at}, colour, text[i]});
}

float canvas_text(canvas_2d *canvas, canvas_point at, talus_rgba colour, const char *text)
{
    wchar_t wide[256];
    const size_t length = talus_widen(wide, TALUS_COUNT(wide), text);
    canvas_glyphs(canvas, at, colour, wide, length);
    return at.x + (float)(length * CANVAS_COLUMN);
}
