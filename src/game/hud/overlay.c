#include "game/hud/overlay.h"

#include "game/hud/console.h"
#include "game/hud/players.h"
#include "game/hud/profile.h"
#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "game/task.h"
#include "math/scalar.h"
#include "talus/georeference.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    WIDTH = 3 * FRAME_HISTORY + 2 * HUD_PADDING,
    NAME_COLUMNS = 11,
    GRAPH_HEIGHT = 40,
    MAX_SCORES = 8
};

typedef struct panel {
    canvas_2d *canvas;
    canvas_point at;
} panel;

static TALUS_PRINTF(4) void row(panel *p, const char *name, talus_rgba colour, const char *format,
                                ...)
{
    char text[128];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    canvas_text(p->canvas, p->at, HUD_DIM, name);
    canvas_text(p->canvas, (canvas_point){p->at.x + NAME_COLUMNS * CANVAS_COLUMN, p->at.y}, colour,
                text);
    p->at.y += CANVAS_LINE;
}

static void frame_times(const game *g, panel *p)
{
    enum { AVERAGED = 20 };
    const unsigned count = g->frame_count < FRAME_HISTORY ? g->frame_count : FRAME_HISTORY;
    float times[FRAME_HISTORY], longest = 20, recent = 0; /* the newest first */
    for (unsigned i = 0; i < count; i++) {
        times[i] = g->frame_times[(g->frame_count - 1 - i) % FRAME_HISTORY];
        longest = talus_maxf(longest, times[i]);
        recent += i < AVERAGED ? times[i] / (float)(count < AVERAGED ? count : AVERAGED) : 0;
    }
    if (!g->win || recent <= 0) {
        row(p, "frame", HUD_DIM, "no window, so no frame rate");
        return;
    }
    row(p, "frame", HUD_TEXT, "%.0f fps, %.1f ms", 1000 / recent, recent);
    /* Its scale stands on the row above, clear of the bars. */
    char top[24];
    const int length = snprintf(top, sizeof top, "top %.0f ms", longest);
    const canvas_box graph = {p->at.x, p->at.y + 3, 3 * FRAME_HISTORY, GRAPH_HEIGHT};
    canvas_text(p->canvas,
                (canvas_point){graph.x + graph.width - (float)(length * CANVAS_COLUMN),
                               p->at.y - CANVAS_LINE},
                HUD_DIM, top);
    canvas_fill(p->canvas, graph, (talus_rgba){255, 255, 255, 18});
    for (unsigned i = 0; i < count; i++) {
        const float height = GRAPH_HEIGHT * times[i] / longest;
        canvas_fill(p->canvas,
                    (canvas_box){graph.x + graph.width - 3 * (float)(i + 1),
                                 graph.y + GRAPH_HEIGHT - height, 2, height},
                    times[i] > 2 * recent ? HUD_WARNING : (talus_rgba){125, 205, 255, 150});
    }
    p->at.y += GRAPH_HEIGHT + 8;
}

static void limit(const game *g, panel *p, const char *name, setting_id id, double value)
{
    if (value != TALUS_OFF)
        row(p, name, HUD_TEXT, "%.6g%s", value > TALUS_EXACT ? value : 0,
            setting_is(&g->settings[id], CHOICE_AUTO) ? " (auto)" : "");
    else if (id == SETTING_VARIANCE || id == SETTING_DISTANCE)
        row(p, name, HUD_DIM, "off");
}

static void mesh(const game *g, panel *p)
{
    const talus_mesh_info info = talus_mesh_describe(g->scene->mesh);
    const talus_limits limits = talus_mesh_limits(g->scene->mesh);
    row(p, "mesh", HUD_TEXT, "%.2f ms, %s%s%s", g->scene->mesh_ms,
        g->settings[SETTING_QUEUE].chosen->word, limits.no_cull ? ", no cull" : "",
        g->frozen ? ", frozen" : "");
    const bool unchanged = info.revision == g->drawn_revision;
    row(p, "changes", HUD_TEXT, "%zu splits, %zu merges", unchanged ? 0 : info.splits,
        unchanged ? 0 : info.merges);
    row(p, "triangles", HUD_TEXT, "%zu drawn of %zu", info.drawn, info.triangles);
    if (limits.max_count == TALUS_UNLIMITED)
        row(p, "maxcount", HUD_DIM, "off");
    else
        row(p, "maxcount", info.limited ? HUD_WARNING : HUD_TEXT, "%zu, %s", limits.max_count,
            info.limited ? "reached" : "not reached");
    limit(g, p, "variance", SETTING_VARIANCE, limits.variance);
    limit(g, p, "distance", SETTING_DISTANCE, limits.distance);
    limit(g, p, "pixelerror", SETTING_PIXELERROR, limits.pixel_error);
    limit(g, p, "maxtrisize", SETTING_MAXTRISIZE, limits.max_size);
    limit(g, p, "mintrisize", SETTING_MINTRISIZE, limits.min_size);
    if (g->report.worst_pixels > g->camera.height)
        row(p, "error", HUD_TEXT, "no bound, so near the camera");
    else if (g->report.worst_pixels >= 0)
        row(p, "error", HUD_TEXT, "at most %.2f pixels", g->report.worst_pixels);
}

