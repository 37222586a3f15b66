/* GLFW names keys by their position on a US keyboard, whatever the layout. */
#include "input/input.h"

#include <GLFW/glfw3.h>

#define HOLD(control)                                                                              \
    {                                                                                              \
        .kind = ACTION_HOLD, .value = CONTROL_##control                                            \
    }
#define RUN(text)                                                                                  \
    {                                                                                              \
        .kind = ACTION_COMMAND, .command = (text)                                                  \
    }
#define EDIT(edit)                                                                                 \
    {                                                                                              \
        .kind = ACTION_EDIT, .value = EDIT_##edit                                                  \
    }
#define DO(what)                                                                                   \
    {                                                                                              \
        .kind = ACTION_##what                                                                      \
    }
#define BY(what, amount)                                                                           \
    {                                                                                              \
        .kind = ACTION_##what, .value = (amount)                                                   \
    }

enum { PAGE = 10 };

const button_binding MOUSE_BINDINGS[] = {
    {GLFW_MOUSE_BUTTON_LEFT, ACTION_BEGIN_PAN, "left drag", "pan"},
    {GLFW_MOUSE_BUTTON_RIGHT, ACTION_BEGIN_ORBIT, "right drag", "orbit the point"},
    {GLFW_MOUSE_BUTTON_MIDDLE, ACTION_BEGIN_ORBIT, "middle drag", "the same"},
    {0, ACTION_NONE, "wheel", "zoom towards the point"},
    {0, ACTION_NONE, "click", "take it, to look around"},
    {0},
};

const binding FLYING_BINDINGS[] = {
    {GLFW_KEY_W, 0, HOLD(FORWARD), "W S", "forward, back"},
    {GLFW_KEY_S, 0, HOLD(BACK), NULL, NULL},
    {GLFW_KEY_A, 0, HOLD(LEFT), "A D", "left, right"},
    {GLFW_KEY_D, 0, HOLD(RIGHT), NULL, NULL},
    {GLFW_KEY_Z, 0, HOLD(UP), "Z C", "up, down"},
    {GLFW_KEY_C, 0, HOLD(DOWN), NULL, NULL},
    {GLFW_KEY_LEFT_SHIFT, 0, HOLD(FAST), "Shift", "faster"},
    {GLFW_KEY_RIGHT_SHIFT, 0, HOLD(FAST), NULL, NULL},
    {GLFW_KEY_LEFT, 0, HOLD(TURN_LEFT), "arrows", "look"},
    {GLFW_KEY_RIGHT, 0, HOLD(TURN_RIGHT), NULL, NULL},
    {GLFW_KEY_UP, 0, HOLD(LOOK_UP), NULL, NULL},
    {GLFW_KEY_DOWN, 0, HOLD(LOOK_DOWN), NULL, NULL},
    {GLFW_KEY_KP_ADD, 0, RUN("scale sensitivity 1.25"), "keypad + -", "mouse sensitivity"},
    {GLFW_KEY_KP_SUBTRACT, 0, RUN("scale sensitivity 0.8"), NULL, NULL},
    {GLFW_KEY_SPACE, 0, RUN("centre"), "Space", "go over the origin"},
    {GLFW_KEY_HOME, 0, RUN("frame"), "Home", "fit the ground in view"},
    {GLFW_KEY_B, 0, RUN("cycle walk"), "B", "walk or fly"},
    {GLFW_KEY_R, 0, RUN("cycle render"), "R", "fill, wire, point"},
    {GLFW_KEY_M, 0, RUN("cycle shade"), "M", "smooth or flat shading"},
    {GLFW_KEY_L, 0, RUN("cycle lighting"), "L", "lighting"},
    {GLFW_KEY_T, 0, RUN("cycle texturing"), "T", "texturing"},
    {GLFW_KEY_K, 0, RUN("cycle skybox"), "K", "skybox"},
    {GLFW_KEY_O, 0, RUN("cycle grid"), "O", "origin grid"},
    {GLFW_KEY_F, 0, RUN("cycle cull"), "F", "frustum culling"},
    {GLFW_KEY_X, 0, RUN("cycle freeze"), "X", "freeze the mesh"},
    {GLFW_KEY_Q, 0, RUN("cycle queue"), "Q", "FIFO or priority queue"},
    {GLFW_KEY_V, 0, RUN("cycle view"), "V", "roam, voxel, split, diff"},
    {GLFW_KEY_G, 0, RUN("dig"), "G", "a crater, straight ahead"},
    {GLFW_KEY_TAB, 0, RUN("cycle overlay"), "Tab", "statistics"},
    {GLFW_KEY_F12, 0, RUN("screenshot next"), "F12", "screenshot"},
    {GLFW_KEY_GRAVE_ACCENT, 0, DO(CONSOLE), "`", "console; also Shift+Esc"},
    {GLFW_KEY_ESCAPE, GLFW_MOD_SHIFT, DO(CONSOLE), NULL, NULL},
    {GLFW_KEY_H, 0, DO(HELP), "H", "this help"},
    {GLFW_KEY_PAGE_UP, 0, BY(PAGE, -1), NULL, NULL},
    {GLFW_KEY_PAGE_DOWN, 0, BY(PAGE, 1), NULL, NULL},
    {GLFW_KEY_ESCAPE, 0, DO(ESCAPE), "Esc", "cancel, close, or exit"},
    {0},
};

