/* The legend is a column in the top right corner, which a framed terrain leaves free. It is dark on
 * a white panel, so that it reads on any background and vanishes into a white one. */
#include "game/hud/map_legend.h"

#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "math/round_step.h"
#include "math/scalar.h"
#include "talus/figure.h"

#include <stdarg.h>
#include <stdio.h>

enum { ROOM = 152 }; /* the points that it takes from the right of the picture */
enum { INSET = 10, INNER_WIDTH = ROOM - HUD_MARGIN - 2 * INSET };
enum { RAMP_WIDTH = 18, TALLEST_RAMP = 220, TICK_SPACING = 22, GAP = 10 };
enum { ARROW_RADIUS = 15, ROOM_FOR_THE_REST = 290 };

static const talus_rgba PAPER = {255, 255, 255, 244}, INK = {28, 28, 32, 255},
                        PALE_INK = {92, 92, 100, 255}, WHITE = {255, 255, 255, 255};

/* Its parts are laid out from the top down. */
typedef struct column {
    canvas_2d *canvas;
    canvas_point pen;
    const char *unit; /* " m", or empty if the terrain is not known to be in metres */
} column;

static void print(const column *c, canvas_point at, talus_rgba colour, const char *format, ...)
    TALUS_PRINTF(4);

static void print(const column *c, canvas_point at, talus_rgba colour, const char *format, ...)
{
    char text[64];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    canvas_text(c->canvas, at, colour, text);
}

static canvas_point next_line(column *c)
{
    c->pen.y += CANVAS_LINE;
    return (canvas_point){c->pen.x, c->pen.y - CANVAS_LINE};
}

/* With its edges on those of pixels, so that it is sharp at any scale. */
static void fill(const column *c, canvas_box box, talus_rgba colour)
{
    const float scale = c->canvas->scale;
    canvas_fill(c->canvas,
                (canvas_box){roundf(box.x * scale) / scale, roundf(box.y * scale) / scale,
                             talus_maxf(roundf(box.width * scale), 1) / scale,
                             talus_maxf(roundf(box.height * scale), 1) / scale},
                colour);
}

static void outline(const column *c, canvas_box box)
{
    fill(c, (canvas_box){box.x - 1, box.y - 1, box.width + 2, box.height + 2}, INK);
}

static void tick(const column *c, canvas_box bar, const talus_colour_scale *scale, double value)
{
    const bool slope = scale->colouring == TALUS_COLOUR_SLOPE;
    const float y =
        bar.y + bar.height * (float)((scale->high - value) / (scale->high - scale->low));
    fill(c, (canvas_box){bar.x + bar.width, y - 0.5F, 5, 1}, INK);
    print(c, (canvas_point){bar.x + bar.width + 9, y - CANVAS_LINE / 2.0F}, INK, "%.10g%s%s",
          value + 0 /* not -0 */, slope ? "°" : "",
          slope && value >= scale->high && value < 90 ? " or more" : "");
}

/* At round values or, if the bar has room for fewer than two of those, at its ends. */
static void ticks(const column *c, canvas_box bar, const talus_colour_scale *scale)
{
    const double span = scale->high - scale->low, least = span * TICK_SPACING / bar.height;
    const double step = scale->colouring == TALUS_COLOUR_SLOPE && span > 60
                            ? 15 * ceil(least / 15)
                            : talus_round_step(least);
    const double first = ceil(scale->low / step - 1e-9);
    const int count = (int)(floor(scale->high / step + 1e-9) - first) + 1;
    if (count < 2) {
        tick(c, bar, scale, scale->low);
        tick(c, bar, scale, scale->high);
        return;
    }
    for (int k = 0; k < count; k++)
        tick(c, bar, scale, (first + k) * step);
}

static void ramp(column *c, const talus_surface *surface, const talus_colour_scale *scale)
{
    const bool slope = scale->colouring == TALUS_COLOUR_SLOPE;
    print(c, next_line(c), INK, "%s", slope ? "Slope" : *c->unit ? "Height (m)" : "Height");
    const canvas_box bar = {
        c->pen.x + 1, c->pen.y + GAP, RAMP_WIDTH,
        floorf(talus_clampf(c->canvas->height - ROOM_FOR_THE_REST, 60, TALLEST_RAMP))};
    const double span = scale->high - scale->low;
    outline(c, bar);
    const int rows = (int)roundf(bar.height * c->canvas->scale);
    for (int row = 0; row < rows; row++)
        fill(c,
             (canvas_box){bar.x, (roundf(bar.y * c->canvas->scale) + (float)row) / c->canvas->scale,
                          bar.width, 0},
             talus_surface_colour_for(surface, scale->high - span * (row + 0.5) / rows));
    ticks(c, bar, scale);
    c->pen.y = bar.y + bar.height + GAP + 4;
}

static void swatch(column *c, talus_rgba colour, const char *name)
{
    if (colour.a == 0)
        return;
    const canvas_point at = next_line(c);
    const canvas_box box = {at.x + 1, at.y + 4, RAMP_WIDTH, 10};
    outline(c, box);
    fill(c, box, colour);
    print(c, (canvas_point){box.x + box.width + 9, at.y}, INK, "%s", name);
}

static void contour_key(column *c, double interval)
{
    print(c, next_line(c), INK, "Contours");
    for (int index = 0; index < 2; index++) {
        const canvas_point at = next_line(c);
        fill(c, (canvas_box){at.x, at.y + 8, RAMP_WIDTH + 2, index ? 2 : 1},
             index ? INK : PALE_INK);
        print(c, (canvas_point){at.x + RAMP_WIDTH + 10, at.y}, INK, "%.6g%s",
              interval * (index ? TALUS_INDEX_CONTOURS : 1), c->unit);
    }
    c->pen.y += GAP;
}

