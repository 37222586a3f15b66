/* The server's rules and the bots' flying, on a clock of the test's own. */
#include "net/flyer.h"

#include "math/scalar.h"
#include "math/vector.h"
#include "net/beacon.h"
#include "net/bot.h"
#include "net/match.h"
#include "util/memory.h"

/* A match with one player, whose counter is about to wrap. */
typedef struct trial {
    talus_match match;
    talus_record record;
    talus_vec3 position;
    double now_ms;
} trial;

static const double FRAME_MS = 33;
static const double CRUISE = 0.05, SHIFT = 0.25; /* sides a second */

static uint8_t admit(trial *self)
{
    const talus_hello hello = {TALUS_PROTOCOL_VERSION, false, self->match.terrain};
    return talus_match_admit(&self->match, &hello, self->now_ms).id;
}

static talus_verdict submit(trial *self, talus_record record)
{
    uint8_t bytes[TALUS_RECORD_BYTES];
    talus_record_encode(&record, bytes);
    return talus_match_receive(&self->match, self->record.id, bytes, sizeof bytes, self->now_ms);
}

/* Returns whether it scored. */
static bool move(trial *self, talus_vec3 to, double claimed_ms, double waited_ms)
{
    self->now_ms += waited_ms;
    self->position = to;
    self->record.cells = talus_arena_to_cells(&self->match.arena, to);
    self->record.frame = (uint16_t)(self->record.frame + (int)claimed_ms);
    const talus_verdict verdict = submit(self, self->record);
    assert_in_range(verdict, TALUS_VERDICT_ACCEPTED, TALUS_VERDICT_SCORED);
    return verdict == TALUS_VERDICT_SCORED;
}

/* So many sides west of the beacon, and above it. */
static talus_vec3 near_beacon(const trial *self, double west, double above)
{
    return talus_vec3_along(self->match.beacon, (talus_vec3){-west, 0, above},
                            self->match.arena.side);
}

static void begin(trial *self, const talus_terrain *terrain, double west, double above)
{
    const talus_arena arena = talus_arena_of(terrain);
    talus_match_begin(&self->match, &arena, &(talus_identity){0}, TALUS_NET_MAX_PLAYERS, 1);
    self->now_ms = 1e6;
    self->record = (talus_record){.id = admit(self), .frame = 65000};
    assert_false(move(self, near_beacon(self, west, above), 0, 0));
}

static bool is_barred(const trial *self)
{
    return self->now_ms < self->match.seats[self->record.id].referee.barred_until_ms;
}

/* Returns whether it scored on the way. */
static bool travel(trial *self, talus_vec3 goal, int steps, double claimed_ms, double waited_ms)
{
    bool scored = false;
    for (; steps > 0; steps--) {
        const talus_vec3 way = talus_vec3_sub(goal, self->position);
        scored |=
            move(self, talus_vec3_along(self->position, way, 1.0 / steps), claimed_ms, waited_ms);
    }
    return scored;
}

static void hover(trial *self, double duration_ms)
{
    assert_false(travel(self, self->position, (int)(duration_ms / FRAME_MS), FRAME_MS, FRAME_MS));
}

static void stale_records_are_dropped_across_the_wrap(void **state)
{
    trial self;
    begin(&self, *state, 0.3, 0);
    const struct {
        uint16_t frame;
        bool fresh;
    } cases[] = {{65000, false}, {64999, false}, {65535, true},  {0, true},    {65535, false},
                 {40, true},     {20, false},    {32808, false}, {32807, true}};
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        self.record.frame = cases[i].frame;
        assert_int_equal(submit(&self, self.record),
                         cases[i].fresh ? TALUS_VERDICT_ACCEPTED : TALUS_VERDICT_STALE);
    }
}

