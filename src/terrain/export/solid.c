#include "terrain/export/solid.h"

#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How many samples along the rim a sample lies, counter-clockwise from the north-west corner, or
 * -1 if it is not on the rim. */
static int place_on_rim(const talus_terrain *terrain, uint32_t sample)
{
    const int east = terrain->width - 1, south = terrain->height - 1;
    const int column = (int)sample % terrain->width, row = (int)sample / terrain->width;
    if (column == 0 || row == south)
        return column + row;
    if (column == east || row == 0)
        return 2 * (east + south) - column - row;
    return -1;
}

/* Lists the mesh's vertices on the rim, in order, and gives their count. */
static size_t trace_rim(const talus_export_desc *desc, uint32_t *rim, size_t length)
{
    memset(rim, 0xff, length * sizeof *rim);
    for (size_t vertex = 0; vertex < desc->arrays.vertex_count; vertex++) {
        const int place = place_on_rim(desc->terrain, desc->arrays.samples[vertex]);
        if (place >= 0)
            rim[place] = (uint32_t)vertex;
    }
    size_t count = 0;
    for (size_t place = 0; place < length; place++)
        if (rim[place] != TALUS_NO_NUMBER)
            rim[count++] = rim[place];
    return count;
}

static void add_vertex(talus_geometry *solid, float x, float y, float z)
{
    memcpy(solid->positions + 3 * solid->vertex_count, (float[]){x, y, z}, 3 * sizeof x);
    solid->samples[solid->vertex_count++] = TALUS_NO_NUMBER;
}

static void add_triangle(talus_geometry *solid, uint32_t a, uint32_t b, uint32_t c)
{
    memcpy(solid->indices + solid->index_count, (uint32_t[]){a, b, c}, 3 * sizeof a);
    solid->index_count += 3;
}

static void close_up(talus_geometry *solid, const talus_export_desc *desc, const uint32_t *rim,
                     uint32_t count)
{
    const talus_arrays *const top = &desc->arrays;
    solid->vertex_count = top->vertex_count;
    solid->index_count = 3 * top->triangle_count;
    memcpy(solid->positions, top->positions, 3 * top->vertex_count * sizeof *top->positions);
    memcpy(solid->samples, top->samples, top->vertex_count * sizeof *top->samples);
    memcpy(solid->indices, top->indices, solid->index_count * sizeof *top->indices);

    /* However thin the base, the floor must not round up onto the lowest vertex. */
    const double lowest = desc->terrain->min * desc->terrain->exaggeration;
    const float floor = fminf((float)(lowest - desc->base), nextafterf((float)lowest, -INFINITY));
    const uint32_t hub = (uint32_t)solid->vertex_count, feet = hub + 1;
    add_vertex(solid, 0, 0, floor);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = (i + 1) % count;
        const float *const above = top->positions + 3 * (size_t)rim[i];
        add_vertex(solid, above[0], above[1], floor);
        add_triangle(solid, rim[i], feet + i, feet + next);
        add_triangle(solid, rim[i], feet + next, rim[next]);
        add_triangle(solid, hub, feet + next, feet + i);
    }
}

bool talus_solid_build(talus_geometry *solid, const talus_export_desc *desc, talus_error *error)
{
    const size_t length = 2 * (size_t)(desc->terrain->width + desc->terrain->height - 2);
    uint32_t *const rim = talus_allocate(length, sizeof *rim, error);
    if (!rim)
        return false;
    const size_t count = trace_rim(desc, rim, length);
    const talus_arrays *const top = &desc->arrays;
    /* Euler's formula, for a disc with its whole boundary on the rim. */
    const bool built =
        top->triangle_count + count + 2 == 2 * top->vertex_count
            ? talus_geometry_begin(solid, top->triangle_count + 3 * count,
                                   top->vertex_count + count + 1, error)
            : talus_fail(error, TALUS_ERROR_ARGUMENT, "a solid needs a mesh of the whole terrain");
    if (built)
        close_up(solid, desc, rim, (uint32_t)count);
    free(rim);
    return built;
}
