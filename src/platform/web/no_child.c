/* platform/child.h in a web page, which can run no other program. */
#include "platform/child.h"

#include <errno.h>

const char *talus_child_output_path(FILE *output, char path[TALUS_CHILD_PATH_BYTES])
{
    (void)output;
    path[0] = '\0';
    return path;
}

talus_child *talus_child_start(const char *const *arguments, FILE *output)
{
    (void)arguments;
    (void)output;
    errno = ENOSYS;
    return NULL;
}

bool talus_child_write(talus_child *child, const void *bytes, size_t size, size_t *taken)
{
    (void)child;
    (void)bytes;
    (void)size;
    *taken = 0;
    return false;
}

bool talus_child_wait(talus_child *child, int *status)
{
    (void)child;
    *status = 1;
    return true;
}

void talus_child_errors(const talus_child *child, char *text, size_t size)
{
    (void)child;
    snprintf(text, size, "%s", "");
}

void talus_child_destroy(talus_child *child)
{
    (void)child;
}
