#include "graphics/font.h"
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "util/memory.h"

#include <stdlib.h>

enum { CORNERS_AN_ITEM = 6 };

typedef struct text_corner {
    canvas_point at, texture;
    talus_rgba colour;
} text_corner;

static bool load_font(text_pass *pass, float scale, talus_error *error)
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

static text_corner place(const font *face, const canvas_item *item, int k)
{
    if (!item->glyph)
        return (text_corner){{item->corners[k].x * face->scale, item->corners[k].y * face->scale},
                             {-1, -1},
                             item->colour};
    const glyph *const shape = &face->glyphs[item->glyph < FONT_GLYPHS ? item->glyph : L'?'];
    /* On whole pixels, where it is sharp. */
    canvas_box box = shape->box;
    box.x += roundf(item->corners[0].x * face->scale);
    box.y += roundf(item->corners[0].y * face->scale);
    return (text_corner){corner_of(box, k), corner_of(shape->texture, k), item->colour};
}

bool text_pass_draw(text_pass *pass, const canvas *sheet, talus_error *error)
{
    static const int ORDER[CORNERS_AN_ITEM] = {0, 1, 2, 0, 2, 3};
    const size_t count = sheet->count * CORNERS_AN_ITEM;
    if (count == 0)
        return true;
    if (!load_font(pass, sheet->scale, error) ||
        !talus_reserve(&pass->corners, &pass->capacity, count, sizeof *pass->corners, error) ||
        !device_use_program(&pass->program, RESOURCE_canvas_vert, RESOURCE_canvas_frag, "", error))
        return false;
    for (size_t i = 0; i < count; i++)
        pass->corners[i] =
            place(pass->font, &sheet->items[i / CORNERS_AN_ITEM], ORDER[i % CORNERS_AN_ITEM]);
    device_bind_vertices(&pass->array, &pass->buffer);
    device_coloured_layout(4);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *pass->corners), pass->corners,
                 GL_STREAM_DRAW);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glDrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    glDisable(GL_BLEND);
    return true;
}

void text_pass_release(text_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    glDeleteTextures(1, &pass->texture);
    free(pass->font);
    free(pass->corners);
}
