/* Contours are traced in the picture, by marching squares over the true height at each pixel, and
 * drawn as segments with round ends. So their width does not depend on distance or slope.
 *
 * A contour parts the ground above its level from the ground at or below it. Flat ground lies
 * wholly on one side, even if it is exactly at the level. */
#include "talus/figure.h"

#include "graphics/figure/blend.h"
#include "math/camera.h"
#include "math/round_step.h"
#include "math/vector.h"
#include "platform/parallel.h"
#include "terrain/fine_ground.h"
#include "util/description.h"

/* The picture is drawn in square tiles, with a margin for the lines that reach in. */
enum { TILE = 64, MAX_MARGIN = 12, PITCH = TILE + 2 * MAX_MARGIN };

static const talus_rgba INK = {40, 28, 20, 255};
static const float OPACITY = 0.55F, INDEX_OPACITY = 0.8F, INDEX_WIDTH = 1.5F;

/* The distances between lines, in their widths, at which they vanish and start to fade. */
static const float CROWDED = 2, CLEAR = 5;

/* Neighbouring pixels are on either side of a silhouette if their depths differ by more than this
 * many of their widths. Level ground does so only within a degree of the horizon. */
static const double SILHOUETTE = 60;

typedef struct contour_job {
    const talus_terrain *terrain;
    talus_height_view heights;
    const talus_cast_settings *remapped; /* NULL unless the world is wrapped or tiled */
    talus_view view;
    double per_interval, water;
    float width, silhouette_ratio;
    int margin, tile_columns;
    talus_rgba *colours;
    const float *depths;
} contour_job;

typedef struct contour_tile {
    int left, top;               /* the pixel of levels[0][0] */
    double levels[PITCH][PITCH]; /* height / interval, or NaN */
    float opacity[TILE][TILE];
} contour_tile;

typedef struct point {
    float x, y;
} point;

/* NaN on invented ground. */
static double height_in_cell(const contour_job *job, const talus_height_view *view,
                             talus_cell_point at)
{
    if (view->voids && job->terrain->void_mode != TALUS_VOIDS_SEA &&
        talus_height_is_void(view, at.column + (at.u >= 0.5), at.row + (at.v >= 0.5)))
        return NAN;
    return talus_max(talus_bilinear_height(view, at), job->water);
}

static double height_in_grid(const contour_job *job, double x, double y)
{
    return height_in_cell(job, &job->heights, talus_cell_point_at(job->terrain, x, y));
}

static double height_on_pages(const contour_job *job, talus_ground_piece *piece, double x, double y)
{
    const talus_cell_point at = talus_ground_locate(job->terrain, x, y, piece);
    return height_in_cell(job, &piece->heights, at);
}

static double height_in_world(const contour_job *job, double x, double y)
{
    const double z = talus_voxel_world_height(job->terrain, job->remapped, x, y);
    /* Rounded to what the terrain stores, so that flat ground is exactly flat. */
    return z > -INFINITY ? (float)(z / job->terrain->exaggeration) : NAN;
}

/* Returns whether the tile shows any ground. */
static bool find_levels(contour_tile *tile, const contour_job *job)
{
    const talus_view *const view = &job->view;
    const int side = TILE + 2 * job->margin;
    const talus_vec3 eye = talus_world_to_grid(job->terrain, view->eye);
    const talus_vec3 across = talus_vec3_scale(view->right, 2 * view->tan_x / view->width);
    const double per_x = 1 / job->terrain->cell_x, per_y = -1 / job->terrain->cell_y;
    talus_ground_piece piece = {0};
    bool any = false;
    for (int j = 0; j < side; j++) {
        const int y = tile->top + j;
        const talus_vec3 first = talus_view_ray(view, tile->left + 0.5, y + 0.5);
        for (int i = 0; i < side; i++) {
            const int x = tile->left + i;
            const bool inside = x >= 0 && x < view->width && y >= 0 && y < view->height;
            const double depth =
                inside ? job->depths[(size_t)y * (size_t)view->width + (size_t)x] : INFINITY;
            tile->levels[j][i] = NAN;
            if (!(depth < INFINITY))
                continue;
            const double east = (first.x + across.x * i) * depth;
            const double north = (first.y + across.y * i) * depth;
            tile->levels[j][i] =
                job->per_interval *
                (job->remapped ? height_in_world(job, view->eye.x + east, view->eye.y + north)
                 : job->terrain->fine
                     ? height_on_pages(job, &piece, view->eye.x + east, view->eye.y + north)
                     : height_in_grid(job, eye.x + east * per_x, eye.y + north * per_y));
            any = true;
        }
    }
    return any;
}

