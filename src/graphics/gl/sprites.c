/* Billboards, as one instanced draw call for each image. */
#include "graphics/gl/passes.h"
#include "graphics/gl/resources.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct instance {
    float column, row, height, size;
} instance;

static bool upload_premultiplied(const device *gl, const talus_image *source, talus_error *error)
{
    talus_image image;
    if (!talus_image_allocate(&image, source->width, source->height, error))
        return false;
    for (int i = 0; i < image.width * image.height; i++) {
        const talus_rgba p = source->pixels[i];
        image.pixels[i] = (talus_rgba){(uint8_t)(p.r * p.a / 255), (uint8_t)(p.g * p.a / 255),
                                       (uint8_t)(p.b * p.a / 255), p.a};
    }
    const bool uploaded = device_upload(gl, &image, GL_LINEAR_MIPMAP_LINEAR, error);
    talus_image_release(&image);
    return uploaded;
}

static uint64_t ground_revision(const terrain_scene *scene)
{
    return talus_terrain_revision(scene->terrain) + talus_paged_describe(scene->paged).revision;
}

static bool upload_sprites(sprite_pass *pass, const device *gl, const terrain_scene *scene,
                           talus_error *error)
{
    const sprite_set *const set = &scene->sprites;
    const talus_terrain *const terrain = scene->terrain;
    const talus_terrain_info grid = scene_describe(scene);
    /* An edit of the ground moves the sprites, and leaves their images as they are. */
    for (int k = 0; k < set->batch_count && pass->revision != set->revision; k++) {
        device_bind_texture(&pass->textures[k], UNIT_SPRITE, GL_TEXTURE_2D);
        if (!upload_premultiplied(gl, &set->batches[k].image, error))
            return false;
    }
    instance *const instances = talus_allocate(set->count, sizeof *instances, error);
    if (!instances)
        return false;
    instance *next = instances;
    for (int k = 0; k < set->batch_count; k++)
        for (size_t i = 0; i < set->batches[k].count; i++) {
            const sprite at = set->batches[k].items[i];
            const talus_vec3 base = scene_to_grid(
                &grid, (talus_vec3){at.x, at.y, talus_terrain_height(terrain, at.x, at.y)});
            *next++ = (instance){(float)base.x, (float)base.y, (float)base.z, (float)at.size};
        }
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(set->count * sizeof *instances), instances,
                 GL_STATIC_DRAW);
    free(instances);
    glEnableVertexAttribArray(0);
    glVertexAttribDivisor(0, 1);
    pass->revision = set->revision;
    pass->ground_revision = ground_revision(scene);
    return device_check("taking the sprites", error);
}

bool sprite_pass_draw(sprite_pass *pass, const device *gl, const window_maps *windows,
                      const terrain_scene *scene, talus_vec3 eye, talus_error *error)
{
    const sprite_set *const set = &scene->sprites;
    if (set->count == 0)
        return true;
    device_bind_vertices(&pass->array, &pass->buffer);
    const bool stale =
        pass->revision != set->revision || pass->ground_revision != ground_revision(scene);
    if (pass->built_for != windows->variant) {
        glDeleteProgram(pass->program);
        pass->program = 0;
        pass->built_for = windows->variant;
    }
    if ((stale && !upload_sprites(pass, gl, scene, error)) ||
        !device_use_program(&pass->program, RESOURCE_sprite_vert, RESOURCE_sprite_frag,
                            window_maps_defines(windows), error))
        return false;
    window_maps_set_uniforms(windows, pass->program, scene, eye);
    size_t first = 0;
    for (int k = 0; k < set->batch_count; first += set->batches[k++].count) {
        const talus_image *const image = &set->batches[k].image;
        device_bind_texture(&pass->textures[k], UNIT_SPRITE, GL_TEXTURE_2D);
        glUniform1f(glGetUniformLocation(pass->program, "aspect"),
                    (float)image->width / (float)image->height);
        glUniform1f(glGetUniformLocation(pass->program, "tree"), set->batches[k].tree ? 1 : 0);
        glVertexAttribPointer(0, 4, GL_FLOAT, GL_FALSE, 0, device_offset(first * sizeof(instance)));
        glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)set->batches[k].count);
    }
    return true;
}

void sprite_pass_release(sprite_pass *pass)
{
    glDeleteProgram(pass->program);
    glDeleteVertexArrays(1, &pass->array);
    glDeleteBuffers(1, &pass->buffer);
    glDeleteTextures(MAX_SPRITE_IMAGES, pass->textures);
    *pass = (sprite_pass){0};
}
