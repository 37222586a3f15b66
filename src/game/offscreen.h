/* An OpenGL 3.3 context with no window to be seen: through EGL, which needs no display, or else
 * of a hidden window. */
#ifndef TALUS_GAME_OFFSCREEN_H
#define TALUS_GAME_OFFSCREEN_H

#include "graphics/graphics.h"

typedef struct offscreen offscreen;

/* Makes the context current on this thread. */
offscreen *offscreen_open(talus_error *error);

void offscreen_close(offscreen *off);
gl_function offscreen_loader(const char *name);

#endif
