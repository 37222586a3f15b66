/* Text files of numbers, from lines to fields to values. */
#ifndef TALUS_TERRAIN_IO_TEXT_H
#define TALUS_TERRAIN_IO_TEXT_H

#include "terrain/io/loader.h"

enum { TALUS_MAX_FIELDS = 256 };

/* In the order in which they are tried. A separator of ' ' stands for any run of blanks. */
#define TALUS_SEPARATORS ";,|\t "

/* Goes through a file a line at a time, leaving out the empty ones. */
typedef struct talus_lines {
    const talus_loader *loader;
    char *buffer, *next, *end;
    size_t capacity, unread;
    size_t number;   /* of the last line given, from 1 */
    bool after_cr;   /* so that the LF of a CRLF does not count again */
    bool unfinished; /* the last line given had no line end */
    bool failed;
    bool split_long;    /* set it to be given a line past the limit in parts, cut at blanks */
    bool may_be_padded; /* set it to ignore zeros at the end, where a count shows what is missing */
    bool continues;     /* the next line given is another part of the last */
} talus_lines;

/* Starts at the top of the file. Close it also after a failure. */
bool talus_lines_open(talus_lines *lines, const talus_loader *loader);
void talus_lines_close(talus_lines *lines);

/* The next line, which lasts until the next call. NULL at the end, or if `failed` is set. */
const char *talus_lines_next(talus_lines *lines);

/* Fails with the number and the start of the last line given, and what is wrong with it. */
bool talus_lines_refuse(const talus_lines *lines, const char *line, const char *fault,
                        talus_error *error);

/* Whether it is a comment, or holds only separators. */
bool talus_line_is_comment(const char *line);

typedef struct talus_field {
    const char *text;
    size_t length;
} talus_field;

typedef struct talus_fields {
    int count;
    talus_field at[TALUS_MAX_FIELDS];
} talus_fields;

/* Takes the field at `*at`, trimmed of blanks and quotes, and moves on. False after the last. */
bool talus_field_next(const char **at, char separator, talus_field *field);

/* Takes the first TALUS_MAX_FIELDS of a line. */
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

/* Ignores case. */
bool talus_field_is(talus_field field, const char *word);

/* Whether it labels a row or a column of sums. */
bool talus_field_is_total(talus_field field);

/* A file's decimal mark, which must be the same throughout. */
typedef struct talus_marks {
    char mark;               /* once one has been seen */
    bool some_unmarked;      /* a number had no decimal mark */
    bool some_not_thousands; /* a mark was not followed by three digits */
    bool some_large;         /* a number, times a thousand, is past any ground, even in feet */
} talus_marks;

/* Returns what is wrong with the number's mark, or NULL. */
static inline const char *talus_marks_track(talus_marks *marks, talus_number number)
{
    marks->some_unmarked |= !number.mark;
    marks->some_not_thousands |= number.mark && number.decimals != 3;
    marks->some_large |= number.value > 30 || number.value < -37;
    if (!marks->mark)
        marks->mark = number.mark;
    return number.mark && number.mark != marks->mark
               ? "both '.' and ',' are used in numbers; leave out thousands separators"
               : NULL;
}

/* Warns if the marks may all have been thousands separators. */
void talus_marks_check(const talus_marks *marks, const talus_loader *loader);

/* Reads a cell of a grid: a number, or NaN for a missing one. Returns what is wrong, or NULL. */
const char *talus_field_height(talus_field field, talus_marks *marks, float *height);

/* Whether a field that is no number would be one but for its thousands separators. */
bool talus_field_is_grouped(talus_field field);

#endif
