/* net.h in a build without ENet: always offline. */
#include "net/net.h"

#include "util/error.h"
#include "util/memory.h"

#include <stdlib.h>

struct talus_net {
    talus_net_status status;
};

static bool refuse(talus_error *error)
{
    return talus_fail(error, TALUS_ERROR_UNSUPPORTED,
                      "flying together needs ENet, which this build of Talus lacks");
}

talus_net *talus_net_create(const talus_net_desc *desc, talus_error *error)
{
    (void)desc;
    return talus_allocate(1, sizeof(talus_net), error);
}

void talus_net_destroy(talus_net *net)
{
    free(net);
}

bool talus_net_host(talus_net *net, const talus_net_frame *frame, int port, const char *address,
                    talus_error *error)
{
    (void)net, (void)frame, (void)port, (void)address;
    return refuse(error);
}

bool talus_net_connect(talus_net *net, const talus_net_frame *frame, const char *target,
                       talus_error *error)
{
    (void)net, (void)frame, (void)target;
    return refuse(error);
}

void talus_net_disconnect(talus_net *net)
{
    (void)net;
}

bool talus_net_add_bots(talus_net *net, int count, talus_error *error)
{
    (void)net, (void)count;
    return refuse(error);
}

void talus_net_clear_bots(talus_net *net)
{
    (void)net;
}

void talus_net_poll(talus_net *net, const talus_net_frame *frame)
{
    (void)net, (void)frame;
}

const talus_net_status *talus_net_status_of(const talus_net *net)
{
    return &net->status;
}
