/* The heights lie in one vertex buffer, a float a sample, and an index is a sample's number. So a
 * frame uploads only indices, and no limit on the size of textures applies. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "talus/voids.h"
#include "util/memory.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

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
    PLAIN = 256
};

static const GLsizeiptr TRIANGLE_BYTES = 3 * sizeof(uint32_t);

/* A buffer texture, as the limit on its size is far above that on an image's sides. */
static void upload_holes(terrain_pass *pass, const talus_terrain *terrain)
{
    const talus_hole_view view = talus_terrain_holes(terrain, TALUS_HOLES_DRAWN);
    if (!view.words)
        return;
    if (!pass->holes)
        glGenBuffers(1, &pass->holes);
    const size_t words = view.stride * (size_t)(talus_terrain_describe(terrain).height - 1);
    glBindBuffer(GL_TEXTURE_BUFFER, pass->holes);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)(words * sizeof *view.words), view.words,
                 GL_STATIC_DRAW);
    device_bind_texture(&pass->hole_texture, UNIT_HOLES, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R32UI, pass->holes);
}

bool terrain_pass_sync_heights(terrain_pass *pass, const talus_terrain *terrain, talus_error *error)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    device_bind_vertices(&pass->array, &pass->heights);
    if (!pass->filled || pass->terrain_revision != talus_terrain_revision(terrain))
        upload_holes(pass, terrain);
    if (!pass->filled) {
        glBufferData(GL_ARRAY_BUFFER,
                     (GLsizeiptr)(view.stride * (size_t)view.region.height * sizeof(float)),
                     view.samples, GL_DYNAMIC_DRAW);
        glEnableVertexAttribArray(0);
        glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, NULL);
        pass->terrain_revision = talus_terrain_revision(terrain);
        pass->filled = device_check("taking the heights", error);
    }
    for (talus_region edit; talus_terrain_next_edit(terrain, &pass->terrain_revision, &edit);)
        for (int row = edit.row; row < edit.row + edit.height; row++) {
            const size_t first = talus_height_index(&view, edit.column, row);
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(first * sizeof(float)),
                            edit.width * (GLsizeiptr)sizeof(float), view.samples + first);
        }
    return pass->filled;
}

void terrain_pass_move_vertices(terrain_pass *pass, talus_height_changes changes)
{
    if (changes.count == 0)
        return;
    device_bind_vertices(&pass->array, &pass->heights);
    float *const heights = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    for (size_t i = 0; heights && i < changes.count; i++)
        heights[changes.items[i].sample] = changes.items[i].height;
    glUnmapBuffer(GL_ARRAY_BUFFER);
}

void terrain_pass_sync_indices(terrain_pass *pass, const void *source, const talus_mesh_info *mesh)
{
    if (source == pass->source && mesh->revision == pass->revision)
        return;
    if (!pass->indices)
        glGenBuffers(1, &pass->indices);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, pass->indices);
    const bool follows = source == pass->source && mesh->revision == pass->revision + 1;
    if (!follows || !mesh->changed || mesh->drawn > pass->capacity) {
        if (mesh->drawn > pass->capacity)
            pass->capacity = mesh->drawn + mesh->drawn / 2;
        /* Orphaning the buffer avoids waiting for the previous frame to finish with it. */
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)pass->capacity * TRIANGLE_BYTES, NULL,
                     GL_DYNAMIC_DRAW);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, (GLsizeiptr)mesh->drawn * TRIANGLE_BYTES,
                        mesh->corners);
    } else if (mesh->changed_count) {
        uint32_t *const indices = glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY);
        for (size_t i = 0; indices && i < mesh->changed_count; i++) {
            const size_t first = 3 * (size_t)mesh->changed[i];
            memcpy(indices + first, mesh->corners + first, 3 * sizeof *indices);
        }
        glUnmapBuffer(GL_ELEMENT_ARRAY_BUFFER);
    }
    pass->source = source;
    pass->revision = mesh->revision;
    pass->drawn = mesh->drawn;
}

