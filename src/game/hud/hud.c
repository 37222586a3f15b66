#include "game/hud/hud.h"

#include "game/hud/console.h"
#include "game/hud/help.h"
#include "game/hud/legends.h"
#include "game/hud/marks.h"
#include "game/hud/overlay.h"
#include "game/hud/players.h"
#include "game/hud/profile.h"
#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "game/task.h"

static void progress_bar(game *g)
{
    canvas_2d *const canvas = &g->canvas;
    const canvas_box track = {(canvas->width - BAR_WIDTH) / 2, canvas->height * 0.72F, BAR_WIDTH,
                              BAR_HEIGHT};
    const char *const stage = g->task->stage;
    hud_label(canvas, (canvas_point){canvas->width / 2, track.y - CANVAS_LINE - 10}, 0.5F, HUD_TEXT,
              "%.100s: %s", g->task->label, g->task->cancelled ? "stopping" : "Esc cancels");
    if (stage)
        hud_label(canvas, (canvas_point){canvas->width / 2, track.y + BAR_HEIGHT + 10}, 0.5F,
                  HUD_TEXT, "%s: %d%%", stage, (int)(100 * g->task->progress));
    if (g->task->progress == 0)
        return;
    canvas_fill(canvas, track, HUD_PANEL);
    canvas_fill(canvas,
                (canvas_box){track.x + 2, track.y + 2, (BAR_WIDTH - 4) * (float)g->task->progress,
                             BAR_HEIGHT - 4},
                HUD_ACCENT);
}

static void begin(game *g)
{
    canvas_begin(&g->canvas, g->camera.width, g->camera.height, game_hud_scale(g));
}

static void messages(game *g, bool notices)
{
    if (g->help_shown) {
        hud_help(g);
        return;
    }
    if (g->con.open)
        hud_console(g);
    else if (notices)
        hud_notices(g);
    if (g->task)
        progress_bar(g);
}

static void picture(game *g)
{
    const bool overlay = game_is_on(g, SETTING_OVERLAY);
    canvas_box letters[2] = {0};
    const int letter_count = overlay ? hud_profile_line(g, letters) : 0;
    hud_marks(g, letters, letter_count);
    hud_players(g);
    hud_legends(g);
    if (overlay)
        hud_overlay(g);
}

void hud_build(game *g, bool notices)
{
    const bool filming = task_draws(g->task);
    begin(g);
    if (filming || !g->help_shown)
        picture(g);
    if (!filming)
        messages(g, notices);
}

void hud_build_over_film(game *g)
{
    begin(g);
    messages(g, true);
}
