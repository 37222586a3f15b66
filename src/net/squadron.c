#include "net/squadron.h"

#include "math/scalar.h"
#include "util/error.h"

static bool is_listed(const talus_net_status *status, int id)
{
    for (int i = 0; i < status->player_count; i++)
        if (status->players[i].id == id)
            return true;
    return false;
}

static int count_unlisted(talus_squadron *squadron, const talus_net_status *status)
{
    int unlisted = 0;
    for (int i = 0; i < squadron->count; i++) {
        talus_client_report report;
        talus_client_describe(squadron->bots[i], &report);
        unlisted += !is_listed(status, report.answer.id);
    }
    return unlisted;
}

/* Forgets the departed bots that have left the list, and counts the others. */
static int count_lingering(talus_squadron *squadron, const talus_net_status *status)
{
    int lingering = 0;
    for (int id = 1; id <= TALUS_LAST_ID; id++) {
        squadron->departed[id] = squadron->departed[id] && is_listed(status, id);
        lingering += squadron->departed[id];
    }
    return lingering;
}

static void shrink(talus_squadron *squadron, int count)
{
    for (int i = count; i < squadron->count; i++)
        talus_client_leave(squadron->bots[i]);
    while (squadron->count > count) {
        talus_client *const bot = squadron->bots[--squadron->count];
        talus_client_report report;
        talus_client_describe(bot, &report);
        squadron->departed[report.answer.id] = true;
        talus_client_destroy(bot);
    }
}

bool talus_squadron_add(talus_squadron *squadron, int count, talus_client_desc desc,
                        const talus_net_status *status, int capacity, talus_error *error)
{
    if (count < 1)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the number of bots must be at least 1");
    const int expected =
        status->player_count + count_unlisted(squadron, status) - count_lingering(squadron, status);
    const int room = capacity - talus_maxi(expected, squadron->count);
    if (room <= 0)
        return talus_fail(error, TALUS_ERROR_LIMIT, "the server is full: it takes %d player%s",
                          capacity, capacity == 1 ? "" : "s");
    if (count > room)
        return talus_fail(error, TALUS_ERROR_LIMIT,
                          "the server is full at %d players, so there is room for only %d more",
                          capacity, room);
    const int before = squadron->count;
    for (; squadron->count < before + count; squadron->count++, desc.seed++) {
        squadron->bots[squadron->count] = talus_client_start(&desc, error);
        if (!squadron->bots[squadron->count]) {
            shrink(squadron, before);
            return false;
        }
    }
    return true;
}

void talus_squadron_clear(talus_squadron *squadron)
{
    shrink(squadron, 0);
}

bool talus_squadron_sweep(talus_squadron *squadron, talus_error *error)
{
    bool all_got_in = true;
    for (int i = squadron->count - 1; i >= 0; i--) {
        talus_client_report report;
        talus_client_describe(squadron->bots[i], &report);
        if (report.state != TALUS_NET_OFFLINE)
            continue;
        if (!report.answer.id)
            all_got_in = talus_fail(error, report.failure.code, "a bot cannot join: %s",
                                    report.failure.message);
        talus_client_destroy(squadron->bots[i]);
        squadron->bots[i] = squadron->bots[--squadron->count];
    }
    return all_got_in;
}

bool talus_squadron_is_settled(talus_squadron *squadron, const talus_net_status *status)
{
    return count_lingering(squadron, status) == 0 && count_unlisted(squadron, status) == 0;
}
