/* What a compiler takes from the released declarations, as one list of numbers. */
#ifndef TALUS_TESTS_RELEASE_DECLARATIONS_H
#define TALUS_TESTS_RELEASE_DECLARATIONS_H

typedef struct named_value {
    const char *name; /* NULL at the end of the list */
    double value;
} named_value;

/* declarations.c, compiled against each set of headers. */
extern const named_value FROZEN_DECLARATIONS[], CURRENT_DECLARATIONS[];

#endif
