#include "game/hud/profile.h"

#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "math/camera.h"
#include "math/round_step.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/curvature.h"

#include <stdio.h>
#include <string.h>

enum { PANEL_WIDTH = 720, NARROWEST_PANEL = 300, PANEL_HEIGHT = 200, AXIS_COLUMNS = 7 };

static const talus_rgba GRID_LINE = {255, 255, 255, 26}, SIGHT_CLEAR = {140, 225, 150, 255};
static const talus_rgba OUTLINE = {14, 18, 26, 150};

static talus_rgba faded(talus_rgba colour, float opacity)
{
    colour.a = (uint8_t)((float)colour.a * opacity);
    return colour;
}

/* The point at a distance, between the two round it. */
static talus_profile_point point_at(const talus_profile *profile, double distance)
{
    size_t low = 0, high = profile->count - 1;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (profile->points[middle].distance <= distance)
            low = middle;
        else
            high = middle;
    }
    const talus_profile_point *const a = &profile->points[low], *const b = &profile->points[high];
    const double t = talus_clamp((distance - a->distance) / (b->distance - a->distance), 0, 1);
    return (talus_profile_point){
        .at = {a->at.x + (b->at.x - a->at.x) * t, a->at.y + (b->at.y - a->at.y) * t},
        .height = a->height + (b->height - a->height) * t,
        .sight_height = a->sight_height + (b->sight_height - a->sight_height) * t,
        .invented = a->invented || b->invented};
}

/* The line in the scene, faint where a hill hides it, with a letter at each end. */
static int draw_in_scene(game *g, canvas_box letters[2])
{
    enum { STEPS = 300 };
    canvas_2d *const canvas = &g->canvas;
    const talus_terrain *const terrain = g->scene->terrain;
    const talus_view view = talus_view_of(&g->camera);
    canvas_point points[STEPS + 1];
    bool ahead[STEPS + 1], hidden[STEPS + 1];
    for (int i = 0; i <= STEPS; i++) {
        const talus_profile_point point = point_at(&g->profile, g->profile.distance * i / STEPS);
        const talus_vec3 at = {point.at.x, point.at.y,
                               talus_terrain_height(terrain, point.at.x, point.at.y)};
        const talus_vec3 pixel =
            talus_view_project(&view, talus_curved(at, view.eye, game_radius(g)));
        const talus_vec3 ray = talus_vec3_sub(at, view.eye);
        points[i] = (canvas_point){(float)pixel.x / canvas->scale, (float)pixel.y / canvas->scale};
        ahead[i] = pixel.z > 0;
        hidden[i] =
            talus_terrain_ray_within(terrain, view.eye, ray, 0.98 * talus_vec3_length(ray), NULL);
    }
    for (int i = 0; i < STEPS; i++)
        if (ahead[i] && ahead[i + 1] && !hidden[i])
            canvas_line(canvas, points[i], points[i + 1], 4.5F, OUTLINE);
    for (int i = 0; i < STEPS; i++)
        if (ahead[i] && ahead[i + 1])
            canvas_line(canvas, points[i], points[i + 1], hidden[i] ? 1.5F : 2,
                        faded(HUD_ACCENT, hidden[i] ? 0.45F : 1));
    int count = 0;
    for (int i = 0; i <= STEPS; i += STEPS)
        if (ahead[i]) {
            canvas_fill(canvas, (canvas_box){points[i].x - 1, points[i].y - 12, 2, 12}, HUD_PANEL);
            letters[count++] =
                hud_label(canvas, (canvas_point){points[i].x, points[i].y - CANVAS_LINE - 16}, 0.5F,
                          HUD_ACCENT, "%c", i == 0 ? 'A' : 'B');
        }
    return count;
}

typedef struct chart {
    canvas_2d *canvas;
    const talus_profile *profile;
    canvas_box box;
    double low, high;                      /* the heights at its bottom and its top */
    double length_unit;                    /* the metres in a unit of the distances that it shows */
    const char *length_name, *height_name; /* empty unless the terrain is known to be in metres */
} chart;

