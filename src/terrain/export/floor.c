/* Simplifies by half-edge collapse: a vertex moves onto a neighbour, and the two triangles between
 * them vanish. In the plane, the result is a triangulation of the same area if no other triangle
 * flips. So holes, islands and rims that touch need no special care.
 *
 * A pass collapses vertices that are not neighbours, so its corner lists stay good throughout. */
#include "terrain/export/floor.h"

#include "math/scalar.h"
#include "terrain/export/corners.h"
#include "util/memory.h"

#include <stdlib.h>

enum { MAX_PASSES = 100, MAX_DEGREE = 64 };

/* A triangle is at least this high over each side, relative to the side's length. Its normal is
 * then certain in floats. */
static const double MIN_ASPECT = 1.0 / 4096;

double talus_floor_height(talus_floor_vertex apex, talus_floor_vertex from, talus_floor_vertex to)
{
    const double x = (double)to.x - from.x, y = (double)to.y - from.y;
    return (x * ((double)apex.y - from.y) - y * ((double)apex.x - from.x)) / sqrt(x * x + y * y);
}

static double squared_distance(talus_floor_vertex a, talus_floor_vertex b)
{
    const double x = (double)a.x - b.x, y = (double)a.y - b.y;
    return x * x + y * y;
}

static bool is_well_shaped(talus_floor_vertex a, talus_floor_vertex b, talus_floor_vertex c)
{
    const double base = squared_distance(b, c);
    const double longest =
        talus_max(base, talus_max(squared_distance(a, b), squared_distance(a, c)));
    /* Three samples in a line can be off it by as much as their coordinates were rounded. */
    const double rounding = 0x1p-21 * (fabsf(a.x) + fabsf(a.y) + sqrt(longest));
    const double least_height = talus_floor_height(a, b, c) * sqrt(base / longest);
    return least_height > MIN_ASPECT * sqrt(longest) + rounding;
}

/* The corners round a vertex. */
typedef struct star {
    uint32_t corners[MAX_DEGREE];
    int count;
} star;

static bool can_collapse(const talus_floor *floor, const star *round, uint32_t onto)
{
    for (int i = 0; i < round->count; i++) {
        const uint32_t b = floor->indices[talus_corner_after(round->corners[i])];
        const uint32_t c = floor->indices[talus_corner_before(round->corners[i])];
        if (b != onto && c != onto &&
            !is_well_shaped(floor->vertices[onto], floor->vertices[b], floor->vertices[c]))
            return false;
    }
    return true;
}

/* The triangles that vanish are left with two equal indices. */
static void try_collapse(talus_floor *floor, talus_corner_lists lists, uint32_t vertex,
                         uint8_t pass)
{
    star round;
    round.count = 0;
    for (uint32_t corner = lists.first[vertex]; corner != TALUS_NO_NUMBER;
         corner = lists.next[corner]) {
        if (round.count == MAX_DEGREE)
            return;
        round.corners[round.count++] = corner;
    }
    for (int i = 0; i < round.count; i++) {
        const uint32_t onto = floor->indices[talus_corner_after(round.corners[i])];
        if (!can_collapse(floor, &round, onto))
            continue;
        for (int k = 0; k < round.count; k++) {
            floor->indices[round.corners[k]] = onto;
            floor->vertices[floor->indices[talus_corner_after(round.corners[k])]].last_pass = pass;
        }
        return;
    }
}

static void drop_vanished(talus_floor *floor)
{
    size_t kept = 0;
    for (size_t i = 0; i < floor->index_count; i += 3) {
        const uint32_t *const corners = floor->indices + i;
        if (corners[0] == corners[1] || corners[1] == corners[2] || corners[2] == corners[0])
            continue;
        memmove(floor->indices + kept, corners, 3 * sizeof *corners);
        kept += 3;
    }
    floor->index_count = kept;
}

bool talus_floor_simplify(talus_floor *floor, talus_error *error)
{
    const talus_corner_lists lists = {talus_allocate(floor->vertex_count, sizeof(uint32_t), error),
                                      talus_allocate(floor->index_count, sizeof(uint32_t), error)};
    const bool allocated = lists.first && lists.next;
    size_t before = SIZE_MAX;
    for (uint8_t pass = 1; allocated && pass <= MAX_PASSES && floor->index_count < before; pass++) {
        before = floor->index_count;
        talus_corners_link(lists, floor->vertex_count, floor->indices, floor->index_count);
        for (uint32_t vertex = 0; vertex < floor->vertex_count; vertex++)
            if (!floor->vertices[vertex].on_rim && floor->vertices[vertex].last_pass != pass)
                try_collapse(floor, lists, vertex, pass);
        drop_vanished(floor);
    }
    free(lists.first);
    free(lists.next);
    return allocated;
}
