/* What ground.glsl needs to know of a frame. */
#include "graphics/gl/passes.h"
#include "math/camera.h"
#include "math/scalar.h"
#include "math/vector.h"
#include "talus/voids.h"

static float fraction(double value)
{
    return (float)(value - floor(value));
}

void ground_set_uniforms(GLuint program, const talus_surface *surface, talus_vec3 eye)
{
    const talus_surface_info info = talus_surface_describe(surface);
    const talus_materials materials = talus_surface_materials(surface);
    const double period = materials.texel * TALUS_MATERIAL_SIDE;
    glUniform4f(glGetUniformLocation(program, "tile_origin"), fraction(eye.x / period),
                fraction(eye.y / period), fraction(eye.z / period), (float)(1 / period));
    glUniform3f(glGetUniformLocation(program, "layering"), (float)materials.texel,
                (float)materials.layers, (float)materials.map_texel);
    const talus_shading_constants shading = talus_shading_at(NULL, info.sun, (talus_look){0}, 0);
    glUniform3fv(glGetUniformLocation(program, "water_albedo"), 1, shading.water_albedo);
    glUniform1f(glGetUniformLocation(program, "level_water"), info.water ? 1 : 0);
}

/* Rays on a grid stand for the pixels. They reach a little further than the fine layers, which are
 * faint at their limit, so that ground between the rays seldom misses any. */
bool ground_is_near(const talus_surface *surface, const talus_camera *camera)
{
    enum { COLUMNS = 8, ROWS = 5 };
    const talus_terrain *const terrain = talus_surface_describe(surface).terrain;
    const talus_view view = talus_view_of(camera);
    const double pixel_size = 2 * view.tan_y / view.height;
    const double depth = 1.05 * talus_surface_materials(surface).texel / (8 * pixel_size);
    const talus_sea sea = talus_terrain_sea(terrain);
    const double water = sea.mode == TALUS_SEA_LEVEL
                             ? sea.level * talus_terrain_describe(terrain).exaggeration
                             : -INFINITY;
    for (int row = ROWS; row >= 0; row--)
        for (int column = 0; column <= COLUMNS; column++) {
            const talus_vec3 ray = talus_view_ray(&view, 1.0 * view.width * column / COLUMNS,
                                                  1.0 * view.height * row / ROWS);
            if (view.eye.z + depth * ray.z < water ||
                talus_terrain_ray_within(terrain, view.eye, ray, depth * talus_vec3_length(ray),
                                         NULL))
                return true;
        }
    return false;
}
