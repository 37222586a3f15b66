/* Every cell of a table in text, before it is known which of them are labels. */
#ifndef TALUS_TERRAIN_IO_TABLE_CELLS_H
#define TALUS_TERRAIN_IO_TABLE_CELLS_H

#include "terrain/io/table_shape.h"

typedef struct talus_table_cells {
    size_t columns, rows; /* a line of names counts as a row */
    float *values;        /* NaN where there is no number */
    double *top, *left;   /* the first row and column again, precise enough for coordinates */
    uint32_t *lines;      /* of each row */
    bool has_names;       /* the first row is words */
    char corner[64];      /* the first cell; empty also if the first row is one cell short */
    size_t left_words;    /* cells of the first column, below the corner, that are words */
    talus_error left_word_error; /* about the first word in that column, the corner included */
} talus_table_cells;

/* Release the cells also after a failure. */
bool talus_table_cells_read(talus_loader *loader, const talus_table_shape *shape,
                            talus_table_cells *cells);
void talus_table_cells_release(talus_table_cells *cells);

#endif
