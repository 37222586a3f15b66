#include "graphics/gl/device.h"

#include "graphics/gl/resources.h"
#include "graphics/mip_level.h"
#include "math/scalar.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_LIST_BITS = 12 };

static const char *const SAMPLER_NAMES[UNIT_COUNT] = {
    [UNIT_LIGHT] = "light_map",
    [UNIT_ALBEDO] = "albedo_map",
    [UNIT_MATERIALS] = "material_tiles",
    [UNIT_SKY] = "sky_map",
    [UNIT_PALETTE] = "palette",
    [UNIT_TINTS] = "tints",
    [UNIT_HOLES] = "holes",
    [UNIT_COLOURS] = "colours",
    [UNIT_DEPTHS] = "depths",
    [UNIT_SPRITE] = "sprite_image",
    [UNIT_FONT] = "font",
    [UNIT_GROUND_DEPTHS] = "ground_depths",
    [UNIT_GROUND_GRADIENTS] = "ground_gradients",
    [UNIT_VERTICES] = "vertices",
    [UNIT_TRIANGLES] = "triangles",
    [UNIT_WINDOW_LIGHTS] = "window_lights",
    [UNIT_WINDOW_ALBEDOS] = "window_albedos",
};

static bool names_es(const GLubyte *version)
{
    return version && strstr((const char *)version, "OpenGL ES");
}

/* Reversed Z: depth runs from 1 at the near plane to 0 at infinity. */
static void reverse_depth(const device *gl)
{
    if (gl->clip_control)
        (gl->es ? glClipControlEXT : glClipControl)(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    if (gl->es)
        glClearDepthf(0);
    else
        glClearDepth(0);
    glDepthFunc(GL_GEQUAL);
}

bool device_open(device *gl, GLADloadfunc loader, talus_error *error)
{
    const PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)loader("glGetString");
    gl->es = get_string && names_es(get_string(GL_VERSION));
    const int version = gl->es ? gladLoadGLES2(loader) : gladLoadGL(loader);
    if (version < (gl->es ? GLAD_MAKE_VERSION(3, 0) : GLAD_MAKE_VERSION(3, 3)))
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "OpenGL 3.3 is needed, and the driver has %d.%d",
                          GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    gl->name = (const char *)glGetString(GL_RENDERER);
    gl->software = strstr(gl->name, "llvmpipe") || strstr(gl->name, "softpipe") ||
                   strstr(gl->name, "SwiftShader");
    gl->clip_control = gl->es ? GLAD_GL_EXT_clip_control : GLAD_GL_ARB_clip_control;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_side);
    gl->list_bits = talus_mini(ilogb(gl->max_side), MAX_LIST_BITS);
    GLint flags = 0, renderbuffer, viewport[2];
    if (!gl->es)
        glGetIntegerv(GL_CONTEXT_FLAGS, &flags);
    gl->wide_lines = !(flags & GL_CONTEXT_FLAG_FORWARD_COMPATIBLE_BIT);
    glGetIntegerv(GL_MAX_RENDERBUFFER_SIZE, &renderbuffer);
    glGetIntegerv(GL_MAX_VIEWPORT_DIMS, viewport);
    /* The voxel renderer's image arrives as a texture. */
    gl->max_target_side =
        talus_mini(talus_mini(gl->max_side, renderbuffer), talus_mini(viewport[0], viewport[1]));
    glGenVertexArrays(1, &gl->no_attributes);
    reverse_depth(gl);
    device_blend_over();
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return true;
}

void device_blend_over(void)
{
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
}

void device_draw_screen(const device *gl)
{
    glBindVertexArray(gl->no_attributes);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

void device_close(device *gl)
{
    glDeleteVertexArrays(1, &gl->no_attributes);
}

bool device_check(const char *doing, talus_error *error)
{
    /* A driver may hold a flag for each kind of error. Lack of memory explains the others. */
    enum { MAX_ERROR_FLAGS = 8 };
    GLenum code = GL_NO_ERROR;
    for (int i = 0; i < MAX_ERROR_FLAGS; i++) {
        const GLenum flag = glGetError();
        if (flag == GL_NO_ERROR)
            break;
        if (code == GL_NO_ERROR || flag == GL_OUT_OF_MEMORY)
            code = flag;
    }
    if (code == GL_OUT_OF_MEMORY)
        return talus_fail(error, TALUS_ERROR_MEMORY, "OpenGL ran out of memory while %s", doing);
    return code == GL_NO_ERROR || talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                                             "OpenGL gave error 0x%04x while %s", code, doing);
}

static bool attach(GLuint program, GLenum stage, const char *defines, const char *source,
                   talus_error *error)
{
    const bool es = names_es(glGetString(GL_VERSION));
    const char *const parts[] = {es ? "#version 300 es\n" : "#version 330 core\n", defines,
                                 RESOURCE_frame_glsl, source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 4, parts, NULL);
    glCompileShader(shader);
    GLint compiled;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    char log[512] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    return compiled ||
           talus_fail(error, TALUS_ERROR_UNSUPPORTED, "the driver refused a shader: %s", log);
}

static bool link_program(GLuint program, talus_error *error)
{
    glLinkProgram(program);
    GLint linked;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    char log[512] = "";
    glGetProgramInfoLog(program, sizeof log, NULL, log);
    return linked ||
           talus_fail(error, TALUS_ERROR_UNSUPPORTED, "the driver refused a program: %s", log);
}

