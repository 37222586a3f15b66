#include "graphics/roam/morph_vertices.h"

#include <stdlib.h>

enum { STARTED_AT_ONCE = 32 };

/* Where a vertex lies on the edge that it splits. */
typedef struct placement {
    talus_point at;
    talus_vertex_id ends[2];
    float share;  /* of the way from the first end to the second: 1/2, unless one is clamped */
    float height; /* the terrain's */
} placement;

bool talus_vertices_cover(talus_vertices *vertices, const talus_blocks *blocks, talus_error *error)
{
    const size_t count = blocks->count * TALUS_BLOCK_DIAMONDS;
    if (count == vertices->count)
        return true;
    if (!talus_reserve(&vertices->items, &vertices->capacity,
                       blocks->capacity * TALUS_BLOCK_DIAMONDS, sizeof *vertices->items, error))
        return false;
    memset(vertices->items + vertices->count, 0,
           (count - vertices->count) * sizeof *vertices->items);
    vertices->count = count;
    return true;
}

void talus_vertices_release(talus_vertices *vertices)
{
    free(vertices->items);
    free(vertices->changed.ids);
    *vertices = (talus_vertices){0};
}

/* A centre that is clamped onto the terrain's edge splits that edge, and not its hypotenuse. */
static TALUS_INLINE void find_ends(const talus_blocks *blocks, talus_diamond_id id, placement *p)
{
    const talus_shape *const shape = &blocks->tree->shape;
    const talus_block *const block = talus_block_of(blocks, id);
    const talus_point centre = talus_centre_of(blocks, id);
    const int radius = talus_level_radius(shape, block->level);
    const talus_point to_end = centre.x >= shape->last.x ? (talus_point){0, radius}
                               : centre.y >= shape->last.y
                                   ? (talus_point){radius, 0}
                                   : talus_hypotenuse_end(shape, block->level, centre);
    talus_point a = talus_point_sub(centre, to_end), b = talus_point_add(centre, to_end);
    p->share = 0.5F;
    if (!block->interior) {
        a = talus_point_clamp(shape, a);
        b = talus_point_clamp(shape, b);
        p->share = (float)(abs(p->at.x - a.x) + abs(p->at.y - a.y)) /
                   (float)talus_maxi(abs(b.x - a.x) + abs(b.y - a.y), 1);
    }
    p->ends[0] = talus_vertex_at(blocks, a);
    p->ends[1] = talus_vertex_at(blocks, b);
}

static TALUS_INLINE void start_slide(talus_vertices *vertices, talus_slide slide,
                                     talus_vertex_id id, const placement *p)
{
    const uint32_t now = vertices->clock_ms;
    talus_morph_vertex *const vertex = &vertices->items[id];
    const talus_morph_vertex *const a = &vertices->items[p->ends[0]];
    const talus_morph_vertex *const b = &vertices->items[p->ends[1]];
    if (slide == TALUS_SLIDE_FOLLOW && a->start_ms != now && b->start_ms != now)
        return;
    const float to = slide < TALUS_SLIDE_OUT ? p->height : talus_mixf(a->to, b->to, p->share);
    const float from =
        slide == TALUS_SLIDE_NONE ? to
        : slide == TALUS_SLIDE_IN
            ? talus_mixf(talus_morph_height_at(a, now), talus_morph_height_at(b, now), p->share)
            : talus_morph_height_at(vertex, now);
    *vertex = (talus_morph_vertex){p->at.x, p->at.y, from, to, now};
    talus_id_list_push(&vertices->changed, id);
}

/* Short loops, each of which fetches what the last reads, so that the cache misses overlap. */
static void start_some(talus_vertices *vertices, const talus_blocks *blocks, talus_slide slide,
                       const talus_diamond_id *ids, size_t count)
{
    placement places[STARTED_AT_ONCE];
    for (size_t i = 0; i < count; i++) {
        places[i] = (placement){
            .at = talus_point_clamp(&blocks->tree->shape, talus_centre_of(blocks, ids[i]))};
        __builtin_prefetch(&vertices->items[ids[i]]);
    }
    for (size_t i = 0; i < count && slide < TALUS_SLIDE_OUT; i++)
        places[i].height = talus_bintree_height(blocks->tree, places[i].at);
    for (size_t i = 0; i < count && slide != TALUS_SLIDE_NONE && slide != TALUS_SLIDE_BACK_IN;
         i++) {
        find_ends(blocks, ids[i], &places[i]);
        __builtin_prefetch(&vertices->items[places[i].ends[0]].to);
        __builtin_prefetch(&vertices->items[places[i].ends[1]].to);
    }
    for (size_t i = 0; i < count; i++)
        start_slide(vertices, slide, ids[i], &places[i]);
}

bool talus_vertices_start(talus_vertices *vertices, const talus_blocks *blocks, talus_slide slide,
                          const talus_id_list *diamonds, talus_error *error)
{
    if (!talus_id_list_reserve(&vertices->changed, diamonds->count, error))
        return false;
    for (size_t first = 0; first < diamonds->count; first += STARTED_AT_ONCE) {
        const size_t left = diamonds->count - first;
        start_some(vertices, blocks, slide, diamonds->ids + first,
                   left < STARTED_AT_ONCE ? left : STARTED_AT_ONCE);
    }
    return true;
}

static void reload_vertex(talus_vertices *vertices, const talus_blocks *blocks, talus_vertex_id id,
                          talus_point unclamped)
{
    const talus_point at = talus_point_clamp(&blocks->tree->shape, unclamped);
    const placement place = {.at = at, .height = talus_bintree_height(blocks->tree, at)};
    if (id < TALUS_CORNERS || vertices->items[id].to != place.height)
        start_slide(vertices, TALUS_SLIDE_NONE, id, &place);
}

bool talus_vertices_reload(talus_vertices *vertices, const talus_blocks *blocks, talus_error *error)
{
    const talus_point last = blocks->tree->shape.last;
    if (!talus_id_list_reserve(&vertices->changed, TALUS_CORNERS, error))
        return false;
    for (talus_vertex_id id = 0; id < TALUS_CORNERS; id++)
        reload_vertex(vertices, blocks, id,
                      (talus_point){id % 2 ? last.x : 0, id / 2 ? last.y : 0});
    for (talus_block_id block = 1; block < blocks->count; block++) {
        if (!talus_id_list_reserve(&vertices->changed, TALUS_BLOCK_DIAMONDS, error))
            return false;
        for (talus_mask split = blocks->all[block].split; split;) {
            const talus_diamond_id id = talus_take_diamond(block, &split);
            reload_vertex(vertices, blocks, id, talus_centre_of(blocks, id));
        }
    }
    return true;
}
