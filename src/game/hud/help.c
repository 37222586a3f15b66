/* The text flows down as many columns as fit, and on to further pages, so that it keeps its size in
 * a small window. */
#include "game/hud/help.h"

#include "game/commands/command.h"
#include "game/hud/widgets.h"
#include "math/scalar.h"

#include <stdio.h>
#include <string.h>

enum { ROW = 15, INSET = 16, MOST_ROWS = 48, MOST_COLUMNS = 4 };
enum { NARROWEST = 37, WIDEST = 54, GAP = 2, KEY_WIDTH = 12 }; /* in characters */

typedef struct flow {
    canvas_2d *canvas;
    canvas_point corner;
    int columns, rows, width; /* of a page; a column's width is in characters */
    bool whole_sections;      /* start a section in a new column if it would be split */
    int page;                 /* the one to draw, or -1 to measure only */
    int column, row;          /* of the pen. Columns count on through the pages */
} flow;

static void make_room(flow *f, int rows)
{
    if (f->row > 0 && f->row + rows > f->rows) {
        f->column++;
        f->row = 0;
    }
}

static void put(const flow *f, int indent, talus_rgba colour, const char *text, int length)
{
    if (f->column / f->columns != f->page)
        return;
    char part[WIDEST + 1];
    snprintf(part, sizeof part, "%.*s", length, text);
    const int x = f->column % f->columns * (f->width + GAP) + indent;
    canvas_text(f->canvas,
                (canvas_point){f->corner.x + (float)(x * CANVAS_COLUMN),
                               f->corner.y + (float)(f->row * ROW)},
                colour, part);
}

/* How much of a text goes on a line: all of it, or up to a `|`, or else a space. */
static int line_length(const char *text, int room)
{
    const int length = (int)strlen(text);
    if (length <= room)
        return length;
    for (int end = room; end > 0; end--)
        if (text[end - 1] == '|')
            return end;
    for (int end = room; end > 0; end--)
        if (text[end] == ' ')
            return end;
    return room;
}

/* Draws a text from the pen's row down, and leaves the pen below it. */
static void paragraph(flow *f, int indent, const char *text)
{
    do {
        const int length = line_length(text, f->width - indent);
        put(f, indent, HUD_TEXT, text, length);
        text += length + (text[length] == ' ');
        f->row++;
    } while (*text);
}

static void entry(flow *f, const char *name, int indent, const char *text)
{
    flow trial = {.columns = 1, .width = f->width, .page = -1};
    paragraph(&trial, indent, text);
    make_room(f, trial.row);
    put(f, 0, HUD_ACCENT, name, WIDEST);
    paragraph(f, indent, text);
}

/* `rows` is the length of its section, if that is known. */
static void heading(flow *f, const char *text, int rows)
{
    enum { FEWEST_UNDER = 2 };
    f->row += f->row > 0;
    make_room(f, 1 + (f->whole_sections ? talus_maxi(rows, FEWEST_UNDER) : FEWEST_UNDER));
    put(f, 0, HUD_WARNING, text, WIDEST);
    f->row++;
}

static void controls(flow *f)
{
    static const char *const CONSOLE[][2] = {{"Tab", "complete a word or path"},
                                             {"Up Down", "recall earlier lines"},
                                             {"Ctrl+V", "paste"},
                                             {"Page Up", "scroll"},
                                             {"help NAME", "explain a command"},
                                             {"@LAT,LON", "may stand for any X Y"}};
    enum { CONSOLE_ROWS = sizeof CONSOLE / sizeof *CONSOLE };
    heading(f, "Mouse", 0);
    for (const button_binding *button = MOUSE_BINDINGS; button->label; button++)
        entry(f, button->label, KEY_WIDTH, button->help);
    heading(f, "Keys", 0);
    for (const binding *key = FLYING_BINDINGS; key->key; key++)
        if (key->label)
            entry(f, key->label, KEY_WIDTH, key->help);
    heading(f, "In the console", CONSOLE_ROWS);
    for (int i = 0; i < CONSOLE_ROWS; i++)
        entry(f, CONSOLE[i][0], KEY_WIDTH, CONSOLE[i][1]);
}

/* The rows of the section that starts with this command. */
static int section_rows(const flow *f, const command *first)
{
    flow trial = {.columns = 1, .width = f->width, .page = -1};
    for (const command *row = first; row->name && (row == first || !row->heading); row++)
        paragraph(&trial, (int)strlen(row->name) + 1, row->usage);
    return trial.row;
}

/* Returns the number of pages. */
static int lay_out(flow f, const command *table)
{
    controls(&f);
    for (const command *row = table; row->name; row++) {
        if (row->heading)
            heading(&f, row->heading, section_rows(&f, row));
        entry(&f, row->name, (int)strlen(row->name) + 1, row->usage);
    }
    return f.column / f.columns + 1;
}

/* An empty page in the middle of the canvas, with `footer` rows left free below it. */
static flow fit_page(canvas_2d *canvas, int footer)
{
    const int characters = (int)(canvas->width - 2 * INSET) / CANVAS_COLUMN + GAP;
    flow f = {.canvas = canvas, .page = -1};
    f.columns = talus_clampi(characters / (NARROWEST + GAP), 1, MOST_COLUMNS);
    f.width = talus_clampi(characters / f.columns - GAP, NARROWEST, WIDEST);
    f.rows = talus_clampi((int)(canvas->height - 2 * INSET) / ROW - footer, 1, MOST_ROWS);
    const int width = (f.columns * (f.width + GAP) - GAP) * CANVAS_COLUMN;
    f.corner = (canvas_point){floorf((canvas->width - (float)width) / 2),
                              floorf((canvas->height - (float)((f.rows + footer) * ROW)) / 2)};
    return f;
}

void hud_help(game *g)
{
    canvas_2d *const canvas = &g->canvas;
    canvas_fill(canvas, (canvas_box){0, 0, canvas->width, canvas->height},
                (talus_rgba){12, 15, 22, 222});
    flow f = fit_page(canvas, 0);
    if (lay_out(f, g->commands) > 1)
        f = fit_page(canvas, 1);
    const int pages = lay_out(f, g->commands);
    f.whole_sections = true;
    f.whole_sections = lay_out(f, g->commands) == pages;
    g->help_page = talus_clamp(g->help_page, 0, pages - 1);
    f.page = (int)lround(g->help_page);
    lay_out(f, g->commands);
    if (pages == 1)
        return;
    char footer[80];
    snprintf(footer, sizeof footer, "Page %d of %d: wheel, Page Up, Page Down", f.page + 1, pages);
    canvas_text(canvas, (canvas_point){f.corner.x, f.corner.y + ((float)f.rows + 0.5F) * ROW},
                HUD_DIM, footer);
}
