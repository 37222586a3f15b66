/* One terrain from all the files that a load names, or from a part of them. */
#ifndef TALUS_TERRAIN_IO_MOSAIC_H
#define TALUS_TERRAIN_IO_MOSAIC_H

#include "terrain/io/tiles.h"

/* Leaves the loader as a reader does. `read` is called for each file. */
bool talus_mosaic_read(talus_loader *loader, talus_reader *read);

#endif
