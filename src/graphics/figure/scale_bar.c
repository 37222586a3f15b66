#include "talus/figure.h"

#include "math/camera.h"
#include "math/round_step.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/voids.h"
#include "terrain/jacobian.h"
#include "terrain/terrain.h"

/* The drawn ground or water at a pixel. */
static bool ground_at(const talus_terrain *terrain, const talus_view *view, talus_vec2 pixel,
                      talus_vec3 *hit)
{
    const talus_vec3 ray = talus_view_ray(view, pixel.x, pixel.y);
    const double water = talus_water_level(terrain) * terrain->exaggeration;
    bool found = talus_terrain_ray(terrain, view->eye, ray, hit);
    if ((!found || hit->z < water) && water > -INFINITY && view->eye.z > water && ray.z < 0) {
        *hit = talus_vec3_along(view->eye, ray, (water - view->eye.z) / ray.z);
        found = talus_terrain_contains(terrain, hit->x, hit->y);
    }
    return found && !talus_terrain_is_hole(terrain, TALUS_HOLES_DRAWN, hit->x, hit->y);
}

/* The metres east and north in a step along the world's x and y. */
static talus_vec2 true_step(const talus_jacobian *j, talus_vec3 step)
{
    return (talus_vec2){step.x * j->x.x + step.y * j->y.x, step.x * j->x.y + step.y * j->y.y};
}

/* Foreshortened as level ground is at the picture's centre, short of making the arrow a sliver. */
static double north_in_picture(const talus_jacobian *j, const talus_view *view)
{
    const talus_vec2 right = true_step(j, view->right);
    const talus_vec2 ahead = true_step(j, (talus_vec3){-view->right.y, view->right.x, 0});
    return talus_degrees(atan2(-ahead.x, right.x * talus_max(-view->forward.z, 0.4)));
}

talus_scale_bar talus_scale_bar_fit(const talus_terrain *terrain, const talus_camera *camera,
                                    double max_pixels)
{
    enum { TRIES = 8 };
    talus_scale_bar bar = {0};
    if (!terrain || !camera || !talus_camera_check(camera, NULL) || !(max_pixels > 0))
        return bar;
    const talus_view view = talus_view_of(camera);
    talus_vec3 hit;
    bool found = false;
    for (int k = 0; k < TRIES && !found; k++) {
        bar.pixel = (talus_vec2){view.width / 2.0, view.height * (1 + (double)k / TRIES) / 2};
        found = ground_at(terrain, &view, bar.pixel, &hit);
    }
    if (!found)
        hit = view.eye;
    const talus_jacobian jacobian = talus_jacobian_estimate(terrain, hit.x, hit.y);
    bar.north = north_in_picture(&jacobian, &view);
    const talus_vec2 across = true_step(&jacobian, view.right);
    const double per_pixel = hypot(across.x, across.y) * 2 * view.tan_x / view.width *
                             talus_vec3_dot(talus_vec3_sub(hit, view.eye), view.forward);
    if (!isnormal(per_pixel * max_pixels) || per_pixel < 0)
        return bar;
    /* Round numbers are at most 2.5 times apart. */
    bar.length = talus_round_step(per_pixel * max_pixels / 2.5);
    const double longer = talus_round_step(1.5 * bar.length);
    if (longer <= per_pixel * max_pixels)
        bar.length = longer;
    bar.pixels = bar.length / per_pixel;
    return bar;
}