static float y_of(const chart *c, double height)
{
    return c->box.y + c->box.height * (float)((c->high - height) / (c->high - c->low));
}

static void fit_heights(chart *c)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < c->profile->count; i++) {
        low = talus_min(low, c->profile->points[i].height);
        high = talus_max(high, c->profile->points[i].height);
    }
    /* Under the ground, the line of sight may leave the chart. */
    high = talus_max(high, talus_max(c->profile->points[0].sight_height,
                                     c->profile->points[c->profile->count - 1].sight_height));
    const double span = talus_max(high - low, 1e-3);
    c->low = low - 0.12 * span;
    c->high = high + 0.06 * span;
}

/* `anchor` is the fraction of the text's width that lies left of `at`. */
static void tick_label(const chart *c, canvas_point at, float anchor, double value,
                       const char *unit)
{
    char text[40];
    snprintf(text, sizeof text, "%.7g%s", value + 0, unit);
    at.x -= anchor * (float)(strlen(text) * CANVAS_COLUMN);
    canvas_text(c->canvas, at, HUD_DIM, text);
}

static void draw_axes(const chart *c)
{
    const canvas_box box = c->box;
    const double rise = talus_round_step((c->high - c->low) * 22 / box.height);
    for (int i = 0; (ceil(c->low / rise) + i) * rise <= c->high; i++) {
        const double height = (ceil(c->low / rise) + i) * rise;
        const float y = roundf(y_of(c, height));
        canvas_fill(c->canvas, (canvas_box){box.x, y, box.width, 1}, GRID_LINE);
        tick_label(c, (canvas_point){box.x - 6, y - CANVAS_LINE / 2.0F}, 1, height, "");
    }
    const double length = c->profile->distance / c->length_unit;
    const double run = talus_round_step(length * 70 / box.width);
    for (int i = 0; i * run <= length; i++) {
        const float x = roundf(box.x + box.width * (float)(i * run / length));
        canvas_fill(c->canvas, (canvas_box){x, box.y, 1, box.height + 3}, GRID_LINE);
        tick_label(c, (canvas_point){x, box.y + box.height + 3},
                   x > box.x + box.width - 24 ? 1 : 0.5F, i * run,
                   (i + 1) * run > length ? c->length_name : "");
    }
}

/* A column of pixels at a time. Invented ground is grey, and the line of sight is red where it is
 * under the ground. */
static void draw_ground(const chart *c)
{
    enum { DASH = 5 };
    const canvas_box box = c->box;
    const int columns = (int)(box.width * c->canvas->scale);
    const float width = box.width / (float)columns, bottom = box.y + box.height;
    talus_profile_point before = c->profile->points[0];
    for (int i = 0; i < columns; i++) {
        const talus_profile_point point =
            point_at(c->profile, c->profile->distance * (i + 1) / columns);
        const float left = box.x + width * (float)i, right = box.x + width * (float)(i + 1);
        const canvas_point from = {left, y_of(c, before.height)},
                           to = {right, y_of(c, point.height)};
        const talus_rgba colour = point.invented ? HUD_DIM : HUD_ACCENT;
        canvas_quad(c->canvas, (canvas_point[]){from, to, {right, bottom}, {left, bottom}},
                    faded(colour, point.invented ? 0.1F : 0.24F));
        canvas_line(c->canvas, from, to, 1.6F, colour);
        if ((int)(left / DASH) % 3 < 2 && point.sight_height > c->low)
            canvas_line(c->canvas, (canvas_point){left, y_of(c, before.sight_height)},
                        (canvas_point){right, y_of(c, point.sight_height)}, 1.2F,
                        point.height > point.sight_height ? HUD_ERROR
                        : c->profile->visible             ? SIGHT_CLEAR
                                                          : HUD_TEXT);
        before = point;
    }
}

/* Those that give four significant digits. */
static int decimals_for(double number)
{
    return (int)talus_clamp(3 - floor(log10(number)), 0, 6);
}

