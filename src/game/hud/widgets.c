#include "game/hud/widgets.h"

#include "platform/system.h"
#include "util/memory.h"

#include <stdarg.h>
#include <stdio.h>

canvas_box hud_label(canvas_2d *canvas, canvas_point at, float anchor, talus_rgba colour,
                     const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    wchar_t wide[160];
    const size_t length = talus_widen(wide, TALUS_COUNT(wide), text);
    const float width = (float)(length * CANVAS_COLUMN + HUD_PADDING + HUD_PADDING);
    at.x -= anchor * width;
    const canvas_box panel = {at.x, at.y, width, CANVAS_LINE + 4};
    canvas_fill(canvas, panel, HUD_PANEL);
    canvas_glyphs(canvas, (canvas_point){at.x + HUD_PADDING, at.y + 2}, colour, wide, length);
    return panel;
}
