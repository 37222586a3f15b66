/* Tracks, as a quad for each segment: first every dark casing, and then every coloured core.
 *
 * A depth test would let the ground in front cut into a wide line. So the shader tests only the
 * line's centre, against a copy of the depth buffer. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "math/scalar.h"
#include "platform/system.h"

#include <stdlib.h>

enum { ATTRIBUTE_VERTICES = 3 }; /* a segment's two ends, and the vertex after them */

static const float CORE_WIDTH = 3, CASING_WIDTH = 5.5F; /* in points */

static void draw_polylines(track_pass *pass, const polyline_set *set, float scale)
{
    const GLsizei stride = sizeof *set->vertices;
    device_bind_vertices(&pass->array, &pass->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)set->count * stride, set->vertices, GL_STREAM_DRAW);
    for (GLuint k = 0; k <= ATTRIBUTE_VERTICES; k++) {
        glEnableVertexAttribArray(k);
        glVertexAttribDivisor(k, 1);
    }
    for (GLuint k = 0; k < ATTRIBUTE_VERTICES; k++)
        glVertexAttribPointer(k, 4, GL_FLOAT, GL_FALSE, stride, device_offset(k * (size_t)stride));
    glVertexAttribPointer(ATTRIBUTE_VERTICES, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                          device_offset(offsetof(polyline_vertex, colour)));
    /* Longer segments stray further from the ground. */
    glUniform1f(glGetUniformLocation(pass->program, "tolerance"),
                exp2f((float)talus_mini(set->coarseness, 4) / 2));
    for (int casing = 1; casing >= 0; casing--) {
        glUniform1i(glGetUniformLocation(pass->program, "casing"), casing);
        glUniform1f(glGetUniformLocation(pass->program, "radius"),
                    (casing ? CASING_WIDTH : CORE_WIDTH) * scale / 2);
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)set->count - 2);
    }
}

bool track_pass_draw(track_pass *pass, depth_pass *depths, const frame *target,
                     terrain_scene *scene, const render_settings *settings, double *cpu_ms,
                     talus_error *error)
{
    if (scene->annotations.track_count == 0)
        return true;
    drawn_ground grounds[2];
    const int count = drawn_grounds(scene, settings, grounds);
    bool copied = false;
    for (int i = 0; i < count; i++) {
        const double start = talus_now_ms();
        if (!polylines_drape(&pass->polylines[i], &grounds[i], settings, error))
            return false;
        *cpu_ms += talus_now_ms() - start;
        if (pass->polylines[i].count == 0)
            continue;
        if (!copied)
            depth_pass_copy(depths, target, true);
        copied = true;
        if (!device_use_program(&pass->program, RESOURCE_track_vert, RESOURCE_track_frag, "",
                                error))
            return false;
        glUniform1f(glGetUniformLocation(pass->program, "margin"),
                    target->antialiased ? 0.75F : 0.1F);
        glDisable(GL_DEPTH_TEST);
        glEnable(GL_BLEND);
        glEnable(GL_SCISSOR_TEST);
        glScissor(grounds[i].left, 0, grounds[i].right - grounds[i].left, settings->camera.height);
        draw_polylines(pass, &pass->polylines[i], settings->scale);
        glDisable(GL_SCISSOR_TEST);
        glDisable(GL_BLEND);
        glEnable(GL_DEPTH_TEST);
    }
    return true;
}

void track_pass_release(track_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    free(pass->polylines[0].vertices);
    free(pass->polylines[1].vertices);
}
