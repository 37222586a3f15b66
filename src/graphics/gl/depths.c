/* The frame's depths, as a texture or in memory. They are read back as colours, since OpenGL ES
 * reads nothing else. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"

enum { COPY, BYTES };

static void resize(depth_pass *pass, int width, int height)
{
    pass->width = width;
    pass->height = height;
    pass->has_bytes = false;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT32F, width, height, 0, GL_DEPTH_COMPONENT,
                 GL_FLOAT, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_FUNC, GL_GEQUAL);
    glFramebufferTexture2D(GL_DRAW_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, pass->texture,
                           0);
    glDrawBuffers(1, &(GLenum){GL_NONE});
}

void depth_pass_copy(depth_pass *pass, const frame *target, bool compared)
{
    const render_target *const from = frame_target(target);
    if (!pass->framebuffers[COPY])
        glGenFramebuffers(2, pass->framebuffers);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, pass->framebuffers[COPY]);
    device_bind_texture(&pass->texture, UNIT_GROUND_DEPTHS, GL_TEXTURE_2D);
    if (pass->width != from->width || pass->height != from->height)
        resize(pass, from->width, from->height);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, compared ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, compared ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE,
                    compared ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, from->framebuffer);
    glBlitFramebuffer(0, 0, pass->width, pass->height, 0, 0, pass->width, pass->height,
                      GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    glBindFramebuffer(GL_FRAMEBUFFER, from->framebuffer);
}

bool depth_pass_read(depth_pass *pass, const device *gl, const frame *target, float *depths,
                     talus_error *error)
{
    if (!device_use_program(&pass->program, RESOURCE_screen_vert, RESOURCE_depths_frag, "", error))
        return false;
    depth_pass_copy(pass, target, false);
    glBindFramebuffer(GL_FRAMEBUFFER, pass->framebuffers[BYTES]);
    if (!pass->bytes)
        glGenRenderbuffers(1, &pass->bytes);
    if (!pass->has_bytes) {
        glBindRenderbuffer(GL_RENDERBUFFER, pass->bytes);
        glRenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, pass->width, pass->height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER,
                                  pass->bytes);
        pass->has_bytes = true;
    }
    device_draw_screen(gl);
    glReadPixels(0, 0, pass->width, pass->height, GL_RGBA, GL_UNSIGNED_BYTE, depths);
    glBindFramebuffer(GL_FRAMEBUFFER, frame_target(target)->framebuffer);
    return device_check("reading depths", error);
}

void depth_pass_release(depth_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteFramebuffers(2, pass->framebuffers);
    glDeleteRenderbuffers(1, &pass->bytes);
    glDeleteTextures(1, &pass->texture);
}
