/* The terrain: the variants of its shaders, and the state that each render mode draws with. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "talus/voids.h"
#include "util/memory.h"

#include <math.h>
#include <stdio.h>

/* In the order of the names in define_variant. */
enum variant {
    TEXTURED = 1,
    JITTERED = 2,
    FLAT = 4,
    TINTED = 8,
    DEPTH_ONLY = 16,
    HOLES = 32,
    FOUR_TAPS = 64,
    WATER = 128,
    PLAIN = 256,
    BLUE_WATER = 512,
    NEARBY = 1024,
    DEFERRED = 2048
};

static void define_variant(char *text, size_t size, int variant, bool fetched,
                           const window_maps *windows)
{
    static const char *const NAMES[] = {"TEXTURED",   "JITTERED",   "FLAT",      "TINTED",
                                        "DEPTH_ONLY", "HOLES",      "FOUR_TAPS", "WATER",
                                        "PLAIN",      "BLUE_WATER", "NEARBY",    "DEFERRED"};
    int length = snprintf(text, size, "%s%s", window_maps_defines(windows),
                          fetched ? "#define FETCHED\n" : "");
    for (size_t bit = 0; bit < TALUS_COUNT(NAMES); bit++)
        if (variant >> bit & 1)
            length += snprintf(text + length, size - (size_t)length, "#define %s\n", NAMES[bit]);
}

static bool is_multisampled(void)
{
    GLint buffers;
    glGetIntegerv(GL_SAMPLE_BUFFERS, &buffers);
    return buffers > 0;
}

/* Whether any ground lies under level water. */
static bool is_flooded(const talus_terrain *terrain)
{
    const talus_sea sea = talus_terrain_sea(terrain);
    return sea.mode == TALUS_SEA_LEVEL && sea.level > talus_terrain_describe(terrain).min;
}

static bool has_holes(const terrain_scene *scene, const window_maps *windows)
{
    return scene->paged ? windows->has_holes
                        : talus_terrain_holes(scene->terrain, TALUS_HOLES_DRAWN).words != NULL;
}

static int holes_and_water(const terrain_pass *pass, const window_maps *windows,
                           const terrain_scene *scene, int variant, GLenum mode)
{
    const bool holes = has_holes(scene, windows) && !(variant & DEFERRED);
    const bool four_taps = holes && !(variant & DEPTH_ONLY) &&
                           (mode != GL_FILL || (is_multisampled() && !pass->hard_rims));
    const bool water = is_flooded(scene->terrain) ||
                       (variant & TEXTURED && talus_surface_describe(scene->surface).water);
    const bool blue = !water && variant & TEXTURED && talus_surface_materials(scene->surface).water;
    return (holes ? HOLES : 0) | (four_taps ? FOUR_TAPS : 0) | (water ? WATER : 0) |
           (blue ? BLUE_WATER : 0);
}

static void set_hole_uniforms(GLuint program, const talus_terrain *terrain, GLenum mode)
{
    const talus_terrain_info info = talus_terrain_describe(terrain);
    glUniform3i(glGetUniformLocation(program, "hole_grid"), info.width - 2, info.height - 2,
                (GLint)talus_terrain_holes(terrain, TALUS_HOLES_DRAWN).stride);
    glUniform1f(glGetUniformLocation(program, "least_alpha"), mode == GL_FILL ? 0 : 1);
}

static void set_water_uniforms(GLuint program, const terrain_scene *scene)
{
    const talus_terrain_info info = talus_terrain_describe(scene->terrain);
    const bool flooded = is_flooded(scene->terrain);
    const double level = flooded ? talus_terrain_sea(scene->terrain).level : info.min;
    const double overlap = 1e-3 * (info.max - info.min) + 1e-6 * fabs(level);
    glUniform2f(glGetUniformLocation(program, "sea"), (float)level, (float)overlap);
}

static void set_enabled(GLenum capability, bool enabled)
{
    (enabled ? glEnable : glDisable)(capability);
}

/* Coverage smooths the rims, and the clip distance divides land from water. */
static void set_capabilities(bool es, GLuint program, bool coverage, bool clip)
{
    set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, coverage);
    if (es) {
        glUniform1i(glGetUniformLocation(program, "clipped"), clip);
        return;
    }
    set_enabled(GL_SAMPLE_ALPHA_TO_ONE, coverage);
    set_enabled(GL_CLIP_DISTANCE0, clip);
}

/* Takes the variant's program into use, and returns it, or 0 on failure. */
static GLuint use_variant(terrain_pass *pass, const window_maps *windows,
                          const terrain_scene *scene, talus_vec3 eye, int variant, GLenum mode,
                          talus_error *error)
{
    char defines[256];
    define_variant(defines, sizeof defines, variant, pass->geometry.fetched, windows);
    GLuint *const program = &pass->programs[pass->geometry.fetched][variant];
    const char *const vertex = variant & DEFERRED ? RESOURCE_screen_vert : RESOURCE_terrain_vert;
    if (!device_use_program(program, vertex, RESOURCE_terrain_frag, defines, error))
        return 0;
    if (variant & HOLES)
        set_hole_uniforms(*program, scene->terrain, mode);
    window_maps_set_uniforms(windows, *program, scene, eye);
    if (variant & WATER)
        set_water_uniforms(*program, scene);
    if (variant & TEXTURED)
        ground_set_uniforms(*program, scene->surface, eye);
    glUniform1f(glGetUniformLocation(*program, "brightness"),
                mode == GL_FILL || variant & TINTED ? 1 : 0.55F);
    return *program;
}

