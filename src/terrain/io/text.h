/* Text files of points, from lines to fields to columns. */
#ifndef TALUS_TERRAIN_IO_TEXT_H
#define TALUS_TERRAIN_IO_TEXT_H

#include "math/points.h"
#include "terrain/io/loader.h"

enum { TALUS_MAX_FIELDS = 256 };

/* Goes through a file a line at a time, leaving out the empty ones. */
typedef struct talus_lines {
    const talus_loader *loader;
    char *buffer, *next, *end;
    size_t unread;
    size_t number;   /* of the last line given, from 1 */
    bool after_cr;   /* so that the LF of a CRLF does not count again */
    bool unfinished; /* the last line given had no line end */
    bool failed;
} talus_lines;

/* Starts at the top of the file. Close it also after a failure. */
bool talus_lines_open(talus_lines *lines, const talus_loader *loader);
void talus_lines_close(talus_lines *lines);

/* The next line, which lasts until the next call. NULL at the end, or if `failed` is set. */
const char *talus_lines_next(talus_lines *lines);

typedef struct talus_field {
    const char *text;
    size_t length;
} talus_field;

typedef struct talus_fields {
    int count;
    talus_field at[TALUS_MAX_FIELDS];
} talus_fields;

/* Splits a line, and trims its fields of blanks and quotes. A separator of ' ' stands for any run
 * of blanks. */
void talus_fields_split(talus_fields *fields, const char *line, char separator);

typedef struct talus_number {
    double value;
    char mark;    /* '.', ',', or 0 if it has no decimal mark */
    int decimals; /* digits after the mark */
} talus_number;

/* Whether the whole field is a number, whatever the locale. */
bool talus_field_number(talus_field field, talus_number *number);

/* Whether it is empty or holds one of the usual words for a missing value. */
bool talus_field_is_missing(talus_field field);

typedef enum talus_axis { TALUS_AXIS_X, TALUS_AXIS_Y, TALUS_AXIS_Z, TALUS_AXES } talus_axis;

typedef struct talus_text_columns {
    char separator;
    int count;
    int of[TALUS_AXES]; /* the field that holds each, or -1 */
    bool named;         /* by a header */
    bool is_depth;      /* the z column is named so */
    talus_units units;  /* what the names of x and y imply */
} talus_text_columns;

/* Reads a line as a header. Returns whether it names at least x and y. */
bool talus_text_columns_from_header(talus_text_columns *columns, const char *line, char separator);

/* Reads every point. A point with no height has a z of NaN. */
bool talus_text_read_points(talus_loader *loader, talus_points *points,
                            talus_text_columns *columns);

#endif