static void foreign_and_misshapen_records_are_dropped(void **state)
{
    trial self;
    begin(&self, *state, 0.3, 0);
    talus_record forged = {.id = admit(&self), .frame = 65100};
    assert_int_equal(submit(&self, forged), TALUS_VERDICT_FOREIGN);
    forged.id = self.record.id;
    uint8_t bytes[2 * TALUS_RECORD_BYTES] = {0};
    talus_record_encode(&forged, bytes);
    for (size_t size = 0; size <= sizeof bytes; size++)
        if (size != TALUS_RECORD_BYTES)
            assert_int_equal(talus_match_receive(&self.match, forged.id, bytes, size, self.now_ms),
                             TALUS_VERDICT_MALFORMED);
    talus_snapshot snapshot;
    talus_match_report(&self.match, &snapshot, self.now_ms);
    assert_int_equal(snapshot.count, 1);
    assert_int_equal(snapshot.players[0].record.frame, 65000);
}

static void a_flood_is_cut_to_sixty_a_second(void **state)
{
    trial self;
    begin(&self, *state, 0.3, 0);
    hover(&self, 5000);
    int accepted = 0;
    for (int ms = 0; ms < 2000; ms++) {
        self.now_ms++;
        self.record.frame++;
        accepted += submit(&self, self.record) != TALUS_VERDICT_TOO_MANY;
    }
    assert_in_range(accepted, 178, 180); /* two seconds' worth, and one saved up */
}

static void ids_go_round_and_skip_those_in_use(void **state)
{
    trial self;
    begin(&self, *state, 0.3, 0);
    for (int i = 0; i < 600; i++) {
        const uint8_t id = admit(&self);
        assert_int_equal(id, 2 + i % 254);
        talus_match_dismiss(&self.match, id);
    }
}

static void only_the_first_through_the_beacon_scores(void **state)
{
    trial self;
    begin(&self, *state, 0.04, 0);
    const talus_vec3 start = self.position, beyond = near_beacon(&self, -0.04, 0);
    assert_true(move(&self, beyond, 200, 200)); /* one slow frame carries it right through */
    self.record.id = admit(&self);
    assert_false(move(&self, start, 0, 0));
    assert_false(move(&self, beyond, 200, 200));
    talus_snapshot snapshot;
    talus_match_report(&self.match, &snapshot, self.now_ms);
    assert_true(snapshot.players[0].score == 1 && snapshot.players[1].score == 0);

    begin(&self, *state, 0.1, 1.05 * TALUS_BEACON_RADIUS);
    assert_false(travel(&self, near_beacon(&self, -0.1, 1.05 * TALUS_BEACON_RADIUS), 30, 33, 33));
    begin(&self, *state, 0.005, 0); /* joining inside it */
    assert_false(travel(&self, near_beacon(&self, -0.1, 0), 30, 33, 33));
}

static void jumps_win_nothing(void **state)
{
    const struct {
        double west, above;
        int steps;
        double claimed_ms, waited_ms;
    } cases[] = {
        {0.3, 0, 1, 33, 33},     /* a jump */
        {0.06, 0, 1, 33, 33},    /* a short one */
        {0, 0.2, 1, 33, 33},     /* from above */
        {0, -0.2, 1, 33, 33},    /* from under the ground */
        {0.3, 0, 1, 5000, 5000}, /* after keeping quiet */
        {0.3, 0, 1, 30000, 33},  /* with a false clock */
        {0.6, 0, 20, 33, 33},    /* many small hops */
        {0.6, 0, 10, 1000, 33},  /* hops with a false clock */
        {0.6, 0, 3, 1000, 1000}, /* long hops at leisure */
    };
    for (size_t i = 0; i < TALUS_COUNT(cases); i++) {
        trial self;
        begin(&self, *state, cases[i].west, cases[i].above);
        hover(&self, 10000);
        require(!travel(&self, self.match.beacon, cases[i].steps, cases[i].claimed_ms,
                        cases[i].waited_ms),
                "case %zu scored", i);
        hover(&self, 10000);
    }
}

