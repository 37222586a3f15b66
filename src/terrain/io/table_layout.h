/* Whether a table of numbers with no telling header is a grid of heights or a list of points. */
#ifndef TALUS_TERRAIN_IO_TABLE_LAYOUT_H
#define TALUS_TERRAIN_IO_TABLE_LAYOUT_H

#include "math/random.h"
#include "terrain/io/loader.h"

enum { TALUS_SAMPLED_ROWS = 64, TALUS_SAMPLED_COLUMNS = 24 };

enum { TALUS_MOST_POINT_COLUMNS = 16 }; /* few lists of points have more */

/* The start of some rows, drawn at random from the whole table. Begin with zeros. */
typedef struct talus_table_sample {
    size_t rows, columns; /* of the whole table */
    talus_random random;
    double values[TALUS_SAMPLED_ROWS][TALUS_SAMPLED_COLUMNS]; /* NaN where there is none */
} talus_table_sample;

/* Counts one more row. Returns where its first values go, or NULL if it is not drawn. */
double *talus_table_sample_row(talus_table_sample *sample);

/* TALUS_LAYOUT_AUTO if it could be either. It needs three columns or more. */
talus_layout talus_table_layout(const talus_table_sample *sample);

/* Fails with an error that asks for `layout=`. */
bool talus_table_refuse_ambiguous(const talus_table_sample *sample, talus_error *error);

#endif
