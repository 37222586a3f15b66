/* What terrain.vert draws: the mesh's own vertices and its triangles, and for terrain.frag the
 * holes and tints. The terrain's other heights never reach the driver. */
#ifndef TALUS_GRAPHICS_GL_TERRAIN_GEOMETRY_H
#define TALUS_GRAPHICS_GL_TERRAIN_GEOMETRY_H

#include "graphics/gl/device_array.h"
#include "graphics/palette.h"
#include "talus/morph.h"

/* All zeros is empty. */
typedef struct terrain_geometry {
    /* The vertex shader fetches its corner from two textures. Otherwise they are a vertex buffer
     * and an index buffer, with which a software driver shades a shared vertex only once. */
    bool fetched;
    bool es;            /* the device's */
    const void *source; /* the mesh or morph that they were made from */
    device_array vertices, triangles;
    GLuint array, tints, palette, holes;
    GLsync drawing; /* follows the last drawing from the buffers */
    size_t drawn;
    uint32_t clock_ms;
    int list_bits;
    uint64_t hole_revision; /* the terrain's */
} terrain_geometry;

/* Sends what has changed in an indexed morph. */
bool terrain_geometry_sync_morph(terrain_geometry *geometry, const device *gl, talus_morph *morph,
                                 bool tinted, talus_error *error);

/* Sends a whole mesh, if it has changed. */
bool terrain_geometry_sync_mesh(terrain_geometry *geometry, const device *gl, talus_mesh *mesh,
                                const talus_terrain *terrain, talus_error *error);
bool terrain_geometry_sync_holes(terrain_geometry *geometry, const device *gl,
                                 const talus_terrain *terrain, talus_error *error);

/* A value for each triangle. */
bool terrain_geometry_set_tints(terrain_geometry *geometry, const device *gl, const uint8_t *values,
                                palette scale, talus_error *error);

/* Has the driver apply the changes that were sent. It goes before frame_begin. */
void terrain_geometry_apply(terrain_geometry *geometry, const device *gl);

/* The program in use must have FETCHED defined if `fetched` is set. `mode` is a polygon mode. */
void terrain_geometry_draw(terrain_geometry *geometry, GLuint program, GLenum mode, int instances);
void terrain_geometry_release(terrain_geometry *geometry);

#endif
