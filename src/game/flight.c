#include "game/flight.h"

#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/navigation.h"

static const double EMPTY_WORLD = 400;
static const double FAST = 5;
static const double WALKING_PACE = 0.9; /* eye heights a second, or about 1.5 m/s */
static const double DEGREES_PER_SECOND = 70, DEGREES_PER_PIXEL = 0.12;

double flight_world_size(const talus_terrain *terrain)
{
    if (!terrain)
        return EMPTY_WORLD;
    const talus_vec3 extent = talus_terrain_extent(terrain);
    return talus_max(extent.x, extent.y);
}

static void keep_above(talus_vec3 *at, const talus_terrain *terrain,
                       const talus_cast_settings *layout)
{
    at->z = talus_max(at->z, talus_voxel_world_height(terrain, layout, at->x, at->y) +
                                 talus_camera_clearance(terrain));
}

/* Slower near the ground, so that it streams past at about the same rate from any height. */
static double automatic_speed(const talus_camera *camera, const talus_terrain *terrain, double cell)
{
    const double fastest = flight_world_size(terrain) / 20;
    if (!terrain)
        return 2 * fastest;
    const talus_vec3 at = camera->position;
    const double slowest = talus_min(fastest / 2, 12 * cell);
    return talus_clamp(at.z - talus_terrain_height(terrain, at.x, at.y), slowest, fastest);
}

static double net_seconds(const steering *steer, control more, control less)
{
    return steer->seconds[more] - steer->seconds[less];
}

static double clamp_coordinate(double coordinate)
{
    return talus_clamp(coordinate, -TALUS_MAX_COORDINATE, TALUS_MAX_COORDINATE);
}

void flight_turn(talus_camera *camera, double turn, double tilt)
{
    if (turn != 0)
        camera->heading = 180 + remainder(camera->heading + turn - 180, 360);
    camera->pitch = talus_clamp(camera->pitch + tilt, -90, 90);
}

double flight_walking_speed(const flight_settings *settings)
{
    return settings->speed > 0 ? settings->speed : WALKING_PACE * settings->eye_height;
}

void flight_walk(talus_camera *camera, const talus_terrain *terrain, talus_vec2 step,
                 const flight_settings *settings)
{
    const double heading = talus_radians(camera->heading), east = sin(heading),
                 north = cos(heading);
    talus_camera_walk(camera, terrain, settings->voxels ? &settings->layout : NULL,
                      (talus_vec2){step.x * north + step.y * east, step.y * north - step.x * east},
                      settings->eye_height);
}

static void walk(talus_camera *camera, const talus_terrain *terrain, talus_vec2 seconds,
                 double boost, const flight_settings *settings)
{
    const double time = talus_max(fabs(seconds.x), fabs(seconds.y));
    if (time == 0)
        return;
    const double speed =
        boost * flight_walking_speed(settings) * time / hypot(seconds.x, seconds.y);
    flight_walk(camera, terrain, (talus_vec2){speed * seconds.x, speed * seconds.y}, settings);
}

void flight_steer(talus_camera *camera, const talus_terrain *terrain, const steering *steer,
                  flight_settings settings)
{
    const double per_pixel = DEGREES_PER_PIXEL * settings.sensitivity;
    const double turn =
        DEGREES_PER_SECOND * net_seconds(steer, CONTROL_TURN_RIGHT, CONTROL_TURN_LEFT) +
        per_pixel * steer->mouse_x;
    const double tilt =
        DEGREES_PER_SECOND * net_seconds(steer, CONTROL_LOOK_UP, CONTROL_LOOK_DOWN) +
        per_pixel * (settings.reverse ? steer->mouse_y : -steer->mouse_y);
    flight_turn(camera, turn, tilt);

    const talus_vec3 seconds = {net_seconds(steer, CONTROL_RIGHT, CONTROL_LEFT),
                                net_seconds(steer, CONTROL_FORWARD, CONTROL_BACK),
                                net_seconds(steer, CONTROL_UP, CONTROL_DOWN)};
    const double boost = steer->seconds[CONTROL_FAST] > 0 ? FAST : 1;
    if (settings.eye_height > 0) {
        walk(camera, terrain, (talus_vec2){seconds.x, seconds.y}, boost, &settings);
        return;
    }
    const talus_view view = talus_view_of(camera);
    const talus_vec3 direction =
        talus_vec3_along(talus_vec3_along((talus_vec3){0, 0, seconds.z}, view.right, seconds.x),
                         view.forward, seconds.y);
    if (talus_vec3_length(direction) == 0)
        return;
    /* Two keys at once are no faster than one. */
    const double time =
        talus_min(talus_vec3_length(direction),
                  talus_max(fabs(seconds.x), talus_max(fabs(seconds.y), fabs(seconds.z))));
    const double speed =
        (settings.speed > 0 ? settings.speed : automatic_speed(camera, terrain, settings.cell)) *
        boost;
    const talus_vec3 to =
        talus_vec3_along(camera->position, talus_vec3_unit(direction), speed * time);
    camera->position =
        (talus_vec3){clamp_coordinate(to.x), clamp_coordinate(to.y), clamp_coordinate(to.z)};
    if (terrain)
        keep_above(&camera->position, terrain, &settings.layout);
}
