/* The uniforms of materials.glsl and water.glsl. */
#include "graphics/gl/passes.h"
#include "math/scalar.h"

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
