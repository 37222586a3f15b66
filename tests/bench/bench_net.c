/* The share of one core that a server needs for 32 bots and a watcher on loopback.
 *
 *     bench_net [SECONDS]
 *
 * The server has the main thread to itself, and its time includes the system's. */
#include "net/mock_game.h"

#include "net/address.h"
#include "net/identity.h"
#include "net/server.h"

#include <stdatomic.h>
#include <stdio.h>
#include <time.h>

enum { BOTS = 32 };

typedef struct clients {
    const talus_terrain *terrain;
    int port;
    atomic_bool all_joined, stopping;
    int players, beacons;
    double round_trip_ms;
} clients;

static double processor_ms(clockid_t clock)
{
    struct timespec used;
    clock_gettime(clock, &used);
    return (double)used.tv_sec * 1e3 + (double)used.tv_nsec / 1e6;
}

static void play(void *user)
{
    clients *const self = user;
    mock_game *const watcher = mock_game_join(self->terrain, (talus_net_desc){0}, self->port);
    require(talus_net_add_bots(watcher->net, BOTS, NULL), "cannot start the bots");
    while (!self->stopping) {
        talus_sleep_ms(1000.0 / 60);
        mock_game_poll(watcher);
        self->all_joined = !watcher->status->pending;
    }
    self->players = watcher->status->player_count;
    for (int i = 0; i < self->players; i++) {
        self->beacons += watcher->status->players[i].score;
        self->round_trip_ms += (double)watcher->status->players[i].round_trip_ms / self->players;
    }
    mock_game_destroy(watcher);
}

int main(int count, char **arguments)
{
    const double seconds = count > 1 ? strtod(arguments[1], NULL) : 10;
    require(seconds >= 1 && seconds <= 3600, "usage: bench_net [SECONDS], from 1 to 3600");
    talus_terrain *const terrain = random_terrain(&(talus_random){1}, 1025, 1025);
    const talus_shared_world world = talus_shared_world_of(terrain);
    talus_error error;
    talus_server *const server =
        talus_server_create(&(talus_server_desc){.world = &world,
                                                 .terrain = talus_identity_of(&world),
                                                 .address = talus_address_loopback(ENET_PORT_ANY),
                                                 .capacity = TALUS_NET_MAX_PLAYERS,
                                                 .timeout_ms = LONG_TIMEOUT_MS},
                            &error);
    require(server, "%s", error.message);
    clients players = {.terrain = terrain, .port = talus_server_address(server).port};
    talus_job *const job = talus_job_start(play, &players, &error);
    require(job, "%s", error.message);
    await(players.all_joined, talus_server_tick(server));

    const double start_ms = talus_now_ms();
    const double server_ms = processor_ms(CLOCK_THREAD_CPUTIME_ID);
    const double process_ms = processor_ms(CLOCK_PROCESS_CPUTIME_ID);
    int snapshots = 0;
    for (; talus_now_ms() - start_ms < 1000 * seconds; snapshots++)
        talus_server_tick(server);
    const double elapsed_ms = talus_now_ms() - start_ms;
    const double share = (processor_ms(CLOCK_THREAD_CPUTIME_ID) - server_ms) / elapsed_ms;
    const double whole = (processor_ms(CLOCK_PROCESS_CPUTIME_ID) - process_ms) / elapsed_ms;
    players.stopping = true;
    talus_job_join(job);

    printf("%d players for %.1f s: %.1f snapshots a second, round trip %.1f ms, %d beacons won\n",
           players.players, elapsed_ms / 1000, 1000 * snapshots / elapsed_ms, players.round_trip_ms,
           players.beacons);
    printf("server   %5.1f%% of one core\n", 100 * share);
    printf("clients  %5.1f%% of one core, all together\n", 100 * (whole - share));
    talus_server_destroy(server);
    talus_terrain_destroy(terrain);
    return players.players == BOTS + 1 ? 0 : 1;
}