bool device_use_program(GLuint *program, const char *vertex, const char *fragment,
                        const char *defines, talus_error *error)
{
    if (*program) {
        glUseProgram(*program);
        return true;
    }
    const GLuint built = glCreateProgram();
    if (!attach(built, GL_VERTEX_SHADER, defines, vertex, error) ||
        !attach(built, GL_FRAGMENT_SHADER, defines, fragment, error) ||
        !link_program(built, error)) {
        glDeleteProgram(built);
        return false;
    }
    *program = built;
    glUseProgram(built);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        glUniform1i(glGetUniformLocation(built, SAMPLER_NAMES[unit]), unit);
    return true;
}

void device_bind_texture(GLuint *texture, texture_unit unit, GLenum target)
{
    if (!*texture)
        glGenTextures(1, texture);
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(target, *texture);
}

/* The mean of a rectangle of pixels. Past the image, its edge repeats. */
static talus_rgba box_filter(const talus_image *image, talus_region box)
{
    const int count = box.width * box.height;
    int r = count / 2, g = r, b = r, a = r;
    for (int y = box.row; y < box.row + box.height; y++) {
        const talus_rgba *const row =
            image->pixels + (size_t)talus_mini(y, image->height - 1) * (size_t)image->width;
        for (int x = box.column; x < box.column + box.width; x++) {
            const talus_rgba pixel = row[talus_mini(x, image->width - 1)];
            r += pixel.r;
            g += pixel.g;
            b += pixel.b;
            a += pixel.a;
        }
    }
    return (talus_rgba){(uint8_t)(r / count), (uint8_t)(g / count), (uint8_t)(b / count),
                        (uint8_t)(a / count)};
}

static bool update_reduced(const device *gl, const talus_image *image, talus_region region,
                           talus_error *error)
{
    const int across = device_reduction(gl, image->width),
              down = device_reduction(gl, image->height);
    const int left = region.column / across, top = region.row / down;
    const int width = (region.column + region.width - 1) / across + 1 - left;
    const int height = (region.row + region.height - 1) / down + 1 - top;
    talus_rgba *const texels =
        talus_allocate((size_t)width * (size_t)height, sizeof *texels, error);
    if (!texels)
        return false;
    talus_rgba *next = texels;
    for (int j = top; j < top + height; j++)
        for (int i = left; i < left + width; i++)
            *next++ = box_filter(image, (talus_region){i * across, j * down, across, down});
    glTexSubImage2D(GL_TEXTURE_2D, 0, left, top, width, height, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(texels);
    return true;
}

/* Does what glGenerateMipmap does, which in a software driver compiles shaders and takes ten times
 * as long. */
static bool upload_mip_levels(const talus_image *image, int level, talus_error *error)
{
    talus_image half;
    if (image->width == 1 && image->height == 1)
        return true;
    if (!mip_level_make(&half, image, error))
        return false;
    glTexImage2D(GL_TEXTURE_2D, level, GL_RGBA8, half.width, half.height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, half.pixels);
    const bool uploaded = upload_mip_levels(&half, level + 1, error);
    talus_image_release(&half);
    return uploaded;
}

static bool fits(const device *gl, const talus_image *image)
{
    return talus_maxi(image->width, image->height) <= gl->max_side;
}

static bool update_level_0(const device *gl, const talus_image *image, talus_region region,
                           talus_error *error)
{
    if (!fits(gl, image))
        return update_reduced(gl, image, region, error);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, image->width);
    glTexSubImage2D(GL_TEXTURE_2D, 0, region.column, region.row, region.width, region.height,
                    GL_RGBA, GL_UNSIGNED_BYTE,
                    image->pixels + (size_t)region.row * (size_t)image->width + region.column);
    glPixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    return true;
}

bool device_update(const device *gl, const talus_image *image, talus_region region,
                   talus_error *error)
{
    if (!update_level_0(gl, image, region, error))
        return false;
    if (!gl->software || !fits(gl, image))
        glGenerateMipmap(GL_TEXTURE_2D);
    else if (!upload_mip_levels(image, 1, error))
        return false;
    return device_check("taking a texture", error);
}

bool device_upload(const device *gl, const talus_image *image, GLint filter, talus_error *error)
{
    /* The filter comes first, so that the driver knows whether to leave room for mip levels. */
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, device_texels(gl, image->width),
                 device_texels(gl, image->height), 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    const talus_region whole = {0, 0, image->width, image->height};
    if (filter == GL_LINEAR)
        return update_level_0(gl, image, whole, error) && device_check("taking a texture", error);
    if (device_is_anisotropic(gl))
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, DEVICE_ANISOTROPY);
    else if (!gl->es)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, DEVICE_LOD_BIAS);
    return device_update(gl, image, whole, error);
}

void device_bind_vertices(GLuint *array, GLuint *buffer)
{
    if (!*array) {
        glGenVertexArrays(1, array);
        glGenBuffers(1, buffer);
    }
    glBindVertexArray(*array);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
}

void device_coloured_layout(int floats)
{
    const size_t offset = (size_t)floats * sizeof(float);
    const GLsizei stride = (GLsizei)(offset + sizeof(talus_rgba));
    glEnableVertexAttribArray(0);
    glEnableVertexAttribArray(1);
    glVertexAttribPointer(0, floats, GL_FLOAT, GL_FALSE, stride, NULL);
    glVertexAttribPointer(1, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride, device_offset(offset));
}
