/* One terrain from all the files that a load names, or from a part of them. */
#ifndef TALUS_TERRAIN_IO_MOSAIC_H
#define TALUS_TERRAIN_IO_MOSAIC_H

#include "terrain/io/mosaic_layout.h"

/* Leaves the loader as a reader does. `read` is called for each file. */
bool talus_mosaic_read(talus_loader *loader, talus_reader *read);

/* The second half of that, for tiles that have been chosen. */
bool talus_mosaic_read_tiles(talus_loader *loader, const talus_tiles *tiles, talus_reader *read);

/* Gives the loader's terrain, which has the layout's size, its cells and georeference. */
bool talus_mosaic_georeference(talus_loader *loader, const talus_mosaic_layout *layout,
                               const talus_raster_header *first);

#endif
