/* The G-buffer for deferred shading of the terrain. A software driver shades 4x4 pixels for each
 * triangle that touches them, which with a fine mesh is many times over. So the triangles leave
 * only their depths and the gradients of those, and each pixel is then shaded once. */
#include "graphics/gl/passes.h"

bool g_buffer_suits(const device *gl, const render_settings *settings)
{
    /* OpenGL ES need not draw half floats. Without clip control, depths are too coarse. */
    return gl->software && !gl->es && gl->clip_control &&
           (settings->view == VIEW_ROAM || settings->view == VIEW_SPLIT) &&
           settings->render == RENDER_FILL && settings->shade != SHADE_FLAT &&
           settings->tint == TALUS_TINT_OFF && !settings->look.no_texturing;
}

bool g_buffer_bind(g_buffer *buffer, const frame *target, talus_error *error)
{
    const render_target *const shared = &target->single_sampled;
    if (!buffer->framebuffer)
        glGenFramebuffers(1, &buffer->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, buffer->framebuffer);
    if (buffer->width == shared->width && buffer->height == shared->height)
        return true;
    buffer->width = shared->width;
    buffer->height = shared->height;
    device_bind_texture(&buffer->gradients, UNIT_GROUND_GRADIENTS, GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RG16F, shared->width, shared->height, 0, GL_RG, GL_FLOAT,
                 NULL);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, buffer->gradients,
                           0);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER,
                              shared->renderbuffers[1]);
    return device_check("setting up the picture", error);
}

void g_buffer_release(g_buffer *buffer)
{
    glDeleteFramebuffers(1, &buffer->framebuffer);
    glDeleteTextures(1, &buffer->gradients);
}
