#include "terrain/camera_presets.h"

#include "math/framing.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/camera.h"
#include "talus/figure.h"
#include "terrain/fine_ground.h"
#include "terrain/sides.h"

void talus_camera_lap(talus_camera *camera, const talus_terrain *terrain, double frame)
{
    if (!camera || !terrain)
        return;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const double side = talus_min(extent.x, extent.y), degrees = 360 * frame / TALUS_LAP_FRAMES;
    camera->position = (talus_vec3){0.3 * side * cos(talus_radians(degrees)),
                                    0.3 * side * sin(talus_radians(degrees)),
                                    terrain->max * terrain->exaggeration + 0.01 * side};
    camera->heading = fmod(360 - fmod(degrees, 360), 360);
    camera->pitch = -10;
}

/* The first column with data in a row, going from `column` by `step`, or `end` if there is none
 * before that. It passes eight voids at a time where it can. */
static int find_data(const talus_height_view *heights, int row, int column, int step, int end)
{
    while ((end - column) * step > 0 && talus_height_is_void(heights, column, row)) {
        const size_t index = talus_height_index(heights, column, row);
        const int left_in_byte = step > 0 ? 8 - (int)(index % 8) : 1 + (int)(index % 8);
        column += step * (heights->voids[index / 8] == UINT8_MAX ? left_in_byte : 1);
    }
    return (end - column) * step > 0 ? column : end;
}

typedef struct framed_parts {
    bool sides;
    void (*add)(talus_framing *framing, talus_vec3 corner);
} framed_parts;

/* Adds the corners of the box round a region's samples, and half a cell more. */
static void add_region(talus_framing *framing, const talus_terrain *terrain, talus_region region,
                       framed_parts parts)
{
    talus_range range = talus_terrain_bounds(terrain, region);
    range.high = talus_maxf(range.high, talus_water_level(terrain));
    if (parts.sides)
        range.low = (float)(talus_floor_z(terrain) / terrain->exaggeration);
    for (int corner = 0; corner < 8; corner++) {
        const talus_vec3 grid = {region.column - 0.5 + (corner & 1 ? region.width : 0),
                                 region.row - 0.5 + (corner & 2 ? region.height : 0),
                                 corner & 4 ? range.high : range.low};
        parts.add(framing, talus_grid_to_world(terrain, grid));
    }
}

static void frame(talus_camera *camera, const talus_terrain *terrain, framed_parts parts)
{
    enum { BOXES = 96 }; /* along the longer side */
    if (!camera || !terrain || !talus_camera_check(camera, NULL))
        return;
    const talus_height_view heights = talus_terrain_heights(terrain);
    const int side = 2 + talus_maxi(terrain->width, terrain->height) / BOXES;
    talus_framing framing = talus_framing_begin(camera, (talus_vec2){0.96, 0.96});
    for (int north = 0; north < terrain->height; north += side) {
        const int rows = talus_mini(side, terrain->height - north);
        int west = terrain->width, east = -1;
        for (int row = north; row < north + rows; row++) {
            west = find_data(&heights, row, 0, 1, west);
            east = find_data(&heights, row, terrain->width - 1, -1, east);
        }
        for (; west <= east; west += side)
            add_region(&framing, terrain,
                       (talus_region){west, north, talus_mini(side, east + 1 - west), rows}, parts);
    }
    camera->position = talus_framing_eye(&framing);
}

void talus_camera_frame(talus_camera *camera, const talus_terrain *terrain)
{
    frame(camera, terrain, (framed_parts){false, talus_framing_add});
}

void talus_camera_frame_sides(talus_camera *camera, const talus_terrain *terrain)
{
    frame(camera, terrain, (framed_parts){true, talus_framing_add});
}

void talus_camera_frame_turning(talus_camera *camera, const talus_terrain *terrain, bool sides)
{
    frame(camera, terrain, (framed_parts){sides, talus_framing_add_circle});
}

void talus_camera_look_at(talus_camera *camera, const talus_terrain *terrain, double x, double y)
{
    enum { CELLS = 150, NEARBY = 16, GENTLEST_PITCH = -20, PITCH_STEP = 5, CLEARANCE = 8 };
    if (!camera || !terrain || !talus_camera_check(camera, NULL) || !isfinite(x + y))
        return;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const talus_vec3 target = {x, y, talus_terrain_height(terrain, x, y)};
    const int column = (int)talus_clamp(talus_column_at(terrain, x), 0, terrain->width);
    const int row = (int)talus_clamp(talus_row_at(terrain, y), 0, terrain->height);
    const talus_vec2 cell = talus_finest_cell(terrain);
    const int reach = (int)ceil(NEARBY * (cell.x / terrain->cell_x));
    const talus_range nearby = talus_terrain_bounds(
        terrain, (talus_region){column - reach, row - reach, 2 * reach, 2 * reach});
    const double distance =
        talus_max(talus_min(CELLS * sqrt(cell.x * cell.y), 0.5 * talus_max(extent.x, extent.y)),
                  2 * (nearby.high - nearby.low) * terrain->exaggeration);
    /* The line from the target must clear the ground by some degrees, or the target would only just
     * show over a ridge. */
    const talus_vec3 start = {x, y, target.z + 1e-4 * distance};
    talus_camera lower = *camera;
    int pitch = GENTLEST_PITCH;
    for (; pitch > -90; pitch -= PITCH_STEP) {
        lower.pitch = pitch + CLEARANCE;
        const talus_vec3 back = talus_vec3_scale(talus_view_of(&lower).forward, -1);
        if (!talus_terrain_ray_within(terrain, start, back, distance, NULL))
            break;
    }
    camera->pitch = pitch;
    camera->position = talus_vec3_along(target, talus_view_of(camera).forward, -distance);
}
