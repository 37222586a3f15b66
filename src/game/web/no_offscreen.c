/* For a web page, which is never headless. */
#include "game/offscreen.h"

#include "util/error.h"

offscreen *offscreen_open(talus_error *error)
{
    offscreen_make_current(NULL, error);
    return NULL;
}

bool offscreen_make_current(offscreen *off, talus_error *error)
{
    (void)off;
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED, "a page draws only in its window");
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
