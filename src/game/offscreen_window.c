/* For a system without EGL: the context of a hidden window. */
#include "game/offscreen.h"

#include "game/window.h"
#include "util/memory.h"

#include <stdlib.h>

struct offscreen {
    window *hidden;
};

offscreen *offscreen_open(talus_error *error)
{
    offscreen *const off = talus_allocate(1, sizeof *off, error);
    if (off)
        off->hidden = window_open_hidden(error);
    if (off && off->hidden)
        return off;
    free(off);
    return NULL;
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
