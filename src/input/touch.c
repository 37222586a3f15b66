#include "input/touch.h"

#include "math/scalar.h"

#include <GLFW/glfw3.h>

static talus_vec2 midpoint(const touches *fingers)
{
    const talus_vec2 a = fingers->at[0], b = fingers->at[fingers->count - 1];
    return (talus_vec2){(a.x + b.x) / 2, (a.y + b.y) / 2};
}

static double spread(const touches *fingers)
{
    const talus_vec2 a = fingers->at[0], b = fingers->at[fingers->count - 1];
    return talus_max(hypot(a.x - b.x, a.y - b.y), 1);
}

static void push_button(touches *fingers, input *in, event_kind kind)
{
    if (fingers->count == 0)
        return;
    const int button = fingers->count == 1 ? GLFW_MOUSE_BUTTON_LEFT : GLFW_MOUSE_BUTTON_RIGHT;
    input_push(
        in, (input_event){.kind = kind, .code = button, .at = midpoint(fingers), .by_touch = true});
    fingers->spread = spread(fingers);
}

void touches_flush(touches *fingers, input *in)
{
    if (!fingers->moved)
        return;
    fingers->moved = false;
    const talus_vec2 at = midpoint(fingers);
    input_push(in, (input_event){.kind = EVENT_MOTION, .at = at});
    const double notches = log(spread(fingers) / fingers->spread) / log(ZOOM_PER_NOTCH);
    if (notches != 0)
        input_push(in, (input_event){.kind = EVENT_WHEEL, .at = at, .notches = notches});
    fingers->spread = spread(fingers);
}

/* `count` if it is not down. */
static int index_of(const touches *fingers, int id)
{
    int i = 0;
    while (i < fingers->count && fingers->ids[i] != id)
        i++;
    return i;
}

static void end_gesture(touches *fingers, input *in)
{
    touches_flush(fingers, in);
    push_button(fingers, in, EVENT_BUTTON_UP);
}

void touches_move(touches *fingers, input *in, int id, talus_vec2 at)
{
    const int i = index_of(fingers, id);
    if (i < fingers->count) {
        fingers->at[i] = at;
        fingers->moved = true;
    } else if (i < MAX_FINGERS) {
        end_gesture(fingers, in);
        fingers->ids[i] = id;
        fingers->at[i] = at;
        fingers->count++;
        push_button(fingers, in, EVENT_BUTTON_DOWN);
    }
}

void touches_lift(touches *fingers, input *in, int id)
{
    const int i = index_of(fingers, id);
    if (i == fingers->count)
        return;
    end_gesture(fingers, in);
    fingers->count--;
    fingers->ids[i] = fingers->ids[fingers->count];
    fingers->at[i] = fingers->at[fingers->count];
    push_button(fingers, in, EVENT_BUTTON_DOWN);
}
