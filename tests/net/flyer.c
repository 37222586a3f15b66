#include "net/flyer.h"

#include "math/vector.h"
#include "net/arena.h"

#include <stdio.h>
#include <string.h>

int shared_terrain_create(void **state)
{
    *state = random_terrain(&(talus_random){7}, 129, 97);
    return 0;
}

int shared_terrain_destroy(void **state)
{
    talus_terrain_destroy(*state);
    return 0;
}

static void hear(void *user, bool is_error, const char *text)
{
    flyer *const self = user;
    const size_t length = strlen(self->heard);
    snprintf(self->heard + length, sizeof self->heard - length, "%s%s\n", is_error ? "! " : "",
             text);
}

flyer *flyer_create(const talus_terrain *terrain, talus_net_desc desc)
{
    flyer *const self = calloc(1, sizeof *self);
    require(self, "no memory");
    desc.tell = hear;
    desc.user = self;
    if (desc.timeout_ms == 0)
        desc.timeout_ms = PATIENCE_MS;
    self->net = talus_net_create(&desc, NULL);
    self->status = talus_net_status_of(self->net);
    self->frame = (talus_net_frame){.terrain = terrain, .now_ms = talus_now_ms()};
    if (terrain)
        self->frame.camera.position.z =
            (terrain->max + 0.1 * talus_arena_of(terrain).side) * terrain->exaggeration;
    return self;
}

void flyer_destroy(flyer *self)
{
    talus_net_destroy(self->net);
    free(self);
}

flyer *flyer_host(const talus_terrain *terrain, talus_net_desc desc)
{
    flyer *const self = flyer_create(terrain, desc);
    talus_error error;
    require(talus_net_host(self->net, &self->frame, 0, NULL, &error), "%s", error.message);
    return self;
}

bool flyer_connect(flyer *self, int port)
{
    char target[32];
    snprintf(target, sizeof target, "127.0.0.1:%d", port);
    talus_error error;
    require(talus_net_connect(self->net, &self->frame, target, &error), "%s", error.message);
    await(!self->status->pending, flyer_poll(self));
    return self->status->state == TALUS_NET_ONLINE;
}

flyer *flyer_join(const talus_terrain *terrain, talus_net_desc desc, int port)
{
    flyer *const self = flyer_create(terrain, desc);
    require(flyer_connect(self, port), "%s", self->status->failure);
    return self;
}

static void poll_at(flyer *self, double now_ms)
{
    self->frame.now_ms = now_ms;
    talus_net_poll(self->net, &self->frame);
    self->frame.placed = false;
}

void flyer_poll(flyer *self)
{
    poll_at(self, talus_now_ms());
}

void flyer_fly_towards(flyer *self, talus_vec3 goal)
{
    const double now_ms = talus_now_ms();
    const double stride =
        talus_arena_of(self->frame.terrain).side / 4 * (now_ms - self->frame.now_ms) / 1000;
    talus_vec3 *const position = &self->frame.camera.position;
    const talus_vec3 way = talus_vec3_sub(goal, *position);
    *position = talus_vec3_length(way) <= stride
                    ? goal
                    : talus_vec3_along(*position, talus_vec3_unit(way), stride);
    poll_at(self, now_ms);
}

const talus_net_player *flyer_sees(const flyer *self, int id)
{
    for (int i = self->status->player_count - 1; i >= 0; i--)
        if (self->status->players[i].id == id)
            return &self->status->players[i];
    return NULL;
}

bool flyer_sees_at(const flyer *self, int id, talus_vec3 position)
{
    const talus_net_player *const player = flyer_sees(self, id);
    return player && talus_vec3_length(talus_vec3_sub(player->position, position)) < 0.01;
}

bool flyer_heard(const flyer *self, const char *words)
{
    return strstr(self->heard, words) != NULL;
}
