/* GeoTIFF in the browser. The decoder there cannot be waited for, so the page decodes a file as it
 * arrives, and keeps the result under the file's name: see resources/web/geotiff_worker.js. */
#ifndef TALUS_TERRAIN_IO_GEOTIFF_WEB_H
#define TALUS_TERRAIN_IO_GEOTIFF_WEB_H

#include "terrain/io/loader.h"

bool talus_is_decoded_geotiff(const talus_loader *loader);
bool talus_decoded_geotiff_read(talus_loader *loader);

#endif
