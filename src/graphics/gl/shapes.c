/* The origin grid, the frozen frustum, aircraft and the beacon. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"

static void draw_list(const shape_list *list, GLenum primitive)
{
    glBufferData(GL_ARRAY_BUFFER, list->count * (GLsizeiptr)sizeof *list->vertices, list->vertices,
                 GL_STREAM_DRAW);
    glDrawArrays(primitive, 0, list->count);
}

bool shape_pass_draw(shape_pass *pass, const shape_set *shapes, talus_error *error)
{
    if (shapes->lines.count + shapes->triangles.count == 0)
        return true;
    if (!device_use_program(&pass->program, RESOURCE_shape_vert, RESOURCE_shape_frag, "", error))
        return false;
    device_bind_vertices(&pass->array, &pass->buffer);
    device_coloured_layout(3);
    glEnable(GL_BLEND);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_FALSE);
    draw_list(&shapes->occluded_lines, GL_LINES);
    glDepthMask(GL_TRUE);
    glDepthFunc(GL_GEQUAL);
    draw_list(&shapes->lines, GL_LINES);
    draw_list(&shapes->triangles, GL_TRIANGLES);
    glDisable(GL_BLEND);
    return true;
}

void shape_pass_release(shape_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
}
