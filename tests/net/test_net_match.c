/* The server's rules and the bots' flying, on a clock of the test's own. */
#include "net/mock_game.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "net/beacon.h"
#include "net/bot.h"
#include "net/match.h"
#include "util/memory.h"

/* A match with one player, whose counter is about to wrap. */
typedef struct fixture {
    talus_match match;
    talus_state_update update;
    talus_vec3 position;
    double now_ms;
} fixture;

static const double FRAME_MS = 33;
static const double CRUISE = 0.05, SHIFT = 0.25; /* sides a second */

static uint8_t admit(fixture *self)
{
    const talus_hello hello = {TALUS_PROTOCOL_VERSION, false, self->match.terrain};
    return talus_match_admit(&self->match, &hello, self->now_ms).id;
}

static talus_update_result submit(fixture *self, talus_state_update update)
{
    uint8_t bytes[TALUS_UPDATE_BYTES];
    talus_update_encode(&update, bytes);
    return talus_match_receive(&self->match, self->update.id, bytes, sizeof bytes, self->now_ms);
}

/* Returns whether it scored. */
static bool move(fixture *self, talus_vec3 to, double client_ms, double server_ms)
{
    self->now_ms += server_ms;
    self->position = to;
    self->update.cells = talus_position_to_cells(&self->match.world, to);
    self->update.frame = (uint16_t)(self->update.frame + (int)client_ms);
    const talus_update_result result = submit(self, self->update);
    assert_in_range(result, TALUS_UPDATE_ACCEPTED, TALUS_UPDATE_SCORED);
    return result == TALUS_UPDATE_SCORED;
}

/* So many sides west of the beacon, and above it. */
static talus_vec3 near_beacon(const fixture *self, double west, double above)
{
    return talus_vec3_along(self->match.beacon, (talus_vec3){-west, 0, above},
                            self->match.world.side);
}

static void begin(fixture *self, const talus_terrain *terrain, double west, double above)
{
    const talus_shared_world world = talus_shared_world_of(terrain);
    talus_match_begin(&self->match, &world, &(talus_identity){0}, TALUS_NET_MAX_PLAYERS, 1);
    self->now_ms = 1e6;
    self->update = (talus_state_update){.id = admit(self), .frame = 65000};
    assert_false(move(self, near_beacon(self, west, above), 0, 0));
}

static bool is_barred(const fixture *self)
{
    return self->now_ms < self->match.slots[self->update.id].speed_check.barred_until_ms;
}

/* Returns whether it scored on the way. */
static bool travel(fixture *self, talus_vec3 goal, int steps, double client_ms, double server_ms)
{
    bool scored = false;
    for (; steps > 0; steps--) {
        const talus_vec3 way = talus_vec3_sub(goal, self->position);
        scored |=
            move(self, talus_vec3_along(self->position, way, 1.0 / steps), client_ms, server_ms);
    }
    return scored;
}

static void hover(fixture *self, double duration_ms)
{
    assert_false(travel(self, self->position, (int)(duration_ms / FRAME_MS), FRAME_MS, FRAME_MS));
}

static void stale_updates_are_dropped_across_the_wrap(void **state)
{
    fixture self;
    begin(&self, *state, 0.3, 0);
    const struct {
        uint16_t frame;
        bool fresh;
    } cases[] = {{65000, false}, {64999, false}, {65535, true},  {0, true},    {65535, false},
                 {40, true},     {20, false},    {32808, false}, {32807, true}};
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        self.update.frame = cases[i].frame;
        assert_int_equal(submit(&self, self.update),
                         cases[i].fresh ? TALUS_UPDATE_ACCEPTED : TALUS_UPDATE_STALE);
    }
}

static void malformed_updates_and_wrong_ids_are_dropped(void **state)
{
    fixture self;
    begin(&self, *state, 0.3, 0);
    talus_state_update forged = {.id = admit(&self), .frame = 65100};
    assert_int_equal(submit(&self, forged), TALUS_UPDATE_WRONG_ID);
    forged.id = self.update.id;
    uint8_t bytes[2 * TALUS_UPDATE_BYTES] = {0};
    talus_update_encode(&forged, bytes);
    for (size_t size = 0; size <= sizeof bytes; size++)
        if (size != TALUS_UPDATE_BYTES)
            assert_int_equal(talus_match_receive(&self.match, forged.id, bytes, size, self.now_ms),
                             TALUS_UPDATE_MALFORMED);
    talus_snapshot snapshot;
    talus_match_snapshot(&self.match, &snapshot, self.now_ms);
    assert_int_equal(snapshot.count, 1);
    assert_int_equal(snapshot.players[0].update.frame, 65000);
}

static void a_flood_is_cut_to_sixty_a_second(void **state)
{
    fixture self;
    begin(&self, *state, 0.3, 0);
    hover(&self, 5000);
    int accepted = 0;
    for (int ms = 0; ms < 2000; ms++) {
        self.now_ms++;
        self.update.frame++;
        accepted += submit(&self, self.update) != TALUS_UPDATE_RATE_LIMITED;
    }
    assert_in_range(accepted, 178, 180); /* two seconds' worth, and one saved up */
}

