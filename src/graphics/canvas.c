#include "graphics/canvas.h"

#include "math/scalar.h"
#include "platform/system.h"
#include "util/memory.h"

#include <string.h>

/* Labels change in length with the times that they show, and that must not cost an allocation. */
enum { FIRST_ITEMS = 4096 };

void canvas_begin(canvas_2d *canvas, int width_pixels, int height_pixels, float scale)
{
    canvas->scale = scale;
    canvas->width = (float)width_pixels / scale;
    canvas->height = (float)height_pixels / scale;
    canvas->count = 0;
    talus_reserve(&canvas->items, &canvas->capacity, FIRST_ITEMS, sizeof *canvas->items, NULL);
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

/* Wu's method, for any width: in each column of pixels, or row if the line is steep, a pixel's
 * opacity is the share of it that is covered. Here x runs along the line and y across. */
void canvas_line(canvas_2d *canvas, canvas_point from, canvas_point to, float width,
                 talus_rgba colour)
{
    const float scale = canvas->scale;
    const bool steep = fabsf(to.y - from.y) > fabsf(to.x - from.x);
    const canvas_point a = {(steep ? from.y : from.x) * scale, (steep ? from.x : from.y) * scale};
    const canvas_point b = {(steep ? to.y : to.x) * scale, (steep ? to.x : to.y) * scale};
    const float slope = (b.y - a.y) / (b.x - a.x), half = width * scale * hypotf(1, slope) / 2;
    const float limit = talus_maxf(canvas->width, canvas->height) * scale;
    const int end = (int)talus_clampf(talus_maxf(a.x, b.x) + 0.5F, 0, limit);
    for (int x = (int)talus_clampf(talus_minf(a.x, b.x) + 0.5F, 0, limit); x < end; x++) {
        const float middle = a.y + slope * ((float)x + 0.5F - a.x);
        const float low = talus_clampf(middle - half, 0, limit);
        const float high = talus_clampf(middle + half, 0, limit);
        for (int y = (int)low; (float)y < high; y++) {
            const float share = talus_minf((float)y + 1, high) - talus_maxf((float)y, low);
            canvas_fill(
                canvas,
                (canvas_box){(float)(steep ? y : x) / scale, (float)(steep ? x : y) / scale,
                             1 / scale, 1 / scale},
                (talus_rgba){colour.r, colour.g, colour.b, (uint8_t)((float)colour.a * share)});
        }
    }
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