/* The ends are in pixels from the centre of the tile's first own pixel. */
static void draw_segment(contour_tile *tile, point from, point to, float width, float opacity)
{
    const float reach = width / 2 + 0.5F;
    const point span = {to.x - from.x, to.y - from.y};
    const float per_length = 1 / (span.x * span.x + span.y * span.y + 1e-12F);
    const int left = talus_maxi((int)(talus_minf(from.x, to.x) - reach + 1), 0);
    const int top = talus_maxi((int)(talus_minf(from.y, to.y) - reach + 1), 0);
    const int right = talus_mini((int)(talus_maxf(from.x, to.x) + reach), TILE - 1);
    const int bottom = talus_mini((int)(talus_maxf(from.y, to.y) + reach), TILE - 1);
    for (int y = top; y <= bottom; y++)
        for (int x = left; x <= right; x++) {
            const point offset = {(float)x - from.x, (float)y - from.y};
            const float along =
                talus_clampf((offset.x * span.x + offset.y * span.y) * per_length, 0, 1);
            const point aside = {offset.x - along * span.x, offset.y - along * span.y};
            const float coverage =
                talus_minf(reach - sqrtf(aside.x * aside.x + aside.y * aside.y), 1);
            tile->opacity[y][x] = talus_maxf(tile->opacity[y][x], coverage * opacity);
        }
}

/* `corners` are the levels round a square of pixels, clockwise from `at`, its top left. */
static void draw_level(contour_tile *tile, point at, const double corners[4], double level,
                       float width, float opacity)
{
    static const point OFFSETS[] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    point crossings[4];
    int count = 0;
    for (int k = 0; k < 4; k++) {
        const int next = (k + 1) % 4;
        if ((corners[k] > level) == (corners[next] > level))
            continue;
        const float t = (float)((level - corners[k]) / (corners[next] - corners[k]));
        crossings[count++] = (point){at.x + talus_mixf(OFFSETS[k].x, OFFSETS[next].x, t),
                                     at.y + talus_mixf(OFFSETS[k].y, OFFSETS[next].y, t)};
    }
    for (int k = 0; k + 1 < count; k += 2)
        draw_segment(tile, crossings[k], crossings[k + 1], width, opacity);
}

static bool spans_silhouette(const contour_job *job, int x, int y)
{
    const float *const above = job->depths + (size_t)y * (size_t)job->view.width + x;
    const float *const below = above + job->view.width;
    return talus_maxf(talus_maxf(above[0], above[1]), talus_maxf(below[0], below[1])) >
           talus_minf(talus_minf(above[0], above[1]), talus_minf(below[0], below[1])) *
               job->silhouette_ratio;
}

/* `spacing` is the distance between lines, in their widths. */
static float fade(float spacing)
{
    const float t = talus_clampf((spacing - CROWDED) / (CLEAR - CROWDED), 0, 1);
    return t * t * (3 - 2 * t);
}

/* The square whose top left corner is levels[j][i]. */
static void trace_square(contour_tile *tile, const contour_job *job, int i, int j)
{
    const double c[] = {tile->levels[j][i], tile->levels[j][i + 1], tile->levels[j + 1][i + 1],
                        tile->levels[j + 1][i]};
    const double low = talus_min(talus_min(c[0], c[1]), talus_min(c[2], c[3]));
    const double high = talus_max(talus_max(c[0], c[1]), talus_max(c[2], c[3]));
    const double first = ceil(low);
    if (!(first < high) || high - low > TALUS_INDEX_CONTOURS || isnan(c[0] + c[1] + c[2] + c[3]) ||
        spans_silhouette(job, tile->left + i, tile->top + j))
        return;
    /* From all four edges, so that a ridge narrower than a pixel counts as steep. */
    double squares = 0;
    for (int k = 0; k < 4; k++)
        squares += (c[k] - c[(k + 1) % 4]) * (c[k] - c[(k + 1) % 4]);
    const float spacing = 1 / (sqrtf((float)squares / 2) * job->width);
    const point at = {(float)(i - job->margin), (float)(j - job->margin)};
    for (int64_t level = (int64_t)first; (double)level < high; level++) {
        const bool index = level % TALUS_INDEX_CONTOURS == 0;
        const float opacity =
            index ? INDEX_OPACITY * fade(spacing * TALUS_INDEX_CONTOURS / INDEX_WIDTH)
                  : OPACITY * fade(spacing);
        if (opacity > 0)
            draw_level(tile, at, c, (double)level, job->width * (index ? INDEX_WIDTH : 1), opacity);
    }
}

