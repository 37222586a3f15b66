#include "graphics/drawn_ground.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "talus/curvature.h"
#include "talus/voids.h"

int drawn_grounds(terrain_scene *scene, const render_settings *settings, drawn_ground grounds[2])
{
    if (!scene || settings->view == VIEW_DIFF)
        return 0;
    const int wipe =
        settings->view == VIEW_ROAM ? settings->camera.width : first_voxel_column(settings);
    const talus_sea sea = talus_terrain_sea(scene->terrain);
    const double sea_level = sea.mode == TALUS_SEA_LEVEL ? sea.level : -INFINITY;
    const talus_terrain_info terrain = talus_terrain_describe(scene->terrain);
    /* The morph has triangles only while it is drawn in the mesh's place. */
    const drawn_ground triangles = {
        .scene = scene,
        .kind = talus_morph_describe(scene->morph).triangles ? GROUND_MORPH : GROUND_MESH,
        .clipmap = talus_clipmap_describe(scene->paged ? scene->clipmap : NULL),
        .exaggeration = terrain.exaggeration,
        .low = terrain.min * terrain.exaggeration,
        .high = talus_max(terrain.max, sea_level) * terrain.exaggeration,
        .sea_level = sea_level,
        .range = INFINITY,
        .radius = settings->radius,
        .right = wipe};
    drawn_ground voxels = triangles;
    voxels.kind = settings->cast.no_filter ? GROUND_COLUMNS : GROUND_BILINEAR;
    voxels.range = settings->cast.range > 0 ? settings->cast.range : INFINITY;
    voxels.left = wipe;
    voxels.right = settings->camera.width;
    int count = 0;
    if (triangles.left < triangles.right)
        grounds[count++] = triangles;
    if (voxels.left < voxels.right)
        grounds[count++] = voxels;
    return count;
}

/* The finest that holds the point, which is moved into its coordinates. */
static const talus_terrain *voxel_terrain(const drawn_ground *ground, talus_vec2 *at)
{
    for (int i = 0; i + 1 < ground->clipmap.count; i++) {
        const talus_window *const window = &ground->clipmap.windows[i];
        const talus_terrain *const terrain = talus_surface_describe(window->surface).terrain;
        const talus_vec2 local = {at->x - window->centre.x, at->y - window->centre.y};
        if (talus_terrain_contains(terrain, local.x, local.y)) {
            *at = local;
            return terrain;
        }
    }
    return ground->scene->terrain;
}

static double voxel_elevation(const drawn_ground *ground, talus_vec2 at)
{
    const talus_terrain *const terrain = voxel_terrain(ground, &at);
    const talus_height_view heights = talus_terrain_heights(terrain), *const view = &heights;
    const talus_vec3 grid = talus_terrain_to_grid(terrain, (talus_vec3){at.x, at.y, 0});
    const double x = talus_clamp(grid.x, 0, view->region.width - 1.001);
    const double y = talus_clamp(grid.y, 0, view->region.height - 1.001);
    if (ground->kind == GROUND_COLUMNS)
        return talus_height_at(view, (int)lround(x), (int)lround(y));
    const int column = (int)x, row = (int)y;
    const float *const north = talus_heights_from(view, column, row);
    const float *const south = talus_heights_from(view, column, row + 1);
    return talus_mixf(talus_mixf(north[0], north[1], (float)(x - column)),
                      talus_mixf(south[0], south[1], (float)(x - column)), (float)(y - row));
}

double drawn_ground_height(const drawn_ground *ground, talus_vec2 at)
{
    const double elevation =
        ground->kind == GROUND_MESH    ? talus_mesh_elevation(ground->scene->mesh, at.x, at.y)
        : ground->kind == GROUND_MORPH ? talus_morph_elevation(ground->scene->morph, at.x, at.y)
                                       : voxel_elevation(ground, at);
    return talus_max(elevation, ground->sea_level) * ground->exaggeration;
}

/* Marches from the point to the eye, by steps that shrink as the ray nears the ground. */
bool drawn_ground_hides(const drawn_ground *ground, talus_vec3 eye, talus_vec3 point,
                        double tolerance, size_t *lookups)
{
    const talus_terrain *const terrain = ground->scene->terrain;
    const double slack = tolerance * talus_vec3_length(talus_vec3_sub(eye, point));
    point.z += slack;
    const double distance = talus_vec3_length(talus_vec3_sub(eye, point));
    /* In the flat world, a line of sight over curved ground sags by up to a quarter of this. */
    const double drop = point.z - talus_curved(point, eye, ground->radius).z;
    for (double gone = 2 * slack; gone < 0.99 * distance;) {
        talus_vec3 at = talus_vec3_mix(point, eye, gone / distance);
        at.z -= drop * gone / distance * (1 - gone / distance);
        if (!talus_terrain_contains(terrain, at.x, at.y) ||
            talus_min(at.z, eye.z) - drop / 4 > ground->high)
            return false;
        const double clearance = at.z - drawn_ground_height(ground, (talus_vec2){at.x, at.y});
        ++*lookups;
        if (clearance < 0 && !talus_terrain_is_hole(terrain, TALUS_HOLES_DRAWN, at.x, at.y))
            return true;
        gone += talus_clamp(clearance, talus_max(2 * slack, distance / 256), distance / 16);
    }
    return false;
}
