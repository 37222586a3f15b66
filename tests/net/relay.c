#include "net/relay.h"

#include "net/address.h"
#include "net/mock_game.h"

#include <stdatomic.h>

enum { MOST_HELD = 64 };

typedef struct datagram {
    double due_ms;
    int number;
    ENetAddress to;
    size_t size; /* 0 if this entry is free */
    uint8_t bytes[ENET_PROTOCOL_MAXIMUM_MTU];
} datagram;

struct relay {
    ENetSocket socket;
    ENetAddress own, server, client;
    talus_random random;
    datagram held[MOST_HELD];
    int last_sent[2]; /* to the client, and to the server */
    relay_counts counts;
    talus_job *job;
    atomic_bool stopping;
};

static bool chance(relay *self, double share)
{
    return talus_random_real(&self->random, 0, 1) < share;
}

static void hold(relay *self, datagram copy)
{
    copy.due_ms = talus_now_ms() + 10;
    if (chance(self, 0.3))
        copy.due_ms += talus_random_real(&self->random, 40, 120);
    for (int i = 0; i < MOST_HELD; i++)
        if (self->held[i].size == 0) {
            self->held[i] = copy;
            return;
        }
}

static void receive(relay *self)
{
    datagram arrival;
    ENetAddress from;
    ENetBuffer buffer = {.data = arrival.bytes, .dataLength = sizeof arrival.bytes};
    const int size = enet_socket_receive(self->socket, &from, &buffer, 1);
    if (size <= 0)
        return;
    const bool from_server = from.port == self->server.port;
    if (!from_server)
        self->client = from;
    arrival.to = from_server ? self->client : self->server;
    arrival.size = (size_t)size;
    arrival.number = self->counts.received++;
    if (chance(self, 0.2)) {
        self->counts.lost++;
        return;
    }
    hold(self, arrival);
    if (chance(self, 0.2)) {
        self->counts.repeated++;
        hold(self, arrival);
    }
}

static void forward(relay *self, datagram *due)
{
    const ENetBuffer buffer = {.data = due->bytes, .dataLength = due->size};
    enet_socket_send(self->socket, &due->to, &buffer, 1);
    int *const last = &self->last_sent[due->to.port == self->server.port];
    self->counts.reordered += due->number < *last;
    *last = due->number;
    due->size = 0;
}

static void run(void *user)
{
    relay *const self = user;
    while (!self->stopping) {
        enet_uint32 condition = ENET_SOCKET_WAIT_RECEIVE;
        enet_socket_wait(self->socket, &condition, 3);
        receive(self);
        for (int i = 0; i < MOST_HELD; i++)
            if (self->held[i].size && self->held[i].due_ms <= talus_now_ms())
                forward(self, &self->held[i]);
    }
}

relay *relay_start(int server_port)
{
    relay *const self = calloc(1, sizeof *self);
    require(self, "no memory");
    self->random.state = 1;
    self->server = talus_address_loopback((uint16_t)server_port);
    self->own = talus_address_loopback(ENET_PORT_ANY);
    self->socket = enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM);
    assert_int_equal(enet_socket_bind(self->socket, &self->own), 0);
    assert_int_equal(enet_socket_get_address(self->socket, &self->own), 0);
    assert_int_equal(enet_socket_set_option(self->socket, ENET_SOCKOPT_NONBLOCK, 1), 0);
    self->job = talus_job_start(run, self, NULL);
    assert_non_null(self->job);
    return self;
}

int relay_port(const relay *self)
{
    return self->own.port;
}

relay_counts relay_stop(relay *self)
{
    self->stopping = true;
    talus_job_join(self->job);
    enet_socket_destroy(self->socket);
    const relay_counts counts = self->counts;
    free(self);
    return counts;
}
