/* A copy in the driver of an array in which a few scattered items change each frame. Only those are
 * sent.
 *
 * A graphics card may still be reading last frame's copy, and is slow over thousands of small
 * writes. So its copy is a texture, the changed items go over in one new buffer, and one draw call
 * scatters them, as points, to their texels. A software driver has finished with a frame by the
 * time that it is shown, so its copy is a buffer that is mapped once, and written in place. */
#ifndef TALUS_GRAPHICS_GL_DEVICE_ARRAY_H
#define TALUS_GRAPHICS_GL_DEVICE_ARRAY_H

#include "graphics/gl/device.h"

typedef struct array_contents {
    const void *items;
    size_t item_bytes, count; /* an item is whole 32-bit words */
    uint64_t revision;
    const uint32_t *changed; /* the items that differ from the revision before; NULL if all may */
    size_t changed_count;
} array_contents;

/* All zeros is empty. It is used either as a buffer or as a texture. */
typedef struct device_array {
    GLuint buffer; /* with a texture, it holds the changes */
    char *mapped;  /* the buffer's storage, without a texture */
    GLuint texture, framebuffer, scatter_program, scatter_array;
    size_t capacity; /* in items */
    size_t rows;     /* of the texture */
    size_t staged;   /* texels in the buffer that have yet to be scattered */
    uint64_t revision;
    uint32_t *scratch;
    size_t scratch_capacity;
} device_array;

/* Brings the buffer up to date, and binds it to `target`. No drawing from it may be under way. */
bool device_array_sync_buffer(device_array *array, GLenum target, const array_contents *contents,
                              talus_error *error);

/* Sends what the texture lacks. It is a list of uvec4, with each item padded to whole texels, and
 * is up to date after device_array_scatter. */
bool device_array_sync_texture(device_array *array, const device *gl, texture_unit unit,
                               const array_contents *contents, talus_error *error);

/* It may change the framebuffer, the viewport, the program and the vertex array. */
void device_array_scatter(device_array *array, const device *gl);
void device_array_release(device_array *array);

/* Gives the active unit's texture a list of GL_R8 or GL_R32UI texels. A list lies in rows of
 * 1 << list_bits texels, and shaders find a texel with list_texel. */
bool device_upload_list(const device *gl, GLenum format, const void *texels, size_t count,
                        talus_error *error);

#endif
