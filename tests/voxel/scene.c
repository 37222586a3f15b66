#include "scene.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "util/memory.h"

#include <string.h>

scene scene_of(talus_terrain *terrain, int max_side)
{
    talus_error error;
    scene world = {.terrain = terrain};
    world.surface =
        talus_surface_create(terrain, &(talus_surface_desc){.max_side = max_side}, &error);
    require(world.surface, "%s", error.message);
    world.voxels = talus_voxels_create(world.surface, NULL, &error);
    require(world.voxels, "%s", error.message);
    world.caster = talus_caster_create(&error);
    require(world.caster, "%s", error.message);
    return world;
}

void scene_release(scene *world)
{
    talus_caster_destroy(world->caster);
    talus_voxels_destroy(world->voxels);
    talus_surface_destroy(world->surface);
    talus_terrain_destroy(world->terrain);
}

talus_terrain *shaped_terrain(int width, int height, float (*shape)(int column, int row))
{
    float *const heights = talus_allocate((size_t)width * (size_t)height, sizeof *heights, NULL);
    require(heights, "no memory");
    for (int row = 0; row < height; row++)
        for (int column = 0; column < width; column++)
            heights[row * width + column] = shape(column, row);
    talus_terrain *const terrain =
        talus_terrain_create(&(talus_terrain_desc){width, height, heights, 10, 10}, NULL);
    free(heights);
    require(terrain, "no terrain");
    return terrain;
}

static rendering blank_rendering(const talus_camera *camera)
{
    rendering blank = {.view = talus_view_of(camera)};
    blank.count = blank.view.width * blank.view.height;
    blank.colours = talus_allocate((size_t)blank.count, sizeof *blank.colours, NULL);
    blank.depths = talus_allocate((size_t)blank.count, sizeof *blank.depths, NULL);
    require(blank.colours && blank.depths, "no memory");
    return blank;
}

rendering draw(const scene *world, talus_camera camera, talus_cast_settings settings)
{
    const rendering drawn = blank_rendering(&camera);
    talus_error error;
    require(talus_caster_render(world->caster, world->voxels, &camera, &settings, drawn.colours,
                                drawn.depths, &error),
            "%s", error.message);
    for (int pixel = 0; pixel < drawn.count; pixel++)
        require(drawn.colours[pixel].a == 255 && drawn.depths[pixel] > 0,
                "pixel %d, %d of %dx%d has alpha %d and depth %g at pitch %g", pixel % camera.width,
                pixel / camera.width, camera.width, camera.height, drawn.colours[pixel].a,
                drawn.depths[pixel], camera.pitch);
    return drawn;
}

void rendering_release(rendering *drawn)
{
    free(drawn->colours);
    free(drawn->depths);
}

bool same_renderings(rendering a, rendering b)
{
    bool same = memcmp(a.colours, b.colours, (size_t)a.count * sizeof *a.colours) == 0;
    for (int pixel = 0; pixel < a.count; pixel++)
        same &= a.depths[pixel] == b.depths[pixel];
    rendering_release(&a);
    rendering_release(&b);
    return same;
}

double depth_agreement(rendering a, rendering b, double tolerance)
{
    int judged = 0, close = 0;
    for (int pixel = 0; pixel < a.count; pixel++) {
        const double first = a.depths[pixel], second = b.depths[pixel];
        judged += !isnan(first + second) && (isfinite(first) || isfinite(second));
        close += fabs(first / second - 1) <= tolerance;
    }
    rendering_release(&a);
    rendering_release(&b);
    return 1 - (double)(judged - close) / talus_maxi(judged, 100);
}

static double height_over_cell(const talus_terrain *terrain, int i, int j, talus_vec3 grid)
{
    const double u = grid.x - i, v = grid.y - j;
    const talus_height_view heights = talus_terrain_heights(terrain);
    const float *const north = talus_heights_from(&heights, i, j);
    const float *const south = talus_heights_from(&heights, i, j + 1);
    return grid.z - (north[0] * (1 - u) + north[1] * u) * (1 - v) -
           (south[0] * (1 - u) + south[1] * u) * v;
}

/* The share of the way from `from` to `to`, which are over one cell, at which that line first meets
 * the ground. It is more than 1 if it does not. Its height over the ground is a quadratic. */
static double first_crossing(const talus_terrain *terrain, talus_vec3 from, talus_vec3 to)
{
    const talus_vec3 middle = {(from.x + to.x) / 2, (from.y + to.y) / 2, (from.z + to.z) / 2};
    const int i = talus_clampi((int)middle.x, 0, terrain->width - 2);
    const int j = talus_clampi((int)middle.y, 0, terrain->height - 2);
    const double c = height_over_cell(terrain, i, j, from),
                 end = height_over_cell(terrain, i, j, to);
    const double a = 2 * (c + end) - 4 * height_over_cell(terrain, i, j, middle), b = end - c - a;
    const double q = -(b + copysign(sqrt(b * b - 4 * a * c), b)) / 2;
    return talus_min(q / a >= 0 ? q / a : INFINITY, c / q >= 0 ? c / q : INFINITY);
}

/* The first depth after `depth` at which a coordinate is a whole number. */
static double next_grid_line(double from, double along, double depth)
{
    const double at = from + along * depth;
    return fabs(((along > 0 ? floor(at + 1e-9) + 1 : ceil(at - 1e-9) - 1) - from) / along);
}

static void clip(double *enter, double *leave, double from, double along, double low, double high)
{
    *enter = fmax(*enter, fmin((low - from) / along, (high - from) / along));
    *leave = fmin(*leave, fmax((low - from) / along, (high - from) / along));
}

static double exact_depth(const talus_terrain *terrain, talus_vec3 eye, talus_vec3 look)
{
    const talus_vec3 from = talus_world_to_grid(terrain, eye);
    const talus_vec3 along = {look.x / terrain->cell_x, -look.y / terrain->cell_y,
                              look.z / terrain->exaggeration};
    double depth = 0, leave = INFINITY;
    clip(&depth, &leave, from.x, along.x, 0, terrain->width - 1);
    clip(&depth, &leave, from.y, along.y, 0, terrain->height - 1);
    clip(&depth, &leave, from.z, along.z, terrain->min - 1, terrain->max + 1);
    while (depth < leave) {
        const double next = talus_min(talus_min(next_grid_line(from.x, along.x, depth),
                                                next_grid_line(from.y, along.y, depth)),
                                      leave);
        const double share = first_crossing(terrain, talus_vec3_along(from, along, depth),
                                            talus_vec3_along(from, along, next));
        if (share <= 1)
            return depth + (next - depth) * share;
        depth = next;
    }
    return INFINITY;
}

rendering exact_depths(const talus_terrain *terrain, talus_camera camera)
{
    const rendering exact = blank_rendering(&camera);
    for (int y = 0; y < camera.height; y++)
        for (int x = 0; x < camera.width; x++) {
            /* One pixel in 13 is enough, and they lie in every row and column. */
            const int pixel = y * camera.width + x;
            const talus_vec3 look = talus_view_ray(&exact.view, x + 0.5, y + 0.5);
            exact.depths[pixel] =
                (x + 5 * y) % 13 ? NAN : (float)exact_depth(terrain, camera.position, look);
        }
    return exact;
}
