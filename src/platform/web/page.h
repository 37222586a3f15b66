/* What the program asks of the web page that it runs in. platform/web/page.js defines these, and
 * they may be called only on the page's own thread. */
#ifndef TALUS_PLATFORM_WEB_PAGE_H
#define TALUS_PLATFORM_WEB_PAGE_H

#include "platform/system.h"

/* Marks a function that the page calls, as `_name`. */
#define TALUS_PAGE_EXPORT(name) __attribute__((used, export_name(#name))) name

/* In the order of EVENT_KINDS in platform/web/page.js. */
typedef enum talus_page_event_kind {
    TALUS_PAGE_KEY_DOWN, /* `text` is the key's code, such as KeyW, and `number` its character */
    TALUS_PAGE_KEY_REPEAT,
    TALUS_PAGE_KEY_UP,
    TALUS_PAGE_CHARACTER,   /* `number` */
    TALUS_PAGE_BUTTON_DOWN, /* `number`: 0 is the left, 1 the middle and 2 the right */
    TALUS_PAGE_BUTTON_UP,
    TALUS_PAGE_MOTION,
    TALUS_PAGE_CAPTURED_MOTION, /* x and y are how far it has moved */
    TALUS_PAGE_LEAVE,
    TALUS_PAGE_WHEEL,
    TALUS_PAGE_TOUCH, /* the finger `number` is at x and y */
    TALUS_PAGE_LIFT,
    TALUS_PAGE_BLUR,
    TALUS_PAGE_FILE /* `text` is the path of one that was dropped or chosen */
} talus_page_event_kind;

typedef struct talus_page_event {
    double x, y; /* in pixels from the top left corner */
    double notches;
    talus_page_event_kind kind;
    int number;
    int modifiers; /* bits, from the lowest: Shift, Ctrl, Alt and Meta */
    char text[1024];
} talus_page_event;

typedef struct talus_page_state {
    int width, height; /* of the canvas, in pixels */
    float scale;       /* pixels per point */
    int pointer_captured;
} talus_page_state;

/* False when there are no more. */
bool talus_page_next_event(talus_page_event *event, size_t text_size);

/* Also fits the canvas to the window. */
void talus_page_describe(talus_page_state *state);

/* Makes the page's WebGL 2 context current. Call it again when a lost context is restored. */
void talus_page_take_context(void);
talus_function talus_page_gl_function(const char *name);

void talus_page_set_title(const char *title);
void talus_page_capture_pointer(bool captured);

/* Whether keys are text now, and so may come from an input method or a keyboard on the screen. */
void talus_page_set_typing(bool typing);

/* What was last pasted, to be given to free(). */
char *talus_page_clipboard(void);

#endif
