#include "net/mock_game.h"

#include "math/vector.h"
#include "net/shared_world.h"

#include <stdio.h>
#include <string.h>

int shared_terrain_create(void **state)
{
    enum { COLUMNS = 129, ROWS = 97 };
    float heights[ROWS][COLUMNS];
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++)
            heights[row][column] = (float)(500 + column + 120 * sin(column / 9.0) * cos(row / 7.0));
    *state = talus_terrain_create(&(talus_terrain_desc){COLUMNS, ROWS, heights[0], 25, 30}, NULL);
    return *state ? 0 : -1;
}

int shared_terrain_destroy(void **state)
{
    talus_terrain_destroy(*state);
    return 0;
}

static void keep_line(void *user, bool is_error, const char *text)
{
    mock_game *const self = user;
    const size_t length = strlen(self->printed);
    snprintf(self->printed + length, sizeof self->printed - length, "%s%s\n", is_error ? "! " : "",
             text);
}

mock_game *mock_game_create(const talus_terrain *terrain, talus_net_desc desc)
{
    mock_game *const self = calloc(1, sizeof *self);
    require(self, "no memory");
    desc.print_line = keep_line;
    desc.user = self;
    if (desc.timeout_ms == 0)
        desc.timeout_ms = LONG_TIMEOUT_MS;
    self->net = talus_net_create(&desc, NULL);
    self->status = talus_net_status_of(self->net);
    self->frame = (talus_net_frame){.terrain = terrain, .now_ms = talus_now_ms()};
    const talus_terrain_info info = talus_terrain_describe(terrain);
    if (terrain)
        self->frame.camera.position.z =
            (info.max + 0.1 * talus_shared_world_of(terrain).side) * info.exaggeration;
    return self;
}

void mock_game_destroy(mock_game *self)
{
    talus_net_destroy(self->net);
    free(self);
}

mock_game *mock_game_host(const talus_terrain *terrain, talus_net_desc desc)
{
    mock_game *const self = mock_game_create(terrain, desc);
    talus_error error;
    require(talus_net_host(self->net, &self->frame, 0, NULL, &error), "%s", error.message);
    return self;
}

bool mock_game_connect(mock_game *self, int port)
{
    char target[32];
    snprintf(target, sizeof target, "127.0.0.1:%d", port);
    talus_error error;
    require(talus_net_connect(self->net, &self->frame, target, &error), "%s", error.message);
    await(!self->status->pending, mock_game_poll(self));
    return self->status->state == TALUS_NET_ONLINE;
}

mock_game *mock_game_join(const talus_terrain *terrain, talus_net_desc desc, int port)
{
    mock_game *const self = mock_game_create(terrain, desc);
    require(mock_game_connect(self, port), "%s", self->status->failure);
    return self;
}

static void poll_at(mock_game *self, double now_ms)
{
    self->frame.now_ms = now_ms;
    talus_net_poll(self->net, &self->frame);
    self->frame.teleported = false;
}

void mock_game_poll(mock_game *self)
{
    poll_at(self, talus_now_ms());
}

void mock_game_fly_towards(mock_game *self, talus_vec3 goal)
{
    const double now_ms = talus_now_ms();
    const double step =
        talus_shared_world_of(self->frame.terrain).side / 4 * (now_ms - self->frame.now_ms) / 1000;
    talus_vec3 *const position = &self->frame.camera.position;
    const talus_vec3 way = talus_vec3_sub(goal, *position);
    *position = talus_vec3_length(way) <= step
                    ? goal
                    : talus_vec3_along(*position, talus_vec3_unit(way), step);
    poll_at(self, now_ms);
}

const talus_net_player *mock_game_sees(const mock_game *self, int id)
{
    for (int i = self->status->player_count - 1; i >= 0; i--)
        if (self->status->players[i].id == id)
            return &self->status->players[i];
    return NULL;
}

bool mock_game_sees_at(const mock_game *self, int id, talus_vec3 position)
{
    const talus_net_player *const player = mock_game_sees(self, id);
    return player && talus_vec3_length(talus_vec3_sub(player->position, position)) < 0.01;
}

bool mock_game_printed(const mock_game *self, const char *words)
{
    return strstr(self->printed, words) != NULL;
}
