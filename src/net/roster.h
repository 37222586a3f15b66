/* What a client knows of the match. */
#ifndef TALUS_NET_ROSTER_H
#define TALUS_NET_ROSTER_H

#include "net/trail.h"

enum { TALUS_NEWS_KEPT = 256 };

/* Zero is an empty roster. */
typedef struct talus_roster {
    talus_snapshot snapshot;
    talus_trail trails[TALUS_LAST_ID + 1]; /* by id */
    talus_news news[TALUS_NEWS_KEPT];
    size_t news_heard, news_taken;
} talus_roster;

/* Takes a snapshot that is newer than the last. */
void talus_roster_update(talus_roster *roster, const talus_arena *arena,
                         const talus_snapshot *snapshot, double now_ms);

/* Fills in the players and the beacon of a status. */
void talus_roster_show(talus_roster *roster, const talus_arena *arena, talus_net_status *status,
                       double exaggeration, double now_ms);

/* News queues up, and the oldest is lost if nobody takes it. */
void talus_roster_add_news(talus_roster *roster, talus_news news);
bool talus_roster_take_news(talus_roster *roster, talus_news *news);

/* NULL if the player is not in it. */
const talus_standing *talus_snapshot_find(const talus_snapshot *snapshot, int id);

#endif
