/* For a system without EGL: the context of a hidden window. Only the main thread may open one, so
 * the driver starts when it is first needed. */
#include "game/offscreen.h"

#include "game/window.h"
#include "util/memory.h"

#include <stdlib.h>

struct offscreen {
    window *hidden;
};

offscreen *offscreen_open(talus_error *error)
{
    return talus_allocate(1, sizeof(offscreen), error);
}

bool offscreen_make_current(offscreen *off, talus_error *error)
{
    if (!off->hidden)
        off->hidden = window_open_hidden(error);
    return off->hidden != NULL;
}

void offscreen_close(offscreen *off)
{
    if (off)
        window_close(off->hidden);
    free(off);
}

gl_function offscreen_loader(const char *name)
{
    return window_loader(name);
}
