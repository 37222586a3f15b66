#include "graphics/gl/device.h"

#include "graphics/gl/resources.h"
#include "util/error.h"

#include <string.h>

static const char *const SAMPLER_NAMES[UNIT_COUNT] = {
    [UNIT_LIGHT] = "light_map",
    [UNIT_ALBEDO] = "albedo_map",
    [UNIT_DETAIL] = "detail_map",
    [UNIT_SKY] = "sky_map",
    [UNIT_PALETTE] = "palette",
    [UNIT_TINTS] = "tints",
    [UNIT_COLOURS] = "colours",
    [UNIT_DEPTHS] = "depths",
    [UNIT_SPRITE] = "sprite_image",
    [UNIT_FONT] = "font",
    [UNIT_GROUND_DEPTHS] = "ground_depths",
};

bool device_open(device *gl, GLADloadfunc loader, talus_error *error)
{
    const int version = gladLoadGL(loader);
    if (version < GLAD_MAKE_VERSION(3, 3))
        return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                          "OpenGL 3.3 is needed, and the driver has %d.%d",
                          GLAD_VERSION_MAJOR(version), GLAD_VERSION_MINOR(version));
    gl->name = (const char *)glGetString(GL_RENDERER);
    gl->software = strstr(gl->name, "llvmpipe") || strstr(gl->name, "softpipe");
    gl->clip_control = GLAD_GL_ARB_clip_control;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &gl->max_side);
    glGenVertexArrays(1, &gl->no_attributes);
    if (gl->clip_control)
        glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
    /* Reversed Z: depth runs from 1 at the near plane to 0 at infinity. */
    glClearDepth(0);
    glDepthFunc(GL_GEQUAL);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    return true;
}

void device_close(device *gl)
{
    glDeleteVertexArrays(1, &gl->no_attributes);
}

bool device_check(const char *doing, talus_error *error)
{
    const GLenum code = glGetError();
    if (code == GL_OUT_OF_MEMORY)
        return talus_fail(error, TALUS_ERROR_MEMORY, "OpenGL ran out of memory while %s", doing);
    return code == GL_NO_ERROR || talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                                             "OpenGL gave error 0x%04x while %s", code, doing);
}

static bool attach(GLuint program, GLenum stage, const char *defines, const char *source,
                   talus_error *error)
{
    const char *const parts[] = {"#version 330 core\n", defines, RESOURCE_frame_glsl, source};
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

void device_upload(const device *gl, const talus_image *image, GLint wrap)
{
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, image->pixels);
    glGenerateMipmap(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap);
    /* Mipmaps blur ground that is seen at a grazing angle. Where anisotropic filtering is missing
     * or slow, a negative LOD bias makes up for some of that. */
    if (GLAD_GL_EXT_texture_filter_anisotropic && !gl->software)
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, 8);
    else
        glTexParameterf(GL_TEXTURE_2D, GL_TEXTURE_LOD_BIAS, -0.75F);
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
