/* How a server and a client make sure that they have the same terrain. */
#ifndef TALUS_NET_IDENTITY_H
#define TALUS_NET_IDENTITY_H

#include "net/protocol.h"
#include "net/shared_world.h"

/* Reads every height. */
talus_identity talus_identity_of(const talus_shared_world *world);

/* Fails, saying how they differ, unless the two are the same terrain. */
bool talus_identity_check(const talus_identity *own, const talus_identity *servers,
                          talus_error *error);

#endif
