/* Words as `save` writes them, and as they are read after a script's `version` line. To the syntax
 * of words.h, version 1 adds:
 * - A command may have any number of words.
 * - A leading ./ stands for the script's folder.
 * - Outside quotes, \n and \r are those line ends. */
#ifndef TALUS_GAME_SAVED_WORDS_H
#define TALUS_GAME_SAVED_WORDS_H

#include "game/words.h"

#include <stdio.h>

enum { SAVED_VERSION = 1 };

/* Each ends with a slash, or is empty for the working folder. */
typedef struct script_folders {
    char *present;
    char *original; /* where it was saved, for inputs that did not move with it; may be NULL */
} script_folders;

/* As words_read. `*list` ends with NULL, and is to be given to free(). It is NULL for no words. */
bool saved_words_read(const char ***list, const char **text, const script_folders *folders,
                      talus_error *error);

/* The folder part of a path, as above, once a link is followed. To be given to free(). */
char *saved_folder_of(const char *path);

/* The path from the root, through no linked folder. A file keeps its own name, which says what is
 * in it and what belongs with it. To be given to free(). */
char *saved_absolute_path(const char *path);

/* These write a space and then one word, quoted so that it reads back as it is. */
void saved_write_word(FILE *out, const char *word);

/* `path` and `folder` are absolute. It is written as the way there from the folder. */
void saved_write_path(FILE *out, const char *path, const char *folder);

typedef struct number_text {
    char text[32];
} number_text;

/* With as many digits as it takes to read back the same number. */
number_text saved_number(double number);

#endif
