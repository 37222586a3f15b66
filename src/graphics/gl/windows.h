/* A clipmap's windows, as the layers of two array textures, and the uniforms of maps.glsl. */
#ifndef TALUS_GRAPHICS_GL_WINDOWS_H
#define TALUS_GRAPHICS_GL_WINDOWS_H

#include "graphics/gl/device.h"
#include "graphics/scene.h"

/* What a shader has to be built for. It grows in steps, as each window costs every pixel time. */
typedef enum window_variant {
    NO_WINDOWS,
    IMAGERY_WINDOWS,
    FEW_PAGED_WINDOWS,
    MANY_PAGED_WINDOWS,
    WINDOW_VARIANTS
} window_variant;

typedef struct window_layer {
    bool used;
    uint64_t id, revision; /* of the window, and of its surface */
} window_layer;

/* All zeros has none. */
typedef struct window_maps {
    window_variant variant;
    GLuint lights, albedos, holes;
    int side,
        reduction; /* of a layer, in a window's texels; and how many make one of the driver's */
    int capacity;
    float bias;
    window_layer layers[TALUS_MAX_WINDOWS];
    uint32_t *hole_words; /* of all the layers; NULL until one has holes */
    bool has_holes;
} window_maps;

/* Uploads the windows that are new. */
bool window_maps_sync(window_maps *maps, const device *gl, const terrain_scene *scene,
                      talus_error *error);

const char *window_maps_defines(const window_maps *maps);

/* For a program in use that was built with those. */
void window_maps_set_uniforms(const window_maps *maps, GLuint program, const terrain_scene *scene,
                              talus_vec3 eye);

void window_maps_release(window_maps *maps);

#endif
