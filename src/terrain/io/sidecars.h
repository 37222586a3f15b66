/* The files that may come with an ASCII grid. */
#ifndef TALUS_TERRAIN_IO_SIDECARS_H
#define TALUS_TERRAIN_IO_SIDECARS_H

#include "talus/base.h"

enum { TALUS_LARGEST_SIDECAR = 1 << 20 };

typedef enum talus_sidecar {
    TALUS_SIDECAR_PRJ,     /* its CRS */
    TALUS_SIDECAR_AUX_XML, /* GDAL's record of its scale, offset and unit */
    TALUS_SIDECARS
} talus_sidecar;

typedef struct talus_sidecars {
    char *text[TALUS_SIDECARS]; /* NULL for one that is not there */
} talus_sidecars;

/* The name that a sidecar of the grid at `path` has, apart from letter case. A .gz does not count.
 */
void talus_sidecar_path(const char *path, talus_sidecar kind, char *sidecar, size_t size);

/* Reads those that lie beside the file. Release them also after a failure. */
bool talus_sidecars_read(talus_sidecars *sidecars, const char *path, talus_error *error);
void talus_sidecars_release(talus_sidecars *sidecars);

#endif
