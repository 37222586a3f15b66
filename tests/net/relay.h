/* A bad network between one client and a server on loopback. */
#ifndef TALUS_TESTS_NET_RELAY_H
#define TALUS_TESTS_NET_RELAY_H

typedef struct relay relay;

typedef struct relay_counts {
    int received, lost, repeated, reordered;
} relay_counts;

/* In both directions it loses 20% of the datagrams, and repeats and delays some of the rest. */
relay *relay_start(int server_port);
int relay_port(const relay *self);
relay_counts relay_stop(relay *self);

#endif
