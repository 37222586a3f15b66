#include "graphics/gl/terrain_geometry.h"

#include "math/scalar.h"
#include "talus/voids.h"
#include "util/memory.h"

#include <stdlib.h>

static void choose_source(terrain_geometry *geometry, const void *source, bool fetched)
{
    if (source == geometry->source && fetched == geometry->fetched)
        return;
    device_array_release(&geometry->vertices);
    device_array_release(&geometry->triangles);
    glDeleteVertexArrays(1, &geometry->array);
    glGenVertexArrays(1, &geometry->array);
    geometry->source = source;
    geometry->fetched = fetched;
}

/* OpenGL ES can draw a triangle's edges only from fetched corners. */
static bool prefers_fetching(const device *gl)
{
    return !gl->software || gl->es || !GLAD_GL_ARB_buffer_storage;
}

static bool sync_buffers(terrain_geometry *geometry, const array_contents *vertices,
                         const array_contents *triangles, talus_error *error)
{
    /* The last frame has as a rule been shown or read by now, so this only makes sure. */
    if (geometry->drawing)
        glClientWaitSync(geometry->drawing, GL_SYNC_FLUSH_COMMANDS_BIT, UINT64_MAX);
    glBindVertexArray(geometry->array);
    if (!device_array_sync_buffer(&geometry->vertices, GL_ARRAY_BUFFER, vertices, error) ||
        !device_array_sync_buffer(&geometry->triangles, GL_ELEMENT_ARRAY_BUFFER, triangles, error))
        return false;
    const GLsizei stride = sizeof(talus_morph_vertex);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribIPointer(0, 4, GL_UNSIGNED_INT, stride, NULL);
    glVertexAttribIPointer(1, 1, GL_UNSIGNED_INT, stride,
                           device_offset(offsetof(talus_morph_vertex, start_ms)));
    return true;
}

static bool sync(terrain_geometry *geometry, const device *gl, const talus_morph_vertices *vertices,
                 const talus_mesh_info *mesh, talus_error *error)
{
    const array_contents corners = {vertices->items,   sizeof *vertices->items,
                                    vertices->count,   vertices->revision,
                                    vertices->changed, vertices->changed_count};
    const array_contents triangles = {mesh->corners, 3 * sizeof *mesh->corners,
                                      mesh->drawn,   mesh->revision,
                                      mesh->changed, mesh->changed_count};
    geometry->drawn = mesh->drawn;
    geometry->clock_ms = vertices->clock_ms;
    geometry->es = gl->es;
    geometry->list_bits = gl->list_bits;
    const bool sent =
        geometry->fetched
            ? device_array_sync_texture(&geometry->vertices, gl, UNIT_VERTICES, &corners, error) &&
                  device_array_sync_texture(&geometry->triangles, gl, UNIT_TRIANGLES, &triangles,
                                            error)
            : sync_buffers(geometry, &corners, &triangles, error);
    return sent && device_check("taking the triangles", error);
}

bool terrain_geometry_sync_morph(terrain_geometry *geometry, const device *gl, talus_morph *morph,
                                 bool tinted, talus_error *error)
{
    /* A tint belongs to a triangle, and a shared vertex does not know which it is drawn for. */
    choose_source(geometry, morph, prefers_fetching(gl) || tinted);
    /* A software driver loses more time over scattered triangles than sending them again takes. */
    if (!geometry->fetched)
        talus_morph_reorder(morph);
    const talus_morph_vertices vertices = talus_morph_describe_vertices(morph);
    const talus_mesh_info info = talus_morph_describe(morph);
    return sync(geometry, gl, &vertices, &info, error);
}

bool terrain_geometry_sync_mesh(terrain_geometry *geometry, const device *gl, talus_mesh *mesh,
                                const talus_terrain *terrain, talus_error *error)
{
    choose_source(geometry, mesh, prefers_fetching(gl));
    const uint64_t revision = talus_mesh_describe(mesh).revision;
    if (revision == geometry->triangles.revision)
        return true;
    talus_arrays arrays;
    if (!talus_mesh_arrays(mesh, false, &arrays, error))
        return false;
    talus_morph_vertex *const items = talus_allocate(arrays.vertex_count, sizeof *items, error);
    if (!items)
        return false;
    const talus_height_view heights = talus_terrain_heights(terrain);
    const uint32_t width = (uint32_t)heights.region.width;
    for (size_t i = 0; i < arrays.vertex_count; i++) {
        const int column = (int)(arrays.samples[i] % width), row = (int)(arrays.samples[i] / width);
        const float height = talus_height_at(&heights, column, row);
        items[i] = (talus_morph_vertex){column, row, height, height, 0};
    }
    const talus_morph_vertices vertices = {
        .items = items, .count = arrays.vertex_count, .revision = revision};
    const talus_mesh_info info = {
        .corners = arrays.indices, .drawn = arrays.triangle_count, .revision = revision};
    const bool sent = sync(geometry, gl, &vertices, &info, error);
    free(items);
    return sent;
}

