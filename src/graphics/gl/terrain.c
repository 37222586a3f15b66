/* The heights lie in one vertex buffer, a float a sample, and an index is a sample's number. So a
 * frame sends only indices, and no limit on the size of textures applies. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "graphics/surface/shading.h"
#include "graphics/surface/surface.h"

#include <stdio.h>

enum variant { TEXTURED = 1, JITTERED = 2, FLAT = 4, TINTED = 8, DEPTH_ONLY = 16 };

static const GLsizeiptr TRIANGLE_BYTES = sizeof(talus_triangle);

bool terrain_pass_sync_heights(terrain_pass *pass, const talus_terrain *terrain, talus_error *error)
{
    device_bind_vertices(&pass->array, &pass->heights);
    if (!pass->filled) {
        glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(talus_sample_count(terrain) * sizeof(float)),
                     terrain->heights, GL_DYNAMIC_DRAW);
        glEnableVertexAttribArray(0);
        glVertexAttribPointer(0, 1, GL_FLOAT, GL_FALSE, 0, NULL);
        pass->edits_seen = terrain->changes.revision;
        pass->filled = device_check("taking the heights", error);
    }
    const talus_region whole = talus_terrain_whole(terrain);
    for (talus_region region;
         talus_changes_next(&terrain->changes, &pass->edits_seen, whole, &region);)
        for (int row = region.row; row < region.row + region.height; row++) {
            const size_t first = talus_sample_number(terrain, region.column, row);
            glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)(first * sizeof(float)),
                            region.width * (GLsizeiptr)sizeof(float), terrain->heights + first);
        }
    return pass->filled;
}

void terrain_pass_move_vertices(terrain_pass *pass, const talus_morph *morph)
{
    if (morph->moved_count == 0)
        return;
    device_bind_vertices(&pass->array, &pass->heights);
    float *const heights = glMapBuffer(GL_ARRAY_BUFFER, GL_WRITE_ONLY);
    for (size_t i = 0; heights && i < morph->moved_count; i++)
        heights[morph->moved[i].sample] = morph->moved[i].height;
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
        /* Asking anew spares the wait for the last frame to finish with the old storage. */
        glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)pass->capacity * TRIANGLE_BYTES, NULL,
                     GL_DYNAMIC_DRAW);
        glBufferSubData(GL_ELEMENT_ARRAY_BUFFER, 0, (GLsizeiptr)mesh->drawn * TRIANGLE_BYTES,
                        mesh->corners);
    } else if (mesh->changed_count) {
        talus_triangle *const triangles = glMapBuffer(GL_ELEMENT_ARRAY_BUFFER, GL_WRITE_ONLY);
        for (size_t i = 0; triangles && i < mesh->changed_count; i++)
            memcpy(&triangles[mesh->changed[i]], mesh->corners + 3 * (size_t)mesh->changed[i],
                   sizeof *triangles);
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
    /* Points as a polygon mode would also appear where the picture's edge cuts a triangle. */
    glUniform1i(glGetUniformLocation(*program, "primitives_per_triangle"),
                mode == GL_POINT ? 3 : 1);
    glPolygonMode(GL_FRONT_AND_BACK, mode);
    glDrawElements(mode == GL_POINT ? GL_POINTS : GL_TRIANGLES, (GLsizei)(3 * pass->drawn),
                   GL_UNSIGNED_INT, NULL);
    glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
    return true;
}

/* From over the terrain, a face that is turned away always lies behind one that is not. */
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
    /* The voxels do not fray their colours, and the two must meet at the wipe. */
    return shade | TEXTURED |
           (scene->surface->draped || settings->view == VIEW_SPLIT ? 0 : JITTERED);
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
        /* Lines and points hide behind hills, as faces would: the faces go first, unseen, and set
         * back a little. */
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