static void ids_go_round_and_skip_those_in_use(void **state)
{
    fixture self;
    begin(&self, *state, 0.3, 0);
    for (int i = 0; i < 600; i++) {
        const uint8_t id = admit(&self);
        assert_int_equal(id, 2 + i % 254);
        talus_match_remove(&self.match, id);
    }
}

static void only_the_first_through_the_beacon_scores(void **state)
{
    fixture self;
    begin(&self, *state, 0.04, 0);
    const talus_vec3 start = self.position, beyond = near_beacon(&self, -0.04, 0);
    assert_true(move(&self, beyond, 200, 200)); /* one slow frame carries it right through */
    self.update.id = admit(&self);
    assert_false(move(&self, start, 0, 0));
    assert_false(move(&self, beyond, 200, 200));
    talus_snapshot snapshot;
    talus_match_snapshot(&self.match, &snapshot, self.now_ms);
    assert_true(snapshot.players[0].score == 1 && snapshot.players[1].score == 0);

    begin(&self, *state, 0.1, 1.05 * TALUS_BEACON_RADIUS);
    assert_false(travel(&self, near_beacon(&self, -0.1, 1.05 * TALUS_BEACON_RADIUS), 30, 33, 33));
    begin(&self, *state, 0.005, 0); /* joining inside it */
    assert_false(travel(&self, near_beacon(&self, -0.1, 0), 30, 33, 33));
}

static void teleports_win_nothing(void **state)
{
    const struct {
        double west, above;
        int steps;
        double client_ms, server_ms;
    } cases[] = {
        {0.3, 0, 1, 33, 33},     /* a teleport */
        {0.06, 0, 1, 33, 33},    /* a short one */
        {0, 0.2, 1, 33, 33},     /* from above */
        {0, -0.2, 1, 33, 33},    /* from under the ground */
        {0.3, 0, 1, 5000, 5000}, /* after a silence */
        {0.3, 0, 1, 30000, 33},  /* with a false clock */
        {0.6, 0, 20, 33, 33},    /* many small hops */
        {0.6, 0, 10, 1000, 33},  /* hops with a false clock */
        {0.6, 0, 3, 1000, 1000}, /* long hops, slowly */
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        fixture self;
        begin(&self, *state, cases[i].west, cases[i].above);
        hover(&self, 10000);
        require(!travel(&self, self.match.beacon, cases[i].steps, cases[i].client_ms,
                        cases[i].server_ms),
                "case %zu scored", i);
        hover(&self, 10000);
    }
}

static void a_teleport_bars_for_longer_than_the_flight_would_take(void **state)
{
    fixture self;
    begin(&self, *state, 0.8, 0);
    const talus_vec3 just_outside = near_beacon(&self, 0.02, 0);
    assert_false(move(&self, just_outside, FRAME_MS, FRAME_MS));
    hover(&self, 1000 * 0.8 / SHIFT);
    assert_false(travel(&self, self.match.beacon, 5, FRAME_MS, FRAME_MS));
    assert_false(travel(&self, just_outside, 5, FRAME_MS, FRAME_MS));
    hover(&self, 1000);

    /* However short the hop, a client that reports it as a teleport is barred. */
    assert_false(is_barred(&self));
    self.update.teleports++;
    assert_false(move(&self, self.match.beacon, FRAME_MS, FRAME_MS));
    assert_false(move(&self, (talus_vec3){1e12, 1e12, 1e12}, FRAME_MS, FRAME_MS));
    assert_false(move(&self, just_outside, FRAME_MS, FRAME_MS));
    hover(&self, 8100);
    assert_true(travel(&self, self.match.beacon, 5, FRAME_MS, FRAME_MS));
}

static void stalls_and_bursts_are_not_teleports(void **state)
{
    fixture self;
    begin(&self, *state, 1.5, 0);
    assert_false(move(&self, near_beacon(&self, 0.75, 0), 3000, 3000));
    /* The network holds 1.5 s of updates back, and then delivers them at once. */
    self.now_ms += 1500;
    assert_false(travel(&self, near_beacon(&self, 0.375, 0), 45, FRAME_MS, 0.1));
    assert_false(is_barred(&self));
    assert_true(travel(&self, self.match.beacon, 45, FRAME_MS, FRAME_MS));
}

/* From the smallest to the longest, and from flat to far taller than wide. */
enum { TERRAINS = 8 };

