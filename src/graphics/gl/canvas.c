/* The HUD's quads and glyphs, in one draw call. */
#include "graphics/font.h"
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "platform/system.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>

enum { VERTICES_PER_ITEM = 6 };

typedef struct canvas_vertex {
    canvas_point at, texture;
    talus_rgba colour;
} canvas_vertex;

static bool load_font(canvas_pass *pass, float scale, talus_error *error)
{
    if (pass->font && pass->font->scale == scale)
        return true;
    free(pass->font);
    pass->font = font_bake((const unsigned char *)RESOURCE_DejaVuSansMono_ttf, scale, error);
    if (!pass->font)
        return false;
    device_bind_texture(&pass->texture, UNIT_FONT, GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, pass->font->side, pass->font->side, 0, GL_RED,
                 GL_UNSIGNED_BYTE, pass->font->coverage);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    return true;
}

static canvas_point corner_of(canvas_box box, int k)
{
    return (canvas_point){box.x + (k == 1 || k == 2 ? box.width : 0),
                          box.y + (k >= 2 ? box.height : 0)};
}

static canvas_vertex vertex_of(const font *face, const canvas_item *item, int k)
{
    if (item->glyph == CANVAS_QUAD || item->glyph == CANVAS_DISC)
        return (canvas_vertex){{item->corners[k].x * face->scale, item->corners[k].y * face->scale},
                               item->glyph == CANVAS_DISC ? corner_of((canvas_box){-4, -1, 2, 2}, k)
                                                          : (canvas_point){-1, -1},
                               item->colour};
    const glyph *const shape = font_glyph(face, item->glyph);
    /* Snapped to whole pixels, to stay sharp. */
    canvas_box box = shape->box;
    box.x += roundf(item->corners[0].x * face->scale);
    box.y += roundf(item->corners[0].y * face->scale);
    return (canvas_vertex){corner_of(box, k), corner_of(shape->texture, k), item->colour};
}

bool canvas_pass_draw(canvas_pass *pass, const canvas_2d *canvas, double *cpu_ms,
                      talus_error *error)
{
    static const int ORDER[VERTICES_PER_ITEM] = {0, 1, 2, 0, 2, 3};
    const size_t count = canvas->count * VERTICES_PER_ITEM;
    if (count == 0)
        return true;
    const double start = talus_now_ms();
    if (!load_font(pass, canvas->scale, error) ||
        !talus_reserve(&pass->vertices, &pass->capacity, canvas->capacity * VERTICES_PER_ITEM,
                       sizeof *pass->vertices, error) ||
        !device_use_program(&pass->program, RESOURCE_canvas_vert, RESOURCE_canvas_frag, "", error))
        return false;
    for (size_t i = 0; i < count; i++)
        pass->vertices[i] = vertex_of(pass->font, &canvas->items[i / VERTICES_PER_ITEM],
                                      ORDER[i % VERTICES_PER_ITEM]);
    device_bind_vertices(&pass->array, &pass->buffer);
    device_coloured_layout(4);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *pass->vertices), pass->vertices,
                 GL_STREAM_DRAW);
    *cpu_ms += talus_now_ms() - start;
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    glDisable(GL_BLEND);
    return true;
}

void canvas_pass_release(canvas_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    glDeleteTextures(1, &pass->texture);
    free(pass->font);
    free(pass->vertices);
}
