/* The files of a load as a talus_height_source. */
#ifndef TALUS_TERRAIN_IO_PAGED_MOSAIC_H
#define TALUS_TERRAIN_IO_PAGED_MOSAIC_H

#include "talus/paged.h"
#include "terrain/io/mosaic_layout.h"

/* Takes over the tiles and their layout, and leaves both empty but safe to release. It uses about
 * `memory` bytes. The source has no name and no cells yet. */
bool talus_paged_mosaic_open(talus_height_source *source, talus_tiles *tiles,
                             talus_mosaic_layout *layout, const talus_loader *loader,
                             uint64_t memory);

#endif
