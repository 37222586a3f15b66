/* The render passes, one source file each. A pass is a struct that starts as all zeros, a `_draw`
 * that creates what it needs, and a `_release`. graphics.c owns them and sets their order.
 * One that is given `cpu_ms` adds to it the time that it spends before the driver draws.
 * When one fails it releases them all, so a pass need not undo what it has recorded. */
#ifndef TALUS_GRAPHICS_GL_PASSES_H
#define TALUS_GRAPHICS_GL_PASSES_H

#include "graphics/canvas.h"
#include "graphics/gl/frame.h"
#include "graphics/gl/terrain_geometry.h"
#include "graphics/gl/windows.h"
#include "graphics/polylines.h"
#include "talus/figure.h"

/* The surface's maps, as textures. */
typedef struct surface_maps {
    GLuint light, albedo, materials;
    uint64_t surface_revision;
    window_maps windows; /* on a paged terrain, in place of `light` and `albedo` */
} surface_maps;

bool surface_maps_sync(surface_maps *maps, const device *gl, const terrain_scene *scene,
                       talus_error *error);
void surface_maps_release(surface_maps *maps);

/* For a program in use that shades textured ground. */
void ground_set_uniforms(GLuint program, const talus_surface *surface, talus_vec3 eye);

/* Whether any ground in view is near enough to show the fine layers. A software driver pays for
 * every branch of a shader at every pixel, so frames without them have a variant of their own. */
bool ground_is_near(const talus_surface *surface, const talus_camera *camera);

enum { TERRAIN_VARIANTS = 4096 };

typedef struct terrain_pass {
    GLuint programs[2][TERRAIN_VARIANTS]; /* by the geometry's `fetched` */
    window_variant built_for;
    terrain_geometry geometry;
    bool hard_rims; /* of holes, also with multisampling */
} terrain_pass;

typedef enum terrain_output {
    TERRAIN_COLOURS,
    TERRAIN_DEPTHS,
    TERRAIN_G_BUFFER /* the depths and their gradients */
} terrain_output;

/* The geometry must be up to date. */
bool terrain_pass_draw(terrain_pass *pass, const window_maps *windows, const terrain_scene *scene,
                       const render_settings *settings, terrain_output output, talus_error *error);

/* Shades the ground from the G-buffer, whose depths have been through depth_pass_copy. */
bool terrain_pass_shade(terrain_pass *pass, const device *gl, const window_maps *windows,
                        const terrain_scene *scene, const render_settings *settings,
                        talus_error *error);
void terrain_pass_release(terrain_pass *pass);

typedef struct g_buffer {
    GLuint framebuffer, gradients;
    int width, height;
} g_buffer;

/* Whether deferred shading can draw this, and is the quicker way. It has one sample a pixel. */
bool g_buffer_suits(const device *gl, const render_settings *settings);

/* Makes it the target. It shares the frame's depths. */
bool g_buffer_bind(g_buffer *buffer, const frame *target, talus_error *error);
void g_buffer_release(g_buffer *buffer);

typedef struct sky_pass {
    GLuint program, chequers_program, texture;
    talus_sun sun;
} sky_pass;

/* Uploads the sky, which water reflects too. With no surface it bakes one of its own. */
bool sky_pass_sync(sky_pass *pass, const device *gl, const talus_surface *surface, talus_sun sun,
                   talus_error *error);

/* Fills the pixels that the terrain left empty. */
bool sky_pass_draw(sky_pass *pass, const device *gl, talus_error *error);

/* Makes a finished, transparent picture opaque, for a window. */
void sky_pass_draw_chequers(sky_pass *pass, const device *gl, const frame *target);
void sky_pass_release(sky_pass *pass);

typedef struct voxel_pass {
    GLuint programs[2], textures[2];
    int widths[2], heights[2];
} voxel_pass;

/* Copies the voxel renderer's image, from `first_column` on. `depths` may be NULL. */
bool voxel_pass_draw(voxel_pass *pass, const device *gl, const talus_image *colours,
                     const float *depths, int first_column, talus_error *error);

/* Blends an image over what has been drawn, and leaves the depths and alpha as they are. */
bool voxel_pass_overlay(voxel_pass *pass, const device *gl, const talus_image *colours,
                        talus_error *error);
void voxel_pass_release(voxel_pass *pass);

typedef struct depth_pass {
    GLuint program, texture, bytes, framebuffers[2];
    int width, height;
    bool has_bytes; /* of that size */
} depth_pass;

/* Copies the depth buffer to `ground_depths`, for a shadow sampler if `compared`. */
void depth_pass_copy(depth_pass *pass, const frame *target, bool compared);

/* Distances along the view axis, top row first, with INFINITY where nothing is drawn. */
bool depth_pass_read(depth_pass *pass, const device *gl, const frame *target, float *depths,
                     talus_error *error);
void depth_pass_release(depth_pass *pass);

typedef struct side_pass {
    GLuint program, array, buffer;
    talus_sides sides;
    uint64_t revision; /* of the terrain, when the sides were found */
    double exaggeration;
    struct side_instance *instances;
    size_t capacity;
} side_pass;

bool side_pass_draw(side_pass *pass, terrain_scene *scene, const render_settings *settings,
                    talus_error *error);
void side_pass_release(side_pass *pass);

typedef struct track_pass {
    GLuint program, array, buffer;
    polyline_set polylines[2]; /* for each renderer in the view */
} track_pass;

/* Goes straight after the ground, and writes no depth. */
bool track_pass_draw(track_pass *pass, depth_pass *depths, const frame *target,
                     terrain_scene *scene, const render_settings *settings, double *cpu_ms,
                     talus_error *error);
void track_pass_release(track_pass *pass);

typedef struct sprite_pass {
    GLuint program, array, buffer, textures[MAX_SPRITE_IMAGES];
    window_variant built_for;
    uint64_t revision, ground_revision;
} sprite_pass;

bool sprite_pass_draw(sprite_pass *pass, const device *gl, const window_maps *windows,
                      const terrain_scene *scene, talus_vec3 eye, talus_error *error);
void sprite_pass_release(sprite_pass *pass);

typedef struct shape_pass {
    GLuint program, array, buffer;
} shape_pass;

bool shape_pass_draw(shape_pass *pass, const shape_set *shapes, talus_error *error);
void shape_pass_release(shape_pass *pass);

typedef struct canvas_pass {
    GLuint program, array, buffer, texture;
    struct font *font;
    struct canvas_vertex *vertices;
    size_t capacity;
} canvas_pass;

bool canvas_pass_draw(canvas_pass *pass, const canvas_2d *canvas, double *cpu_ms,
                      talus_error *error);
void canvas_pass_release(canvas_pass *pass);

#endif
