/* Files that Talus does not read, but can name. */
#ifndef TALUS_TERRAIN_IO_FOREIGN_H
#define TALUS_TERRAIN_IO_FOREIGN_H

#include "terrain/io/loader.h"

/* For a file that a reader has refused. If its content is of a kind that Talus does not read, this
 * replaces the error with one that says what it is, and how to convert it. */
void talus_explain_foreign(const talus_loader *loader);

#endif
