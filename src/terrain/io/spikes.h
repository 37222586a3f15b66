/* Lone samples that stand far above or below the ground round them. */
#ifndef TALUS_TERRAIN_IO_SPIKES_H
#define TALUS_TERRAIN_IO_SPIKES_H

#include "terrain/io/loader.h"

/* Warns of the greatest spike or pit, and returns whether there is one. The loader's terrain must
 * still hold the file's own values, so that the warning can give `nodata=`. */
bool talus_warn_of_spikes(const talus_loader *loader);

#endif