void terrain_pass_set_tints(terrain_pass *pass, const uint8_t *values, palette scale)
{
    if (!pass->tints)
        glGenBuffers(1, &pass->tints);
    glBindBuffer(GL_TEXTURE_BUFFER, pass->tints);
    glBufferData(GL_TEXTURE_BUFFER, (GLsizeiptr)pass->drawn, values, GL_STREAM_DRAW);
    device_bind_texture(&pass->tint_texture, UNIT_TINTS, GL_TEXTURE_BUFFER);
    glTexBuffer(GL_TEXTURE_BUFFER, GL_R8, pass->tints);

    talus_rgba colours[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        colours[i] = palette_colour(scale, (double)i / UINT8_MAX);
    device_bind_texture(&pass->palette_texture, UNIT_PALETTE, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, UINT8_MAX + 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 colours);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
}

static void define_variant(char *text, size_t size, int variant)
{
    static const char *const NAMES[] = {"TEXTURED", "JITTERED",  "FLAT",  "TINTED", "DEPTH_ONLY",
                                        "HOLES",    "FOUR_TAPS", "WATER", "PLAIN"};
    int length = snprintf(text, size, "#define DETAIL_CELLS %d.0\n", TALUS_DETAIL_CELLS);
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

static int holes_and_water(const terrain_scene *scene, int variant, GLenum mode)
{
    const bool holes = talus_terrain_holes(scene->terrain, TALUS_HOLES_DRAWN).words != NULL;
    const bool four_taps =
        holes && !(variant & DEPTH_ONLY) && (mode != GL_FILL || is_multisampled());
    const bool water = is_flooded(scene->terrain) ||
                       (variant & TEXTURED && talus_surface_describe(scene->surface).water);
    return (holes ? HOLES : 0) | (four_taps ? FOUR_TAPS : 0) | (water ? WATER : 0);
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
    glUniform2f(glGetUniformLocation(program, "water_look"), TALUS_WATER_SMOOTHNESS,
                TALUS_WATER_SHEEN);
    const talus_surface_info surface = talus_surface_describe(scene->surface);
    const talus_shading_constants shading = talus_shading_at(NULL, surface.sun, (talus_look){0}, 0);
    glUniform4f(glGetUniformLocation(program, "water_albedo"), shading.water_albedo[0],
                shading.water_albedo[1], shading.water_albedo[2], surface.draped ? 1 : 0);
}

static void set_enabled(GLenum capability, bool enabled)
{
    (enabled ? glEnable : glDisable)(capability);
}

/* Coverage smooths the rims, and the clip distance divides land from water. */
static void set_capabilities(bool coverage, bool clip)
{
    set_enabled(GL_SAMPLE_ALPHA_TO_COVERAGE, coverage);
    set_enabled(GL_SAMPLE_ALPHA_TO_ONE, coverage);
    set_enabled(GL_CLIP_DISTANCE0, clip);
}

static bool draw(terrain_pass *pass, const terrain_scene *scene, int variant, GLenum mode,
                 talus_error *error)
{
    variant |= holes_and_water(scene, variant, mode);
    char defines[256];
    define_variant(defines, sizeof defines, variant);
    GLuint *const program = &pass->programs[variant];
    if (!device_use_program(program, RESOURCE_terrain_vert, RESOURCE_terrain_frag, defines, error))
        return false;
    if (variant & HOLES)
        set_hole_uniforms(*program, scene->terrain, mode);
    if (variant & WATER)
        set_water_uniforms(*program, scene);
    glUniform1f(glGetUniformLocation(*program, "brightness"),
                mode == GL_FILL || variant & TINTED ? 1 : 0.55F);
    /* GL_POINTS, because the polygon mode alone would also draw the vertices that clipping adds. */
    glUniform1i(glGetUniformLocation(*program, "primitives_per_triangle"),
                mode == GL_POINT ? 3 : 1);
    glPolygonMode(GL_FRONT_AND_BACK, mode);
    const bool flooded = is_flooded(scene->terrain);
    set_capabilities(variant & FOUR_TAPS, flooded);
    glDrawElementsInstanced(mode == GL_POINT ? GL_POINTS : GL_TRIANGLES, (GLsizei)(3 * pass->drawn),
                            GL_UNSIGNED_INT, NULL, flooded ? 2 : 1);
    set_capabilities(false, false);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return true;
}

/* Seen from above a height field with no holes, every back face is hidden by a front face. */
static bool can_cull_back_faces(const talus_terrain *terrain, talus_vec3 eye)
{
    return talus_terrain_contains(terrain, eye.x, eye.y) &&
           !talus_terrain_holes(terrain, TALUS_HOLES_DRAWN).words &&
           eye.z > talus_voxel_world_height(terrain, NULL, eye.x, eye.y);
}

static int variant_for(const terrain_scene *scene, const render_settings *settings)
{
    const int shade = settings->shade == SHADE_FLAT && settings->render == RENDER_FILL ? FLAT : 0;
    if (settings->tint != TALUS_TINT_OFF)
        return shade | TINTED;
    if (settings->look.no_texturing)
        return shade;
    if (talus_surface_describe(scene->surface).plain)
        return shade | TEXTURED | PLAIN;
    /* The voxel renderer does not jitter its albedo lookups, and the split view must match it. */
    return shade | TEXTURED | (settings->view == VIEW_SPLIT ? 0 : JITTERED);
}

bool terrain_pass_draw(terrain_pass *pass, const terrain_scene *scene,
                       const render_settings *settings, bool depth_only, talus_error *error)
{
    if (pass->drawn == 0)
        return true;
    glBindVertexArray(pass->array);
    if (can_cull_back_faces(scene->terrain, settings->camera.position))
        glEnable(GL_CULL_FACE);
    bool drawn = true;
    if (depth_only || settings->render != RENDER_FILL) {
        /* Hidden-line removal: first the faces, depth only, pushed back by a polygon offset. */
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        glEnable(GL_POLYGON_OFFSET_FILL);
        glPolygonOffset(depth_only ? 0 : -2 * settings->scale, depth_only ? 0 : -16);
        drawn = draw(pass, scene, DEPTH_ONLY, GL_FILL, error);
        glDisable(GL_POLYGON_OFFSET_FILL);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    static const GLenum MODES[] = {
        [RENDER_FILL] = GL_FILL, [RENDER_WIRE] = GL_LINE, [RENDER_POINT] = GL_POINT};
    glPointSize(2 * settings->scale);
    drawn = drawn && (depth_only || draw(pass, scene, variant_for(scene, settings),
                                         MODES[settings->render], error));
    glDisable(GL_CULL_FACE);
    return drawn;
}

void terrain_pass_release(terrain_pass *pass)
{
    for (int i = 0; i < TERRAIN_VARIANTS; i++)
        glDeleteProgram(pass->programs[i]);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(4, (GLuint[]){pass->heights, pass->indices, pass->tints, pass->holes});
    glDeleteTextures(3, (GLuint[]){pass->tint_texture, pass->palette_texture, pass->hole_texture});
    *pass = (terrain_pass){0};
}
