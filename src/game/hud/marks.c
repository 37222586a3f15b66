/* Marks are placed greedily: typed ones first, then those of files, and then the names of tracks. A
 * label takes the first of a few places round its dot that is free, or is left out. */
#include "game/hud/marks.h"

#include "game/hud/widgets.h"
#include "game/parameters.h"
#include "graphics/drawn_ground.h"
#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "platform/system.h"
#include "talus/curvature.h"
#include "util/memory.h"

enum {
    MAX_DOTS = 300,
    MAX_LABELS = 80,
    MAX_LOOKUPS = 8000, /* of the ground's height, in a frame */
    LONGEST_LABEL = 40, /* in characters */
    GRID_SIDE = 128     /* of the grid of cells that each hold one dot */
};

/* In points. */
static const float DOT_RADIUS = 5, LABEL_HEIGHT = CANVAS_LINE + 2, LABEL_PADDING = 6, GAP = 2;

static const talus_rgba WHITE = {255, 255, 255, 255}, OUTLINE = {14, 18, 26, 255},
                        SHADOW = {14, 18, 26, 110};

typedef struct dot {
    canvas_point at;
    const char *text;
    const talus_rgba *track_colour; /* for a track's name, which has no dot of its own; else NULL */
} dot;

typedef struct label {
    const dot *owner;
    canvas_box box, leader;
} label;

typedef struct layout {
    canvas_2d *canvas;
    talus_view view;
    drawn_ground grounds[2];
    talus_vec3 sides[TALUS_FRUSTUM_SIDES];
    /* Where side.x * x + side.y * y is less, ground of any height is beyond that side. */
    double least_reach[TALUS_FRUSTUM_SIDES];
    talus_vec2 last; /* the last mark that was tried */
    double spacing;  /* a dot's radius there, in world units */
    size_t lookups;
    bool taken[GRID_SIDE][GRID_SIDE];
    dot dots[MAX_DOTS];
    label labels[MAX_LABELS];
    const canvas_box *reserved;
    int dot_count, label_count, reserved_count;
} layout;

/* Quick tests that need no height, for files with a great many marks. */
static bool may_show(const layout *l, talus_vec2 at)
{
    const double east = at.x - l->last.x, north = at.y - l->last.y;
    if (east * east + north * north < l->spacing * l->spacing)
        return false;
    for (int k = 0; k < TALUS_FRUSTUM_SIDES; k++)
        if (l->sides[k].x * at.x + l->sides[k].y * at.y < l->least_reach[k])
            return false;
    return true;
}

static bool is_in_image(const talus_view *view, talus_vec3 pixel)
{
    return pixel.z > 0 && pixel.x >= 0 && pixel.x < view->width && pixel.y >= 0 &&
           pixel.y < view->height;
}

static void add_dot(layout *l, talus_vec2 at, const char *text, const talus_rgba *track_colour)
{
    const drawn_ground *ground = l->grounds;
    talus_vec3 point = {at.x, at.y, drawn_ground_height(ground, at)};
    talus_vec3 pixel =
        talus_view_project(&l->view, talus_curved(point, l->view.eye, ground->radius));
    if (pixel.x >= ground->right && ground->right < l->view.width) {
        point.z = drawn_ground_height(++ground, at);
        pixel = talus_view_project(&l->view, talus_curved(point, l->view.eye, ground->radius));
    }
    const double scale = l->canvas->scale, pixel_angle = 2 * l->view.tan_y / l->view.height;
    l->lookups += 2; /* it is far from the last, so it costs more than one along a ray */
    l->last = at;
    l->spacing = DOT_RADIUS * scale * pixel_angle * fabs(pixel.z);
    if (!is_in_image(&l->view, pixel) ||
        hypot(at.x - l->view.eye.x, at.y - l->view.eye.y) > ground->range)
        return;
    const double cell =
        talus_max(2 * DOT_RADIUS * scale, talus_max(l->view.width, l->view.height) / GRID_SIDE);
    bool *const taken = &l->taken[(int)(pixel.y / cell)][(int)(pixel.x / cell)];
    if (*taken || drawn_ground_hides(ground, l->view.eye, point, 3 * pixel_angle, &l->lookups))
        return;
    *taken = true;
    l->dots[l->dot_count++] =
        (dot){{(float)(pixel.x / scale), (float)(pixel.y / scale)}, text, track_colour};
}

static void add_dots(layout *l, const talus_track_mark *marks, size_t count,
                     const talus_rgba *track_colour)
{
    /* Of more than can be shown, an even sample comes first. */
    for (size_t stride = 2 * count / MAX_DOTS + 1;; stride = (stride + 3) / 4) {
        for (size_t i = 0; i < count && l->dot_count < MAX_DOTS && l->lookups < MAX_LOOKUPS;
             i += stride)
            if (may_show(l, marks[i].position))
                add_dot(l, marks[i].position, marks[i].name, track_colour);
        if (stride == 1)
            return;
    }
}

static void find_dots(layout *l, const annotation_set *set)
{
    talus_view_sides(&l->view, l->sides);
    for (int k = 0; k < TALUS_FRUSTUM_SIDES; k++)
        l->least_reach[k] =
            talus_vec3_dot(l->sides[k], l->view.eye) -
            l->sides[k].z * (l->sides[k].z > 0 ? l->grounds->high : l->grounds->low);
    for (const typed_mark *mark = set->marks; mark && mark < set->marks + set->mark_count; mark++)
        add_dots(l, &(talus_track_mark){mark->text, mark->position}, 1, NULL);
    const scene_track *const end = set->tracks + set->track_count;
    for (const scene_track *track = set->tracks; track < end; track++) {
        const talus_track_info info = talus_track_describe(track->track);
        add_dots(l, info.marks, info.mark_count, NULL);
    }
    for (const scene_track *track = set->tracks; track < end; track++)
        add_dots(l, track->titles, track->title_count, &track->colour);
}

