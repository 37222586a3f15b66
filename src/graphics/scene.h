/* A terrain, and all that is made from it for drawing. No OpenGL is involved. */
#ifndef TALUS_GRAPHICS_SCENE_H
#define TALUS_GRAPHICS_SCENE_H

#include "graphics/annotations.h"
#include "graphics/sprites.h"
#include "talus/clipmap.h"
#include "talus/colouring.h"
#include "talus/morph.h"
#include "talus/paged.h"
#include "talus/voxel.h"

typedef struct baked_sky {
    talus_image image;
    talus_sun sun;
} baked_sky;

typedef struct terrain_scene {
    talus_paged *paged;     /* NULL for a resident terrain */
    talus_terrain *terrain; /* or the paged one's overview */
    /* Each of these five is NULL until it is first needed. */
    talus_bintree *tree;
    talus_mesh *mesh;
    talus_morph *morph;
    talus_surface *surface;
    talus_voxels *voxels;
    talus_clipmap *clipmap; /* comes with the surface of a paged terrain, or with large imagery */
    talus_colouring colouring; /* that the surface is to have */
    baked_sky spare_sky;       /* may be empty; the surface takes it, if the sun has not moved */
    talus_tilemap *tilemap;
    sprite_set sprites;
    annotation_set annotations;
    double prepare_ms, mesh_ms;
} terrain_scene;

/* Takes ownership of the terrain, also when it fails. */
terrain_scene *scene_create(talus_terrain *terrain, talus_error *error);
terrain_scene *scene_create_paged(talus_paged *paged, talus_error *error);
void scene_destroy(terrain_scene *scene);

/* With the size and the cells of all the samples, and not of an overview. A paged terrain's voids
 * are estimated. */
talus_terrain_info scene_describe(const terrain_scene *scene);

/* talus_terrain_to_grid for those. */
static inline talus_vec3 scene_to_grid(const talus_terrain_info *grid, talus_vec3 world)
{
    return (talus_vec3){world.x / grid->cell_x + (grid->width - 1) / 2.0,
                        (grid->height - 1) / 2.0 - world.y / grid->cell_y,
                        world.z / grid->exaggeration};
}

typedef struct scene_memory {
    double bytes;   /* of the heights that are in memory, with their bounds, and of the windows */
    size_t pending; /* pages and windows that are wanted and still to come */
} scene_memory;

scene_memory scene_memory_of(const terrain_scene *scene);

/* Makes the bintree with an empty mesh, or brings it up to date. */
bool scene_update_bintree(terrain_scene *scene, talus_compute compute, talus_error *error);

/* Updates the bintree too. Sets `mesh_ms` if there was work to do. */
bool scene_update_mesh(terrain_scene *scene, const talus_camera *camera, const talus_limits *limits,
                       double radius, talus_error *error);

/* The next update makes a new mesh, which owes nothing to earlier cameras. */
void scene_forget_mesh(terrain_scene *scene);

/* Bakes the surface, or brings it up to date. */
bool scene_update_surface(terrain_scene *scene, talus_sun sun, talus_compute compute,
                          talus_error *error);

/* Drapes the images over the surface, which must be there, or with NULL takes them off. `desc`
 * needs no terrain and no `max_side`. */
bool scene_drape(terrain_scene *scene, const talus_drape_desc *desc, talus_error *error);

/* Makes the voxels, or brings them up to date. The surface must be up to date. */
bool scene_update_voxels(terrain_scene *scene, const talus_voxels_desc *desc, talus_error *error);

/* Takes over voxels that were packed for a new sun. */
void scene_replace_voxels(terrain_scene *scene, talus_voxels *voxels);

#endif
