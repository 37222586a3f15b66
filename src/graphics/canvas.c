#include "graphics/canvas.h"

#include "util/memory.h"
#include "util/wide_text.h"

#include <string.h>

void canvas_begin(canvas *sheet, int width_pixels, int height_pixels, float scale)
{
    sheet->scale = scale;
    sheet->width = (float)width_pixels / scale;
    sheet->height = (float)height_pixels / scale;
    sheet->count = 0;
}

/* Short of memory, an item is left out: the frame matters more than its labels. */
static void add(canvas *sheet, canvas_item item)
{
    if (talus_reserve(&sheet->items, &sheet->capacity, sheet->count + 1, sizeof item, NULL))
        sheet->items[sheet->count++] = item;
}

void canvas_quad(canvas *sheet, const canvas_point corners[4], talus_rgba colour)
{
    canvas_item item = {.colour = colour};
    memcpy(item.corners, corners, sizeof item.corners);
    add(sheet, item);
}

void canvas_fill(canvas *sheet, canvas_box box, talus_rgba colour)
{
    const float right = box.x + box.width, bottom = box.y + box.height;
    canvas_quad(sheet,
                (canvas_point[]){{box.x, box.y}, {right, box.y}, {right, bottom}, {box.x, bottom}},
                colour);
}

void canvas_glyphs(canvas *sheet, canvas_point at, talus_rgba colour, const wchar_t *text,
                   size_t length)
{
    for (size_t i = 0; i < length; i++, at.x += CANVAS_COLUMN)
        if (text[i] > L' ')
            add(sheet, (canvas_item){{at}, colour, text[i]});
}

float canvas_text(canvas *sheet, canvas_point at, talus_rgba colour, const char *text)
{
    wchar_t wide[256];
    const size_t length = talus_widen(wide, TALUS_COUNT(wide), text);
    canvas_glyphs(sheet, at, colour, wide, length);
    return at.x + (float)(length * CANVAS_COLUMN);
}
