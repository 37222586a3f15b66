/* Where a server is: parsing it, and looking its name up without waiting. */
#ifndef TALUS_NET_ADDRESS_H
#define TALUS_NET_ADDRESS_H

#include "util/job.h"

#include <enet/enet.h>

enum { TALUS_HOST_NAME_BYTES = 256 };

/* Splits "HOST[:PORT]". */
bool talus_target_parse(const char *target, char host[TALUS_HOST_NAME_BYTES], int *port,
                        talus_error *error);

/* An address to listen on. `host` is four numbers, or "localhost" or NULL for loopback. */
bool talus_address_parse(ENetAddress *address, const char *host, int port, talus_error *error);

ENetAddress talus_address_loopback(uint16_t port);
bool talus_address_is_loopback(ENetAddress address);

/* The system cannot cancel a look-up, so one that was abandoned stays in a list until it ends. */
typedef struct talus_lookup {
    struct talus_lookup *next;
    talus_job *job;
    char host[TALUS_HOST_NAME_BYTES];
    bool found; /* this and the address are to be read once the job is done */
    ENetAddress address;
} talus_lookup;

/* Puts a new look-up at the head of the list. */
bool talus_lookup_start(talus_lookup **list, const char *host, int port, talus_error *error);

/* Frees the look-ups that are done or, with `wait`, all of them. */
void talus_lookups_free(talus_lookup **list, bool wait);

#endif
