/* An OpenGL 3.3 context with no window to be seen: through EGL, which needs no display, or else
 * of a hidden window. */
#ifndef TALUS_GAME_OFFSCREEN_H
#define TALUS_GAME_OFFSCREEN_H

#include "graphics/graphics.h"

typedef struct offscreen offscreen;

/* Returns at once. The driver may be starting on another thread. */
offscreen *offscreen_open(talus_error *error);

/* Waits for the driver, and gives the context to this thread. */
bool offscreen_make_current(offscreen *off, talus_error *error);

void offscreen_close(offscreen *off);
gl_function offscreen_loader(const char *name);

#endif
