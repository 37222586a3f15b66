/* Queries on all of a scene's samples. On a paged terrain they wait for the files, and may fail. */
#ifndef TALUS_GRAPHICS_SCENE_QUERIES_H
#define TALUS_GRAPHICS_SCENE_QUERIES_H

#include "graphics/scene.h"

/* For placing a camera: a terrain whose queries wait, and do not fail. */
const talus_terrain *scene_exact_terrain(const terrain_scene *scene);

bool scene_height(const terrain_scene *scene, talus_vec2 at, double *z, talus_error *error);

/* `hit` is NaN for a miss. */
bool scene_ray(const terrain_scene *scene, talus_vec3 origin, talus_vec3 direction, talus_vec3 *hit,
               talus_error *error);

bool scene_probe(const terrain_scene *scene, talus_vec2 at, talus_probe *probe, talus_error *error);

bool scene_profile(const terrain_scene *scene, talus_vec2 from, talus_vec2 to,
                   talus_profile *profile, talus_error *error);

#endif
