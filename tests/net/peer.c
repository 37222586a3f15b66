/* A player in a process of its own: `net_peer PORT` joins, and `net_peer 0` hosts. It prints its
 * port once it is online, and leaves when its standard input ends. */
#include "net/mock_game.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

int main(int count, char **arguments)
{
    if (count != 2)
        return 2;
    void *terrain;
    shared_terrain_create(&terrain);
    const int port = (int)strtol(arguments[1], NULL, 10);
    mock_game *const self = port ? mock_game_join(terrain, (talus_net_desc){0}, port)
                                 : mock_game_host(terrain, (talus_net_desc){0});
    printf("%d\n", self->status->port);
    fflush(stdout);
    struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
    await(poll(&input, 1, 10) != 0, mock_game_fly_towards(self, PEERS_GOAL));
    mock_game_destroy(self);
    return shared_terrain_destroy(&terrain);
}
