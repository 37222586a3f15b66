#include "net/raw_peer.h"

#include "net/address.h"
#include "net/identity.h"

raw_peer raw_peer_open(void)
{
    const ENetAddress loopback = talus_address_loopback(ENET_PORT_ANY);
    const raw_peer self = {.host = talus_transport_open(&loopback, 1, NULL)};
    require(self.host, "cannot open a socket");
    return self;
}

static void handle(void *user, const ENetEvent *event)
{
    raw_peer *const self = user;
    if (event->type != ENET_EVENT_TYPE_RECEIVE) {
        self->peer = event->type == ENET_EVENT_TYPE_CONNECT ? event->peer : NULL;
        return;
    }
    if (event->packet->dataLength == TALUS_UPDATE_BYTES)
        return;
    talus_message message;
    assert_true(talus_message_decode(&message, event->packet->data, event->packet->dataLength));
    self->received[message.kind]++;
    if (message.kind == TALUS_MESSAGE_ANSWER)
        self->answer = message.answer;
}

void raw_peer_service(raw_peer *self)
{
    talus_transport_service(self->host, &(double){0}, 0, handle, self);
}

raw_peer raw_peer_connect(int port)
{
    raw_peer self = raw_peer_open();
    const ENetAddress server = talus_address_loopback((uint16_t)port);
    assert_non_null(enet_host_connect(self.host, &server, TALUS_CHANNELS, 0));
    await(self.peer, raw_peer_service(&self));
    return self;
}

raw_peer raw_peer_handshake(int port, const talus_terrain *terrain, uint16_t version)
{
    raw_peer self = raw_peer_connect(port);
    const talus_shared_world world = talus_shared_world_of(terrain);
    const talus_hello hello = {.version = version, .terrain = talus_identity_of(&world)};
    talus_transport_send_message(self.peer,
                                 &(talus_message){.kind = TALUS_MESSAGE_HELLO, .hello = hello});
    await(self.received[TALUS_MESSAGE_ANSWER], raw_peer_service(&self));
    return self;
}
