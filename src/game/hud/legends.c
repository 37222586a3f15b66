#include "game/hud/legends.h"

#include "game/hud/map_legend.h"
#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "game/task.h"
#include "graphics/difference.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { LEGEND_STEPS = 72 };

/* A colour scale in the bottom right corner, with labels under its ends and its middle. Returns its
 * top right corner. */
static canvas_point legend(canvas_2d *canvas, palette scale, const char *title,
                           const char *const ticks[3])
{
    const canvas_box panel = {canvas->width - BAR_WIDTH - 2 * HUD_PADDING - HUD_MARGIN,
                              canvas->height - 68 - HUD_MARGIN, BAR_WIDTH + 2 * HUD_PADDING, 68};
    const float left = panel.x + HUD_PADDING, step = (float)BAR_WIDTH / LEGEND_STEPS;
    canvas_fill(canvas, panel, HUD_PANEL);
    canvas_text(canvas, (canvas_point){left, panel.y + 6}, HUD_TEXT, title);
    for (int i = 0; i < LEGEND_STEPS; i++)
        canvas_fill(canvas, (canvas_box){left + (float)i * step, panel.y + 29, step, BAR_HEIGHT},
                    palette_colour(scale, i / (LEGEND_STEPS - 1.0)));
    for (int i = 0; i < 3; i++) {
        const float room = BAR_WIDTH - (float)(strlen(ticks[i]) * CANVAS_COLUMN);
        canvas_text(canvas, (canvas_point){left + room * (float)i / 2, panel.y + 44}, HUD_DIM,
                    ticks[i]);
    }
    return (canvas_point){panel.x + panel.width, panel.y};
}

static void tint_legend(game *g, talus_tint tint)
{
    char middle[16], last[24];
    snprintf(middle, sizeof middle, "%d", talus_bintree_levels(g->scene->tree) / 2);
    snprintf(last, sizeof last, "%d: cells", talus_bintree_levels(g->scene->tree));
    const struct {
        const char *title, *ticks[3];
    } legends[] = {
        [TALUS_TINT_LEVEL] = {"Depth in the tree", {"0: roots", middle, last}},
        [TALUS_TINT_ERROR] = {"Bound on the error on screen", {"1/8 px", "1 px", "8 px"}},
        [TALUS_TINT_CHANGE] = {"Recent changes", {"merged", "unchanged", "split"}},
    };
    legend(&g->canvas, tint_palette(tint), legends[tint].title, legends[tint].ticks);
}

static void difference_legend(game *g)
{
    char title[64], nearer[24], further[24];
    snprintf(title, sizeof title, "Voxel depth against ROAM: %.1f%% within %.0f%%",
             100 * g->report.agreement, 100 * DIFFERENCE_TOLERANCE);
    snprintf(nearer, sizeof nearer, "%.0f%% nearer", 100 * DIFFERENCE_FULL_SCALE);
    snprintf(further, sizeof further, "%.0f%% further", 100 * DIFFERENCE_FULL_SCALE);
    canvas_point corner =
        legend(&g->canvas, PALETTE_DIVERGING, title, (const char *[]){nearer, "same", further});
    corner.y -= CANVAS_LINE + 8;
    hud_label(&g->canvas, corner, 1, DIFFERENCE_ONE_SIDED, "yellow: ground in one of them only");
}

void hud_legends(game *g)
{
    if (!g->scene)
        return;
    const render_settings shown = game_render_settings(g);
    canvas_2d *const canvas = &g->canvas;
    if (game_is_on(g, SETTING_LEGEND) && shown.view != VIEW_DIFF)
        hud_map_legend(g);
    if (shown.view == VIEW_DIFF)
        difference_legend(g);
    else if (shown.view != VIEW_VOXEL && shown.tint != TALUS_TINT_OFF)
        tint_legend(g, shown.tint);
    if (shown.view == VIEW_SPLIT) {
        const float wipe = floorf((float)shown.wipe * canvas->width);
        canvas_fill(canvas, (canvas_box){wipe - 0.5F, 0, 1, canvas->height},
                    (talus_rgba){255, 255, 255, 110});
        hud_label(canvas, (canvas_point){wipe - 4, HUD_MARGIN}, 1, HUD_TEXT, "ROAM %5.1f ms",
                  g->report.roam_ms);
        hud_label(canvas, (canvas_point){wipe + 4, HUD_MARGIN}, 0, HUD_TEXT, "voxels %5.1f ms",
                  g->report.voxel_ms);
    }
    if (shown.view != VIEW_VOXEL && (game_is_on(g, SETTING_VOXELWRAP) || g->scene->tilemap) &&
        g->win && !task_draws(g->task))
        hud_label(canvas, (canvas_point){canvas->width / 2, HUD_MARGIN + 28}, 0.5F, HUD_WARNING,
                  "voxelwrap and tilemap show only in the voxel view");
}