static void a_jump_bars_for_longer_than_the_flight_would_take(void **state)
{
    trial self;
    begin(&self, *state, 0.8, 0);
    const talus_vec3 doorstep = near_beacon(&self, 0.02, 0);
    assert_false(move(&self, doorstep, FRAME_MS, FRAME_MS));
    hover(&self, 1000 * 0.8 / SHIFT);
    assert_false(travel(&self, self.match.beacon, 5, FRAME_MS, FRAME_MS));
    assert_false(travel(&self, doorstep, 5, FRAME_MS, FRAME_MS));
    hover(&self, 1000);

    /* However short the hop, a client that owns up to it is taken at its word. */
    assert_false(is_barred(&self));
    self.record.placements++;
    assert_false(move(&self, self.match.beacon, FRAME_MS, FRAME_MS));
    assert_false(move(&self, (talus_vec3){1e12, 1e12, 1e12}, FRAME_MS, FRAME_MS));
    assert_false(move(&self, doorstep, FRAME_MS, FRAME_MS));
    hover(&self, 8100);
    assert_true(travel(&self, self.match.beacon, 5, FRAME_MS, FRAME_MS));
}

static void stalls_and_backlogs_are_not_jumps(void **state)
{
    trial self;
    begin(&self, *state, 1.5, 0);
    assert_false(move(&self, near_beacon(&self, 0.75, 0), 3000, 3000));
    /* The network holds 1.5 s of records back, and then delivers them at once. */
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

/* Straight at the beacon, lifted by the ground as the camera is, losing a fifth of the records. */
static void fly_by_keys(trial *self, double speed, double frame_ms, talus_random *random)
{
    const talus_arena *const arena = &self->match.arena;
    talus_vec3 at = self->position;
    double unsent_ms = 0;
    for (int frame = 0; self->match.seats[1].standing.score < 5; frame++) {
        require(frame * frame_ms < 3e5, "too few beacons at %g sides a second", speed);
        talus_vec3 way = talus_vec3_sub(self->match.beacon, at);
        way.z *= arena->side / arena->tall; /* as a player would flatten such a terrain */
        const double share = speed * arena->side * frame_ms / 1000 / talus_vec3_length(way);
        at = talus_vec3_along(at, talus_vec3_sub(self->match.beacon, at), share);
        at.z = talus_max(at.z, talus_terrain_height(&arena->terrain, at.x, at.y));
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
        for (int i = 0; i < 6; i++) {
            trial self;
            begin(&self, terrain, 0,
                  0.1 * talus_arena_of(terrain).tall / talus_arena_of(terrain).side);
            fly_by_keys(&self, speeds[i / 2], i % 2 ? 200 : FRAME_MS, &random);
        }
        talus_terrain_destroy(terrain);
    }
}

static void check_bot(const talus_terrain *terrain, uint64_t seed, double highest_mean)
{
    trial self;
    begin(&self, terrain, 0, 0);
    const talus_arena *const arena = &self.match.arena;
    talus_bot bot = talus_bot_launch(arena, seed);
    if (seed % 2) /* as if the beacon had appeared around it */
        bot.pose.position = self.match.beacon;
    self.record.id = admit(&self);
    int score = 0, frames = 0;
    double clearances = 0;
    for (; score < 5; frames++) {
        require(frames * FRAME_MS < 3e5, "a bot won only %d on %dx%d", score, terrain->width,
                terrain->height);
        talus_bot_fly(&bot, arena, self.match.beacon, FRAME_MS / 1000);
        const talus_vec3 at = bot.pose.position;
        score += move(&self, at, FRAME_MS, FRAME_MS);
        const double clearance = at.z - talus_terrain_height(terrain, at.x, at.y);
        assert_true(clearance > 0 && !is_barred(&self));
        clearances += clearance / talus_beacon_clearance(arena);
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
        cmocka_unit_test(stale_records_are_dropped_across_the_wrap),
        cmocka_unit_test(foreign_and_misshapen_records_are_dropped),
        cmocka_unit_test(a_flood_is_cut_to_sixty_a_second),
        cmocka_unit_test(ids_go_round_and_skip_those_in_use),
        cmocka_unit_test(only_the_first_through_the_beacon_scores),
        cmocka_unit_test(jumps_win_nothing),
        cmocka_unit_test(a_jump_bars_for_longer_than_the_flight_would_take),
        cmocka_unit_test(stalls_and_backlogs_are_not_jumps),
        cmocka_unit_test(the_keys_can_score_on_any_terrain),
        cmocka_unit_test(bots_follow_the_ground_and_score),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
