/* A client's copy of the match: the latest snapshot, each player's interpolation, and notices. */
#ifndef TALUS_NET_REPLICA_H
#define TALUS_NET_REPLICA_H

#include "net/interpolation.h"

enum { TALUS_NOTICES_KEPT = 256 };

/* Zero is an empty replica. */
typedef struct talus_replica {
    talus_snapshot snapshot;
    talus_interpolator interpolators[TALUS_LAST_ID + 1]; /* by id */
    talus_notice notices[TALUS_NOTICES_KEPT];
    size_t notices_added, notices_taken;
} talus_replica;

/* Takes a snapshot that is newer than the last. */
void talus_replica_apply(talus_replica *replica, const talus_shared_world *world,
                         const talus_snapshot *snapshot, double now_ms);

/* Fills in the players and the beacon of a status. */
void talus_replica_fill_status(talus_replica *replica, const talus_shared_world *world,
                               talus_net_status *status, double exaggeration, double now_ms);

/* A queue that drops its oldest notice when it is full. */
void talus_replica_add_notice(talus_replica *replica, talus_notice notice);
bool talus_replica_take_notice(talus_replica *replica, talus_notice *notice);

/* NULL if the player is not in it. */
const talus_player_state *talus_snapshot_find(const talus_snapshot *snapshot, int id);

#endif
