#include "game/window.h"

#include "game/words.h"
#include "math/scalar.h"
#include "platform/system.h"
#include "util/error.h"
#include "util/memory.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

struct window {
    GLFWwindow *handle;
    input *in;
    bool pointer_captured, hovered;
    bool on_wayland, synchronised; /* the latter: a swap waits for the display */
    double refresh_ms;
    double pointer_x, pointer_y; /* in GLFW's screen coordinates */
    double density;              /* pixels for each of those: over 1 on Wayland and macOS */
    const char **dropped;
    int dropped_count;
};

static window *owner(GLFWwindow *handle)
{
    return glfwGetWindowUserPointer(handle);
}

/* GLFW tells only a key's unshifted character, from which a letter's capital follows. */
static int character_of(GLFWwindow *handle, int key, int scancode, int modifiers)
{
    const char *const name = key == GLFW_KEY_SPACE ? " " : glfwGetKeyName(key, scancode);
    if (!name || modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_ALT | GLFW_MOD_SUPER) ||
        glfwGetKey(handle, GLFW_KEY_RIGHT_ALT) == GLFW_PRESS)
        return 0;
    wchar_t text[2];
    talus_widen(text, TALUS_COUNT(text), name);
    const wint_t plain = (wint_t)text[0];
    const bool shift = modifiers & GLFW_MOD_SHIFT, caps_lock = modifiers & GLFW_MOD_CAPS_LOCK;
    if (towupper(plain) == plain)
        return shift ? 0 : (int)plain;
    return (int)(shift != caps_lock ? towupper(plain) : plain);
}

static void on_key(GLFWwindow *handle, int key, int scancode, int what, int modifiers)
{
    const event_kind kind = what == GLFW_PRESS    ? EVENT_PRESS
                            : what == GLFW_REPEAT ? EVENT_REPEAT
                                                  : EVENT_RELEASE;
    input_push(owner(handle)->in,
               (input_event){.kind = kind,
                             .code = key,
                             .modifiers = modifiers,
                             .character = character_of(handle, key, scancode, modifiers)});
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    input_push(owner(handle)->in, (input_event){.kind = EVENT_TEXT, .code = (int)character});
}

static talus_vec2 pointer_pixel(const window *win)
{
    return (talus_vec2){win->pointer_x * win->density, win->pointer_y * win->density};
}

static void on_button(GLFWwindow *handle, int button, int what, int modifiers)
{
    const window *const win = owner(handle);
    if (!win->pointer_captured || what == GLFW_RELEASE)
        input_push(win->in,
                   (input_event){.kind = what == GLFW_PRESS ? EVENT_BUTTON_DOWN : EVENT_BUTTON_UP,
                                 .code = button,
                                 .modifiers = modifiers,
                                 .at = pointer_pixel(win)});
}

static void on_scroll(GLFWwindow *handle, double across, double up)
{
    (void)across;
    const window *const win = owner(handle);
    input_push(win->in,
               (input_event){.kind = EVENT_WHEEL, .at = pointer_pixel(win), .notches = up});
}

static void on_enter(GLFWwindow *handle, int entered)
{
    owner(handle)->hovered = entered;
}

static void on_focus(GLFWwindow *handle, int focused)
{
    if (!focused)
        input_push(owner(handle)->in, (input_event){.kind = EVENT_BLUR});
}

static void on_motion(GLFWwindow *handle, double x, double y)
{
    window *const win = owner(handle);
    if (win->pointer_captured) {
        win->in->mouse_x += x - win->pointer_x;
        win->in->mouse_y += y - win->pointer_y;
    }
    win->pointer_x = x;
    win->pointer_y = y;
    if (!win->pointer_captured)
        input_push(win->in, (input_event){.kind = EVENT_MOTION, .at = pointer_pixel(win)});
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    window *const win = owner(handle);
    free((void *)win->dropped);
    win->dropped = count > 0 ? words_copy(paths[0], paths + 1, count - 1, NULL) : NULL;
    win->dropped_count = count;
}

static void report(talus_error *error, const char *problem)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    talus_error_set(error, TALUS_ERROR_UNSUPPORTED, "%s (%s)", problem,
                    cause ? cause : "no reason given");
}

static GLFWwindow *create_handle(int width, int height, bool in_pixels, talus_error *error)
{
    if (!glfwInit()) {
        report(error, "there is no display for a window; --headless needs none");
        return NULL;
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
#ifdef __APPLE__ /* elsewhere it would only forbid wide lines */
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
#endif
    /* Frames are drawn off screen, with a depth buffer of their own. */
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    /* Given alpha, a Wayland compositor would show the desktop through the console. */
    glfwWindowHint(GLFW_ALPHA_BITS, 0);
    /* X11 and Windows scale the window. Wayland and macOS scale its framebuffer, by the hint that
     * GLFW 3.4 also calls GLFW_SCALE_FRAMEBUFFER. */
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, !in_pixels);
    glfwWindowHint(GLFW_COCOA_RETINA_FRAMEBUFFER, !in_pixels);
#ifdef GLFW_WAYLAND_APP_ID
    glfwWindowHintString(GLFW_WAYLAND_APP_ID, "talus");
#endif
    GLFWwindow *const handle = glfwCreateWindow(width, height, "Talus", NULL, NULL);
    if (!handle)
        report(error, "cannot open a window with OpenGL 3.3");
    return handle;
}

