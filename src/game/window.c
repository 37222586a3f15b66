#include "game/window.h"

#include "util/error.h"
#include "util/memory.h"

#include <GLFW/glfw3.h>
#include <stdlib.h>
#include <string.h>

enum { LINES_PER_NOTCH = 3 };

struct window {
    GLFWwindow *handle;
    input *in;
    bool pointer_captured;
    double pointer_x, pointer_y;
    char *dropped;
};

static window *owner(GLFWwindow *handle)
{
    return glfwGetWindowUserPointer(handle);
}

static void on_key(GLFWwindow *handle, int key, int scancode, int what, int modifiers)
{
    (void)scancode;
    const event_kind kind = what == GLFW_PRESS    ? EVENT_PRESS
                            : what == GLFW_REPEAT ? EVENT_REPEAT
                                                  : EVENT_RELEASE;
    input_push(owner(handle)->in, (input_event){kind, key, modifiers});
}

static void on_character(GLFWwindow *handle, unsigned character)
{
    input_push(owner(handle)->in, (input_event){EVENT_TEXT, (int)character, 0});
}

static void on_button(GLFWwindow *handle, int button, int what, int modifiers)
{
    if (what == GLFW_PRESS)
        input_push(owner(handle)->in, (input_event){EVENT_CLICK, button, modifiers});
}

static void on_scroll(GLFWwindow *handle, double across, double up)
{
    (void)across;
    input_push(owner(handle)->in, (input_event){EVENT_SCROLL, (int)(up * LINES_PER_NOTCH), 0});
}

static void on_focus(GLFWwindow *handle, int focused)
{
    if (!focused)
        input_push(owner(handle)->in, (input_event){EVENT_BLUR, 0, 0});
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
}

static void on_drop(GLFWwindow *handle, int count, const char **paths)
{
    window *const win = owner(handle);
    free(win->dropped);
    win->dropped = count > 0 ? strdup(paths[0]) : NULL;
}

static void report(talus_error *error, const char *problem)
{
    const char *cause = NULL;
    glfwGetError(&cause);
    talus_error_set(error, TALUS_ERROR_UNSUPPORTED, "%s (%s)", problem,
                    cause ? cause : "no reason given");
}

static GLFWwindow *create_handle(int width, int height, talus_error *error)
{
    if (!glfwInit()) {
        report(error, "there is no display for a window; --headless needs none");
        return NULL;
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_OPENGL_FORWARD_COMPAT, GLFW_TRUE);
    /* Frames are drawn off screen, with a depth buffer of their own. */
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    GLFWwindow *const handle = glfwCreateWindow(width, height, "Talus", NULL, NULL);
    if (!handle)
        report(error, "cannot open a window with OpenGL 3.3");
    return handle;
}

window *window_open(int width, int height, input *in, talus_error *error)
{
    window *const win = talus_allocate(1, sizeof *win, error);
    if (!win)
        return NULL;
    win->in = in;
    GLFWwindow *const handle = win->handle = create_handle(width, height, error);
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
    glfwSetDropCallback(handle, on_drop);
    glfwMakeContextCurrent(handle);
    glfwSwapInterval(1);
    return win;
}

void window_close(window *win)
{
    if (!win)
        return;
    glfwTerminate();
    free(win->dropped);
    free(win);
}

gl_function window_loader(const char *name)
{
    return glfwGetProcAddress(name);
}

window_state window_poll(window *win)
{
    free(win->dropped);
    win->dropped = NULL;
    glfwPollEvents();
    window_state state = {.closing = glfwWindowShouldClose(win->handle), .dropped = win->dropped};
    if (!glfwGetWindowAttrib(win->handle, GLFW_ICONIFIED))
        glfwGetFramebufferSize(win->handle, &state.width, &state.height);
    glfwGetWindowContentScale(win->handle, &state.scale, NULL);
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

const char *window_clipboard(window *win)
{
    const char *const text = glfwGetClipboardString(win->handle);
    return text ? text : "";
}
