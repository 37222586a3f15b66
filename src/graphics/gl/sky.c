/* The sky, as a full-screen triangle behind everything else. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"

bool sky_pass_sync(sky_pass *pass, const device *gl, const talus_surface *surface, talus_sun sun,
                   talus_error *error)
{
    const talus_surface_info info = talus_surface_describe(surface);
    if (surface)
        sun = info.sun;
    if (!pass->texture || sun.azimuth != pass->sun.azimuth ||
        sun.elevation != pass->sun.elevation) {
        talus_image own = {0};
        if (!surface && !talus_sky_bake(&own, sun, NULL, error))
            return false;
        device_bind_texture(&pass->texture, UNIT_SKY, GL_TEXTURE_2D);
        const bool uploaded = device_upload(gl, surface ? &info.sky : &own, GL_LINEAR, error);
        talus_image_release(&own);
        if (!uploaded)
            return false;
        pass->sun = sun;
    }
    return true;
}

bool sky_pass_draw(sky_pass *pass, const device *gl, talus_error *error)
{
    if (!device_use_program(&pass->program, RESOURCE_screen_vert, RESOURCE_sky_frag, "", error))
        return false;
    device_draw_screen(gl);
    return true;
}

void sky_pass_draw_chequers(sky_pass *pass, const device *gl, const frame *target)
{
    if (!device_use_program(&pass->chequers_program, RESOURCE_screen_vert, RESOURCE_chequers_frag,
                            "", NULL))
        return;
    glBindFramebuffer(GL_FRAMEBUFFER, target->single_sampled.framebuffer);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    device_draw_screen(gl);
    device_blend_over();
    glDisable(GL_BLEND);
}

void sky_pass_release(sky_pass *pass)
{
    glDeleteProgram(pass->chequers_program);
    glDeleteProgram(pass->program);
    glDeleteTextures(1, &pass->texture);
}