window *window_open_hidden(talus_error *error)
{
    window *const win = talus_allocate(1, sizeof *win, error);
    if (!win)
        return NULL;
    if (glfwInit())
        glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
    win->handle = create_handle(1, 1, true, error);
    if (!win->handle) {
        window_close(win);
        return NULL;
    }
    glfwMakeContextCurrent(win->handle);
    return win;
}

static bool is_wayland(void)
{
#ifdef GLFW_PLATFORM_WAYLAND
    return glfwGetPlatform() == GLFW_PLATFORM_WAYLAND;
#else
    return strstr(glfwGetVersionString(), "Wayland") != NULL; /* 3.3 is built for one platform */
#endif
}

/* Of the fastest monitor, or 0 if none tells. */
static double refresh_ms(void)
{
    int count, hertz = 0;
    GLFWmonitor *const *const monitors = glfwGetMonitors(&count);
    for (int i = 0; i < count; i++) {
        const GLFWvidmode *const mode = glfwGetVideoMode(monitors[i]);
        hertz = talus_maxi(hertz, mode ? mode->refreshRate : 0);
    }
    return hertz > 0 ? 1000.0 / hertz : 0;
}

window *window_open(int width, int height, bool in_pixels, input *in, talus_error *error)
{
    window *const win = talus_allocate(1, sizeof *win, error);
    if (!win)
        return NULL;
    win->in = in;
    GLFWwindow *const handle = win->handle = create_handle(width, height, in_pixels, error);
    if (!handle) {
        window_close(win);
        return NULL;
    }
    glfwSetWindowUserPointer(handle, win);
    glfwSetKeyCallback(handle, on_key);
    glfwSetCharCallback(handle, on_character);
    glfwSetMouseButtonCallback(handle, on_button);
    glfwSetScrollCallback(handle, on_scroll);
    glfwSetWindowFocusCallback(handle, on_focus);
    glfwSetCursorPosCallback(handle, on_motion);
    glfwSetCursorEnterCallback(handle, on_enter);
    glfwSetDropCallback(handle, on_drop);
    glfwSetInputMode(handle, GLFW_LOCK_KEY_MODS, GLFW_TRUE);
    /* It applies while the pointer is captured: the view turns with no acceleration. */
    if (glfwRawMouseMotionSupported())
        glfwSetInputMode(handle, GLFW_RAW_MOUSE_MOTION, GLFW_TRUE);
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(0);
    glfwGetCursorPos(handle, &win->pointer_x, &win->pointer_y);
    win->density = 1;
    win->on_wayland = is_wayland();
    win->refresh_ms = refresh_ms();
    return win;
}

void window_close(window *win)
{
    if (!win)
        return;
    glfwTerminate();
    free((void *)win->dropped);
    free(win);
}

gl_function window_loader(const char *name)
{
    return glfwGetProcAddress(name);
}

/* A swap that waits for the display would stall scripts and the network in a hidden window: for
 * good on Wayland, where GLFW cannot tell that it is hidden, and for a second a frame under
 * XWayland. The clock paces those frames instead. A compositor shows only whole ones anyway. */
static void choose_swap_interval(window *win)
{
    const bool synchronised = !win->on_wayland && glfwGetWindowAttrib(win->handle, GLFW_FOCUSED);
    if (synchronised != win->synchronised)
        glfwSwapInterval(synchronised);
    win->synchronised = synchronised;
}

static void follow_pointer(window *win, const window_state *state)
{
    int width;
    glfwGetWindowSize(win->handle, &width, NULL);
    if (width > 0 && state->width > 0)
        win->density = (double)state->width / width;
    win->in->pointer = pointer_pixel(win);
    win->in->pointing = win->hovered && !win->pointer_captured;
    win->in->scale = state->scale;
}

window_state window_poll(window *win)
{
    free((void *)win->dropped);
    win->dropped = NULL;
    glfwPollEvents();
    window_state state = {.closing = glfwWindowShouldClose(win->handle),
                          .dropped = win->dropped,
                          .dropped_count = win->dropped ? win->dropped_count : 0};
    if (!glfwGetWindowAttrib(win->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(win->handle, &state.width, &state.height);
    glfwGetWindowContentScale(win->handle, &state.scale, NULL);
    follow_pointer(win, &state);
    choose_swap_interval(win);
    state.frame_ms = win->synchronised ? 0 : win->refresh_ms;
    return state;
}

void window_swap(window *win)
{
    glfwSwapBuffers(win->handle);
}

void window_set_title(window *win, const char *title)
{
    glfwSetWindowTitle(win->handle, title);
}

void window_capture_pointer(window *win, bool captured)
{
    win->pointer_captured = captured;
    glfwSetInputMode(win->handle, GLFW_CURSOR,
                     captured ? GLFW_CURSOR_DISABLED : GLFW_CURSOR_NORMAL);
    glfwGetCursorPos(win->handle, &win->pointer_x, &win->pointer_y);
}

bool window_has_pointer(const window *win)
{
    return win->pointer_captured;
}

bool window_closes_on_escape(void)
{
    return true;
}

const char *window_clipboard(window *win)
{
    const char *const text = glfwGetClipboardString(win->handle);
    return text ? text : "";
}
