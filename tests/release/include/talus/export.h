/* Meshes as files. */
#ifndef TALUS_EXPORT_H
#define TALUS_EXPORT_H

#include "talus/load.h"

typedef struct talus_export_desc {
    /* Its ending picks the format. .stl and .ply are binary, with z up; .obj and .glb have y up
     * and north along -z. */
    const char *path;
    const talus_terrain *terrain;
    talus_arrays arrays;
    /* Closes the mesh, which must cover the terrain, into a solid this thick below the terrain's
     * lowest point; 0: leave it open. */
    double base;
    const talus_drape *texture; /* for .glb; NULL: none */
} talus_export_desc;

/* Writes the whole file, or leaves what was there. `written`, which may be NULL, gets the number
 * of triangles. Fails with TALUS_ERROR_ARGUMENT, TALUS_ERROR_FILE, TALUS_ERROR_LIMIT or
 * TALUS_ERROR_MEMORY. */
TALUS_API bool talus_export(const talus_export_desc *desc, size_t *written, talus_error *error);

#endif
