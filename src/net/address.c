#include "net/address.h"

#include "net/net.h"
#include "util/error.h"
#include "util/memory.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LOOPBACK = 0x7f000001 };

bool talus_target_parse(const char *target, char host[TALUS_HOST_NAME_BYTES], int *port,
                        talus_error *error)
{
    const size_t length = strcspn(target, ":");
    if (strchr(target, ':') != strrchr(target, ':'))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "\"%.300s\" is not HOST[:PORT], and IPv6 is not supported", target);
    if (length == 0 || length >= TALUS_HOST_NAME_BYTES)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "a host's name has from 1 to %d characters",
                          TALUS_HOST_NAME_BYTES - 1);
    long number = TALUS_NET_DEFAULT_PORT;
    if (target[length] == ':') {
        const char *const digits = target + length + 1;
        number = digits[strspn(digits, "0123456789")] == '\0' ? strtol(digits, NULL, 10) : 0;
        if (number < 1 || number > UINT16_MAX)
            return talus_fail(error, TALUS_ERROR_ARGUMENT, "\"%.300s\" is not a port from 1 to %d",
                              digits, UINT16_MAX);
    }
    memcpy(host, target, length);
    host[length] = '\0';
    *port = (int)number;
    return true;
}

bool talus_address_parse(ENetAddress *address, const char *host, int port, talus_error *error)
{
    if (port < 0 || port > UINT16_MAX)
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "%d is not a port from 0 to %d", port,
                          UINT16_MAX);
    *address = talus_address_loopback((uint16_t)port);
    if (host && strcmp(host, "localhost") != 0 && !talus_ipv4_parse(host, &address->host))
        return talus_fail(error, TALUS_ERROR_ARGUMENT,
                          "\"%.300s\" is not an IPv4 address; 0.0.0.0 stands for all of this "
                          "machine's",
                          host);
    return true;
}

ENetAddress talus_address_loopback(uint16_t port)
{
    return (ENetAddress){ENET_HOST_TO_NET_32(LOOPBACK), port};
}

bool talus_address_is_loopback(ENetAddress address)
{
    return ENET_NET_TO_HOST_32(address.host) >> 24 == LOOPBACK >> 24;
}

static void look_up(void *user)
{
    talus_lookup *const lookup = user;
    if (enet_initialize() != 0)
        return;
    lookup->found = enet_address_set_host(&lookup->address, lookup->host) == 0;
    enet_deinitialize();
}

bool talus_lookup_start(talus_lookup **list, const char *host, int port, talus_error *error)
{
    talus_lookup *const lookup = talus_allocate(1, sizeof *lookup, error);
    if (!lookup)
        return false;
    snprintf(lookup->host, sizeof lookup->host, "%s", host);
    lookup->address.port = (uint16_t)port;
    lookup->job = talus_job_start(look_up, lookup, error);
    if (!lookup->job) {
        free(lookup);
        return false;
    }
    lookup->next = *list;
    *list = lookup;
    return true;
}

void talus_lookups_free(talus_lookup **list, bool wait)
{
    while (*list) {
        talus_lookup *const lookup = *list;
        if (wait || talus_job_is_done(lookup->job)) {
            talus_job_join(lookup->job);
            *list = lookup->next;
            free(lookup);
        } else {
            list = &lookup->next;
        }
    }
}