const binding TYPING_BINDINGS[] = {
    /* With Shift the key types its other character, which for many is the ~ of a path. */
    {GLFW_KEY_GRAVE_ACCENT, GLFW_MOD_SHIFT, DO(NONE), NULL, NULL},
    {GLFW_KEY_GRAVE_ACCENT, 0, DO(CONSOLE), NULL, NULL},
    {GLFW_KEY_ESCAPE, GLFW_MOD_SHIFT, DO(CONSOLE), NULL, NULL},
    {GLFW_KEY_ESCAPE, 0, DO(ESCAPE), NULL, NULL},
    {GLFW_KEY_F12, 0, RUN("screenshot next"), NULL, NULL},
    {GLFW_KEY_ENTER, 0, DO(SUBMIT), NULL, NULL},
    {GLFW_KEY_KP_ENTER, 0, DO(SUBMIT), NULL, NULL},
    {GLFW_KEY_TAB, 0, DO(COMPLETE), NULL, NULL},
    {GLFW_KEY_V, GLFW_MOD_CONTROL, DO(PASTE), NULL, NULL},
    {GLFW_KEY_V, GLFW_MOD_SUPER, DO(PASTE), NULL, NULL},
    {GLFW_KEY_INSERT, GLFW_MOD_SHIFT, DO(PASTE), NULL, NULL},
    {GLFW_KEY_PAGE_UP, 0, BY(SCROLL, PAGE), NULL, NULL},
    {GLFW_KEY_PAGE_DOWN, 0, BY(SCROLL, -PAGE), NULL, NULL},
    {GLFW_KEY_UP, 0, EDIT(OLDER), NULL, NULL},
    {GLFW_KEY_DOWN, 0, EDIT(NEWER), NULL, NULL},
    {GLFW_KEY_LEFT, GLFW_MOD_CONTROL, EDIT(WORD_LEFT), NULL, NULL},
    {GLFW_KEY_RIGHT, GLFW_MOD_CONTROL, EDIT(WORD_RIGHT), NULL, NULL},
    {GLFW_KEY_LEFT, 0, EDIT(LEFT), NULL, NULL},
    {GLFW_KEY_RIGHT, 0, EDIT(RIGHT), NULL, NULL},
    {GLFW_KEY_HOME, 0, EDIT(HOME), NULL, NULL},
    {GLFW_KEY_END, 0, EDIT(END), NULL, NULL},
    {GLFW_KEY_A, GLFW_MOD_CONTROL, EDIT(HOME), NULL, NULL},
    {GLFW_KEY_E, GLFW_MOD_CONTROL, EDIT(END), NULL, NULL},
    {GLFW_KEY_BACKSPACE, GLFW_MOD_CONTROL, EDIT(CUT_WORD), NULL, NULL},
    {GLFW_KEY_BACKSPACE, 0, EDIT(BACKSPACE), NULL, NULL},
    {GLFW_KEY_DELETE, 0, EDIT(DELETE), NULL, NULL},
    {GLFW_KEY_W, GLFW_MOD_CONTROL, EDIT(CUT_WORD), NULL, NULL},
    {GLFW_KEY_U, GLFW_MOD_CONTROL, EDIT(CUT_TO_HOME), NULL, NULL},
    {GLFW_KEY_K, GLFW_MOD_CONTROL, EDIT(CUT_TO_END), NULL, NULL},
    {0},
};
