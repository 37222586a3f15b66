/* A vertex's normal and texture coordinates, for the public arrays and for files alike. */
#ifndef TALUS_TERRAIN_VERTEX_ATTRIBUTES_H
#define TALUS_TERRAIN_VERTEX_ATTRIBUTES_H

#include "talus/load.h"

/* How far the heights fall in a unit of x and of y at a sample, from central differences; at the
 * terrain's edge, one-sided ones. */
talus_vec2 talus_vertex_fall(const talus_terrain *terrain, int column, int row);

/* The unit normal that goes with that. */
talus_vec3 talus_vertex_normal(const talus_terrain *terrain, int column, int row);

/* The drape with its edges filled in: the terrain's, if it has none or is NULL. */
talus_drape talus_drape_with_edges(const talus_drape *drape, const talus_terrain *terrain);

/* The same for a drape whose pixels are wanted. Fails if it has none, or encloses no area. */
bool talus_drape_place(talus_drape *placed, const talus_drape *drape, const talus_terrain *terrain,
                       talus_error *error);

/* For a drape that has its edges. */
static inline talus_vec2 talus_drape_texcoord(const talus_drape *drape, double x, double y)
{
    return (talus_vec2){(x - drape->west) / (drape->east - drape->west),
                        (drape->north - y) / (drape->north - drape->south)};
}

#endif
