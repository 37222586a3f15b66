/* Points in text, from a header's names to columns to points. */
#ifndef TALUS_TERRAIN_IO_TEXT_POINTS_H
#define TALUS_TERRAIN_IO_TEXT_POINTS_H

#include "terrain/io/point_terrain.h"
#include "terrain/io/text.h"

typedef struct talus_text_columns {
    char separator;
    int count;
    int of[TALUS_AXES]; /* the field that holds each, or -1 */
    bool named;         /* by a header */
    talus_point_labels labels;
} talus_text_columns;

/* The axis that a column's name stands for, or TALUS_AXES. Adds what else it says to `labels`. */
talus_axis talus_axis_of_name(talus_field name, talus_point_labels *labels);

/* Reads a line as a header. Returns whether it names at least x and y. Blanks may both separate
 * names and stand within them, so it helps to give the number of fields in a row; else give 0. */
bool talus_text_columns_from_header(talus_text_columns *columns, const char *line, char separator,
                                    int row_length);

/* Likewise, with whichever separator names the most. */
bool talus_text_columns_from_any_header(talus_text_columns *columns, const char *line,
                                        int row_length);

/* Takes the units from a line such as ",ft,ft,m" under the header. Returns whether it was one. */
bool talus_text_columns_take_units(talus_text_columns *columns, const char *line);

/* Reads every point. Release the file also after a failure. */
bool talus_text_read_points(talus_loader *loader, talus_point_file *file);

#endif
