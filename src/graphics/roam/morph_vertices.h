/* A morph's vertices, and the slides that they are on. A vertex is written when its slide starts,
 * and not while it moves. */
#ifndef TALUS_GRAPHICS_ROAM_MORPH_VERTICES_H
#define TALUS_GRAPHICS_ROAM_MORPH_VERTICES_H

#include "graphics/roam/vertex_id.h"
#include "talus/morph.h"
#include "util/id_list.h"

enum { TALUS_SLIDE_MS = 400 }; /* TALUS_MORPH_SECONDS */

/* All zeros is empty. */
typedef struct talus_vertices {
    talus_morph_vertex *items; /* by talus_vertex_id */
    size_t count, capacity;
    talus_id_list changed; /* written in this update */
    uint32_t clock_ms;
} talus_vertices;

typedef enum talus_slide {
    TALUS_SLIDE_NONE,    /* at the terrain's height at once */
    TALUS_SLIDE_IN,      /* from the hypotenuse to the terrain's height */
    TALUS_SLIDE_BACK_IN, /* from where it is to the terrain's height */
    TALUS_SLIDE_OUT,     /* from where it is to where the hypotenuse will come to rest */
    TALUS_SLIDE_FOLLOW   /* out afresh, if an end of its hypotenuse has just started a slide */
} talus_slide;

/* Makes room for the vertices of every block. */
bool talus_vertices_cover(talus_vertices *vertices, const talus_blocks *blocks, talus_error *error);
void talus_vertices_release(talus_vertices *vertices);

/* Starts a slide for the vertex of each of these split diamonds, and adds it to `changed`. Their
 * ancestors' slides must have been started. */
bool talus_vertices_start(talus_vertices *vertices, const talus_blocks *blocks, talus_slide slide,
                          const talus_id_list *diamonds, talus_error *error);

/* Puts the corners, and the vertex of every split diamond, at the terrain's heights. For a new
 * mesh, and after an edit. No slide may be under way. */
bool talus_vertices_reload(talus_vertices *vertices, const talus_blocks *blocks,
                           talus_error *error);

/* The height now of the mesh's vertex at a sample. */
static inline float talus_vertices_height(const talus_vertices *vertices,
                                          const talus_blocks *blocks, talus_point at)
{
    return talus_morph_height_at(&vertices->items[talus_vertex_at(blocks, at)], vertices->clock_ms);
}

#endif
