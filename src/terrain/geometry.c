#include "terrain/geometry.h"

#include "terrain/terrain.h"
#include "util/memory.h"

#include <stdlib.h>

enum { LOOKAHEAD = 64 }; /* vertices between prefetching a height and reading it */

bool talus_geometry_reserve(talus_geometry *geometry, size_t triangles, size_t vertices,
                            talus_error *error)
{
    return talus_reserve(&geometry->positions, &geometry->position_capacity, 3 * vertices,
                         sizeof *geometry->positions, error) &&
           talus_reserve(&geometry->samples, &geometry->sample_capacity, vertices,
                         sizeof *geometry->samples, error) &&
           talus_reserve(&geometry->indices, &geometry->index_capacity, 3 * triangles,
                         sizeof *geometry->indices, error);
}

bool talus_geometry_begin(talus_geometry *geometry, size_t triangles, size_t vertices,
                          talus_error *error)
{
    geometry->vertex_count = geometry->index_count = 0;
    return talus_number_map_begin(&geometry->vertices, vertices, error) &&
           talus_geometry_reserve(geometry, triangles, vertices, error);
}

void talus_geometry_add(talus_geometry *geometry, const talus_terrain *terrain,
                        const uint32_t *corners, size_t triangles)
{
    const size_t first_vertex = geometry->vertex_count;
    for (size_t i = 0; i < 3 * triangles; i++) {
        talus_number_entry *const entry = talus_number_map_find(&geometry->vertices, corners[i]);
        if (entry->key == TALUS_NO_NUMBER) {
            *entry = (talus_number_entry){corners[i], (uint32_t)geometry->vertex_count};
            geometry->samples[geometry->vertex_count++] = corners[i];
        }
        geometry->indices[geometry->index_count++] = entry->value;
    }
    talus_geometry_place(geometry, terrain, first_vertex, geometry->vertex_count);
}

void talus_geometry_place(const talus_geometry *geometry, const talus_terrain *terrain,
                          size_t begin, size_t end)
{
    for (size_t i = begin; i < end; i++) {
        if (i + LOOKAHEAD < end)
            __builtin_prefetch(&terrain->heights[geometry->samples[i + LOOKAHEAD]]);
        const uint32_t sample = geometry->samples[i], row = sample / (uint32_t)terrain->width;
        const talus_vec3 world =
            talus_grid_to_world(terrain, (talus_vec3){sample % (uint32_t)terrain->width, row,
                                                      terrain->heights[sample]});
        geometry->positions[3 * i] = (float)world.x;
        geometry->positions[3 * i + 1] = (float)world.y;
        geometry->positions[3 * i + 2] = (float)world.z;
    }
}

talus_arrays talus_geometry_arrays(const talus_geometry *geometry)
{
    return (talus_arrays){geometry->vertex_count, geometry->index_count / 3, geometry->positions,
                          geometry->samples, geometry->indices};
}

void talus_geometry_release(talus_geometry *geometry)
{
    free(geometry->vertices.entries);
    free(geometry->positions);
    free(geometry->samples);
    free(geometry->indices);
    *geometry = (talus_geometry){0};
}