static void degrees(const talus_terrain *terrain, panel *p, talus_vec2 at)
{
    double latitude, longitude;
    if (talus_terrain_latitude_longitude(terrain, at.x, at.y, &latitude, &longitude))
        row(p, "", HUD_TEXT, "%.5f° %c, %.5f° %c", fabs(latitude), latitude < 0 ? 'S' : 'N',
            fabs(longitude), longitude < 0 ? 'W' : 'E');
}

static void camera(const game *g, panel *p)
{
    const talus_vec3 eye = g->camera.position;
    row(p, "camera", HUD_TEXT, "%.7g %.7g %.6g", eye.x, eye.y, eye.z);
    row(p, "", HUD_TEXT, "heading %.1f, pitch %.1f", g->camera.heading, g->camera.pitch);
    if (!g->scene)
        return;
    const talus_cast_settings layout = game_cast_settings(g);
    const double ground = talus_voxel_world_height(g->scene->terrain, &layout, eye.x, eye.y);
    if (isfinite(ground))
        row(p, "", HUD_TEXT, "%.5g above the ground", eye.z - ground);
    degrees(g->scene->terrain, p, (talus_vec2){eye.x, eye.y});
}

/* The ground under the pointer or, with no pointer in the window, at the centre of the view. It
 * takes as many rows over the sky, so that the panel keeps its size. */
static void pointed_at(const game *g, panel *p)
{
    const talus_terrain *const terrain = g->scene->terrain;
    const talus_grab grab = game_ground_at(g, g->in.pointing ? g->in.pointer : game_view_centre(g));
    const char *const name = g->in.pointing ? "pointer" : "centre";
    const float end = p->at.y + (talus_terrain_has_degrees(terrain) ? 3.0F : 2.0F) * CANVAS_LINE;
    if (grab.on_ground) {
        const talus_vec2 at = grab.source;
        const double height = talus_terrain_elevation(terrain, at.x, at.y);
        const talus_sea sea = talus_terrain_sea(terrain);
        row(p, name, HUD_TEXT, "%.7g %.7g", grab.point.x, grab.point.y);
        row(p, "", HUD_TEXT, "height %.6g%s", height,
            talus_terrain_is_invented(terrain, at.x, at.y)      ? ", invented"
            : sea.mode == TALUS_SEA_LEVEL && height < sea.level ? ", under water"
                                                                : "");
        degrees(terrain, p, at);
    } else {
        row(p, name, HUD_DIM, "no ground");
    }
    p->at.y = end;
}

static bool ranks_above(const talus_net_player *a, const talus_net_player *b)
{
    return a->score > b->score || (a->score == b->score && a->id < b->id);
}

/* The highest scores, and always the local player's. */
static void scores(const game *g, panel *p)
{
    const talus_net_status *const net = talus_net_status_of(g->net);
    const talus_net_player *ranked[TALUS_NET_MAX_PLAYERS];
    for (int i = 0; i < net->player_count; i++) {
        int at = i;
        for (; at > 0 && ranks_above(&net->players[i], ranked[at - 1]); at--)
            ranked[at] = ranked[at - 1];
        ranked[at] = &net->players[i];
    }
    for (int i = 0; i < net->player_count; i++) {
        const bool own = ranked[i]->id == net->own_id;
        if (i < MAX_SCORES || own)
            row(p, i ? "" : "scores", own ? HUD_TEXT : hud_player_colour(ranked[i]->id),
                "%3d  %-6s %-3d %4d ms", ranked[i]->score,
                own              ? "you"
                : ranked[i]->bot ? "bot"
                                 : "player",
                ranked[i]->id, ranked[i]->round_trip_ms);
    }
}

void hud_overlay(game *g)
{
    /* Under the console, when that is open. */
    const float top =
        HUD_MARGIN + (g->con.open && !task_draws(g->task) ? hud_console_height(&g->canvas) : 0);
    panel p = {&g->canvas, {HUD_MARGIN + HUD_PADDING, top + HUD_PADDING}};
    const size_t background = g->canvas.count;
    canvas_fill(&g->canvas, (canvas_box){HUD_MARGIN, top, WIDTH, 0}, HUD_PANEL);
    frame_times(g, &p);
    if (g->scene && game_choice(g, SETTING_VIEW) != VIEW_VOXEL)
        mesh(g, &p);
    if (g->scene && game_choice(g, SETTING_VIEW) != VIEW_ROAM)
        row(&p, "voxels", HUD_TEXT, "%.2f ms, step %g, %s", g->report.voxel_ms,
            game_number(g, SETTING_VOXELSTEP), g->settings[SETTING_VOXELCOLUMNS].chosen->word);
    camera(g, &p);
    if (g->scene && g->win)
        pointed_at(g, &p);
    scores(g, &p);
    /* The background's height is known only after its rows. */
    const float bottom = p.at.y + HUD_PADDING;
    if (background < g->canvas.count)
        g->canvas.items[background].corners[2].y = g->canvas.items[background].corners[3].y =
            bottom;
    hud_profile_chart(g, (canvas_point){HUD_MARGIN + WIDTH, bottom});
}