static talus_terrain *odd_terrain(int which)
{
    static const struct {
        int width, height;
        double cell, base, noise;
    } kinds[TERRAINS] = {{2, 2, 1, 0, 0},        {2, 2, 1, 0, 255},      {65535, 2, 30, 0, 50},
                         {3, 65535, 1e-3, 0, 1}, {200, 150, 1, 0, 255},  {33, 33, 1e-3, 1e6, 1},
                         {257, 257, 1e7, 0, 9},  {300, 300, 2, -400, 20}};
    talus_random random = {(uint64_t)which};
    talus_terrain *const terrain =
        talus_terrain_begin(kinds[which].width, kinds[which].height, NULL);
    require(terrain, "no terrain");
    terrain->cell_x = terrain->cell_y = kinds[which].cell;
    for (size_t i = 0; i < talus_sample_count(terrain); i++)
        terrain->heights[i] =
            (float)(kinds[which].base + talus_random_real(&random, 0, kinds[which].noise));
    assert_true(talus_terrain_finish(terrain, (talus_compute){0}, NULL));
    return terrain;
}

/* Straight at the beacon, lifted by the ground as the camera is, losing a fifth of the updates. */
static void fly_by_keys(fixture *self, double speed, double frame_ms, talus_random *random)
{
    const talus_shared_world *const world = &self->match.world;
    talus_vec3 at = self->position;
    double unsent_ms = 0;
    for (int frame = 0; self->match.slots[1].state.score < 5; frame++) {
        require(frame * frame_ms < 3e5, "too few beacons at %g sides a second", speed);
        talus_vec3 way = talus_vec3_sub(self->match.beacon, at);
        way.z *= world->side / world->vertical_side; /* as a player would flatten such a terrain */
        const double share = speed * world->side * frame_ms / 1000 / talus_vec3_length(way);
        at = talus_vec3_along(at, talus_vec3_sub(self->match.beacon, at), share);
        at.z = talus_max(at.z, talus_terrain_elevation(world->terrain, at.x, at.y));
        unsent_ms += frame_ms;
        if (talus_random_int(random, 1, 5) > 1) {
            move(self, at, unsent_ms, unsent_ms);
            unsent_ms = 0;
        }
        assert_false(is_barred(self));
    }
}

static void the_keys_can_score_on_any_terrain(void **state)
{
    (void)state;
    talus_random random = {5};
    const double speeds[] = {CRUISE, SHIFT, SHIFT * sqrt(3)};
    for (int which = 0; which < TERRAINS; which++) {
        talus_terrain *const terrain = odd_terrain(which);
        const talus_shared_world world = talus_shared_world_of(terrain);
        for (int i = 0; i < 6; i++) {
            fixture self;
            /* Not a whole number of steps away: the beacon's very centre gives no direction. */
            begin(&self, terrain, 0.03, 0.1 * world.vertical_side / world.side);
            fly_by_keys(&self, speeds[i / 2], i % 2 ? 200 : FRAME_MS, &random);
        }
        talus_terrain_destroy(terrain);
    }
}

static void check_bot(const talus_terrain *terrain, uint64_t seed, double highest_mean)
{
    fixture self;
    begin(&self, terrain, 0, 0);
    const talus_shared_world *const world = &self.match.world;
    talus_bot bot = talus_bot_spawn(world, seed);
    if (seed % 2) /* as if the beacon had appeared around it */
        bot.pose.position = self.match.beacon;
    self.update.id = admit(&self);
    int score = 0, frames = 0;
    double clearances = 0;
    for (; score < 5; frames++) {
        require(frames * FRAME_MS < 3e5, "a bot won only %d on %dx%d", score, terrain->width,
                terrain->height);
        talus_bot_fly(&bot, world, self.match.beacon, FRAME_MS / 1000);
        const talus_vec3 at = bot.pose.position;
        score += move(&self, at, FRAME_MS, FRAME_MS);
        const double clearance = at.z - talus_terrain_height(terrain, at.x, at.y);
        assert_true(clearance > 0 && !is_barred(&self));
        clearances += clearance / talus_beacon_clearance(world);
    }
    assert_true(clearances / frames < highest_mean);
}

static void bots_follow_the_ground_and_score(void **state)
{
    for (uint64_t seed = 10; seed < 20; seed++)
        check_bot(*state, seed, 1.5);
    for (int which = 0; which < TERRAINS; which++) {
        talus_terrain *const terrain = odd_terrain(which);
        for (uint64_t seed = 20; seed < 24; seed++)
            check_bot(terrain, seed, INFINITY);
        talus_terrain_destroy(terrain);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stale_updates_are_dropped_across_the_wrap),
        cmocka_unit_test(malformed_updates_and_wrong_ids_are_dropped),
        cmocka_unit_test(a_flood_is_cut_to_sixty_a_second),
        cmocka_unit_test(ids_go_round_and_skip_those_in_use),
        cmocka_unit_test(only_the_first_through_the_beacon_scores),
        cmocka_unit_test(teleports_win_nothing),
        cmocka_unit_test(a_teleport_bars_for_longer_than_the_flight_would_take),
        cmocka_unit_test(stalls_and_bursts_are_not_teleports),
        cmocka_unit_test(the_keys_can_score_on_any_terrain),
        cmocka_unit_test(bots_follow_the_ground_and_score),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
