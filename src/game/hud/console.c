#include "game/hud/console.h"

#include "game/hud/profile.h"
#include "game/hud/widgets.h"
#include "math/scalar.h"
#include "platform/system.h"

enum { MAX_NOTICES = 4 };

static const double NOTICE_MS = 5000, WARNING_NOTICE_MS = 12000;

static talus_rgba colour_of(message_kind kind)
{
    const talus_rgba colours[] = {[MESSAGE_REPLY] = HUD_TEXT,
                                  [MESSAGE_TYPED] = HUD_ACCENT,
                                  [MESSAGE_WARNING] = HUD_WARNING,
                                  [MESSAGE_ERROR] = HUD_ERROR};
    return colours[kind];
}

static int columns_of(const canvas_2d *canvas)
{
    return talus_maxi((int)(canvas->width - 2 * (HUD_MARGIN + HUD_PADDING)) / CANVAS_COLUMN, 8);
}

/* How much of the text goes on one row: up to a space, if there is one in its second half. */
static size_t row_length(const wchar_t *text, size_t columns)
{
    const size_t length = wcsnlen(text, columns + 1);
    for (size_t end = columns; length > columns && end > columns / 2; end--)
        if (text[end - 1] == L' ')
            return end;
    return length > columns ? columns : length;
}

/* Draws an entry so that it ends at `bottom`, and returns its top. */
static float draw_entry(canvas_2d *canvas, const console_entry *entry, float bottom, bool on_panels)
{
    const size_t columns = (size_t)columns_of(canvas);
    float top = bottom;
    for (const wchar_t *at = entry->text; *at; at += row_length(at, columns))
        top -= CANVAS_LINE;
    canvas_point pen = {HUD_MARGIN + HUD_PADDING, top};
    if (entry->kind == MESSAGE_TYPED && top < bottom)
        canvas_text(canvas, (canvas_point){pen.x - 1.5F * CANVAS_COLUMN, top}, HUD_DIM, ">");
    for (const wchar_t *at = entry->text; *at; pen.y += CANVAS_LINE) {
        const size_t length = row_length(at, columns);
        if (on_panels)
            canvas_fill(canvas,
                        (canvas_box){HUD_MARGIN, pen.y,
                                     (float)(length * CANVAS_COLUMN + HUD_PADDING + HUD_PADDING),
                                     CANVAS_LINE},
                        HUD_PANEL);
        canvas_glyphs(canvas, pen, colour_of(entry->kind), at, length);
        at += length;
    }
    return top;
}

float hud_console_height(const canvas_2d *canvas)
{
    return floorf(talus_maxf(0.45F * canvas->height, 3 * CANVAS_LINE));
}

void hud_console(game *g)
{
    canvas_2d *const canvas = &g->canvas;
    const console *const con = &g->con;
    const float height = hud_console_height(canvas), prompt = height - CANVAS_LINE - 5;
    canvas_fill(canvas, (canvas_box){0, 0, canvas->width, height}, (talus_rgba){12, 15, 22, 228});
    canvas_fill(canvas, (canvas_box){0, prompt - 4, canvas->width, CANVAS_LINE + 9},
                (talus_rgba){255, 255, 255, 16});
    canvas_fill(canvas, (canvas_box){0, height, canvas->width, 1}, HUD_ACCENT);

    float bottom = prompt - 8;
    for (int back = con->scroll; bottom > 0 && console_entry_at(con, back); back++)
        bottom = draw_entry(canvas, console_entry_at(con, back), bottom, false);
    if (con->scroll > 0)
        hud_label(canvas, (canvas_point){canvas->width - HUD_MARGIN, prompt - 30}, 1, HUD_WARNING,
                  "%d more below", con->scroll);

    /* A long line scrolls sideways, to keep the cursor visible. */
    const int columns = columns_of(canvas), first = talus_maxi(con->cursor + 1 - columns, 0);
    const canvas_point pen = {HUD_MARGIN + HUD_PADDING, prompt};
    canvas_text(canvas, (canvas_point){pen.x - 1.5F * CANVAS_COLUMN, prompt}, HUD_ACCENT, ">");
    canvas_glyphs(canvas, pen, HUD_TEXT, con->line + first,
                  (size_t)talus_mini(con->length - first, columns));
    canvas_fill(canvas,
                (canvas_box){pen.x + (float)((con->cursor - first) * CANVAS_COLUMN), prompt + 1, 2,
                             CANVAS_LINE - 2},
                HUD_ACCENT);
}

void hud_notices(game *g)
{
    const double now = talus_now_ms();
    float bottom = g->canvas.height - HUD_MARGIN - hud_profile_room(g);
    for (int back = 0; back < MAX_NOTICES && console_entry_at(&g->con, back); back++) {
        const console_entry *const entry = console_entry_at(&g->con, back);
        /* A message that the open console showed is not repeated as a notice. */
        if (!entry->seen && now - entry->printed_ms <
                                (entry->kind >= MESSAGE_WARNING ? WARNING_NOTICE_MS : NOTICE_MS))
            bottom = draw_entry(&g->canvas, entry, bottom, true);
    }
}
