/* The window as a web page's canvas. */
#include "game/window.h"

#include "input/touch.h"
#include "platform/web/page.h"
#include "util/memory.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

struct window {
    input *in;
    touches fingers;
    bool pointer_captured, hovered;
    char **dropped;
    size_t dropped_count, dropped_capacity;
    char *clipboard;
};

/* Both the page and GLFW name a key by its place on a US keyboard. */
static int key_of(const char *code)
{
    static const struct {
        const char *code;
        int key;
    } KEYS[] = {{"Space", GLFW_KEY_SPACE},
                {"Backquote", GLFW_KEY_GRAVE_ACCENT},
                {"Escape", GLFW_KEY_ESCAPE},
                {"Enter", GLFW_KEY_ENTER},
                {"Tab", GLFW_KEY_TAB},
                {"Backspace", GLFW_KEY_BACKSPACE},
                {"Insert", GLFW_KEY_INSERT},
                {"Delete", GLFW_KEY_DELETE},
                {"ArrowRight", GLFW_KEY_RIGHT},
                {"ArrowLeft", GLFW_KEY_LEFT},
                {"ArrowDown", GLFW_KEY_DOWN},
                {"ArrowUp", GLFW_KEY_UP},
                {"PageUp", GLFW_KEY_PAGE_UP},
                {"PageDown", GLFW_KEY_PAGE_DOWN},
                {"Home", GLFW_KEY_HOME},
                {"End", GLFW_KEY_END},
                {"F12", GLFW_KEY_F12},
                {"NumpadAdd", GLFW_KEY_KP_ADD},
                {"NumpadSubtract", GLFW_KEY_KP_SUBTRACT},
                {"NumpadEnter", GLFW_KEY_KP_ENTER},
                {"ShiftLeft", GLFW_KEY_LEFT_SHIFT},
                {"ShiftRight", GLFW_KEY_RIGHT_SHIFT}};
    if (strncmp(code, "Key", 3) == 0)
        return GLFW_KEY_A + code[3] - 'A';
    if (strncmp(code, "Digit", 5) == 0)
        return GLFW_KEY_0 + code[5] - '0';
    for (size_t i = 0; i < TALUS_COUNT(KEYS); i++)
        if (strcmp(code, KEYS[i].code) == 0)
            return KEYS[i].key;
    return GLFW_KEY_UNKNOWN;
}

static void on_key(window *win, event_kind kind, const talus_page_event *event)
{
    input_push(win->in, (input_event){.kind = kind,
                                      .code = key_of(event->text),
                                      .modifiers = event->modifiers,
                                      .character = event->number});
}

static void on_button(window *win, event_kind kind, const talus_page_event *event)
{
    static const int BUTTONS[] = {GLFW_MOUSE_BUTTON_LEFT, GLFW_MOUSE_BUTTON_MIDDLE,
                                  GLFW_MOUSE_BUTTON_RIGHT};
    if ((size_t)event->number < TALUS_COUNT(BUTTONS) &&
        (!win->pointer_captured || kind == EVENT_BUTTON_UP))
        input_push(win->in, (input_event){.kind = kind,
                                          .code = BUTTONS[event->number],
                                          .modifiers = event->modifiers,
                                          .at = {event->x, event->y}});
}

static void on_file(window *win, const char *path)
{
    if (!talus_reserve((void *)&win->dropped, &win->dropped_capacity, win->dropped_count + 1,
                       sizeof *win->dropped, NULL))
        return;
    win->dropped[win->dropped_count] = strdup(path);
    win->dropped_count += win->dropped[win->dropped_count] != NULL;
}

static void on_event(window *win, const talus_page_event *event)
{
    input *const in = win->in;
    const talus_vec2 at = {event->x, event->y};
    switch (event->kind) {
    case TALUS_PAGE_KEY_DOWN:
        on_key(win, EVENT_PRESS, event);
        break;
    case TALUS_PAGE_KEY_REPEAT:
        on_key(win, EVENT_REPEAT, event);
        break;
    case TALUS_PAGE_KEY_UP:
        on_key(win, EVENT_RELEASE, event);
        break;
    case TALUS_PAGE_CHARACTER:
        input_push(in, (input_event){.kind = EVENT_TEXT, .code = event->number});
        break;
    case TALUS_PAGE_BUTTON_DOWN:
        on_button(win, EVENT_BUTTON_DOWN, event);
        break;
    case TALUS_PAGE_BUTTON_UP:
        on_button(win, EVENT_BUTTON_UP, event);
        break;
    case TALUS_PAGE_MOTION:
        win->hovered = true;
        in->pointer = at;
        input_push(in, (input_event){.kind = EVENT_MOTION, .at = at});
        break;
    case TALUS_PAGE_CAPTURED_MOTION:
        in->mouse_x += at.x;
        in->mouse_y += at.y;
        break;
    case TALUS_PAGE_LEAVE:
        win->hovered = false;
        break;
    case TALUS_PAGE_WHEEL:
        input_push(in, (input_event){.kind = EVENT_WHEEL, .at = at, .notches = event->notches});
        break;
    case TALUS_PAGE_TOUCH:
        touches_move(&win->fingers, in, event->number, at);
        break;
    case TALUS_PAGE_LIFT:
        touches_lift(&win->fingers, in, event->number);
        break;
    case TALUS_PAGE_BLUR:
        input_push(in, (input_event){.kind = EVENT_BLUR});
        break;
    case TALUS_PAGE_FILE:
        on_file(win, event->text);
        break;
    }
}

/* The page has its own size. */
window *window_open(int width, int height, bool in_pixels, input *in, talus_error *error)
{
    (void)width;
    (void)height;
    (void)in_pixels;
    window *const win = talus_allocate(1, sizeof *win, error);
    if (!win)
        return NULL;
    win->in = in;
    talus_page_take_context();
    return win;
}

static void forget_dropped(window *win)
{
    while (win->dropped_count > 0)
        free(win->dropped[--win->dropped_count]);
}

void window_close(window *win)
{
    if (!win)
        return;
    forget_dropped(win);
    free((void *)win->dropped);
    free(win->clipboard);
    free(win);
}

gl_function window_loader(const char *name)
{
    return talus_page_gl_function(name);
}

window_state window_poll(window *win)
{
    forget_dropped(win);
    talus_page_state page;
    talus_page_describe(&page);
    win->pointer_captured = page.pointer_captured;
    for (talus_page_event event; talus_page_next_event(&event, sizeof event.text);)
        on_event(win, &event);
    touches_flush(&win->fingers, win->in);
    win->in->pointing = win->hovered && !win->pointer_captured;
    win->in->scale = page.scale;
    return (window_state){page.width, page.height, page.scale,
                          .dropped = (const char *const *)win->dropped,
                          .dropped_count = (int)win->dropped_count};
}

/* The page shows a frame when the game returns to it. */
void window_swap(window *win)
{
    (void)win;
}

void window_set_title(window *win, const char *title)
{
    (void)win;
    talus_page_set_title(title);
}

void window_capture_pointer(window *win, bool captured)
{
    win->pointer_captured &= captured;
    talus_page_capture_pointer(captured);
}

bool window_has_pointer(const window *win)
{
    return win->pointer_captured;
}

bool window_closes_on_escape(void)
{
    return false;
}

const char *window_clipboard(window *win)
{
    free(win->clipboard);
    win->clipboard = talus_page_clipboard();
    return win->clipboard ? win->clipboard : "";
}
