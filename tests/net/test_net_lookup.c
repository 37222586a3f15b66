/* Linked so that every look-up of a name comes here. */
#include "net/address.h"
#include "net/mock_game.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static atomic_bool released;

int __wrap_enet_address_set_host(ENetAddress *address, const char *name);
int __wrap_enet_address_set_host(ENetAddress *address, const char *name)
{
    for (int ms = 0; strcmp(name, "slow") == 0 && !released && ms < LONG_TIMEOUT_MS; ms++)
        talus_sleep_ms(1);
    return strcmp(name, "known") == 0 && talus_ipv4_parse("127.0.0.1", &address->host) ? 0 : -1;
}

static void an_unknown_name_is_reported(void **state)
{
    mock_game *const client = mock_game_create(*state, (talus_net_desc){0});
    assert_true(talus_net_connect(client->net, &client->frame, "%s%n", NULL));
    await(!client->status->pending, mock_game_poll(client));
    assert_string_equal(client->printed,
                        "! cannot join %s%n:27182: no IPv4 address is known for that name\n");
    mock_game_destroy(client);
}

static void a_stuck_lookup_holds_nothing_up(void **state)
{
    mock_game *const host = mock_game_host(*state, (talus_net_desc){0});
    mock_game *const client = mock_game_create(*state, (talus_net_desc){0});
    mock_game *const impatient = mock_game_create(*state, (talus_net_desc){.timeout_ms = 20});
    assert_true(talus_net_connect(impatient->net, &impatient->frame, "slow", NULL));
    await(!impatient->status->pending, mock_game_poll(impatient));
    assert_true(mock_game_printed(impatient, "takes too long"));

    assert_true(talus_net_connect(client->net, &client->frame, "slow", NULL));
    mock_game_poll(client);
    assert_int_equal(client->status->state, TALUS_NET_CONNECTING);
    talus_net_disconnect(client->net);
    char target[32];
    snprintf(target, sizeof target, "known:%d", host->status->port);
    assert_true(talus_net_connect(client->net, &client->frame, target, NULL));
    await(client->status->state == TALUS_NET_ONLINE, mock_game_poll(client));
    released = true;
    mock_game_destroy(impatient);
    mock_game_destroy(client);
    mock_game_destroy(host);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_unknown_name_is_reported),
        cmocka_unit_test(a_stuck_lookup_holds_nothing_up),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
