/* Linked in under the sanitizers. A driver's leaks can be told from ours by name only if the driver
 * is still loaded at exit. */
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle)
{
    (void)handle;
    return 0;
}
