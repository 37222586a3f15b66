/* The window subsystem: a window with an OpenGL 3.3 context, through GLFW. */
#ifndef TALUS_GAME_WINDOW_H
#define TALUS_GAME_WINDOW_H

#include "graphics/graphics.h"
#include "input/input.h"

typedef struct window window;

typedef struct window_state {
    int width, height; /* in pixels; 0 while it is minimised */
    float scale;       /* pixels per point */
    double frame_ms;   /* how far apart to start frames, where a swap will not wait; or 0 */
    bool closing;
    const char *const *dropped; /* files dropped on it, until the next poll */
    int dropped_count;
} window_state;

/* The size is in points, which the monitor's scale multiplies, unless `in_pixels`. Its events go to
 * `in`. */
window *window_open(int width, int height, bool in_pixels, input *in, talus_error *error);

/* Only for its OpenGL context. */
window *window_open_hidden(talus_error *error);

void window_close(window *win);
gl_function window_loader(const char *name);

window_state window_poll(window *win);
void window_swap(window *win);
void window_set_title(window *win, const char *title);
void window_capture_pointer(window *win, bool captured);
bool window_has_pointer(const window *win);

/* A web page does not: it could not be opened again with what it held. */
bool window_closes_on_escape(void);

/* Good until the next call. */
const char *window_clipboard(window *win);

#endif
