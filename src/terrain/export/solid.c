/* Closes a mesh into a solid. A *rim* edge is one that has a triangle on one side only, and each
 * gets a wall.
 *
 * Invariant: every edge has exactly two faces, also for a reader that joins vertices by position.
 * Where two rims touch at a vertex, four walls would share the edge down from it. So each fan of
 * triangles round that vertex gets its own copy, and the floor's vertex under it is moved a little
 * into the fan. The top stays exactly as it is. */
#include "terrain/export/solid.h"

#include "math/scalar.h"
#include "terrain/export/corners.h"
#include "terrain/export/floor.h"
#include "util/error.h"
#include "util/id_list.h"

#include <stdlib.h>

/* How far such a vertex moves, as a share of the move that would flatten one of its triangles. */
static const double INSET = 1.0 / 64;

typedef struct builder {
    talus_geometry *solid;
    const talus_arrays *top;
    float floor_z;
    talus_corner_lists lists; /* of the top */
    talus_id_list rim;        /* the corner at the start of each rim edge */
    talus_floor floor;        /* its vertices are numbered as those of the top over them */
    uint32_t *below; /* for each of those, its vertex in the solid, or 0 until it has one */
} builder;

/* The corner at the same vertex whose triangle lies across one of this corner's edges: the one to
 * the next corner if `clockwise`, or else the other. TALUS_NO_NUMBER at a rim. */
static uint32_t turn(const builder *b, uint32_t corner, bool clockwise)
{
    const uint32_t *const indices = b->top->indices;
    const uint32_t far =
        indices[clockwise ? talus_corner_after(corner) : talus_corner_before(corner)];
    uint32_t other = b->lists.first[indices[corner]];
    while (other != TALUS_NO_NUMBER &&
           indices[clockwise ? talus_corner_before(other) : talus_corner_after(other)] != far)
        other = b->lists.next[other];
    return other;
}

static bool find_rim(builder *b, talus_error *error)
{
    const size_t corners = 3 * b->top->triangle_count;
    b->lists.first = talus_allocate(b->top->vertex_count, sizeof(uint32_t), error);
    b->lists.next = talus_allocate(corners, sizeof(uint32_t), error);
    if (!b->lists.first || !b->lists.next)
        return false;
    talus_corners_link(b->lists, b->top->vertex_count, b->top->indices, corners);
    for (uint32_t corner = 0; corner < corners; corner++) {
        if (turn(b, corner, true) != TALUS_NO_NUMBER)
            continue;
        if (!talus_id_list_reserve(&b->rim, 1, error))
            return false;
        talus_id_list_push(&b->rim, corner);
    }
    return true;
}

static talus_floor_vertex on_map(const builder *b, uint32_t corner)
{
    const float *const position = b->top->positions + 3 * (size_t)b->top->indices[corner];
    return (talus_floor_vertex){.x = position[0], .y = position[1], .on_rim = true};
}

/* Whether the only rim is the rectangle round the mesh, and that rectangle's centre. */
static bool is_rectangle(const builder *b, float centre[2])
{
    float west = INFINITY, east = -INFINITY, south = INFINITY, north = -INFINITY;
    for (size_t i = 0; i < b->rim.count; i++) {
        const talus_floor_vertex at = on_map(b, b->rim.ids[i]);
        west = talus_minf(west, at.x);
        east = talus_maxf(east, at.x);
        south = talus_minf(south, at.y);
        north = talus_maxf(north, at.y);
    }
    centre[0] = (west + east) / 2;
    centre[1] = (south + north) / 2;
    for (size_t i = 0; i < b->rim.count; i++) {
        const talus_floor_vertex from = on_map(b, b->rim.ids[i]);
        const talus_floor_vertex to = on_map(b, talus_corner_after(b->rim.ids[i]));
        if (!(from.x == to.x && (to.x == west || to.x == east)) &&
            !(from.y == to.y && (to.y == south || to.y == north)))
            return false;
    }
    return true;
}

static uint32_t add_vertex(talus_geometry *solid, const float position[3], uint32_t sample)
{
    memcpy(solid->positions + 3 * solid->vertex_count, position, 3 * sizeof *position);
    solid->samples[solid->vertex_count] = sample;
    return (uint32_t)solid->vertex_count++;
}

