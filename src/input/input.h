/* The input subsystem: turns the window's events into actions, in order. */
#ifndef TALUS_INPUT_INPUT_H
#define TALUS_INPUT_INPUT_H

#include "talus/base.h"

#include <wchar.h>

typedef enum event_kind {
    EVENT_PRESS,
    EVENT_REPEAT,
    EVENT_RELEASE,
    EVENT_TEXT,
    EVENT_BUTTON_DOWN,
    EVENT_BUTTON_UP,
    EVENT_MOTION,
    EVENT_WHEEL,
    EVENT_BLUR
} event_kind;

typedef struct input_event {
    event_kind kind;
    int code; /* a GLFW key or mouse button, or a character */
    int modifiers;
    int character; /* that a pressed key types when no dead key precedes it; 0 if none or unknown */
    talus_vec2 at; /* the pointer, in pixels from the top left corner */
    double notches; /* of the wheel, away from the user. A touchpad sends small fractions */
    bool by_touch;  /* a finger stands for the button, so that a tap is no click */
} input_event;

#define ZOOM_PER_NOTCH 1.25

/* Inputs that act for as long as their key is down. */
typedef enum control {
    CONTROL_FORWARD,
    CONTROL_BACK,
    CONTROL_LEFT,
    CONTROL_RIGHT,
    CONTROL_UP,
    CONTROL_DOWN,
    CONTROL_TURN_LEFT,
    CONTROL_TURN_RIGHT,
    CONTROL_LOOK_UP,
    CONTROL_LOOK_DOWN,
    CONTROL_FAST,
    CONTROL_COUNT
} control;

typedef enum action_kind {
    ACTION_NONE,
    ACTION_HOLD, /* stays inside the input subsystem */
    ACTION_COMMAND,
    ACTION_CONSOLE,
    ACTION_HELP,
    ACTION_ESCAPE,
    ACTION_CAPTURE_POINTER,
    ACTION_RELEASE_POINTER,
    ACTION_PAGE, /* of the help screen */
    /* With the pointer: */
    ACTION_BEGIN_PAN,
    ACTION_BEGIN_ORBIT,
    ACTION_DRAG,
    ACTION_WHEEL,
    /* While typing: */
    ACTION_TYPE,
    ACTION_EDIT,
    ACTION_SUBMIT,
    ACTION_COMPLETE,
    ACTION_PASTE,
    ACTION_SCROLL
} action_kind;

typedef enum line_edit {
    EDIT_LEFT,
    EDIT_RIGHT,
    EDIT_WORD_LEFT,
    EDIT_WORD_RIGHT,
    EDIT_HOME,
    EDIT_END,
    EDIT_BACKSPACE,
    EDIT_DELETE,
    EDIT_CUT_WORD,
    EDIT_CUT_TO_HOME,
    EDIT_CUT_TO_END,
    EDIT_OLDER,
    EDIT_NEWER
} line_edit;

typedef struct action {
    action_kind kind;
    int value; /* a control, a character, a line_edit, lines to scroll back, or pages to go on */
    const char *command;
    talus_vec2 at; /* where a drag began or has come to, or the wheel turned, in pixels */
    double notches;
} action;

typedef struct binding {
    int key, modifiers; /* GLFW's; the modifiers must all be down */
    action effect;
    const char *label,
        *help; /* for the help screen; NULL where an earlier row's text covers this key too */
} binding;

/* Both end with a row of zeros, and the first row that matches applies. */
extern const binding FLYING_BINDINGS[], TYPING_BINDINGS[];

typedef struct button_binding {
    int button; /* GLFW's */
    action_kind drag;
    const char *label, *help;
} button_binding;

/* Likewise. A row with no `drag` is only for the help screen. */
extern const button_binding MOUSE_BINDINGS[];

/* A button that is down is a click until the pointer has moved a few points. */
typedef struct button_press {
    enum { PRESS_NONE, PRESS_CLICK, PRESS_DRAG } state;
    int button;
    talus_vec2 at;
} button_press;

/* The console's key must type nothing. On a German layout and others it is a dead key: it sends no
 * text itself, and the system combines it with the next key, or drops both. */
typedef enum text_state {
    TEXT_PLAIN,
    TEXT_AFTER_CONSOLE_KEY, /* its character comes next, unless it is dead */
    TEXT_REPLACED           /* it was dead, so what the system makes of this key is ignored */
} text_state;

/* All zeros is ready for use. Free `events` when done. */
typedef struct input {
    input_event *events;
    size_t head, count, capacity;
    bool held[CONTROL_COUNT], was_held[CONTROL_COUNT]; /* now, and when the frame began */
    int presses[CONTROL_COUNT];
    text_state text;
    double scrolled;         /* the part of a line that is left over */
    double mouse_x, mouse_y; /* how far it has moved while the pointer is captured */
    button_press press;
    /* The window keeps these three up to date: */
    talus_vec2 pointer; /* in pixels */
    bool pointing;      /* the pointer is in the window, and not captured */
    double scale;       /* pixels per point */
} input;

void input_push(input *in, input_event event);

/* The next action, or false when the events are used up. `typing` says that the console is open. */
bool input_next(input *in, bool typing, action *next);

/* Removes a queued press of Esc, if there is one, so that a blocking command can be cancelled. */
bool input_take_escape(input *in);

/* How long each control was down in a frame of that length, and how far the mouse moved. */
typedef struct steering {
    double seconds[CONTROL_COUNT];
    double mouse_x, mouse_y;
} steering;

steering input_take_steering(input *in, double frame_seconds);

#endif
