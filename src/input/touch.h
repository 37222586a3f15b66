/* Fingers on a touch screen, as the mouse's events. One finger is a drag with the left button. Two
 * are a drag of their midpoint with the right button, and their spread turns the wheel. */
#ifndef TALUS_INPUT_TOUCH_H
#define TALUS_INPUT_TOUCH_H

#include "input/input.h"

enum { MAX_FINGERS = 2 }; /* any more are ignored */

/* All zeros is no finger down. */
typedef struct touches {
    int count, ids[MAX_FINGERS];
    talus_vec2 at[MAX_FINGERS];
    double spread; /* of two, as far as the wheel has followed it */
    bool moved;    /* since the last flush */
} touches;

/* A finger has come down or moved. */
void touches_move(touches *fingers, input *in, int id, talus_vec2 at);
void touches_lift(touches *fingers, input *in, int id);

/* Sends the moves so far. Fingers are reported in turn, so sending each move by itself would make
 * the midpoint shake. */
void touches_flush(touches *fingers, input *in);

#endif