static bool draw(terrain_pass *pass, const window_maps *windows, const terrain_scene *scene,
                 talus_vec3 eye, int variant, GLenum mode, talus_error *error)
{
    variant |= holes_and_water(pass, windows, scene, variant, mode);
    const GLuint program = use_variant(pass, windows, scene, eye, variant, mode, error);
    if (!program)
        return false;
    const bool flooded = is_flooded(scene->terrain);
    set_capabilities(pass->geometry.es, program, variant & FOUR_TAPS, flooded);
    terrain_geometry_draw(&pass->geometry, program, mode, flooded ? 2 : 1);
    set_capabilities(pass->geometry.es, program, false, false);
    return true;
}

/* Seen from above a height field with no holes, every back face is hidden by a front face. */
static bool can_cull_back_faces(const talus_terrain *terrain, talus_vec3 eye)
{
    return talus_terrain_contains(terrain, eye.x, eye.y) &&
           eye.z > talus_voxel_world_height(terrain, NULL, eye.x, eye.y);
}

static int variant_for(const terrain_scene *scene, const render_settings *settings)
{
    const int shade = settings->shade == SHADE_FLAT && settings->render == RENDER_FILL ? FLAT : 0;
    if (settings->tint != TALUS_TINT_OFF)
        return shade | TINTED;
    if (settings->look.no_texturing)
        return shade;
    const bool plain = talus_surface_describe(scene->surface).plain;
    const bool layered = !plain || talus_surface_materials(scene->surface).water;
    const int nearby = layered && ground_is_near(scene->surface, &settings->camera) ? NEARBY : 0;
    if (plain)
        return shade | nearby | TEXTURED | PLAIN;
    /* The voxel renderer does not jitter its albedo lookups, and the split view must match it. */
    return shade | nearby | TEXTURED | (settings->view == VIEW_SPLIT ? 0 : JITTERED);
}

static void delete_programs(terrain_pass *pass)
{
    for (int i = 0; i < 2 * TERRAIN_VARIANTS; i++) {
        glDeleteProgram(pass->programs[i % 2][i / 2]);
        pass->programs[i % 2][i / 2] = 0;
    }
}

bool terrain_pass_draw(terrain_pass *pass, const window_maps *windows, const terrain_scene *scene,
                       const render_settings *settings, terrain_output output, talus_error *error)
{
    if (pass->geometry.drawn == 0)
        return true;
    const talus_vec3 eye = settings->camera.position;
    if (pass->built_for != windows->variant)
        delete_programs(pass);
    pass->built_for = windows->variant;
    if (!has_holes(scene, windows) && can_cull_back_faces(scene->terrain, eye))
        glEnable(GL_CULL_FACE);
    const bool depth_only = output != TERRAIN_COLOURS;
    bool drawn = true;
    if (depth_only || settings->render != RENDER_FILL) {
        /* The faces' depths. Before lines or points, a polygon offset pushes them back. */
        glColorMask(output == TERRAIN_G_BUFFER, output == TERRAIN_G_BUFFER, GL_FALSE, GL_FALSE);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(depth_only ? 0 : -2 * settings->scale, depth_only ? 0 : -16);
        drawn = draw(pass, windows, scene, eye, DEPTH_ONLY, GL_FILL, error);
        glDisable(GL_POLYGON_OFFSET_FILL);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    static const GLenum MODES[] = {
        [RENDER_FILL] = GL_FILL, [RENDER_WIRE] = GL_LINE, [RENDER_POINT] = GL_POINT};
    /* OpenGL ES cannot turn a rim's alpha back into 1, so an opaque background keeps its own.
     * A transparent one gets hard rims. */
    pass->hard_rims = pass->geometry.es && settings->background == BACKGROUND_TRANSPARENT;
    if (pass->geometry.es)
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, pass->hard_rims);
    else
        glPointSize(2 * settings->scale);
    drawn = drawn && (depth_only || draw(pass, windows, scene, eye, variant_for(scene, settings),
                                         MODES[settings->render], error));
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_CULL_FACE);
    return drawn;
}

bool terrain_pass_shade(terrain_pass *pass, const device *gl, const window_maps *windows,
                        const terrain_scene *scene, const render_settings *settings,
                        talus_error *error)
{
    if (pass->geometry.drawn == 0)
        return true;
    int variant = variant_for(scene, settings) | DEFERRED;
    variant |= holes_and_water(pass, windows, scene, variant, GL_FILL);
    if (!use_variant(pass, windows, scene, settings->camera.position, variant, GL_FILL, error))
        return false;
    /* The triangle is infinitely far, so this passes wherever there is ground. */
    glDepthFunc(GL_LESS);
    glDepthMask(GL_FALSE);
    device_draw_screen(gl);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_GEQUAL);
    return true;
}

void terrain_pass_release(terrain_pass *pass)
{
    delete_programs(pass);
    terrain_geometry_release(&pass->geometry);
    *pass = (terrain_pass){0};
}
