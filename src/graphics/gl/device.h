/* The OpenGL context: what it can do, and helpers that every pass uses. */
#ifndef TALUS_GRAPHICS_GL_DEVICE_H
#define TALUS_GRAPHICS_GL_DEVICE_H

#include "talus/base.h"

#include <glad/gl.h>

/* Each sampler of the shaders has a texture unit of its own, so a texture stays bound. */
typedef enum texture_unit {
    UNIT_LIGHT,
    UNIT_ALBEDO,
    UNIT_WINDOW_LIGHTS,
    UNIT_WINDOW_ALBEDOS,
    UNIT_MATERIALS,
    UNIT_SKY,
    UNIT_PALETTE,
    UNIT_VERTICES,
    UNIT_TRIANGLES,
    UNIT_TINTS,
    UNIT_HOLES,
    UNIT_COLOURS,
    UNIT_DEPTHS,
    UNIT_GROUND_DEPTHS,
    UNIT_GROUND_GRADIENTS,
    UNIT_SPRITE,
    UNIT_FONT,
    UNIT_COUNT
} texture_unit;

typedef struct device {
    const char *name;
    bool es;           /* OpenGL ES 3.0 or WebGL 2, and not OpenGL 3.3 */
    bool software;     /* a CPU rasteriser, on which multisampling and anisotropy are slow */
    bool clip_control; /* clip z from 0 to 1, without which reversed Z gains no precision */
    bool wide_lines;
    int max_side; /* of a texture */
    int max_target_side;
    int list_bits;        /* see device_upload_list */
    GLuint no_attributes; /* an empty vertex array */
} device;

bool device_open(device *gl, GLADloadfunc loader, talus_error *error);
void device_close(device *gl);

/* The usual blend function: shaders give straight alpha, and the frame holds it premultiplied. */
void device_blend_over(void);

/* Draws the one triangle of screen.vert, which covers the target. */
void device_draw_screen(const device *gl);

/* Reports any error that OpenGL has had since the last call. */
bool device_check(const char *doing, talus_error *error);

/* Builds `*program` unless it is there already. `defines` goes before both sources. */
bool device_use_program(GLuint *program, const char *vertex, const char *fragment,
                        const char *defines, talus_error *error);

/* Makes `*texture` unless it is there already, and binds it to its unit, which becomes active. */
void device_bind_texture(GLuint *texture, texture_unit unit, GLenum target);

/* How many of an image's pixels make a texel, along a side this long: 1 if the driver allows. */
static inline int device_reduction(const device *gl, int pixels)
{
    return (pixels - 1) / gl->max_side + 1;
}

/* The texels along that side. The last may reach past the image. */
static inline int device_texels(const device *gl, int pixels)
{
    return (pixels - 1) / device_reduction(gl, pixels) + 1;
}

/* Mipmaps blur ground that is seen at a grazing angle. Where anisotropic filtering is missing or
 * slow, a negative LOD bias makes up for some of that. */
#define DEVICE_ANISOTROPY 8.0F
#define DEVICE_LOD_BIAS (-0.75F)

static inline bool device_is_anisotropic(const device *gl)
{
    return GLAD_GL_EXT_texture_filter_anisotropic && !gl->software;
}

/* Uploads an image to the active unit's texture, reduced to fit the driver. `filter` is GL_LINEAR,
 * or GL_LINEAR_MIPMAP_LINEAR for one with mipmaps. */
bool device_upload(const device *gl, const talus_image *image, GLint filter, talus_error *error);

/* Uploads a region of an image that has mipmaps again. */
bool device_update(const device *gl, const talus_image *image, talus_region region,
                   talus_error *error);

/* Makes a vertex array and its buffer unless they are there already, and binds both. */
void device_bind_vertices(GLuint *array, GLuint *buffer);

/* OpenGL takes an offset into a buffer as a pointer. */
static inline const void *device_offset(size_t bytes)
{
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}

/* Sets up vertices of that many floats (attribute 0) and then a talus_rgba (attribute 1). */
void device_coloured_layout(int floats);

#endif
