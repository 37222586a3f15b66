/* A first look at a text file of numbers: what it holds, and where its rows begin. */
#ifndef TALUS_TERRAIN_IO_TABLE_SHAPE_H
#define TALUS_TERRAIN_IO_TABLE_SHAPE_H

#include "terrain/io/text.h"

typedef struct talus_table_shape {
    talus_layout layout; /* points or grid */
    char separator;
    size_t first_line;  /* of numbers, or 0 if there is none */
    size_t header_line; /* the line of names above that, or 0 */
    size_t feet_line;   /* a title or comment that speaks of feet, or 0 */
} talus_table_shape;

/* Fails if the layout is ambiguous, and `layout=` does not settle it. */
bool talus_table_shape_find(talus_loader *loader, talus_table_shape *shape);

#endif
