/* Linked so that every look-up of a name comes here. */
#include "net/address.h"
#include "net/flyer.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_bool released;

int __wrap_enet_address_set_host(ENetAddress *address, const char *name);
int __wrap_enet_address_set_host(ENetAddress *address, const char *name)
{
    for (int ms = 0; strcmp(name, "slow") == 0 && !released && ms < PATIENCE_MS; ms++)
        talus_sleep_ms(1);
    return strcmp(name, "known") == 0 ? enet_address_set_host_ip(address, "127.0.0.1") : -1;
}

static void an_unknown_name_is_reported(void **state)
{
    flyer *const client = flyer_create(*state, (talus_net_desc){0});
    assert_true(talus_net_connect(client->net, &client->frame, "%s%n", NULL));
    await(!client->status->pending, flyer_poll(client));
    assert_string_equal(client->heard,
                        "! cannot join %s%n:27182: no IPv4 address is known for that name\n");
    flyer_destroy(client);
}

static void a_stuck_lookup_holds_nothing_up(void **state)
{
    flyer *const host = flyer_host(*state, (talus_net_desc){0});
    flyer *const client = flyer_create(*state, (talus_net_desc){0});
    flyer *const hasty = flyer_create(*state, (talus_net_desc){.timeout_ms = 20});
    assert_true(talus_net_connect(hasty->net, &hasty->frame, "slow", NULL));
    await(!hasty->status->pending, flyer_poll(hasty));
    assert_true(flyer_heard(hasty, "takes too long"));

    assert_true(talus_net_connect(client->net, &client->frame, "slow", NULL));
    flyer_poll(client);
    assert_int_equal(client->status->state, TALUS_NET_CONNECTING);
    talus_net_disconnect(client->net);
    char target[32];
    snprintf(target, sizeof target, "known:%d", host->status->port);
    assert_true(talus_net_connect(client->net, &client->frame, target, NULL));
    await(client->status->state == TALUS_NET_ONLINE, flyer_poll(client));
    released = true;
    flyer_destroy(hasty);
    flyer_destroy(client);
    flyer_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_name_is_reported),
        cmocka_unit_test(a_stuck_lookup_holds_nothing_up),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
