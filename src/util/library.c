#include "talus/util/library.h"

#include "talus/util/error.h"

#include <dlfcn.h>
#include <string.h>

void *talus_library_open(const char *name, talus_error *error)
{
    void *const library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        talus_error_set(error, TALUS_ERROR_UNSUPPORTED, "%s", dlerror());
    return library;
}

talus_function talus_library_function(void *library, const char *name)
{
    /* ISO C has no cast from a pointer to data to a pointer to a function. */
    void *const address = dlsym(library, name);
    talus_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}
