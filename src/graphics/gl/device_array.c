#include "graphics/gl/device_array.h"

#include "graphics/gl/resources.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum {
    LOOKAHEAD = 24, /* items between prefetching one and packing it */
    TEXEL_WORDS = 4,
    TEXEL_BYTES = 16
};

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool reserve_scratch(device_array *array, size_t words, talus_error *error)
{
    return talus_reserve_small_pages(&array->scratch, &array->scratch_capacity, words,
                                     sizeof *array->scratch, error);
}

static bool can_patch(const device_array *array, const array_contents *contents)
{
    return contents->changed && contents->revision == array->revision + 1 && array->capacity &&
           contents->count <= array->capacity;
}

static const char *item_at(const array_contents *contents, size_t item)
{
    return (const char *)contents->items + item * contents->item_bytes;
}

/* In place of any old one, since the size of such storage is fixed. */
static bool allocate_mapped(device_array *array, GLenum target, const array_contents *contents,
                            talus_error *error)
{
    const GLbitfield access = GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    glDeleteBuffers(1, &array->buffer);
    glGenBuffers(1, &array->buffer);
    glBindBuffer(target, array->buffer);
    array->capacity = 2 * contents->count + 1;
    const GLsizeiptr bytes = (GLsizeiptr)(array->capacity * contents->item_bytes);
    glBufferStorage(target, bytes, NULL, access);
    array->mapped = glMapBufferRange(target, 0, bytes, access);
    return device_check("taking the triangles", error) &&
           (array->mapped || talus_fail(error, TALUS_ERROR_MEMORY,
                                        "OpenGL has too little memory for the triangles"));
}

static void patch_mapped(char *mapped, const array_contents *contents)
{
    const size_t bytes = contents->item_bytes;
    for (size_t i = 0; i < contents->changed_count; i++) {
        if (i + LOOKAHEAD < contents->changed_count) {
            __builtin_prefetch(item_at(contents, contents->changed[i + LOOKAHEAD]));
            __builtin_prefetch(mapped + contents->changed[i + LOOKAHEAD] * bytes, 1);
        }
        memcpy(mapped + contents->changed[i] * bytes, item_at(contents, contents->changed[i]),
               bytes);
    }
}

bool device_array_sync_buffer(device_array *array, GLenum target, const array_contents *contents,
                              talus_error *error)
{
    glBindBuffer(target, array->buffer);
    if (array->capacity && contents->revision == array->revision)
        return true;
    if (can_patch(array, contents)) {
        patch_mapped(array->mapped, contents);
    } else {
        if (contents->count >= array->capacity && !allocate_mapped(array, target, contents, error))
            return false;
        if (contents->count > 0)
            memcpy(array->mapped, contents->items, contents->count * contents->item_bytes);
    }
    array->revision = contents->revision;
    return true;
}

static size_t rows_for(const device *gl, size_t texels)
{
    return (texels >> gl->list_bits) + 1;
}

static GLenum layout_of(GLenum format)
{
    return format == GL_R8 ? GL_RED : format == GL_R32UI ? GL_RED_INTEGER : GL_RGBA_INTEGER;
}

static GLenum type_of(GLenum format)
{
    return format == GL_R8 ? GL_UNSIGNED_BYTE : GL_UNSIGNED_INT;
}

/* New storage, so that the driver need not wait for a frame that reads the old. */
static bool allocate_list(const device *gl, GLenum format, size_t rows, talus_error *error)
{
    if (rows > (size_t)gl->max_side)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "the driver's textures have at most %d texels a side, too few for this "
                          "mesh or its holes",
                          gl->max_side);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, 1 << gl->list_bits, (GLsizei)rows, 0,
                 layout_of(format), type_of(format), NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return device_check("taking the triangles", error);
}

static void write_row(GLenum format, size_t row, const void *texels, size_t count)
{
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, (GLint)row, (GLsizei)count, 1, layout_of(format),
                    type_of(format), texels);
}

bool device_upload_list(const device *gl, GLenum format, const void *texels, size_t count,
                        talus_error *error)
{
    if (!allocate_list(gl, format, rows_for(gl, count), error))
        return false;
    const size_t width = (size_t)1 << gl->list_bits, bytes = format == GL_R8 ? 1 : sizeof(uint32_t);
    for (size_t first = 0; first < count; first += width)
        write_row(format, first / width, (const char *)texels + first * bytes,
                  smaller(count - first, width));
    return true;
}

