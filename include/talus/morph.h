/* Geomorphing: a second mesh that follows a talus_mesh without popping.
 *
 * A new vertex starts on the edge that it splits and slides to its height. One that is no longer
 * wanted slides back before it goes. Triangles share their vertices throughout, so nothing cracks.
 *
 * An indexed morph lists its own vertices, each with the slide that it is on, for a vertex shader
 * to carry out. It costs by what changes. In each frame:
 *
 *     talus_mesh_update(mesh, &camera, &limits, &error);
 *     talus_morph_update(morph, seconds, true, &error);
 *     draw(talus_morph_describe_vertices(morph), talus_morph_describe(morph));
 *
 * For the other kind, keep a height for each sample, at first the terrain's. In each frame:
 *
 *     talus_mesh_update(mesh, &camera, &limits, &error);
 *     talus_morph_update(morph, seconds, true, &error);
 *     const talus_height_changes changes = talus_morph_heights(morph);
 *     for (size_t i = 0; i < changes.count; i++)
 *         heights[changes.items[i].sample] = changes.items[i].height;
 *     draw(heights, talus_morph_describe(morph));
 */
#ifndef TALUS_MORPH_H
#define TALUS_MORPH_H

#include "talus/mesh.h"

#define TALUS_MORPH_SECONDS 0.4  /* that a vertex takes to slide in or out */
#define TALUS_CHANGE_SECONDS 1.5 /* that TALUS_TINT_CHANGE takes to fade */

typedef struct talus_morph talus_morph;

typedef struct talus_height_change {
    uint32_t sample; /* row * width + column */
    float height;    /* not exaggerated */
} talus_height_change;

/* To be applied in order: a sample may come twice, and the later height holds. */
typedef struct talus_height_changes {
    const talus_height_change *items;
    size_t count;
} talus_height_changes;

/* A vertex of an indexed morph. It slides from one height to another: see talus_morph_height_at. */
typedef struct talus_morph_vertex {
    int32_t column, row;
    float from, to;    /* not exaggerated */
    uint32_t start_ms; /* on the morph's clock */
} talus_morph_vertex;

typedef struct talus_morph_vertices {
    const talus_morph_vertex *items; /* with gaps: those that no triangle uses mean nothing */
    size_t count;
    uint64_t revision; /* rises by one with each update or reset that had work to do */
    /* The items that differ from the revision before, or NULL if all may. Each new one is there. */
    const uint32_t *changed;
    size_t changed_count;
    uint32_t clock_ms; /* moves with every update, and wraps round */
} talus_morph_vertices;

/* What a vertex shader has to compute. */
static inline float talus_morph_height_at(const talus_morph_vertex *vertex, uint32_t clock_ms)
{
    const float t = (float)(clock_ms - vertex->start_ms) / (float)(1000 * TALUS_MORPH_SECONDS);
    return t < 1 ? vertex->from + (vertex->to - vertex->from) * t * t * (3 - 2 * t) : vertex->to;
}

/* A value from 0 to 1 for each triangle, to colour it by. */
typedef enum talus_tint {
    TALUS_TINT_OFF,
    TALUS_TINT_LEVEL, /* its level in the bintree, over talus_bintree_levels */
    TALUS_TINT_ERROR, /* 1/2 + log2(the bound on its error in pixels) / 6: from 1/8 pixel to 8 */
    TALUS_TINT_CHANGE /* 1 if just split and 0 if just merged, fading to 1/2 */
} talus_tint;

/* It has no triangles until its first update. The mesh must outlive it, and must not be updated
 * during a call on the morph. Fails with TALUS_ERROR_MEMORY. */
TALUS_API talus_morph *talus_morph_create(const talus_mesh *mesh, talus_error *error);

/* Likewise, but its triangles' corners are indices into its vertices, and not sample numbers. */
TALUS_API talus_morph *talus_morph_create_indexed(const talus_mesh *mesh, talus_error *error);

TALUS_API void talus_morph_destroy(talus_morph *morph);

/* Lets `seconds` pass, and moves towards the mesh. It keeps to the mesh's max_count, so new
 * vertices may wait for room. It becomes the mesh at once without `slide`, at its first update,
 * after an edit of the terrain, when it is over a lowered max_count, and where the ground was out
 * of view. Fails with TALUS_ERROR_ARGUMENT, changing nothing, unless `seconds` is finite and not
 * negative; and with TALUS_ERROR_MEMORY, which resets it. */
TALUS_API bool talus_morph_update(talus_morph *morph, double seconds, bool slide,
                                  talus_error *error);

/* Frees its triangles, and gives every vertex the terrain's height again. For going back to
 * drawing the mesh itself. */
TALUS_API void talus_morph_reset(talus_morph *morph);

/* What the last update or reset did to the heights. Apply it after copying any edit of the terrain.
 * It is good until the next update or reset. An indexed morph lists nothing here. */
TALUS_API talus_height_changes talus_morph_heights(const talus_morph *morph);

/* The triangles to draw. `limited` is false, and the revisions are the morph's own. The pointers
 * are good until the next update or reset. */
TALUS_API talus_mesh_info talus_morph_describe(const talus_morph *morph);

/* The pointers are good until the next update or reset. All zeros unless the morph is indexed. */
TALUS_API talus_morph_vertices talus_morph_describe_vertices(const talus_morph *morph);

/* As talus_mesh_elevation, with the vertices where they have slid to. */
TALUS_API double talus_morph_elevation(const talus_morph *morph, double x, double y);

/* As talus_mesh_reorder. */
TALUS_API void talus_morph_reorder(talus_morph *morph);

/* A bound on the largest error of any drawn triangle, with its corners at the terrain's heights: in
 * pixels of the mesh's camera or, if that had none, in height units. Unless `tint` is off or
 * `tints` is NULL, it also writes a byte for each drawn triangle to `tints`, with 255 for 1. */
TALUS_API double talus_morph_measure(const talus_morph *morph, talus_tint tint, uint8_t *tints);

/* That bound for one of `parts` shares of the triangles, so that the work can be spread over as
 * many frames. The largest of them all is the whole bound. 0 unless `part` is from 0 to parts - 1.
 */
TALUS_API double talus_morph_measure_part(const talus_morph *morph, int part, int parts);

#endif
