/* Each line's strip tree is descended until a node is straight on screen and a few pixels long, so
 * the work grows with the length in view and not with the number of points. Below the tree's
 * leaves, segments are halved. Every vertex takes the height of the drawn ground. */
#include "graphics/polylines.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/curvature.h"
#include "util/memory.h"

/* In pixels, at a coarseness of 0. */
static const double LONGEST_SEGMENT = 8, MAX_DEVIATION = 0.35;
static const float SHORTEST_SEGMENT = 1.5F, MARGIN = 16; /* which is round the image */

/* A frame looks up so many heights for each column of the image, and for each line. Lines that need
 * more get longer segments, and past the coarseness at which that starts to show, a growing budget
 * too. */
enum { BUDGET_PER_COLUMN = 2, BUDGET_PER_LINE = 3, LEAST_COLUMNS = 1280, UNSEEN_COARSENESS = 2 };

typedef struct sample {
    talus_vec2 at;
    talus_vec3 seen; /* along the view's right, up and forward axes */
} sample;

typedef struct draping {
    polyline_set *set;
    const drawn_ground *ground;
    talus_view view;
    talus_vec2 cosines;            /* of half the field of view, across and up */
    double corner_cosine;          /* of the angle between the view axis and the image's corner */
    double pixel;                  /* its size at a depth of 1 */
    double nearest;                /* the least depth that is told apart */
    double longest, max_deviation; /* at a depth of 1 */
    float margin;
    size_t lookups, budget;

    const talus_vec2 *points; /* of the present line */
    const float *deviations;
    talus_rgba colour;
    bool joined;         /* the next segment continues the last */
    bool pending;        /* `end` was too near the last vertex to be added, unless the line ends */
    polyline_vertex end; /* of the last segment */
} draping;

static sample look_up(draping *d, talus_vec2 at)
{
    const talus_vec3 point = {at.x, at.y, drawn_ground_height(d->ground, at)};
    const talus_vec3 offset =
        talus_vec3_sub(talus_curved(point, d->view.eye, d->ground->radius), d->view.eye);
    d->lookups++;
    return (sample){at,
                    {talus_vec3_dot(offset, d->view.right), talus_vec3_dot(offset, d->view.up),
                     talus_vec3_dot(offset, d->view.forward)}};
}

static polyline_vertex project(const draping *d, talus_vec3 seen, bool starts)
{
    const double inverse = 1 / seen.z, scale = inverse / d->pixel;
    return (polyline_vertex){(float)(d->view.width / 2.0 + seen.x * scale),
                             (float)(d->view.height / 2.0 + seen.y * scale), (float)inverse, starts,
                             d->colour};
}

static void end_polyline(draping *d)
{
    if (d->pending)
        d->set->vertices[d->set->count++] = d->end;
    d->joined = d->pending = false;
}

static bool is_drawn(const draping *d, polyline_vertex a, polyline_vertex b, talus_vec2 at)
{
    const double east = at.x - d->view.eye.x, north = at.y - d->view.eye.y;
    return talus_maxf(a.x, b.x) > (float)d->ground->left - d->margin &&
           talus_minf(a.x, b.x) < (float)d->ground->right + d->margin &&
           talus_maxf(a.y, b.y) > -d->margin &&
           talus_minf(a.y, b.y) < (float)d->view.height + d->margin &&
           east * east + north * north <= d->ground->range * d->ground->range;
}

static void add_segment(draping *d, const sample *from, const sample *to)
{
    if (talus_min(from->seen.z, to->seen.z) < d->nearest) {
        end_polyline(d);
        return;
    }
    polyline_set *const set = d->set;
    const polyline_vertex a = d->joined ? d->end : project(d, from->seen, true);
    const polyline_vertex b = project(d, to->seen, false);
    if (!is_drawn(d, a, b, to->at)) {
        end_polyline(d);
        return;
    }
    if (!d->joined)
        set->vertices[set->count++] = a;
    const polyline_vertex *const last = &set->vertices[set->count - 1];
    d->joined = true;
    d->end = b;
    d->pending = fabsf(b.x - last->x) + fabsf(b.y - last->y) < SHORTEST_SEGMENT;
    if (!d->pending)
        set->vertices[set->count++] = b;
}

/* How far the heights under a node may differ. */
static double relief_under(const draping *d, const sample *a, const sample *b, double deviation)
{
    const talus_terrain *const terrain = d->ground->scene->terrain;
    const talus_vec3 north_west =
        talus_terrain_to_grid(terrain, (talus_vec3){talus_min(a->at.x, b->at.x) - deviation,
                                                    talus_max(a->at.y, b->at.y) + deviation, 0});
    const talus_vec3 south_east =
        talus_terrain_to_grid(terrain, (talus_vec3){talus_max(a->at.x, b->at.x) + deviation,
                                                    talus_min(a->at.y, b->at.y) - deviation, 0});
    const talus_range range =
        talus_terrain_bounds(terrain, (talus_region){(int)north_west.x, (int)north_west.y,
                                                     (int)(south_east.x - north_west.x) + 3,
                                                     (int)(south_east.y - north_west.y) + 3});
    return (range.high - range.low) * d->ground->exaggeration;
}

/* How far a point is beyond the frustum's nearest side; negative inside. */
static double beyond_frustum(const draping *d, talus_vec3 seen)
{
    return talus_max((fabs(seen.x) - seen.z * d->view.tan_x) * d->cosines.x,
                     (fabs(seen.y) - seen.z * d->view.tan_y) * d->cosines.y);
}

