/* The bots that this process flies. */
#ifndef TALUS_NET_SQUADRON_H
#define TALUS_NET_SQUADRON_H

#include "net/client.h"

/* Zero is an empty squadron. */
typedef struct talus_squadron {
    talus_client *bots[TALUS_NET_MAX_PLAYERS];
    int count;
    bool departed[TALUS_LAST_ID + 1]; /* by id: gone from here, and perhaps not yet from the list */
} talus_squadron;

/* Connects all of the bots or none, if the players in `status` leave room for them. */
bool talus_squadron_add(talus_squadron *squadron, int count, talus_client_desc desc,
                        const talus_net_status *status, int capacity, talus_error *error);

void talus_squadron_clear(talus_squadron *squadron);

/* Lets go of the bots whose connections have ended. Fails with the reason if any never got in. */
bool talus_squadron_sweep(talus_squadron *squadron, talus_error *error);

/* Whether the players in `status` include every bot, and none that has departed. */
bool talus_squadron_is_settled(talus_squadron *squadron, const talus_net_status *status);

#endif
