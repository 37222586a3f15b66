#include "game/hud/help.h"

#include "game/commands/command.h"
#include "game/hud/widgets.h"
#include "math/scalar.h"

#include <stdio.h>
#include <string.h>

enum { KEY_COLUMNS = 12, KEYS_WIDTH = 360, COMMANDS_WIDTH = 450, ROW = 15, INSET = 20 };

static void keys(canvas_2d *canvas, canvas_point pen)
{
    canvas_text(canvas, pen, HUD_WARNING, "Keys");
    for (const binding *key = FLYING_BINDINGS; key->key; key++) {
        if (!key->label)
            continue;
        pen.y += CANVAS_LINE + 2;
        canvas_text(canvas, pen, HUD_ACCENT, key->label);
        canvas_text(canvas, (canvas_point){pen.x + KEY_COLUMNS * CANVAS_COLUMN, pen.y}, HUD_TEXT,
                    key->help);
    }
    static const char *const CONSOLE[] = {
        "Tab completes commands and paths.", "Up and Down recall earlier lines.",
        "Ctrl+V pastes; Page Up scrolls.", "help COMMAND explains a command.",
        "@LAT,LON may stand for any X Y."};
    pen.y += 2 * CANVAS_LINE;
    canvas_text(canvas, pen, HUD_WARNING, "In the console");
    for (size_t i = 0; i < sizeof CONSOLE / sizeof *CONSOLE; i++) {
        pen.y += CANVAS_LINE + 2;
        canvas_text(canvas, pen, HUD_TEXT, CONSOLE[i]);
    }
}

/* The rows of the group that starts here, its heading included. */
static int group_rows(const command *first)
{
    int rows = 2;
    for (first++; first->name && !first->heading; first++)
        rows++;
    return rows;
}

static void commands(canvas_2d *canvas, const command *table, canvas_point start)
{
    canvas_point pen = start;
    for (const command *row = table; row->name; row++, pen.y += ROW) {
        if (row->heading) {
            pen.y += row == table ? 0 : ROW / 2.0F;
            if (pen.y + (float)(group_rows(row) * ROW) > start.y + HELP_HEIGHT - 2 * INSET)
                pen = (canvas_point){pen.x + COMMANDS_WIDTH, start.y};
            canvas_text(canvas, pen, HUD_WARNING, row->heading);
            pen.y += ROW;
        }
        const float end = canvas_text(canvas, pen, HUD_ACCENT, row->name);
        /* `help COMMAND` has all of a usage that is too long. */
        const float right = talus_minf(pen.x + COMMANDS_WIDTH, canvas->width);
        const int room = (int)(right - end) / CANVAS_COLUMN - 2;
        const bool fits = (int)strlen(row->usage) <= room;
        char usage[sizeof row->usage + 3];
        snprintf(usage, sizeof usage, "%.*s%s", fits ? room : room - 3, row->usage,
                 fits ? "" : "...");
        canvas_text(canvas, (canvas_point){end + CANVAS_COLUMN, pen.y}, HUD_TEXT, usage);
    }
}

void hud_help(game *g)
{
    canvas_2d *const canvas = &g->canvas;
    const canvas_point start = {floorf((canvas->width - HELP_WIDTH) / 2) + INSET,
                                floorf((canvas->height - HELP_HEIGHT) / 2) + INSET};
    canvas_fill(canvas, (canvas_box){0, 0, canvas->width, canvas->height},
                (talus_rgba){12, 15, 22, 222});
    keys(canvas, start);
    commands(canvas, g->commands, (canvas_point){start.x + KEYS_WIDTH, start.y});
}
