#include "net/replica.h"

#include "net/beacon.h"

const talus_player_state *talus_snapshot_find(const talus_snapshot *snapshot, int id)
{
    for (int i = 0; i < snapshot->count; i++)
        if (snapshot->players[i].update.id == id)
            return &snapshot->players[i];
    return NULL;
}

void talus_replica_apply(talus_replica *replica, const talus_shared_world *world,
                         const talus_snapshot *snapshot, double now_ms)
{
    for (int i = 0; i < snapshot->count; i++) {
        const talus_state_update *const update = &snapshot->players[i].update;
        if (!talus_snapshot_find(&replica->snapshot, update->id))
            replica->interpolators[update->id] = (talus_interpolator){0};
        talus_interpolator_add(&replica->interpolators[update->id], world, update, now_ms);
    }
    replica->snapshot = *snapshot;
}

void talus_replica_fill_status(talus_replica *replica, const talus_shared_world *world,
                               talus_net_status *status, double exaggeration, double now_ms)
{
    status->player_count = replica->snapshot.count;
    for (int i = 0; i < replica->snapshot.count; i++) {
        const talus_player_state *const state = &replica->snapshot.players[i];
        talus_pose pose =
            talus_interpolator_advance(&replica->interpolators[state->update.id], now_ms);
        pose.position.z *= exaggeration;
        status->players[i] = (talus_net_player){.id = state->update.id,
                                                .bot = state->update.bot,
                                                .barred = state->update.barred,
                                                .position = pose.position,
                                                .heading = pose.heading,
                                                .pitch = pose.pitch,
                                                .score = state->score,
                                                .round_trip_ms = state->round_trip_ms};
    }
    status->beacon.position = talus_position_from_cells(world, replica->snapshot.beacon);
    status->beacon.position.z *= exaggeration;
    status->beacon.radius = TALUS_BEACON_RADIUS * world->side;
    status->beacon.half_height = TALUS_BEACON_RADIUS * world->vertical_side * exaggeration;
}

void talus_replica_add_notice(talus_replica *replica, talus_notice notice)
{
    replica->notices[replica->notices_added++ % TALUS_NOTICES_KEPT] = notice;
    if (replica->notices_added - replica->notices_taken > TALUS_NOTICES_KEPT)
        replica->notices_taken++;
}

bool talus_replica_take_notice(talus_replica *replica, talus_notice *notice)
{
    if (replica->notices_taken == replica->notices_added)
        return false;
    *notice = replica->notices[replica->notices_taken++ % TALUS_NOTICES_KEPT];
    return true;
}
