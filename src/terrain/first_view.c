/* Choosing the first view. Candidate views are scored on a coarse grid of the terrain's samples, so
 * the time does not depend on its size. Heights are not exaggerated until the view is chosen. */
#include "talus/camera.h"

#include "math/framing.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/surface.h"
#include "terrain/terrain.h"

enum { MAX_NODES = 80, HEADINGS = 12 };

/* Ground that is fewer cells away than this looks blurred. */
static const double SHARP_CELLS = 130;

typedef struct node {
    float height; /* NaN for a void */
    float slope;  /* the tangent, towards the nodes beside it */
} node;

typedef struct coarse_grid {
    int columns, rows;
    talus_vec2 half, step; /* half the terrain's size, and the distance between nodes */
    double data_area, mean_slope;
    double low, high;
    node nodes[MAX_NODES][MAX_NODES]; /* from the south-west */
} coarse_grid;

static talus_vec3 node_position(const coarse_grid *grid, int i, int j)
{
    return (talus_vec3){i * grid->step.x - grid->half.x, j * grid->step.y - grid->half.y,
                        grid->nodes[j][i].height};
}

/* The nearest node, or a void beyond the terrain. */
static node node_at(const coarse_grid *grid, double x, double y)
{
    if (fabs(x) > grid->half.x || fabs(y) > grid->half.y)
        return (node){NAN, 0};
    return grid->nodes[(int)((y + grid->half.y) / grid->step.y + 0.5)]
                      [(int)((x + grid->half.x) / grid->step.x + 0.5)];
}

/* The steeper of the rises to either side. A void on one side leaves the other. */
static double rise(float before, float here, float after)
{
    return fmaxf(fmaxf(fabsf(here - before), fabsf(after - here)), 0);
}

static void sample_terrain(const talus_terrain *terrain, coarse_grid *grid)
{
    const talus_height_view heights = talus_terrain_heights(terrain);
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const int columns = talus_mini(terrain->width, MAX_NODES);
    const int rows = talus_mini(terrain->height, MAX_NODES);
    *grid = (coarse_grid){columns,
                          rows,
                          {extent.x / 2, extent.y / 2},
                          {extent.x / (columns - 1), extent.y / (rows - 1)},
                          .low = INFINITY,
                          .high = -INFINITY};
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            const int column = (terrain->width - 1) * i / (columns - 1);
            const int row = (terrain->height - 1) * (rows - 1 - j) / (rows - 1);
            grid->nodes[j][i].height = talus_height_is_void(&heights, column, row)
                                           ? NAN
                                           : talus_height_at(&heights, column, row);
        }
    int count = 0;
    for (int j = 0; j < rows; j++)
        for (int i = 0; i < columns; i++) {
            node *const here = &grid->nodes[j][i];
            if (isnan(here->height))
                continue;
            const double x = rise(grid->nodes[j][talus_maxi(i - 1, 0)].height, here->height,
                                  grid->nodes[j][talus_mini(i + 1, columns - 1)].height);
            const double y = rise(grid->nodes[talus_maxi(j - 1, 0)][i].height, here->height,
                                  grid->nodes[talus_mini(j + 1, rows - 1)][i].height);
            here->slope = (float)hypot(x / grid->step.x, y / grid->step.y);
            grid->mean_slope += (here->slope - grid->mean_slope) / ++count;
            grid->low = talus_min(grid->low, here->height);
            grid->high = talus_max(grid->high, here->height);
        }
    grid->data_area = extent.x * extent.y * count / (columns * rows);
}

/* Relief shows best with the sun to one side and a little behind, and a map reads best looking
 * north. */
static double heading_merit(double heading)
{
    const double from_sun = talus_radians(heading - TALUS_DEFAULT_SUN_AZIMUTH);
    return 1 - 0.1 * cos(2 * from_sun) - 0.15 * cos(from_sun) + 0.08 * cos(talus_radians(heading));
}

/* A view across the ground, and what it shows. */
typedef struct candidate {
    talus_vec3 target;
    double distance, heading;
    double merit;
    double ground; /* the share of the picture that is ground with data */
} candidate;

static const double LOOK_DOWN = 0.33; /* the tangent of the angle from the eye down to the target */

static talus_vec3 level_direction(double heading)
{
    return (talus_vec3){sin(talus_radians(heading)), cos(talus_radians(heading)), 0};
}

static talus_vec3 eye_of(const candidate *view, double exaggeration)
{
    talus_vec3 eye =
        talus_vec3_along(view->target, level_direction(view->heading), -view->distance);
    eye.z = view->target.z * exaggeration + LOOK_DOWN * view->distance;
    return eye;
}