/* 1 or 2, so that a row holds whole items. */
static size_t texels_per_item(const array_contents *contents)
{
    return contents->item_bytes > TEXEL_BYTES ? 2 : 1;
}

/* Copies an item to the start of its texels. */
static void pack(uint32_t *texels, const array_contents *contents, size_t item)
{
    memcpy(texels, item_at(contents, item), contents->item_bytes);
}

static bool fill_texture(device_array *array, const device *gl, const array_contents *contents,
                         talus_error *error)
{
    const size_t texels = texels_per_item(contents),
                 per_row = ((size_t)1 << gl->list_bits) / texels;
    const size_t needed = rows_for(gl, contents->count * texels);
    const size_t spare = needed < (size_t)gl->max_side ? (size_t)gl->max_side - needed : 0;
    const size_t rows = needed + smaller(needed / 2, spare);
    if (!reserve_scratch(array, per_row * texels * TEXEL_WORDS, error) ||
        !allocate_list(gl, GL_RGBA32UI, rows, error))
        return false;
    array->rows = rows;
    array->capacity = rows * per_row;
    memset(array->scratch, 0, per_row * texels * TEXEL_BYTES);
    for (size_t row = 0, first = 0; first < contents->count; row++, first += per_row) {
        const size_t count = smaller(contents->count - first, per_row);
        for (size_t i = 0; i < count; i++)
            pack(array->scratch + i * texels * TEXEL_WORDS, contents, first + i);
        write_row(GL_RGBA32UI, row, array->scratch, count * texels);
    }
    return true;
}

/* The buffer gets the changed texels, and after them each one's place in the list. */
static bool stage(device_array *array, const array_contents *contents, talus_error *error)
{
    const size_t texels = texels_per_item(contents), points = contents->changed_count * texels;
    if (!reserve_scratch(array, points * (TEXEL_WORDS + 1), error) ||
        !device_use_program(&array->scatter_program, RESOURCE_scatter_vert, RESOURCE_scatter_frag,
                            "", error))
        return false;
    uint32_t *const places = array->scratch + points * TEXEL_WORDS;
    for (size_t i = 0; i < contents->changed_count; i++) {
        if (i + LOOKAHEAD < contents->changed_count)
            __builtin_prefetch(item_at(contents, contents->changed[i + LOOKAHEAD]));
        pack(array->scratch + i * texels * TEXEL_WORDS, contents, contents->changed[i]);
        for (size_t k = 0; k < texels; k++)
            places[i * texels + k] = (uint32_t)(contents->changed[i] * texels + k);
    }
    device_bind_vertices(&array->scatter_array, &array->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(points * (TEXEL_BYTES + sizeof *places)),
                 array->scratch, GL_STREAM_DRAW);
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribIPointer(0, TEXEL_WORDS, GL_UNSIGNED_INT, 0, NULL);
    glVertexAttribIPointer(1, 1, GL_INT, 0, device_offset(points * TEXEL_BYTES));
    array->staged = points;
    return true;
}

void device_array_scatter(device_array *array, const device *gl)
{
    if (array->staged == 0)
        return;
    glUseProgram(array->scatter_program);
    glBindVertexArray(array->scatter_array);
    if (!array->framebuffer)
        glGenFramebuffers(1, &array->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, array->framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, array->texture, 0);
    const GLsizei width = 1 << gl->list_bits;
    const GLsizei rows = (GLsizei)array->rows;
    glViewport(0, 0, width, rows);
    glUniform2i(glGetUniformLocation(array->scatter_program, "size"), width, rows);
    if (!gl->es)
        glPointSize(1);
    glDrawArrays(GL_POINTS, 0, (GLsizei)array->staged);
    array->staged = 0;
}

bool device_array_sync_texture(device_array *array, const device *gl, texture_unit unit,
                               const array_contents *contents, talus_error *error)
{
    device_bind_texture(&array->texture, unit, GL_TEXTURE_2D);
    if (array->capacity && contents->revision == array->revision)
        return true;
    const bool patched = can_patch(array, contents);
    array->revision = contents->revision;
    return patched ? contents->changed_count == 0 || stage(array, contents, error)
                   : fill_texture(array, gl, contents, error);
}

void device_array_release(device_array *array)
{
    glDeleteProgram(array->scatter_program);
    glDeleteVertexArrays(1, &array->scatter_array);
    glDeleteFramebuffers(1, &array->framebuffer);
    glDeleteTextures(1, &array->texture);
    glDeleteBuffers(1, &array->buffer);
    free(array->scratch);
    *array = (device_array){0};
}
