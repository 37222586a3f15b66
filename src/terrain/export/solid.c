#include "terrain/export/solid.h"

#include "terrain/terrain.h"
#include "util/error.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* How many samples along the boundary a sample lies, counter-clockwise from the north-west corner,
 * or -1 if it is not on the boundary. */
static int boundary_index(const talus_terrain *terrain, uint32_t sample)
{
    const int east = terrain->width - 1, south = terrain->height - 1;
    const int column = (int)sample % terrain->width, row = (int)sample / terrain->width;
    if (column == 0 || row == south)
        return column + row;
    if (column == east || row == 0)
        return 2 * (east + south) - column - row;
    return -1;
}

/* Lists the mesh's vertices on the boundary, in order, and gives their count. */
static size_t trace_boundary(const talus_export_desc *desc, uint32_t *boundary, size_t length)
{
    memset(boundary, 0xff, length * sizeof *boundary);
    for (size_t vertex = 0; vertex < desc->arrays.vertex_count; vertex++) {
        const int index = boundary_index(desc->terrain, desc->arrays.samples[vertex]);
        if (index >= 0)
            boundary[index] = (uint32_t)vertex;
    }
    size_t count = 0;
    for (size_t index = 0; index < length; index++)
        if (boundary[index] != TALUS_NO_NUMBER)
            boundary[count++] = boundary[index];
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

static void add_walls_and_floor(talus_geometry *solid, const talus_export_desc *desc,
                                const uint32_t *boundary, uint32_t count)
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
    const uint32_t centre = (uint32_t)solid->vertex_count, floor_ring = centre + 1;
    add_vertex(solid, 0, 0, floor);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t next = (i + 1) % count;
        const float *const above = top->positions + 3 * (size_t)boundary[i];
        add_vertex(solid, above[0], above[1], floor);
        add_triangle(solid, boundary[i], floor_ring + i, floor_ring + next);
        add_triangle(solid, boundary[i], floor_ring + next, boundary[next]);
        add_triangle(solid, centre, floor_ring + next, floor_ring + i);
    }
}

bool talus_solid_build(talus_geometry *solid, const talus_export_desc *desc, talus_error *error)
{
    const size_t length = 2 * (size_t)(desc->terrain->width + desc->terrain->height - 2);
    uint32_t *const boundary = talus_allocate(length, sizeof *boundary, error);
    if (!boundary)
        return false;
    const size_t count = trace_boundary(desc, boundary, length);
    const talus_arrays *const top = &desc->arrays;
    /* Euler's formula, for a disc whose whole boundary is the terrain's. */
    const bool built =
        top->triangle_count + count + 2 == 2 * top->vertex_count
            ? talus_geometry_begin(solid, top->triangle_count + 3 * count,
                                   top->vertex_count + count + 1, error)
            : talus_fail(error, TALUS_ERROR_ARGUMENT, "a solid needs a mesh of the whole terrain");
    if (built)
        add_walls_and_floor(solid, desc, boundary, (uint32_t)count);
    free(boundary);
    return built;
}