/* Adds the line from point `first` to `last` or, if those are neighbours, the part from a to b. */
static void refine(draping *d, const sample *a, const sample *b, size_t first, size_t last)
{
    if (d->lookups >= d->budget)
        return;
    const bool inner = last - first > 1;
    const size_t middle = strip_middle(first, last);
    const double deviation = inner ? d->deviations[middle] : 0;
    const double length = talus_vec3_length(talus_vec3_sub(b->seen, a->seen));
    const talus_vec3 centre = talus_vec3_mix(a->seen, b->seen, 0.5);
    /* What is beside or behind the eye goes by its distance. */
    const double least = talus_max(centre.z, talus_vec3_length(centre) * d->corner_cosine);
    const double depth = talus_max(least - length / 2 - deviation, d->nearest);
    const double on_map = fabs(b->at.x - a->at.x) + fabs(b->at.y - a->at.y);
    if (deviation <= d->max_deviation * depth &&
        (length <= d->longest * depth || on_map <= d->max_deviation * depth)) {
        add_segment(d, a, b);
        return;
    }
    const double clear =
        beyond_frustum(d, centre) - length - deviation - d->margin * d->pixel * least;
    if (clear > 0 && clear > relief_under(d, a, b, deviation)) {
        end_polyline(d);
        return;
    }
    /* Each level of the tree would wait for memory in turn. */
    const size_t children[] = {strip_middle(first, middle), strip_middle(middle, last)};
    for (int k = 0; k < 2; k++) {
        __builtin_prefetch(d->deviations + children[k]);
        __builtin_prefetch(d->points + children[k]);
    }
    const sample between =
        look_up(d, inner ? d->points[middle]
                         : (talus_vec2){(a->at.x + b->at.x) / 2, (a->at.y + b->at.y) / 2});
    refine(d, a, &between, first, inner ? middle : last);
    refine(d, &between, b, inner ? middle : first, last);
}

static void drape_track(draping *d, const scene_track *track)
{
    const talus_track_info info = talus_track_describe(track->track);
    d->colour = track->colour;
    d->deviations = track->deviations;
    for (size_t i = 0; i < info.line_count && d->lookups < d->budget; i++) {
        const size_t last = info.lines[i].count - 1;
        d->points = info.lines[i].points;
        const sample a = look_up(d, d->points[0]), b = look_up(d, d->points[last]);
        refine(d, &a, &b, 0, last);
        end_polyline(d);
        d->deviations += last + 1;
    }
}

/* Drapes everything at the set's coarseness, or stops when the budget is spent. */
static bool drape_all(draping *d, talus_error *error)
{
    const annotation_set *const all = &d->ground->scene->annotations;
    polyline_set *const set = d->set;
    d->budget = (size_t)(BUDGET_PER_COLUMN * talus_maxi(d->view.width, LEAST_COLUMNS))
                << talus_maxi(set->coarseness - UNSEEN_COARSENESS, 0);
    for (int i = 0; i < all->track_count; i++)
        d->budget += BUDGET_PER_LINE * talus_track_describe(all->tracks[i].track).line_count;
    d->longest = ldexp(LONGEST_SEGMENT * d->pixel, set->coarseness);
    d->max_deviation = MAX_DEVIATION * d->pixel * exp2(set->coarseness / 2.0);
    d->lookups = set->count = 0;
    /* There are no more segments than lookups, and each adds at most two vertices. */
    if (!talus_reserve(&set->vertices, &set->capacity, 2 * d->budget + 1, sizeof *set->vertices,
                       error))
        return false;
    for (int i = 0; i < all->track_count; i++)
        drape_track(d, &all->tracks[i]);
    return true;
}

bool polylines_drape(polyline_set *set, const drawn_ground *ground, const render_settings *settings,
                     talus_error *error)
{
    const talus_view view = talus_view_of(&settings->camera);
    const talus_terrain_info terrain = scene_describe(ground->scene);
    draping d = {
        .set = set,
        .ground = ground,
        .view = view,
        .cosines = {1 / hypot(1, view.tan_x), 1 / hypot(1, view.tan_y)},
        .corner_cosine = 1 / hypot(1, hypot(view.tan_x, view.tan_y)),
        .pixel = 2 * view.tan_y / view.height,
        .nearest = 1e-3 * talus_min(terrain.cell_x, terrain.cell_y),
        .margin = MARGIN * settings->scale,
    };
    /* The last frame's coarseness is nearly always right. A finer one is tried when there is room,
     * unless it failed for much the same view. */
    for (bool rose = false;;) {
        if (!drape_all(&d, error))
            return false;
        if (d.lookups >= d.budget) {
            set->coarseness++;
            rose = true;
            continue;
        }
        set->lookups_on_rising = rose ? d.lookups : set->lookups_on_rising;
        const bool alike =
            fabs((double)set->lookups_on_rising - (double)d.lookups) < 0.2 * (double)d.lookups;
        if (set->coarseness == 0 || alike || d.lookups > d.budget / 2)
            break;
        set->coarseness--;
        set->lookups_on_rising = 0;
    }
    if (set->count > 0)
        set->vertices[set->count++] = (polyline_vertex){.starts = 1};
    return true;
}
