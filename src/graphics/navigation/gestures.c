/* Panning, orbiting and zooming about a grabbed point. */
#include "talus/navigation.h"

#include "graphics/navigation/collision.h"
#include "graphics/navigation/pick.h"
#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "terrain/terrain.h"

static const double SHALLOWEST_EXACT_DEGREES = 5;
static const double FARTHEST_ZOOM = 20; /* times the world's size */
static const double EMPTY_WORLD_SIZE = 400;

static double size_of(const talus_world *world)
{
    return world->terrain ? 2 * talus_max(world->half.x, world->half.y) : EMPTY_WORLD_SIZE;
}

static talus_vec3 ray_at(const talus_camera *camera, talus_vec2 pixel)
{
    const talus_view view = talus_view_of(camera);
    return talus_vec3_unit(talus_view_ray(&view, pixel.x, pixel.y));
}

/* How far out a ray that dips by this angle meets a level plane 1 below the eye: cot(dip). Near
 * the horizon and above it, a logarithm with the same value and slope takes over. */
static double run_for(double dip)
{
    const double limit = talus_radians(SHALLOWEST_EXACT_DEGREES);
    if (dip >= limit)
        return 1 / tan(dip);
    const double run = 1 / tan(limit), slope = 1 + run * run, scale = run / 2;
    return run + scale * log1p((limit - dip) * slope / scale);
}

static double dip_of(talus_vec3 direction)
{
    return atan2(-direction.z, hypot(direction.x, direction.y));
}

/* From under the eye to where a pixel's ray meets that plane. */
static talus_vec3 offset_on_plane(const talus_camera *camera, talus_vec2 pixel)
{
    const talus_vec3 ray = ray_at(camera, pixel);
    const double level = hypot(ray.x, ray.y);
    return talus_vec3_scale((talus_vec3){ray.x, ray.y, 0},
                            level > 0 ? run_for(dip_of(ray)) / level : 0);
}

/* The drop at which run_for gives the point's true distance on the map. */
static double drop_to(talus_vec3 eye, talus_vec3 point)
{
    const talus_vec3 offset = talus_vec3_sub(point, eye);
    const double dip = dip_of(offset);
    return dip >= talus_radians(SHALLOWEST_EXACT_DEGREES)
               ? -offset.z
               : hypot(offset.x, offset.y) / run_for(dip);
}

/* For a ray that misses: to the plane of the lowest ground, but no farther than suits the height.
 */
static double distance_of_miss(const talus_world *world, talus_vec3 eye, talus_vec3 ray)
{
    const talus_terrain *const terrain = world->terrain;
    const double height = eye.z - (terrain ? terrain->min * terrain->exaggeration : 0);
    const double farthest = talus_max(6 * fabs(height), 0.1 * size_of(world));
    return height * ray.z < 0 ? talus_min(-height / ray.z, farthest) : farthest;
}

static bool is_pixel(talus_vec2 pixel)
{
    return fabs(pixel.x) <= TALUS_MAX_COORDINATE && fabs(pixel.y) <= TALUS_MAX_COORDINATE;
}

talus_grab talus_camera_grab(const talus_camera *camera, const talus_terrain *terrain,
                             const talus_cast_settings *voxels, talus_vec2 pixel)
{
    if (!camera || !talus_camera_check(camera, NULL) || !is_pixel(pixel))
        return (talus_grab){0};
    const talus_vec3 eye = camera->position, ray = ray_at(camera, pixel);
    talus_world world;
    const double hit =
        talus_world_of(&world, terrain, voxels) ? talus_world_pick(&world, eye, ray) : INFINITY;
    const double range = voxels && voxels->range > 0 ? voxels->range : INFINITY;
    talus_grab grab = {.pixel = pixel,
                       .on_ground = isfinite(hit) && hit * hypot(ray.x, ray.y) <= range};
    grab.point =
        talus_vec3_along(eye, ray, grab.on_ground ? hit : distance_of_miss(&world, eye, ray));
    grab.source = (talus_vec2){grab.point.x, grab.point.y};
    if (grab.on_ground)
        grab.source = talus_world_source(&world, grab.source);
    grab.drop = drop_to(eye, grab.point);
    return grab;
}

static bool can_move(const talus_camera *camera, const talus_grab *grab)
{
    return camera && grab && talus_camera_check(camera, NULL) && is_pixel(grab->pixel) &&
           isfinite(talus_vec3_length(grab->point) + grab->drop);
}

