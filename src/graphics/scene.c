#include "graphics/scene.h"

#include "math/scalar.h"
#include "platform/system.h"
#include "util/memory.h"

#include <stdlib.h>

terrain_scene *scene_create(talus_terrain *terrain, talus_error *error)
{
    terrain_scene *const scene = talus_allocate(1, sizeof *scene, error);
    if (!scene) {
        talus_terrain_destroy(terrain);
        return NULL;
    }
    scene->terrain = terrain;
    return scene;
}

terrain_scene *scene_create_paged(talus_paged *paged, talus_error *error)
{
    terrain_scene *const scene = talus_allocate(1, sizeof *scene, error);
    if (!scene) {
        talus_paged_destroy(paged);
        return NULL;
    }
    scene->paged = paged;
    scene->terrain = talus_paged_overview(paged);
    return scene;
}

void scene_destroy(terrain_scene *scene)
{
    if (!scene)
        return;
    annotations_clear_tracks(&scene->annotations);
    annotations_clear_marks(&scene->annotations);
    sprites_clear(&scene->sprites);
    talus_image_release(&scene->spare_sky.image);
    talus_tilemap_destroy(scene->tilemap);
    talus_voxels_destroy(scene->voxels);
    talus_clipmap_destroy(scene->clipmap);
    talus_surface_destroy(scene->surface);
    scene_forget_mesh(scene);
    talus_bintree_destroy(scene->tree);
    if (scene->paged)
        talus_paged_destroy(scene->paged);
    else
        talus_terrain_destroy(scene->terrain);
    free(scene);
}

talus_terrain_info scene_describe(const terrain_scene *scene)
{
    talus_terrain_info info = talus_terrain_describe(scene->terrain);
    if (scene->paged) {
        const talus_paged_info paged = talus_paged_describe(scene->paged);
        const double share = (double)info.voids / info.width / info.height;
        const double voids = talus_max(share * paged.width * paged.height, paged.has_voids);
        info.voids = (size_t)talus_min(voids, (double)(SIZE_MAX / 2));
        info.width = paged.width;
        info.height = paged.height;
        info.cell_x = paged.cell_x;
        info.cell_y = paged.cell_y;
    }
    return info;
}

scene_memory scene_memory_of(const terrain_scene *scene)
{
    const talus_terrain_info terrain = talus_terrain_describe(scene->terrain);
    const talus_paged_info paged = talus_paged_describe(scene->paged);
    const talus_clipmap_info windows = talus_clipmap_describe(scene->clipmap);
    const double heights = scene->paged ? (double)paged.resident_bytes
                                        : talus_resident_bytes(terrain.width, terrain.height);
    return (scene_memory){heights +
                              (double)(windows.bytes + talus_voxels_window_bytes(scene->voxels)),
                          paged.pending + windows.pending};
}

bool scene_update_bintree(terrain_scene *scene, talus_compute compute, talus_error *error)
{
    if (!scene->tree) {
        const double start = talus_now_ms();
        scene->tree = scene->paged ? talus_bintree_create_paged(scene->paged, &compute, error)
                                   : talus_bintree_create(scene->terrain, &compute, error);
        scene->prepare_ms = talus_now_ms() - start;
    }
    talus_bintree_sync(scene->tree);
    if (scene->tree && !scene->mesh)
        scene->mesh = talus_mesh_create_unlisted(scene->tree, error);
    if (scene->mesh && !scene->morph)
        scene->morph = talus_morph_create_indexed(scene->mesh, error);
    return scene->morph != NULL;
}

bool scene_update_mesh(terrain_scene *scene, const talus_camera *camera, const talus_limits *limits,
                       double radius, talus_error *error)
{
    if (!scene_update_bintree(scene, limits->compute, error))
        return false;
    talus_mesh_set_curvature(scene->mesh, radius);
    const uint64_t revision = talus_mesh_describe(scene->mesh).revision;
    const double start = talus_now_ms();
    const bool updated = talus_mesh_update(scene->mesh, camera, limits, error);
    if (talus_mesh_describe(scene->mesh).revision != revision)
        scene->mesh_ms = talus_now_ms() - start;
    return updated;
}

void scene_forget_mesh(terrain_scene *scene)
{
    talus_morph_destroy(scene->morph);
    talus_mesh_destroy(scene->mesh);
    scene->morph = NULL;
    scene->mesh = NULL;
}

static bool add_clipmap(terrain_scene *scene, talus_error *error)
{
    const talus_clipmap_desc desc = {sizeof desc, .surface = scene->surface};
    if (!scene->clipmap)
        scene->clipmap = talus_clipmap_create(&desc, error);
    return scene->clipmap != NULL;
}

bool scene_update_surface(terrain_scene *scene, talus_sun sun, talus_compute compute,
                          talus_error *error)
{
    const talus_surface_desc desc = {.sun = &sun, .compute = compute};
    baked_sky *const sky = &scene->spare_sky;
    if (scene->paged || sky->sun.azimuth != sun.azimuth || sky->sun.elevation != sun.elevation)
        talus_image_release(&sky->image);
    if (scene->surface)
        talus_surface_sync(scene->surface);
    else if (scene->paged)
        scene->surface = talus_surface_create_paged(scene->paged, &desc, error);
    else
        scene->surface = talus_surface_create_with_sky(scene->terrain, &desc, &sky->image, error);
    return scene->surface && (!scene->paged || add_clipmap(scene, error)) &&
           talus_surface_set_colouring(scene->surface, scene->colouring, error);
}

bool scene_drape(terrain_scene *scene, const talus_drape_desc *desc, talus_error *error)
{
    talus_drape drape = {0};
    talus_image_source finer = {0};
    if (desc) {
        talus_drape_desc fitted = *desc;
        fitted.terrain = scene->terrain;
        fitted.max_side = scene->paged ? TALUS_PAGED_MAP_SIDE : 0;
        if (!talus_drape_open(&drape, &finer, &fitted, error))
            return false;
    }
    const bool draped = (!finer.read || add_clipmap(scene, error)) &&
                        talus_surface_drape(scene->surface, desc ? &drape : NULL, error);
    talus_image_release(&drape.image);
    if (!draped && finer.release)
        finer.release(finer.user);
    return draped && (!scene->clipmap || talus_clipmap_set_imagery(scene->clipmap, &finer, error));
}

bool scene_update_voxels(terrain_scene *scene, const talus_voxels_desc *desc, talus_error *error)
{
    if (!scene->voxels)
        scene->voxels = talus_voxels_create(scene->surface, desc, error);
    return scene->voxels && talus_voxels_sync(scene->voxels, desc->look, error) &&
           talus_voxels_sync_windows(scene->voxels, scene->clipmap, error);
}

void scene_replace_voxels(terrain_scene *scene, talus_voxels *voxels)
{
    talus_voxels_move_windows(voxels, scene->voxels);
    talus_voxels_destroy(scene->voxels);
    scene->voxels = voxels;
}