/* Sums over the ground in a picture, in which each point counts by the area that it covers. */
typedef struct ground_sums {
    double area, steepness;
    double height, height_squared;
    double step, step_squared, height_times_step; /* a step of the march measures distance */
} ground_sums;

/* Marches one column of the picture from front to back, as the voxel renderer does. */
static void march(const coarse_grid *grid, const candidate *view, talus_vec3 eye, talus_vec2 along,
                  ground_sums *sums)
{
    enum { STEPS = 32 };
    const double BOTTOM = -1.2, TOP = 0.15; /* of the picture, as tangents */
    const double centrality = 1 / pow(along.x * along.x + along.y * along.y, 2);
    double horizon = BOTTOM, distance = 0.15 * view->distance;
    bool after_ground = false;
    for (int step = 0; step < STEPS; step++) {
        const node at = node_at(grid, eye.x + along.x * distance, eye.y + along.y * distance);
        const double tangent = talus_min(TOP, (at.height - eye.z) / distance);
        if (tangent > horizon) {
            /* The picture is tilted down, so a tangent is worth less towards its bottom. */
            const double area = after_ground ? (tangent - horizon) / (1 - 0.5 * tangent) : 0;
            const double height = at.height - view->target.z;
            sums->area += area;
            sums->steepness +=
                area * at.slope * centrality * talus_min(distance / view->distance, 1);
            sums->height += area * height;
            sums->height_squared += area * height * height;
            sums->step += area * step;
            sums->step_squared += area * step * step;
            sums->height_times_step += area * height * step;
            horizon = tangent;
        }
        after_ground = !isnan(at.height);
        distance *= 1.11;
    }
}

/* A view has merit if much of it is steep ground that is central and not too near, and if that
 * ground spans many heights and rises away from the eye. Seen from its top, a mountain looks flat.
 */
static void score(const coarse_grid *grid, candidate *view)
{
    enum { COLUMNS = 7 };
    const talus_vec3 eye = eye_of(view, 1), forward = level_direction(view->heading);
    ground_sums sums = {0};
    for (int column = 0; column < COLUMNS; column++) {
        const double across = 1.8 * ((double)column / (COLUMNS - 1) - 0.5);
        march(grid, view, eye,
              (talus_vec2){forward.x + across * forward.y, forward.y - across * forward.x}, &sums);
    }
    const double height = sums.height / sums.area, step = sums.step / sums.area;
    const double height_variance = sums.height_squared / sums.area - height * height;
    const double step_variance = sums.step_squared / sums.area - step * step;
    if (!(height_variance > 0 && step_variance > 0))
        return;
    const double correlation = (sums.height_times_step / sums.area - height * step) /
                               sqrt(height_variance * step_variance);
    view->ground = sums.area / COLUMNS;
    view->merit = pow(view->ground, 3) * sums.steepness * sqrt(height_variance) *
                  (1 + talus_min(correlation, 0.4)) * heading_merit(view->heading);
}

static candidate best_view_across(const coarse_grid *grid, double distance)
{
    enum { TARGET_SPACING = 7 };
    candidate best = {0};
    for (int j = TARGET_SPACING / 2; j < grid->rows; j += TARGET_SPACING)
        for (int i = TARGET_SPACING / 2; i < grid->columns; i += TARGET_SPACING) {
            /* Level ground is not worth scoring, and a void has no slope. */
            if (grid->nodes[j][i].slope <= grid->mean_slope / 2)
                continue;
            for (int k = 0; k < HEADINGS; k++) {
                candidate view = {node_position(grid, i, j), distance,
                                  .heading = 360.0 * k / HEADINGS};
                score(grid, &view);
                best = view.merit > best.merit ? view : best;
            }
        }
    return best;
}

/* Keeps the eye clear of the ground, and tilts it so that the skyline is high in the picture. */
static void look_across(talus_camera *camera, const talus_terrain *terrain, const coarse_grid *grid,
                        const candidate *view)
{
    enum { STEPS = 40 };
    talus_vec3 eye = eye_of(view, terrain->exaggeration);
    const talus_vec3 forward = level_direction(view->heading);
    for (int step = 0; step < STEPS; step++) {
        const talus_vec3 at = talus_vec3_along(eye, forward, 0.4 * view->distance * step / STEPS);
        eye.z = talus_max(eye.z, talus_terrain_height(terrain, at.x, at.y) + 0.12 * view->distance);
    }
    double skyline = -LOOK_DOWN;
    for (int j = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++) {
            const talus_vec3 at = node_position(grid, i, j);
            const talus_vec3 offset = {at.x - eye.x, at.y - eye.y,
                                       at.z * terrain->exaggeration - eye.z};
            const double ahead = talus_vec3_dot(offset, forward);
            if (ahead > 0.7 * hypot(offset.x, offset.y))
                skyline = fmax(skyline, offset.z / ahead);
        }
    camera->position = eye;
    camera->heading = view->heading;
    camera->pitch = round(talus_degrees(atan(skyline) - atan(0.68 * talus_view_of(camera).tan_y)));
    camera->pitch = talus_max(camera->pitch, -90);
}

