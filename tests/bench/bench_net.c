/* The share of one core that a server needs for 32 bots and a watcher on loopback.
 *
 *     bench_net [SECONDS]
 *
 * The server has the main thread to itself, and its time includes the system's. */
#include "net/flyer.h"

#include "net/address.h"
#include "net/server.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { BOTS = 32 };

static const double TARGET_SHARE = 0.1;

typedef struct crowd {
    const talus_terrain *terrain;
    int port;
    atomic_bool gathered, dismissed;
    int players, beacons;
    double round_trip_ms;
} crowd;

static double processor_ms(clockid_t clock)
{
    struct timespec used;
    clock_gettime(clock, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static void play(void *user)
{
    crowd *const self = user;
    flyer *const watcher = flyer_join(self->terrain, (talus_net_desc){0}, self->port);
    require(talus_net_add_bots(watcher->net, BOTS, NULL), "cannot start the bots");
    while (!self->dismissed) {
        talus_sleep_ms(1000.0 / 60);
        flyer_poll(watcher);
        self->gathered = !watcher->status->pending;
    }
    self->players = watcher->status->player_count;
    for (int i = 0; i < self->players; i++) {
        self->beacons += watcher->status->players[i].score;
        self->round_trip_ms += (double)watcher->status->players[i].round_trip_ms / self->players;
    }
    flyer_destroy(watcher);
}

int main(int count, char **arguments)
{
    const double seconds = count > 1 ? strtod(arguments[1], NULL) : 10;
    require(seconds >= 1 && seconds <= 3600, "usage: bench_net [SECONDS], from 1 to 3600");
    talus_terrain *const terrain = random_terrain(&(talus_random){1}, 1025, 1025);
    const talus_arena arena = talus_arena_of(terrain);
    talus_error error;
    talus_server *const server =
        talus_server_create(&(talus_server_desc){.arena = &arena,
                                                 .terrain = talus_arena_identify(&arena),
                                                 .address = talus_address_loopback(ENET_PORT_ANY),
                                                 .capacity = TALUS_NET_MAX_PLAYERS,
                                                 .timeout_ms = PATIENCE_MS},
                            &error);
    require(server, "%s", error.message);
    crowd players = {.terrain = terrain, .port = talus_server_address(server).port};
    talus_job *const job = talus_job_start(play, &players, &error);
    require(job, "%s", error.message);
    await(players.gathered, talus_server_beat(server));

    const double start_ms = talus_now_ms();
    const double server_ms = processor_ms(CLOCK_THREAD_CPUTIME_ID);
    const double process_ms = processor_ms(CLOCK_PROCESS_CPUTIME_ID);
    int snapshots = 0;
    for (; talus_now_ms() - start_ms < 1000 * seconds; snapshots++)
        talus_server_beat(server);
    const double elapsed_ms = talus_now_ms() - start_ms;
    const double share = (processor_ms(CLOCK_THREAD_CPUTIME_ID) - server_ms) / elapsed_ms;
    const double whole = (processor_ms(CLOCK_PROCESS_CPUTIME_ID) - process_ms) / elapsed_ms;
    players.dismissed = true;
    talus_job_join(job);

    printf("%d players for %.1f s: %.1f snapshots a second, round trip %.1f ms, %d beacons won\n",
           players.players, elapsed_ms / 1000, 1000 * snapshots / elapsed_ms, players.round_trip_ms,
           players.beacons);
    printf("server   %5.1f%% of one core (target: under %.0f%%)\n", 100 * share,
           100 * TARGET_SHARE);
    printf("clients  %5.1f%% of one core, all together\n", 100 * (whole - share));
    talus_server_destroy(server);
    talus_terrain_destroy(terrain);
    return share < TARGET_SHARE && players.players == BOTS + 1 ? 0 : 1;
}