static void draw_tile(const contour_job *job, int left, int top)
{
    contour_tile tile;
    tile.left = left - job->margin;
    tile.top = top - job->margin;
    if (!find_levels(&tile, job))
        return;
    memset(tile.opacity, 0, sizeof tile.opacity);
    const int squares = TILE + 2 * job->margin - 1;
    for (int j = 0; j < squares; j++)
        for (int i = 0; i < squares; i++)
            trace_square(&tile, job, i, j);
    for (int y = 0; y < talus_mini(TILE, job->view.height - top); y++) {
        const size_t first = (size_t)(top + y) * (size_t)job->view.width + (size_t)left;
        for (int x = 0; x < talus_mini(TILE, job->view.width - left); x++)
            if (tile.opacity[y][x] > 0 && job->depths[first + (size_t)x] < INFINITY)
                job->colours[first + (size_t)x] =
                    talus_blend(job->colours[first + (size_t)x], INK, tile.opacity[y][x]);
    }
}

static void draw_tiles(const void *context, talus_chunk tiles)
{
    const contour_job *const job = context;
    for (int k = tiles.begin; k < tiles.end; k++)
        draw_tile(job, k % job->tile_columns * TILE, k / job->tile_columns * TILE);
}

double talus_contour_interval(const talus_terrain *terrain)
{
    if (!terrain)
        return 0;
    const double relief = terrain->max - talus_max(terrain->min, talus_water_level(terrain));
    return relief > 0 ? talus_max(talus_round_step(relief / 30), TALUS_MIN_CONTOUR_INTERVAL) : 1;
}

bool talus_contours_draw(const talus_terrain *terrain, const talus_camera *camera,
                         const talus_contour_desc *desc, talus_rgba *colours, const float *depths,
                         talus_error *error)
{
    talus_contour_desc wanted;
    if (!talus_given(terrain, error) || !talus_given(camera, error) ||
        !talus_given(colours, error) || !talus_given(depths, error) ||
        !talus_camera_check(camera, error) ||
        !talus_description_copy(&wanted, sizeof wanted, desc, error))
        return false;
    const double interval =
        wanted.interval != 0 ? wanted.interval : talus_contour_interval(terrain);
    const double width = wanted.width != 0 ? wanted.width : 1;
    if (!(interval >= TALUS_MIN_CONTOUR_INTERVAL && interval < INFINITY && width > 0 &&
          width <= TALUS_MAX_CONTOUR_WIDTH))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "contours need an interval of %g or more, and a width of up to %g pixels",
                          TALUS_MIN_CONTOUR_INTERVAL, TALUS_MAX_CONTOUR_WIDTH);
    const talus_view view = talus_view_of(camera);
    const talus_cast_settings *const cast = wanted.cast;
    const contour_job job = {.terrain = terrain,
                             .heights = talus_terrain_heights(terrain),
                             .remapped = cast && (cast->wrap || cast->tilemap) ? cast : NULL,
                             .view = view,
                             .per_interval = 1 / interval,
                             .water = talus_water_level(terrain),
                             .width = (float)width,
                             .silhouette_ratio =
                                 (float)(1 + SILHOUETTE * 2 * view.tan_y / view.height),
                             .margin = (int)ceil(width * INDEX_WIDTH / 2 + 0.5),
                             .tile_columns = (view.width + TILE - 1) / TILE,
                             .colours = colours,
                             .depths = depths};
    talus_parallel_for(wanted.compute, 0, job.tile_columns * ((view.height + TILE - 1) / TILE), 4,
                       draw_tiles, &job);
    return true;
}
