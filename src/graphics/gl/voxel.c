/* Copies the voxel renderer's colours and depths into the frame, and the mesh's contours. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"

enum layer { COLOURS, DEPTHS };

static void upload_layer(voxel_pass *pass, enum layer layer, int width, int height,
                         const void *pixels)
{
    const GLenum format = layer == COLOURS ? GL_RGBA : GL_RED,
                 type = layer == COLOURS ? GL_UNSIGNED_BYTE : GL_FLOAT;
    device_bind_texture(&pass->textures[layer], layer == COLOURS ? UNIT_COLOURS : UNIT_DEPTHS,
                        GL_TEXTURE_2D);
    if (pass->widths[layer] != width || pass->heights[layer] != height) {
        glTexImage2D(GL_TEXTURE_2D, 0, layer == COLOURS ? GL_RGBA8 : GL_R32F, width, height, 0,
                     format, type, NULL);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        pass->widths[layer] = width;
        pass->heights[layer] = height;
    }
    glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, width, height, format, type, pixels);
}

bool voxel_pass_draw(voxel_pass *pass, const device *gl, const talus_image *colours,
                     const float *depths, int first_column, talus_error *error)
{
    if (!device_use_program(&pass->programs[depths != NULL], RESOURCE_screen_vert,
                            RESOURCE_voxel_frag, depths ? "#define WRITE_DEPTH\n" : "", error))
        return false;
    upload_layer(pass, COLOURS, colours->width, colours->height, colours->pixels);
    if (depths)
        upload_layer(pass, DEPTHS, colours->width, colours->height, depths);
    glEnable(GL_SCISSOR_TEST);
    glScissor(first_column, 0, colours->width - first_column, colours->height);
    glDepthFunc(GL_ALWAYS);
    device_draw_screen(gl);
    glDepthFunc(GL_GEQUAL);
    glDisable(GL_SCISSOR_TEST);
    return true;
}

bool voxel_pass_overlay(voxel_pass *pass, const device *gl, const talus_image *colours,
                        talus_error *error)
{
    glDepthMask(GL_FALSE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_DST_ALPHA, GL_ONE_MINUS_SRC_ALPHA); /* Porter and Duff's "atop" */
    const bool drawn = voxel_pass_draw(pass, gl, colours, NULL, 0, error);
    device_blend_over();
    glDisable(GL_BLEND);
    glDepthMask(GL_TRUE);
    return drawn;
}

void voxel_pass_release(voxel_pass *pass)
{
    glDeleteProgram(pass->programs[0]);
    glDeleteProgram(pass->programs[1]);
    glDeleteTextures(2, pass->textures);
}