void talus_camera_pan(talus_camera *camera, const talus_terrain *terrain,
                      const talus_cast_settings *voxels, talus_grab *grab, talus_vec2 pixel)
{
    if (!can_move(camera, grab) || !is_pixel(pixel))
        return;
    const talus_vec3 eye = camera->position;
    const talus_vec3 shift =
        talus_vec3_sub(offset_on_plane(camera, grab->pixel), offset_on_plane(camera, pixel));
    const talus_collider collider = talus_collider_at(terrain, voxels, eye);
    camera->position =
        talus_collider_move(&collider, eye, talus_vec3_along(eye, shift, grab->drop));
    grab->pixel = pixel;
}

/* Turned rigidly about the pivot, to these angles. */
static talus_camera swung(const talus_camera *camera, talus_vec3 pivot, double heading,
                          double pitch)
{
    talus_camera result = *camera;
    result.heading = heading;
    result.pitch = pitch;
    const talus_view before = talus_view_of(camera), after = talus_view_of(&result);
    const talus_vec3 arm = talus_vec3_sub(camera->position, pivot);
    result.position = talus_vec3_along(
        talus_vec3_along(talus_vec3_along(pivot, after.right, talus_vec3_dot(arm, before.right)),
                         after.up, talus_vec3_dot(arm, before.up)),
        after.forward, talus_vec3_dot(arm, before.forward));
    return result;
}

/* The pitch nearest to `pitch`, and no shallower, at which the swung camera is clear of the ground.
 * `pitch` itself if there is none. */
static double clear_pitch(const talus_collider *collider, const talus_camera *camera,
                          talus_vec3 pivot, double heading, double pitch)
{
    enum { BISECTIONS = 20 };
    double clear = pitch, blocked = pitch;
    while (talus_collider_room(collider, swung(camera, pivot, heading, clear).position) < 0) {
        if (clear <= -90)
            return pitch;
        blocked = clear;
        clear = talus_max(clear - 1, -90);
    }
    for (int i = 0; i < BISECTIONS && clear < blocked; i++) {
        const double middle = (clear + blocked) / 2;
        if (talus_collider_room(collider, swung(camera, pivot, heading, middle).position) < 0)
            blocked = middle;
        else
            clear = middle;
    }
    return clear;
}

void talus_camera_orbit(talus_camera *camera, const talus_terrain *terrain,
                        const talus_cast_settings *voxels, talus_grab *grab, double turn,
                        double tilt)
{
    enum { STEPS_PER_DEGREE = 8, MOST_STEPS = 4096 };
    if (!can_move(camera, grab) || !isfinite(fabs(turn) + fabs(tilt)))
        return;
    const talus_collider collider = talus_collider_at(terrain, voxels, camera->position);
    const double shallowest = talus_max(camera->pitch, 0);
    /* In small steps, so that the camera climbs a hill on its arc whatever the caller's steps. */
    const int steps = (int)talus_min(ceil(STEPS_PER_DEGREE * hypot(turn, tilt)), MOST_STEPS);
    for (int i = 0; i < steps; i++) {
        const double heading = 180 + remainder(camera->heading + turn / steps - 180, 360);
        const double pitch =
            clear_pitch(&collider, camera, grab->point, heading,
                        talus_clamp(camera->pitch + tilt / steps, -90, shallowest));
        const talus_vec3 from = camera->position;
        *camera = swung(camera, grab->point, heading, pitch);
        camera->position = talus_collider_move(&collider, from, camera->position);
    }
    grab->drop = drop_to(camera->position, grab->point);
}

void talus_camera_zoom(talus_camera *camera, const talus_terrain *terrain,
                       const talus_cast_settings *voxels, talus_grab *grab, double factor)
{
    if (!can_move(camera, grab) || !(factor > 0))
        return;
    const talus_vec3 eye = camera->position;
    const talus_collider collider = talus_collider_at(terrain, voxels, eye);
    const double size = size_of(&collider.world);
    const double nearest = terrain ? 2 * talus_camera_clearance(terrain) : 1e-3 * size;
    const double distance = talus_vec3_length(talus_vec3_sub(eye, grab->point));
    if (distance == 0)
        return;
    const double wanted = talus_clamp(distance / factor, talus_min(nearest, distance),
                                      talus_max(FARTHEST_ZOOM * size, distance));
    const talus_vec3 to = talus_vec3_mix(grab->point, eye, wanted / distance);
    camera->position = talus_collider_move(&collider, eye, to);
    grab->drop = drop_to(camera->position, grab->point);
}
