#include "net/wire.h"

#include "net/address.h"
#include "net/arena.h"

wire wire_open(void)
{
    const ENetAddress loopback = talus_address_loopback(ENET_PORT_ANY);
    const wire self = {.host = talus_link_open(&loopback, 1, NULL)};
    require(self.host, "cannot open a socket");
    return self;
}

static void handle(void *user, const ENetEvent *event)
{
    wire *const self = user;
    if (event->type != ENET_EVENT_TYPE_RECEIVE) {
        self->peer = event->type == ENET_EVENT_TYPE_CONNECT ? event->peer : NULL;
        return;
    }
    if (event->packet->dataLength == TALUS_RECORD_BYTES)
        return;
    talus_message message;
    assert_true(talus_message_decode(&message, event->packet->data, event->packet->dataLength));
    self->received[message.kind]++;
    if (message.kind == TALUS_MESSAGE_ANSWER)
        self->answer = message.answer;
}

void wire_serve(wire *self)
{
    talus_link_serve(self->host, &(double){0}, 0, handle, self);
}

wire wire_connect(int port)
{
    wire self = wire_open();
    const ENetAddress server = talus_address_loopback((uint16_t)port);
    assert_non_null(enet_host_connect(self.host, &server, TALUS_CHANNELS, 0));
    await(self.peer, wire_serve(&self));
    return self;
}

wire wire_greet(int port, const talus_terrain *terrain, uint16_t version)
{
    wire self = wire_connect(port);
    const talus_arena arena = talus_arena_of(terrain);
    const talus_hello hello = {.version = version, .terrain = talus_arena_identify(&arena)};
    talus_link_post(self.peer, &(talus_message){.kind = TALUS_MESSAGE_HELLO, .hello = hello});
    await(self.received[TALUS_MESSAGE_ANSWER], wire_serve(&self));
    return self;
}
