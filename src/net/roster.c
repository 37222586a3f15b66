#include "net/roster.h"

#include "net/beacon.h"

const talus_standing *talus_snapshot_find(const talus_snapshot *snapshot, int id)
{
    for (int i = 0; i < snapshot->count; i++)
        if (snapshot->players[i].record.id == id)
            return &snapshot->players[i];
    return NULL;
}

void talus_roster_update(talus_roster *roster, const talus_arena *arena,
                         const talus_snapshot *snapshot, double now_ms)
{
    for (int i = 0; i < snapshot->count; i++) {
        const talus_record *const record = &snapshot->players[i].record;
        if (!talus_snapshot_find(&roster->snapshot, record->id))
            roster->trails[record->id] = (talus_trail){0};
        talus_trail_add(&roster->trails[record->id], arena, record, now_ms);
    }
    roster->snapshot = *snapshot;
}

void talus_roster_show(talus_roster *roster, const talus_arena *arena, talus_net_status *status,
                       double exaggeration, double now_ms)
{
    status->player_count = roster->snapshot.count;
    for (int i = 0; i < roster->snapshot.count; i++) {
        const talus_standing *const standing = &roster->snapshot.players[i];
        talus_pose pose = talus_trail_follow(&roster->trails[standing->record.id], now_ms);
        pose.position.z *= exaggeration;
        status->players[i] = (talus_net_player){.id = standing->record.id,
                                                .bot = standing->record.bot,
                                                .barred = standing->record.barred,
                                                .position = pose.position,
                                                .heading = pose.heading,
                                                .pitch = pose.pitch,
                                                .score = standing->score,
                                                .round_trip_ms = standing->round_trip_ms};
    }
    status->beacon.position = talus_arena_from_cells(arena, roster->snapshot.beacon);
    status->beacon.position.z *= exaggeration;
    status->beacon.radius = TALUS_BEACON_RADIUS * arena->side;
    status->beacon.half_height = TALUS_BEACON_RADIUS * arena->tall * exaggeration;
}

void talus_roster_add_news(talus_roster *roster, talus_news news)
{
    roster->news[roster->news_heard++ % TALUS_NEWS_KEPT] = news;
    if (roster->news_heard - roster->news_taken > TALUS_NEWS_KEPT)
        roster->news_taken++;
}

bool talus_roster_take_news(talus_roster *roster, talus_news *news)
{
    if (roster->news_taken == roster->news_heard)
        return false;
    *news = roster->news[roster->news_taken++ % TALUS_NEWS_KEPT];
    return true;
}
