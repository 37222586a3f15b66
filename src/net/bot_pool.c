#include "net/bot_pool.h"

#include "math/scalar.h"
#include "util/error.h"

static bool is_listed(const talus_net_status *status, int id)
{
    for (int i = 0; i < status->player_count; i++)
        if (status->players[i].id == id)
            return true;
    return false;
}

static int count_unlisted(talus_bot_pool *pool, const talus_net_status *status)
{
    int unlisted = 0;
    for (int i = 0; i < pool->count; i++) {
        talus_client_info info;
        talus_client_describe(pool->bots[i], &info);
        unlisted += !is_listed(status, info.answer.id);
    }
    return unlisted;
}

/* Also clears `removed` for the ids that `status` no longer lists. */
static int count_removed_but_listed(talus_bot_pool *pool, const talus_net_status *status)
{
    int listed = 0;
    for (int id = 1; id <= TALUS_LAST_ID; id++) {
        pool->removed[id] = pool->removed[id] && is_listed(status, id);
        listed += pool->removed[id];
    }
    return listed;
}

static void shrink(talus_bot_pool *pool, int count)
{
    for (int i = count; i < pool->count; i++)
        talus_client_leave(pool->bots[i]);
    while (pool->count > count) {
        talus_client *const bot = pool->bots[--pool->count];
        talus_client_info info;
        talus_client_describe(bot, &info);
        pool->removed[info.answer.id] = true;
        talus_client_destroy(bot);
    }
}

bool talus_bot_pool_add(talus_bot_pool *pool, int count, talus_client_desc desc,
                        const talus_net_status *status, int capacity, talus_error *error)
{
    if (count < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the number of bots must be at least 1");
    const int expected = status->player_count + count_unlisted(pool, status) -
                         count_removed_but_listed(pool, status);
    const int room = capacity - talus_maxi(expected, pool->count);
    if (room <= 0)
        return talus_fail(error, TALUS_ERROR_LIMIT, "the server is full: it takes %d player%s",
                          capacity, capacity == 1 ? "" : "s");
    if (count > room)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "the server is full at %d players, so there is room for only %d more",
                          capacity, room);
    const int before = pool->count;
    for (; pool->count < before + count; pool->count++, desc.seed++) {
        pool->bots[pool->count] = talus_client_start(&desc, error);
        if (!pool->bots[pool->count]) {
            shrink(pool, before);
            return false;
        }
    }
    return true;
}

void talus_bot_pool_clear(talus_bot_pool *pool)
{
    shrink(pool, 0);
}

bool talus_bot_pool_remove_ended(talus_bot_pool *pool, talus_error *error)
{
    bool all_joined = true;
    for (int i = pool->count - 1; i >= 0; i--) {
        talus_client_info info;
        talus_client_describe(pool->bots[i], &info);
        if (info.state != TALUS_NET_OFFLINE)
            continue;
        if (!info.answer.id)
            all_joined =
                talus_fail(error, info.failure.code, "a bot cannot join: %s", info.failure.message);
        talus_client_destroy(pool->bots[i]);
        pool->bots[i] = pool->bots[--pool->count];
    }
    return all_joined;
}

bool talus_bot_pool_matches(talus_bot_pool *pool, const talus_net_status *status)
{
    return count_removed_but_listed(pool, status) == 0 && count_unlisted(pool, status) == 0;
}