bool terrain_geometry_sync_holes(terrain_geometry *geometry, const device *gl,
                                 const talus_terrain *terrain, talus_error *error)
{
    const talus_hole_view view = talus_terrain_holes(terrain, TALUS_HOLES_DRAWN);
    const uint64_t revision = talus_terrain_revision(terrain);
    if (!view.words || (geometry->holes && geometry->hole_revision == revision))
        return true;
    geometry->hole_revision = revision;
    const size_t words = view.stride * (size_t)(talus_terrain_describe(terrain).height - 1);
    device_bind_texture(&geometry->holes, UNIT_HOLES, GL_TEXTURE_2D);
    return device_upload_list(gl, GL_R32UI, view.words, words, error);
}

bool terrain_geometry_set_tints(terrain_geometry *geometry, const device *gl, const uint8_t *values,
                                palette scale, talus_error *error)
{
    talus_rgba colours[UINT8_MAX + 1];
    for (int i = 0; i <= UINT8_MAX; i++)
        colours[i] = palette_colour(scale, (double)i / UINT8_MAX);
    device_bind_texture(&geometry->palette, UNIT_PALETTE, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, UINT8_MAX + 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 colours);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    device_bind_texture(&geometry->tints, UNIT_TINTS, GL_TEXTURE_2D);
    return device_upload_list(gl, GL_R8, values, geometry->drawn, error);
}

void terrain_geometry_apply(terrain_geometry *geometry, const device *gl)
{
    device_array_scatter(&geometry->vertices, gl);
    device_array_scatter(&geometry->triangles, gl);
}

/* A software driver shades vertices on this thread, and starts on the pixels only at a flush. With
 * batches, its other threads do that meanwhile. */
static void draw_in_batches(terrain_geometry *geometry, GLenum primitive, GLsizei corners,
                            int instances)
{
    enum { BATCH_CORNERS = 3 * 8192 };
    for (GLsizei first = 0, count; first < corners; first += count) {
        count = talus_mini(corners - first, BATCH_CORNERS);
        glDrawElementsInstanced(primitive, count, GL_UNSIGNED_INT,
                                device_offset((size_t)first * sizeof(uint32_t)), instances);
        glFlush();
    }
    glDeleteSync(geometry->drawing);
    geometry->drawing = glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
}

void terrain_geometry_draw(terrain_geometry *geometry, GLuint program, GLenum mode, int instances)
{
    glUniform1ui(glGetUniformLocation(program, "clock_ms"), geometry->clock_ms);
    glUniform1f(glGetUniformLocation(program, "slide_ms"), (float)(1000 * TALUS_MORPH_SECONDS));
    glUniform1i(glGetUniformLocation(program, "list_bits"), geometry->list_bits);
    glBindVertexArray(geometry->array);
    const bool edges = mode == GL_LINE && geometry->es;
    const bool outlined = mode == GL_LINE && !geometry->es;
    glUniform1i(glGetUniformLocation(program, "edges"), edges);
    /* GL_POINTS, because the polygon mode would also draw the vertices that clipping adds. */
    const GLenum primitive = mode == GL_POINT ? GL_POINTS : edges ? GL_LINES : GL_TRIANGLES;
    const GLsizei corners = (GLsizei)((edges ? 6 : 3) * geometry->drawn);
    if (outlined)
        glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
    if (geometry->fetched)
        glDrawArraysInstanced(primitive, 0, corners, instances);
    else
        draw_in_batches(geometry, primitive, corners, instances);
    if (outlined)
        glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
}

void terrain_geometry_release(terrain_geometry *geometry)
{
    device_array_release(&geometry->vertices);
    device_array_release(&geometry->triangles);
    glDeleteVertexArrays(1, &geometry->array);
    glDeleteSync(geometry->drawing);
    glDeleteTextures(3, (GLuint[]){geometry->tints, geometry->palette, geometry->holes});
    *geometry = (terrain_geometry){0};
}
