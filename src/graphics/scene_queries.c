#include "graphics/scene_queries.h"

#include <math.h>

const talus_terrain *scene_exact_terrain(const terrain_scene *scene)
{
    return scene->paged ? talus_paged_exact_overview(scene->paged) : scene->terrain;
}

bool scene_height(const terrain_scene *scene, talus_vec2 at, double *z, talus_error *error)
{
    if (scene->paged)
        return talus_paged_height(scene->paged, at.x, at.y, z, error);
    *z = talus_terrain_height(scene->terrain, at.x, at.y);
    return true;
}

bool scene_ray(const terrain_scene *scene, talus_vec3 origin, talus_vec3 direction, talus_vec3 *hit,
               talus_error *error)
{
    if (scene->paged)
        return talus_paged_ray(scene->paged, origin, direction, INFINITY, hit, error);
    if (!talus_terrain_ray(scene->terrain, origin, direction, hit))
        *hit = (talus_vec3){NAN, NAN, NAN};
    return true;
}

bool scene_probe(const terrain_scene *scene, talus_vec2 at, talus_probe *probe, talus_error *error)
{
    return scene->paged ? talus_paged_probe(scene->paged, at.x, at.y, probe, error)
                        : talus_terrain_probe(scene->terrain, at.x, at.y, probe, error);
}

bool scene_profile(const terrain_scene *scene, talus_vec2 from, talus_vec2 to,
                   talus_profile *profile, talus_error *error)
{
    const talus_profile_desc desc = {.size = sizeof desc, .from = from, .to = to};
    return scene->paged ? talus_paged_profile(scene->paged, &desc, profile, error)
                        : talus_profile_measure(scene->terrain, &desc, profile, error);
}
