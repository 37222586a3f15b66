#include "graphics/scene.h"

#include "graphics/surface/surface.h"
#include "platform/system.h"
#include "util/memory.h"

#include <stdlib.h>

scene *scene_create(talus_terrain *terrain, talus_compute compute, talus_error *error)
{
    scene *const ground = talus_allocate(1, sizeof *ground, error);
    if (!ground) {
        talus_terrain_destroy(terrain);
        return NULL;
    }
    ground->terrain = terrain;
    const double start = talus_now_ms();
    ground->tree = talus_bintree_create(terrain, &compute, error);
    ground->prepare_ms = talus_now_ms() - start;
    ground->mesh = ground->tree ? talus_mesh_create(ground->tree, error) : NULL;
    if (!ground->mesh) {
        scene_destroy(ground);
        return NULL;
    }
    return ground;
}

void scene_destroy(scene *ground)
{
    if (!ground)
        return;
    sprites_clear(&ground->sprites);
    talus_tilemap_destroy(ground->tilemap);
    talus_voxels_destroy(ground->voxels);
    talus_surface_destroy(ground->surface);
    talus_morph_release(&ground->morph);
    talus_mesh_destroy(ground->mesh);
    talus_bintree_destroy(ground->tree);
    talus_terrain_destroy(ground->terrain);
    free(ground);
}

bool scene_update_mesh(scene *ground, const talus_camera *camera, const talus_limits *limits,
                       talus_error *error)
{
    talus_bintree_sync(ground->tree);
    const uint64_t revision = ground->mesh->revision;
    const double start = talus_now_ms();
    const bool updated = talus_mesh_update(ground->mesh, camera, limits, error);
    if (ground->mesh->revision != revision)
        ground->mesh_ms = talus_now_ms() - start;
    return updated;
}

bool scene_update_surface(scene *ground, talus_sun sun, talus_compute compute, talus_error *error)
{
    if (!ground->surface)
        ground->surface = talus_surface_create(
            ground->terrain, &(talus_surface_desc){.sun = &sun, .compute = compute}, error);
    else
        talus_surface_sync(ground->surface);
    return ground->surface != NULL;
}

bool scene_update_voxels(scene *ground, const talus_voxels_desc *desc, talus_error *error)
{
    if (ground->voxels)
        return talus_voxels_sync(ground->voxels, desc->look, error);
    ground->voxels = talus_voxels_create(ground->surface, desc, error);
    return ground->voxels != NULL;
}
