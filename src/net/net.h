/* Flying together, as the game sees it.
 *
 * The server and every connection run on threads of their own, so slow or stalled frames drop
 * nobody. Those threads read the terrain's heights: disconnect before editing or destroying it.
 * Its exaggeration may change at any time. Call everything here from one thread. */
#ifndef TALUS_NET_NET_H
#define TALUS_NET_NET_H

#include "talus/terrain.h"

enum { TALUS_NET_DEFAULT_PORT = 27182, TALUS_NET_MAX_PLAYERS = 48 };

typedef struct talus_net talus_net;

typedef struct talus_net_desc {
    /* Gets one line for the user, from within talus_net_poll only. */
    void (*print_line)(void *user, bool is_error, const char *text);
    void *user;
    double timeout_ms; /* a peer that is silent this long is dropped; 0: 5 s */
    int max_players;   /* when hosting, bots included; 0: TALUS_NET_MAX_PLAYERS */
} talus_net_desc;

/* The local player in one frame. */
typedef struct talus_net_frame {
    const talus_terrain *terrain; /* may be NULL while offline */
    talus_camera camera;
    double now_ms;   /* by talus_now_ms: the moment up to which the camera has been moved */
    bool teleported; /* since the last poll, the camera was put somewhere by a command */
} talus_net_frame;

typedef enum talus_net_state {
    TALUS_NET_OFFLINE,
    TALUS_NET_CONNECTING,
    TALUS_NET_ONLINE
} talus_net_state;

typedef struct talus_net_player {
    int id; /* from 1 to 255 */
    bool bot;
    bool barred;         /* has teleported or flown too fast, and cannot score for a few seconds */
    talus_vec3 position; /* in the local, exaggerated world */
    double heading, pitch;
    int score;
    int round_trip_ms; /* to the server */
} talus_net_player;

/* A sphere, stretched vertically by the local exaggeration and on very tall terrain. */
typedef struct talus_net_beacon {
    talus_vec3 position;
    double radius, half_height;
} talus_net_beacon;

typedef struct talus_net_status {
    talus_net_state state;
    bool pending;      /* connecting, or bots are yet to enter or leave `players`; always ends */
    char failure[512]; /* why the last connection failed or broke, as it was printed; or empty */
    bool hosting;
    bool loopback;  /* only this machine can reach the server */
    char host[256]; /* the address listened on, or the name connected to */
    int port;
    int own_bots;
    /* The rest is zero unless online. */
    int own_id;
    int player_count;
    talus_net_player players[TALUS_NET_MAX_PLAYERS]; /* in order of id, the caller included */
    talus_net_beacon beacon;
} talus_net_status;

/* Opens no socket and starts no thread. `desc` may be NULL. */
talus_net *talus_net_create(const talus_net_desc *desc, talus_error *error);
void talus_net_destroy(talus_net *net);

/* Starts a server and joins it; on success the state is online. Port 0 picks a free one. `address`
 * is an IPv4 address of this machine, or NULL for loopback. Fails unless offline with a terrain. */
bool talus_net_host(talus_net *net, const talus_net_frame *frame, int port, const char *address,
                    talus_error *error);

/* Starts to join "HOST[:PORT]" and returns at once. Polling then leads to online, or to offline
 * with a `failure`. Fails unless offline with a terrain. */
bool talus_net_connect(talus_net *net, const talus_net_frame *frame, const char *target,
                       talus_error *error);

/* Leaves with the caller's bots, and closes the caller's server. Does nothing while offline. */
void talus_net_disconnect(talus_net *net);

/* Adds all of the bots or none. Fails unless online with room for them. */
bool talus_net_add_bots(talus_net *net, int count, talus_error *error);
void talus_net_clear_bots(talus_net *net);

/* Hands over the camera, prints what has happened and brings the status up to date. Never waits for
 * the network, and may be called more than once a frame. */
void talus_net_poll(talus_net *net, const talus_net_frame *frame);

/* Lives as long as `net`, and changes only within the calls above. */
const talus_net_status *talus_net_status_of(const talus_net *net);

#endif
