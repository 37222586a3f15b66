/* Meshes for use elsewhere: the rest of their vertex attributes, and files. */
#ifndef TALUS_EXPORT_H
#define TALUS_EXPORT_H

#include "talus/load.h"

/* Fills `normals` with x, y and z for each vertex: talus_terrain_smooth_normal at its sample, so
 * that a coarse mesh keeps the shading of the full heights. Fails with TALUS_ERROR_ARGUMENT if a
 * vertex is no sample of this terrain. */
TALUS_API bool talus_arrays_normals(const talus_arrays *arrays, const talus_terrain *terrain,
                                    float *normals, talus_error *error);

/* Fills `texcoords` with u and v for each vertex. They run from 0 at the left and top edges of the
 * drape's image to 1 at the right and bottom, as in glTF. With a NULL drape those are the terrain's
 * edges. Fails with TALUS_ERROR_ARGUMENT. */
TALUS_API bool talus_arrays_texcoords(const talus_arrays *arrays, const talus_terrain *terrain,
                                      const talus_drape *drape, float *texcoords,
                                      talus_error *error);

typedef struct talus_export_desc {
    /* Its ending picks the format. .stl and .ply are binary, with z up; .obj and .glb have y up
     * and north along -z. */
    const char *path;
    const talus_terrain *terrain;
    talus_arrays arrays;
    /* Closes the mesh into a solid this thick below the terrain's lowest point, with walls along
     * its edge and the rims of any holes; 0: leave it open. */
    double base;
    const talus_drape *texture; /* for .glb; NULL: none */
} talus_export_desc;

/* Whether the path's ending is that of a format, to be asked before the work of meshing. Fails with
 * TALUS_ERROR_ARGUMENT, listing the formats. */
TALUS_API bool talus_export_check_path(const char *path, talus_error *error);

/* Writes the whole file, or leaves what was there. It follows a symbolic link, and a replaced file
 * keeps its mode. `written`, which may be NULL, gets the number of triangles. Fails with
 * TALUS_ERROR_ARGUMENT, TALUS_ERROR_LIMIT, TALUS_ERROR_MEMORY or TALUS_ERROR_FILE, which includes a
 * file that is read-only or among talus_terrain_sources. */
TALUS_API bool talus_export(const talus_export_desc *desc, size_t *written, talus_error *error);

#endif
