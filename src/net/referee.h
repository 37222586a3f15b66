/* Tells flying from jumping, for one player. */
#ifndef TALUS_NET_REFEREE_H
#define TALUS_NET_REFEREE_H

#include "net/arena.h"

/* In sides of the arena. Nobody knows which way a longer step went. */
#define TALUS_LONGEST_STEP 0.125

typedef struct talus_referee {
    double stride; /* how far the player may still go by its own clock, in sides */
    double reach;  /* and by the server's */
    double barred_until_ms;
} talus_referee;

/* From one record to the next. */
typedef struct talus_step {
    talus_vec3 from, to;
    double claimed_ms; /* between the two frames */
    double waited_ms;  /* between their arrivals */
    bool placed;       /* the player owns up to a jump */
} talus_step;

talus_referee talus_referee_begin(void);

/* Whether the step may win a beacon. A jump also bars the steps after it for a while. */
bool talus_referee_allows(talus_referee *referee, const talus_arena *arena, const talus_step *step,
                          double now_ms);

#endif