static void draw_title(const chart *c, canvas_box panel)
{
    const talus_profile *const profile = c->profile;
    const char *const sight = profile->visible ? "in sight" : "out of sight";
    const float sight_x =
        panel.x + panel.width - HUD_PADDING - (float)(strlen(sight) * CANVAS_COLUMN);
    canvas_text(c->canvas, (canvas_point){sight_x, panel.y + 6},
                profile->visible ? SIGHT_CLEAR : HUD_ERROR, sight);
    char parts[3][80];
    snprintf(parts[0], sizeof parts[0], "%.*f%s at %.0f°",
             decimals_for(profile->distance / c->length_unit), profile->distance / c->length_unit,
             c->length_name, fmod(round(profile->bearing), 360));
    snprintf(parts[1], sizeof parts[1], "%.*f%s on the ground",
             decimals_for(profile->ground_distance / c->length_unit),
             profile->ground_distance / c->length_unit, c->length_name);
    const int decimals = decimals_for(10 * (c->high - c->low));
    snprintf(parts[2], sizeof parts[2], "up %.*f%s, down %.*f%s", decimals, profile->ascent,
             c->height_name, decimals, profile->descent, c->height_name);
    canvas_point pen = {panel.x + HUD_PADDING, panel.y + 6};
    pen.x = canvas_text(c->canvas, pen, HUD_ACCENT, "A to B ");
    for (int i = 0; i < 3 && pen.x + (float)(strlen(parts[i]) * CANVAS_COLUMN) < sight_x; i++)
        pen.x =
            canvas_text(c->canvas, pen, i == 0 ? HUD_TEXT : HUD_DIM, parts[i]) + 2 * CANVAS_COLUMN;
}

float hud_profile_room(const game *g)
{
    const bool shown = game_is_on(g, SETTING_OVERLAY) && g->profile.count >= 2;
    return shown ? HUD_MARGIN + floorf(talus_minf(PANEL_HEIGHT, 0.4F * g->canvas.height)) : 0;
}

static canvas_box place_panel(const game *g, canvas_point taken)
{
    const float height = hud_profile_room(g) - HUD_MARGIN, right = g->canvas.width - HUD_MARGIN;
    const float top = floorf(g->canvas.height) - height - HUD_MARGIN;
    const bool beside = taken.y > top && right - taken.x - HUD_MARGIN >= NARROWEST_PANEL;
    const float left = HUD_MARGIN + (beside ? taken.x : 0);
    return (canvas_box){left, top, floorf(talus_minf(PANEL_WIDTH, right - left)), height};
}

void hud_profile_chart(game *g, canvas_point taken)
{
    if (g->profile.count < 2)
        return;
    canvas_2d *const canvas = &g->canvas;
    const canvas_box panel = place_panel(g, taken);
    const float left = AXIS_COLUMNS * CANVAS_COLUMN, top = CANVAS_LINE + 2 * HUD_PADDING;
    const bool metres = talus_terrain_has_degrees(g->scene->terrain);
    const bool kilometres = metres && g->profile.distance >= 2000;
    chart c = {.canvas = canvas,
               .profile = &g->profile,
               .box = {panel.x + left, panel.y + top, panel.width - left - 2 * HUD_PADDING,
                       panel.height - top - CANVAS_LINE - HUD_PADDING},
               .length_unit = kilometres ? 1000 : 1,
               .length_name = kilometres ? " km"
                              : metres   ? " m"
                                         : "",
               .height_name = metres ? " m" : ""};
    if (c.box.width < 1 || c.box.height < 1)
        return;
    fit_heights(&c);
    canvas_fill(canvas, panel, HUD_PANEL);
    draw_title(&c, panel);
    draw_axes(&c);
    draw_ground(&c);
}

int hud_profile_line(game *g, canvas_box letters[2])
{
    return g->profile.count >= 2 ? draw_in_scene(g, letters) : 0;
}
