/* For a web page, which is never headless. */
#include "game/offscreen.h"

#include "util/error.h"

offscreen *offscreen_open(talus_error *error)
{
    talus_error_set(error, TALUS_ERROR_UNSUPPORTED, "a page draws only in its window");
    return NULL;
}

void offscreen_close(offscreen *off)
{
    (void)off;
}

gl_function offscreen_loader(const char *name)
{
    (void)name;
    return NULL;
}