/* Fits the data into the picture, a little too large, as the nearest corners would else leave most
 * of it empty. Returns a measure of the share that the data covers. */
static double look_over(talus_camera *camera, const coarse_grid *grid, double exaggeration)
{
    talus_framing framing = talus_framing_begin(camera, (talus_vec2){1.3, 1.04});
    for (int j = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++) {
            const talus_vec3 at = node_position(grid, i, j);
            talus_framing_add(&framing, (talus_vec3){at.x, at.y, at.z * exaggeration});
        }
    camera->position = talus_framing_eye(&framing);
    const talus_view view = talus_view_of(camera);
    double covered = 0;
    for (int j = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++) {
            const talus_vec3 offset = talus_vec3_sub(node_position(grid, i, j), view.eye);
            const double depth = talus_vec3_dot(offset, view.forward);
            covered += isnan(depth) ? 0 : -offset.z / (depth * depth * depth);
        }
    return covered;
}

static void look_over_all(talus_camera *camera, const talus_terrain *terrain,
                          const coarse_grid *grid)
{
    /* Flat ground shows its shapes from above, and steep ground from the side. */
    const double steepness = (grid->high - grid->low) / sqrt(grid->data_area);
    talus_camera trial = *camera;
    trial.pitch = round(talus_clamp(-50 + 80 * steepness, -50, -36));
    double best = -INFINITY;
    for (int k = 0; k < HEADINGS; k++) {
        trial.heading = 360.0 * k / HEADINGS;
        const double merit =
            look_over(&trial, grid, 1) * (k == 0 ? 1.5 : 1) * heading_merit(trial.heading);
        if (k == 0 || merit > best) {
            best = merit;
            *camera = trial;
        }
    }
    look_over(camera, grid, terrain->exaggeration);
}

/* From one end of a strip that would be only a line if all of it were in view. */
static void look_along(talus_camera *camera, const talus_terrain *terrain, const coarse_grid *grid)
{
    const bool eastwards = grid->half.x > grid->half.y;
    const double length = 6 * talus_min(grid->half.x, grid->half.y);
    camera->heading = eastwards ? 90 : 0;
    camera->pitch = -25;
    talus_framing framing = talus_framing_begin(camera, (talus_vec2){0.9, 0.9});
    for (int j = 0; j < grid->rows; j++)
        for (int i = 0; i < grid->columns; i++) {
            const talus_vec3 at = node_position(grid, i, j);
            if ((eastwards ? i * grid->step.x : j * grid->step.y) <= length)
                talus_framing_add(
                    &framing, (talus_vec3){at.x, at.y, talus_terrain_height(terrain, at.x, at.y)});
        }
    camera->position = talus_framing_eye(&framing);
}

void talus_camera_first_view(talus_camera *camera, const talus_terrain *terrain)
{
    if (!camera || !terrain)
        return;
    talus_camera level = {.fov = camera->fov, .width = camera->width, .height = camera->height};
    if (!talus_camera_check(&level, NULL))
        return;
    *camera = level;
    coarse_grid grid;
    sample_terrain(terrain, &grid);
    const double size = sqrt(grid.data_area), relief = grid.high - grid.low;
    const double nearest = talus_max(SHARP_CELLS * sqrt(terrain->cell_x * terrain->cell_y),
                                     5 * talus_max(grid.step.x, grid.step.y));
    const double distance = talus_max(talus_min(4 * relief, 0.3 * size), nearest);
    const bool has_scenery = distance < 0.35 * size && relief > 0.04 * distance &&
                             relief * terrain->exaggeration < 0.6 * size;
    const candidate view = has_scenery ? best_view_across(&grid, distance) : (candidate){0};
    if (view.ground > 0.5) {
        look_across(camera, terrain, &grid, &view);
    } else if (grid.data_area < 30 * grid.step.x * grid.step.y && terrain->void_count > 0) {
        camera->pitch = -45; /* too few nodes have data to go by */
        talus_camera_frame(camera, terrain);
    } else if (talus_max(grid.half.x, grid.half.y) > 6 * talus_min(grid.half.x, grid.half.y)) {
        look_along(camera, terrain, &grid);
    } else {
        look_over_all(camera, terrain, &grid);
    }
}
