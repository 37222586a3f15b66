/* The bots that this process runs, each a client of its own. */
#ifndef TALUS_NET_BOT_POOL_H
#define TALUS_NET_BOT_POOL_H

#include "net/client.h"

/* Zero is an empty pool. */
typedef struct talus_bot_pool {
    talus_client *bots[TALUS_NET_MAX_PLAYERS];
    int count;
    bool removed[TALUS_LAST_ID + 1]; /* by id: closed, but snapshots may still list it */
} talus_bot_pool;

/* Connects all of the bots or none, if the players in `status` leave room for them. */
bool talus_bot_pool_add(talus_bot_pool *pool, int count, talus_client_desc desc,
                        const talus_net_status *status, int capacity, talus_error *error);

void talus_bot_pool_clear(talus_bot_pool *pool);

/* Removes the bots whose connections have ended. Fails with the reason if any never joined. */
bool talus_bot_pool_remove_ended(talus_bot_pool *pool, talus_error *error);

/* Whether the players in `status` include every bot, and none that was removed. */
bool talus_bot_pool_matches(talus_bot_pool *pool, const talus_net_status *status);

#endif
