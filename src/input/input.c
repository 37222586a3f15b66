#include "input/input.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <GLFW/glfw3.h>
#include <string.h>

/* A key that went down and up within one frame counts as held this long. */
static const double TAP_SECONDS = 0.05;

enum { LINES_PER_NOTCH = 3, CLICK_POINTS = 4 };

void input_push(input *in, input_event event)
{
    if (talus_reserve(&in->events, &in->capacity, in->count + 1, sizeof event, NULL))
        in->events[in->count++] = event;
}

static action look_up(const binding *bindings, input_event event)
{
    while (bindings->key &&
           (bindings->key != event.code || (bindings->modifiers & ~event.modifiers)))
        bindings++;
    return bindings->effect;
}

static void release_all(input *in)
{
    memset(in->held, 0, sizeof in->held);
}

/* Follows a key press, and says whether the key's own character must be typed in place of the
 * system's text. */
static bool follow_dead_key(input *in, input_event press, action effect)
{
    if (press.code >= GLFW_KEY_LEFT_SHIFT && press.code <= GLFW_KEY_RIGHT_SUPER)
        return false;
    const bool replaces =
        in->text == TEXT_AFTER_CONSOLE_KEY && effect.kind == ACTION_NONE && press.character;
    if (effect.kind == ACTION_CONSOLE && press.code != GLFW_KEY_ESCAPE)
        in->text = TEXT_AFTER_CONSOLE_KEY;
    else
        in->text = replaces ? TEXT_REPLACED : TEXT_PLAIN;
    return replaces;
}

static action translate_key(input *in, bool typing, input_event event)
{
    const action none = {.kind = ACTION_NONE};
    const action effect =
        look_up(typing && event.kind != EVENT_RELEASE ? TYPING_BINDINGS : FLYING_BINDINGS, event);
    if (event.kind != EVENT_RELEASE && follow_dead_key(in, event, effect) && typing)
        return (action){.kind = ACTION_TYPE, .value = event.character};
    if (effect.kind == ACTION_HOLD) {
        in->held[effect.value] = event.kind != EVENT_RELEASE;
        in->presses[effect.value] += event.kind == EVENT_PRESS;
        return none;
    }
    const bool repeats = effect.kind == ACTION_EDIT || effect.kind == ACTION_SCROLL;
    if (event.kind == EVENT_RELEASE || (event.kind == EVENT_REPEAT && !repeats))
        return none;
    if (effect.kind == ACTION_CONSOLE)
        release_all(in);
    return effect;
}

static action_kind drag_of(int button)
{
    for (const button_binding *row = MOUSE_BINDINGS; row->label; row++)
        if (row->drag && row->button == button)
            return row->drag;
    return ACTION_NONE;
}

/* Only the first button that goes down counts, until it comes up. */
static action translate_button(input *in, bool typing, input_event event)
{
    button_press *const press = &in->press;
    bool clicked = false;
    if (event.kind == EVENT_BUTTON_DOWN &&
        (press->state == PRESS_NONE || press->button == event.code)) {
        *press = (button_press){PRESS_CLICK, event.code, event.at};
    } else if (event.kind == EVENT_BUTTON_UP && press->button == event.code) {
        clicked = press->state == PRESS_CLICK && !event.by_touch;
        press->state = PRESS_NONE;
    }
    return (action){.kind = clicked && !typing ? ACTION_CAPTURE_POINTER : ACTION_NONE};
}

static action translate_motion(input *in, input_event event)
{
    button_press *const press = &in->press;
    const double moved = hypot(event.at.x - press->at.x, event.at.y - press->at.y);
    if (press->state == PRESS_CLICK && moved > CLICK_POINTS * talus_max(in->scale, 1)) {
        press->state = PRESS_DRAG;
        in->head--; /* the same event is then the drag's first move */
        return (action){.kind = drag_of(press->button), .at = press->at};
    }
    const bool drags = press->state == PRESS_DRAG && drag_of(press->button);
    return (action){.kind = drags ? ACTION_DRAG : ACTION_NONE, .at = event.at};
}

static action translate_wheel(input *in, bool typing, input_event event)
{
    if (!typing)
        return (action){.kind = ACTION_WHEEL, .at = event.at, .notches = event.notches};
    in->scrolled += event.notches * LINES_PER_NOTCH;
    const int lines = (int)in->scrolled;
    in->scrolled -= lines;
    return (action){.kind = lines ? ACTION_SCROLL : ACTION_NONE, .value = lines};
}

static action translate(input *in, bool typing, input_event event)
{
    switch (event.kind) {
    case EVENT_TEXT: {
        const bool typed = typing && in->text == TEXT_PLAIN;
        if (in->text == TEXT_AFTER_CONSOLE_KEY)
            in->text = TEXT_PLAIN;
        return (action){.kind = typed ? ACTION_TYPE : ACTION_NONE, .value = event.code};
    }
    case EVENT_BUTTON_DOWN:
    case EVENT_BUTTON_UP:
        return translate_button(in, typing, event);
    case EVENT_MOTION:
        return translate_motion(in, event);
    case EVENT_WHEEL:
        return translate_wheel(in, typing, event);
    case EVENT_BLUR:
        release_all(in);
        in->press.state = PRESS_NONE;
        return (action){.kind = ACTION_RELEASE_POINTER};
    default:
        return translate_key(in, typing, event);
    }
}

bool input_next(input *in, bool typing, action *next)
{
    while (in->head < in->count) {
        *next = translate(in, typing, in->events[in->head++]);
        if (next->kind != ACTION_NONE)
            return true;
    }
    in->head = in->count = 0;
    return false;
}

bool input_take_escape(input *in)
{
    for (size_t i = in->head; i < in->count; i++)
        if (in->events[i].kind == EVENT_PRESS &&
            look_up(FLYING_BINDINGS, in->events[i]).kind == ACTION_ESCAPE) {
            in->events[i].kind = EVENT_RELEASE;
            return true;
        }
    return false;
}

steering input_take_steering(input *in, double frame_seconds)
{
    steering steer = {.mouse_x = in->mouse_x, .mouse_y = in->mouse_y};
    for (int i = 0; i < CONTROL_COUNT; i++) {
        /* Events have no times, so a key that went down or up did so halfway, on average. */
        const int taps = talus_maxi(in->presses[i] - in->held[i], 0);
        steer.seconds[i] = (in->was_held[i] + in->held[i]) * frame_seconds / 2 + taps * TAP_SECONDS;
        in->was_held[i] = in->held[i];
        in->presses[i] = 0;
    }
    in->mouse_x = in->mouse_y = 0;
    return steer;
}