static void cross(const column *c, canvas_point at)
{
    for (int core = 0; core < 2; core++) {
        const float half = core ? 0.5F : 1.5F, reach = 5 + half;
        fill(c, (canvas_box){at.x - reach, at.y - half, 2 * reach, 2 * half}, core ? INK : WHITE);
        fill(c, (canvas_box){at.x - half, at.y - reach, 2 * half, 2 * reach}, core ? INK : WHITE);
    }
}

static void scale_bar(column *c, const talus_scale_bar *bar, bool centred)
{
    const bool kilometres = *c->unit && bar->length >= 1000;
    print(c, next_line(c), INK, "%.10g%s", bar->length / (kilometres ? 1000 : 1),
          kilometres ? " km"
          : *c->unit ? c->unit
                     : " units");
    const float scale = c->canvas->scale;
    const canvas_box box = {c->pen.x, c->pen.y + 1, (float)round(bar->pixels) / scale, 6};
    const float half = (float)round(bar->pixels / 2) / scale;
    fill(c, box, INK);
    fill(c, (canvas_box){box.x + half, box.y + 1, box.width - half - 1, box.height - 2}, WHITE);
    c->pen.y += GAP;
    print(c, next_line(c), PALE_INK, "%s", centred ? "at the centre" : "at the cross");
    if (!centred)
        cross(c, (canvas_point){(float)bar->pixel.x / scale, (float)bar->pixel.y / scale});
}

/* A dart with one half filled, and the letter beyond its tip. */
static void north_arrow(column *c, double degrees)
{
    const float reach = ARROW_RADIUS + 9;
    const canvas_point centre = {c->pen.x + INNER_WIDTH / 2.0F, c->pen.y + reach + 8};
    const float x = (float)sin(talus_radians(degrees)), y = (float)-cos(talus_radians(degrees));
    static const canvas_point DART[] = {{0, 1}, {-0.55F, -1}, {0, -0.5F}, {0.55F, -1}};
    canvas_point at[4];
    for (int k = 0; k < 4; k++)
        at[k] = (canvas_point){centre.x + ARROW_RADIUS * (DART[k].y * x - DART[k].x * y),
                               centre.y + ARROW_RADIUS * (DART[k].y * y + DART[k].x * x)};
    canvas_quad(c->canvas, (canvas_point[]){at[0], at[1], at[2], at[2]}, INK);
    for (int k = 0; k < 4; k++)
        canvas_line(c->canvas, at[k], at[(k + 1) % 4], 1.2F, INK);
    canvas_line(c->canvas, at[0], at[2], 1.2F, INK);
    print(c,
          (canvas_point){centre.x + reach * x - CANVAS_COLUMN / 2.0F,
                         centre.y + reach * y - CANVAS_LINE / 2.0F},
          INK, "N");
    c->pen.y = centre.y + reach;
}

static void lay_out(column *c, const game *g, const talus_scale_bar *bar)
{
    const render_settings shown = game_render_settings(g);
    const talus_terrain *const terrain = g->scene->terrain;
    const talus_colour_scale scale = talus_surface_colour_scale(g->scene->surface);
    const bool tinted = shown.view != VIEW_VOXEL && shown.tint != TALUS_TINT_OFF;
    if (!shown.look.no_texturing && !tinted) {
        if (scale.high > scale.low)
            ramp(c, g->scene->surface, &scale);
        swatch(c, scale.water, "water");
        swatch(c, scale.no_data, "no data");
        c->pen.y += scale.water.a || scale.no_data.a ? GAP : 0;
    }
    if (shown.contours)
        contour_key(c, shown.contour_interval > 0 ? shown.contour_interval
                                                  : talus_contour_interval(terrain));
    if (bar->pixels > 0)
        scale_bar(c, bar, bar->pixel.y == g->camera.height / 2.0);
    const double exaggeration = talus_terrain_describe(terrain).exaggeration;
    if (exaggeration != 1)
        print(c, next_line(c), PALE_INK, "relief ×%.3g", exaggeration);
    north_arrow(c, bar->north);
}

talus_camera hud_camera_clear_of_legend(const game *g)
{
    talus_camera camera = g->camera;
    if (game_is_on(g, SETTING_LEGEND))
        camera.width = talus_maxi(camera.width - (int)(2 * ROOM * game_hud_scale(g)), 1);
    return camera;
}

void hud_map_legend(game *g)
{
    canvas_2d *const canvas = &g->canvas;
    const talus_terrain *const terrain = g->scene->terrain;
    const talus_scale_bar bar =
        talus_scale_bar_fit(terrain, &g->camera, INNER_WIDTH * canvas->scale);
    const canvas_point start = {floorf(canvas->width) - HUD_MARGIN - INSET - INNER_WIDTH,
                                HUD_MARGIN + INSET};
    column c = {canvas, start, talus_terrain_has_units(terrain) ? " m" : ""};
    /* Once to find the panel's height, and again over the panel. */
    const size_t before = canvas->count;
    lay_out(&c, g, &bar);
    canvas->count = before;
    fill(&c,
         (canvas_box){start.x - INSET, start.y - INSET, INNER_WIDTH + 2 * INSET,
                      c.pen.y - start.y + 2 * INSET},
         PAPER);
    c.pen = start;
    lay_out(&c, g, &bar);
}