static bool overlap(canvas_box a, canvas_box b)
{
    return a.x < b.x + b.width + GAP && b.x < a.x + a.width + GAP && a.y < b.y + b.height + GAP &&
           b.y < a.y + a.height + GAP;
}

/* The line from a dot to a label above or below it. */
static canvas_box leader_of(canvas_point at, canvas_box box)
{
    const float top = talus_minf(at.y, box.y + box.height), bottom = talus_maxf(at.y, box.y);
    return (canvas_box){floorf(at.x), top, 1, bottom - top};
}

static bool is_free(const layout *l, canvas_point at, canvas_box box)
{
    if (box.x < 0 || box.y < 0 || box.y + box.height > l->canvas->height)
        return false;
    const canvas_box leader = leader_of(at, box);
    for (int i = 0; i < l->reserved_count; i++)
        if (overlap(box, l->reserved[i]) || overlap(leader, l->reserved[i]))
            return false;
    for (const label *other = l->labels; other < l->labels + l->label_count; other++)
        if (overlap(box, other->box) || overlap(leader, other->box) || overlap(box, other->leader))
            return false;
    /* In a crowd, no label would find room if it had to spare every dot. */
    for (const dot *d = l->dots; d < l->dots + talus_mini(l->dot_count, MAX_LABELS / 2); d++) {
        const float radius = DOT_RADIUS - GAP;
        const canvas_box disc = {d->at.x - radius, d->at.y - radius, 2 * radius, 2 * radius};
        const bool beside = fabsf(d->at.y - at.y) < DOT_RADIUS;
        if (overlap(box, disc) || (!beside && overlap(leader, disc)))
            return false;
    }
    return true;
}

static void place_label(layout *l, const dot *d, size_t length)
{
    static const float RISES[] = {16, 40, -16, 64, -40}; /* from the dot to the nearer edge */
    static const float SHARES[] = {0.5F, 0, 1};          /* of the text that is left of the dot */
    const float text_width = (float)(length * CANVAS_COLUMN),
                width = text_width + 2 * LABEL_PADDING;
    for (size_t i = 0; i < TALUS_COUNT(RISES) * TALUS_COUNT(SHARES); i++) {
        const float rise = RISES[i / TALUS_COUNT(SHARES)], share = SHARES[i % TALUS_COUNT(SHARES)];
        const float left = d->at.x - LABEL_PADDING - share * text_width;
        const canvas_box box = {roundf(talus_clampf(left, 0, l->canvas->width - width)),
                                roundf(d->at.y - rise - (rise > 0 ? LABEL_HEIGHT : 0)), width,
                                LABEL_HEIGHT};
        if (is_free(l, d->at, box)) {
            l->labels[l->label_count++] = (label){d, box, leader_of(d->at, box)};
            return;
        }
    }
}

static size_t shorten(wchar_t wide[LONGEST_LABEL + 2], const char *text)
{
    const size_t length = talus_widen(wide, LONGEST_LABEL + 2, text);
    if (length <= LONGEST_LABEL)
        return length;
    wide[LONGEST_LABEL - 1] = L'\u2026';
    return LONGEST_LABEL;
}

static talus_rgba colour_of(const label *placed)
{
    return placed->owner->track_colour ? *placed->owner->track_colour : WHITE;
}

static void draw_leader(canvas_2d *canvas, const label *placed)
{
    const canvas_box leader = placed->leader;
    canvas_fill(canvas, (canvas_box){leader.x - 1, leader.y, 3, leader.height}, SHADOW);
    canvas_fill(canvas, leader, colour_of(placed));
}

static void draw_label(canvas_2d *canvas, const label *placed)
{
    const canvas_box box = placed->box;
    canvas_fill(canvas, box, HUD_PANEL);
    wchar_t wide[LONGEST_LABEL + 2];
    canvas_glyphs(canvas, (canvas_point){box.x + LABEL_PADDING, box.y + 1}, colour_of(placed), wide,
                  shorten(wide, placed->owner->text));
}

void hud_marks(game *g, const canvas_box *reserved, int reserved_count)
{
    const annotation_set *const set = g->scene ? &g->scene->annotations : NULL;
    if (!set || (set->track_count == 0 && set->mark_count == 0))
        return;
    const render_settings settings = game_render_settings(g);
    layout l = {.canvas = &g->canvas,
                .view = talus_view_of(&g->camera),
                .reserved = reserved,
                .reserved_count = reserved_count};
    if (drawn_grounds(g->scene, &settings, l.grounds) == 0)
        return;
    find_dots(&l, set);
    for (int i = 0; i < talus_mini(l.dot_count, 2 * MAX_LABELS) && l.label_count < MAX_LABELS;
         i++) {
        wchar_t wide[LONGEST_LABEL + 2];
        if (*l.dots[i].text)
            place_label(&l, &l.dots[i], shorten(wide, l.dots[i].text));
    }
    /* Dots go over their own leaders, and under any label. */
    for (int i = 0; i < l.label_count; i++)
        draw_leader(l.canvas, &l.labels[i]);
    for (const dot *d = l.dots; d < l.dots + l.dot_count; d++)
        if (!d->track_colour) {
            canvas_disc(l.canvas, d->at, DOT_RADIUS, OUTLINE);
            canvas_disc(l.canvas, d->at, DOT_RADIUS - 1.5F, WHITE);
        }
    for (int i = 0; i < l.label_count; i++)
        draw_label(l.canvas, &l.labels[i]);
}
