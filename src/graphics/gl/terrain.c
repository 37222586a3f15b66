/* The heights lie in one vertex buffer, a float a sample, and an index is a sample's number. So a
 * frame uploads only indices, and no limit on the size of textures applies. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"

#include <stdio.h>
#include <string.h>

enum variant { TEXTURED = 1, JITTERED = 2, FLAT = 4, TINTED = 8, DEPTH_ONLY = 16 };

static const GLsizeiptr TRIANGLE_BYTES = 3 * sizeof(uint32_t);

bool terrain_pass_sync_heights(terrain_pass *pass, const talus_terrain *terrain, talus_error *error)
{
    const talus_height_view view = talus_terrain_heights(terrain);
    device_bind_vertices(&pass->array, &pass->heights);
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

static bool draw(terrain_pass *pass, int variant, GLenum mode, talus_error *error)
{
    char defines[160];
    snprintf(defines, sizeof defines, "#define DETAIL_CELLS %d.0\n%s%s%s%s%s", TALUS_DETAIL_CELLS,
             variant & TEXTURED ? "#define TEXTURED\n" : "",
             variant & JITTERED ? "#define JITTERED\n" : "", variant & FLAT ? "#define FLAT\n" : "",
             variant & TINTED ? "#define TINTED\n" : "",
             variant & DEPTH_ONLY ? "#define DEPTH_ONLY\n" : "");
    GLuint *const program = &pass->programs[variant];
    if (!device_use_program(program, RESOURCE_terrain_vert, RESOURCE_terrain_frag, defines, error))
        return false;
    glUniform1f(glGetUniformLocation(*program, "brightness"),
                mode == GL_FILL || variant & TINTED ? 1 : 0.55F);
    /* GL_POINTS, because the polygon mode alone would also draw the vertices that clipping adds. */
    glUniform1i(glGetUniformLocation(*program, "primitives_per_triangle"),
                mode == GL_POINT ? 3 : 1);
    glPolygonMode(GL_FRONT_AND_BACK, mode);
    glDrawElements(mode == GL_POINT ? GL_POINTS : GL_TRIANGLES, (GLsizei)(3 * pass->drawn),
                   GL_UNSIGNED_INT, NULL);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return true;
}

/* Seen from above a height field, every back face is hidden by a front face. */
static bool can_cull_back_faces(const talus_terrain *terrain, talus_vec3 eye)
{
    return talus_terrain_contains(terrain, eye.x, eye.y) &&
           eye.z > talus_terrain_height(terrain, eye.x, eye.y);
}

static int variant_for(const terrain_scene *scene, const render_settings *settings)
{
    const int shade = settings->shade == SHADE_FLAT && settings->render == RENDER_FILL ? FLAT : 0;
    if (settings->tint != TALUS_TINT_OFF)
        return shade | TINTED;
    if (settings->look.no_texturing)
        return shade;
    /* The voxel renderer does not jitter its albedo lookups, and the split view must match it. */
    return shade | TEXTURED |
           (talus_surface_describe(scene->surface).draped || settings->view == VIEW_SPLIT
                ? 0
                : JITTERED);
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
        drawn = draw(pass, DEPTH_ONLY, GL_FILL, error);
        glDisable(GL_POLYGON_OFFSET_FILL);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    }
    static const GLenum MODES[] = {
        [RENDER_FILL] = GL_FILL, [RENDER_WIRE] = GL_LINE, [RENDER_POINT] = GL_POINT};
    glPointSize(2 * settings->scale);
    drawn = drawn && (depth_only ||
                      draw(pass, variant_for(scene, settings), MODES[settings->render], error));
    glDisable(GL_CULL_FACE);
    return drawn;
}

void terrain_pass_release(terrain_pass *pass)
{
    for (int i = 0; i < TERRAIN_VARIANTS; i++)
        glDeleteProgram(pass->programs[i]);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(3, (GLuint[]){pass->heights, pass->indices, pass->tints});
    glDeleteTextures(2, (GLuint[]){pass->tint_texture, pass->palette_texture});
    *pass = (terrain_pass){0};
}
