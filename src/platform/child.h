/* Another program, run with no shell and fed through its standard input. Each system has one source
 * file that defines these. No call waits for longer than a moment, so the caller can give up. */
#ifndef TALUS_PLATFORM_CHILD_H
#define TALUS_PLATFORM_CHILD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

enum { TALUS_CHILD_PATH_BYTES = 1024 };

typedef struct talus_child talus_child;

/* Fills in and returns the path by which a child can open its `output`, to seek in it or read it
 * back. That is a file from talus_stream_open_unnamed. */
const char *talus_child_output_path(FILE *output, char path[TALUS_CHILD_PATH_BYTES]);

/* `arguments` ends with NULL, and the first is looked up on the PATH. What it writes under the
 * path above is in `output` once it has ended. Failure leaves the cause in errno, which is ENOENT
 * if there is no such program. */
talus_child *talus_child_start(const char *const *arguments, FILE *output);

/* Gives it as many bytes as it takes, which may be none. False if it has stopped reading. */
bool talus_child_write(talus_child *child, const void *bytes, size_t size, size_t *taken);

/* Closes its input, and says whether it has ended. If so, `*status` is its exit status, or minus
 * the number of the signal that killed it. */
bool talus_child_wait(talus_child *child, int *status);

/* The start of what it has written to its standard error. */
void talus_child_errors(const talus_child *child, char *text, size_t size);

/* Kills it, unless it has ended. Accepts NULL. */
void talus_child_destroy(talus_child *child);

#endif
