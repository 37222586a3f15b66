/* The steps of a load, for those that decide in between what to make. */
#ifndef TALUS_TERRAIN_IO_LOAD_H
#define TALUS_TERRAIN_IO_LOAD_H

#include "terrain/io/loader.h"

/* For a loader that has its `desc` and `error`. End the load also after a failure. */
bool talus_load_begin(talus_loader *loader, const talus_load_options *options);

/* The talus_reader for any format. */
bool talus_load_read_file(talus_loader *loader);

/* Turns the values that were read into a finished terrain. */
bool talus_load_complete(talus_loader *loader);

/* Two parts of that, which read no heights: cell=, and then what follows from the terrain's range.
 */
void talus_load_take_cells(const talus_loader *loader);
void talus_load_review_relief(const talus_loader *loader);

/* Returns the loader's terrain. After a failure it destroys that, and names the file in the error.
 */
talus_terrain *talus_load_end(talus_loader *loader, bool succeeded);

#endif
