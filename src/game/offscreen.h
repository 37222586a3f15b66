/* An OpenGL 3.3 context with no window or display, through EGL. */
#ifndef TALUS_GAME_OFFSCREEN_H
#define TALUS_GAME_OFFSCREEN_H

#include "graphics/graphics.h"

typedef struct offscreen offscreen;

offscreen *offscreen_open(talus_error *error);
void offscreen_close(offscreen *context);
gl_function offscreen_loader(const char *name);

#endif