static void add_triangle(talus_geometry *solid, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(solid->indices + solid->index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    solid->index_count += 3;
}

/* Makes `vertex` that of the fan which starts at a rim's corner, and insets the floor under it. */
static void separate_fan(builder *b, uint32_t first, uint32_t vertex)
{
    const talus_floor_vertex at = on_map(b, first);
    double least = INFINITY;
    /* Counting along the list too ends the loop if triangles overlap. */
    for (uint32_t corner = first, listed = b->lists.first[b->top->indices[first]];
         corner != TALUS_NO_NUMBER && listed != TALUS_NO_NUMBER;
         corner = turn(b, corner, false), listed = b->lists.next[listed]) {
        b->solid->indices[corner] = vertex;
        least = talus_min(least, talus_floor_height(at, on_map(b, talus_corner_after(corner)),
                                                    on_map(b, talus_corner_before(corner))));
    }
    /* Along the first triangle's median. */
    const talus_floor_vertex right = on_map(b, talus_corner_after(first));
    const talus_floor_vertex left = on_map(b, talus_corner_before(first));
    const double x = ((double)right.x + left.x) / 2 - at.x,
                 y = ((double)right.y + left.y) / 2 - at.y;
    const double share = INSET * least / hypot(x, y);
    b->floor.vertices[vertex] = (talus_floor_vertex){
        .x = (float)(at.x + x * share), .y = (float)(at.y + y * share), .on_rim = true};
}

/* Copies the top, and places the floor's vertices under its own. */
static void add_top(builder *b)
{
    const talus_arrays *const top = b->top;
    for (size_t i = 0; i < top->vertex_count; i++) {
        const float *const position = top->positions + 3 * i;
        add_vertex(b->solid, position, top->samples[i]);
        b->floor.vertices[i] = (talus_floor_vertex){.x = position[0], .y = position[1]};
    }
    b->solid->index_count = 3 * top->triangle_count;
    memcpy(b->solid->indices, top->indices, b->solid->index_count * sizeof *top->indices);

    uint32_t *const first_fan = b->below; /* borrowed, and left as all zeros */
    for (size_t i = 0; i < b->rim.count; i++) {
        const uint32_t corner = b->rim.ids[i], vertex = top->indices[corner];
        if (b->floor.vertices[vertex].on_rim) {
            separate_fan(b, first_fan[vertex], vertex);
            separate_fan(
                b, corner,
                add_vertex(b->solid, top->positions + 3 * (size_t)vertex, top->samples[vertex]));
        } else {
            b->floor.vertices[vertex].on_rim = true;
            first_fan[vertex] = corner;
        }
    }
    memset(first_fan, 0, top->vertex_count * sizeof *first_fan);
    b->floor.vertex_count = b->solid->vertex_count;
}

static uint32_t vertex_below(builder *b, uint32_t vertex)
{
    const talus_floor_vertex at = b->floor.vertices[vertex];
    if (!b->below[vertex])
        b->below[vertex] = add_vertex(b->solid, (float[]){at.x, at.y, b->floor_z}, TALUS_NO_NUMBER);
    return b->below[vertex];
}

/* With a `centre`, this adds the floor too, as a fan round it. */
static void add_walls(builder *b, const float *centre)
{
    talus_geometry *const solid = b->solid;
    const uint32_t hub =
        centre ? add_vertex(solid, (float[]){centre[0], centre[1], b->floor_z}, TALUS_NO_NUMBER)
               : 0;
    for (size_t i = 0; i < b->rim.count; i++) {
        const uint32_t from = solid->indices[b->rim.ids[i]];
        const uint32_t to = solid->indices[talus_corner_after(b->rim.ids[i])];
        const uint32_t below_from = vertex_below(b, from), below_to = vertex_below(b, to);
        add_triangle(solid, from, below_from, below_to);
        add_triangle(solid, from, below_to, to);
        if (centre)
            add_triangle(solid, hub, below_to, below_from);
    }
}

/* The top's own triangles, flattened and simplified. */
static bool add_floor(builder *b, talus_error *error)
{
    talus_floor *const floor = &b->floor;
    floor->index_count = 3 * b->top->triangle_count;
    floor->indices = talus_allocate(floor->index_count, sizeof *floor->indices, error);
    if (!floor->indices)
        return false;
    memcpy(floor->indices, b->solid->indices, floor->index_count * sizeof *floor->indices);
    if (!talus_floor_simplify(floor, error))
        return false;
    for (size_t i = 0; i < floor->index_count; i += 3) {
        uint32_t corners[3];
        for (size_t k = 0; k < 3; k++)
            corners[k] = vertex_below(b, floor->indices[i + k]);
        add_triangle(b->solid, corners[0], corners[2], corners[1]);
    }
    return true;
}

static bool build(builder *b, talus_error *error)
{
    if (!find_rim(b, error))
        return false;
    float centre[2];
    const bool rectangle = is_rectangle(b, centre);
    const size_t rim = b->rim.count, triangles = b->top->triangle_count;
    const size_t vertices = b->top->vertex_count + rim; /* with copies where rims touch */
    b->floor.vertices = talus_allocate(vertices, sizeof *b->floor.vertices, error);
    b->below = talus_allocate(vertices, sizeof *b->below, error);
    if (!b->floor.vertices || !b->below ||
        !talus_geometry_begin(b->solid, triangles + 2 * rim + (rectangle ? rim : triangles),
                              vertices + (rectangle ? 2 * rim + 1 : vertices), error))
        return false;
    add_top(b);
    add_walls(b, rectangle ? centre : NULL);
    return rectangle || add_floor(b, error);
}

bool talus_solid_build(talus_geometry *solid, const talus_arrays *top, float floor_z,
                       talus_error *error)
{
    if (top->triangle_count >= TALUS_NO_NUMBER / 3)
        return talus_fail(error, TALUS_ERROR_LIMIT, "a solid can have at most %u triangles on top",
                          TALUS_NO_NUMBER / 3 - 1);
    builder b = {.solid = solid, .top = top, .floor_z = floor_z};
    const bool built = build(&b, error);
    free(b.lists.first);
    free(b.lists.next);
    free(b.rim.ids);
    free(b.floor.vertices);
    free(b.floor.indices);
    free(b.below);
    return built;
}
