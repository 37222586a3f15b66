/* What a watcher sees of another player, on a clock of the test's own. */
#include "net/flyer.h"

#include "math/scalar.h"
#include "net/roster.h"

enum { WATCHED_MS = 60000, WATCHERS_FRAME_MS = 16, SNAPSHOT_MS = 50, LONGEST_DELAY_MS = 200 };

static const double CELLS_A_MS = 0.01;

typedef struct smoothness {
    double uneven; /* the share of frames whose step is more than a quarter off the true one */
    double worst_lag_ms;
} smoothness;

static talus_record record_at(int ms)
{
    return (talus_record){.cells.x = ms * CELLS_A_MS, .frame = (uint16_t)(ms + 60000), .id = 1};
}

/* A player flies east at a steady speed, and snapshots bring its latest record. */
static smoothness watch(const talus_terrain *terrain, int senders_frame_ms, double loss,
                        int jitter_ms)
{
    const talus_arena arena = talus_arena_of(terrain);
    talus_random random = {11};
    talus_trail trail = {0};
    int due[LONGEST_DELAY_MS] = {0}, frames = 0;
    smoothness seen = {0};
    double last_ms = 0;
    for (int ms = 1; ms < WATCHED_MS; ms++) {
        if (ms % SNAPSHOT_MS == 0 && talus_random_real(&random, 0, 1) >= loss)
            due[(ms + talus_random_int(&random, 0, jitter_ms)) % LONGEST_DELAY_MS] = ms;
        const int sent = due[ms % LONGEST_DELAY_MS];
        due[ms % LONGEST_DELAY_MS] = 0;
        if (sent) {
            const talus_record record = record_at(sent - sent % senders_frame_ms);
            talus_trail_add(&trail, &arena, &record, ms);
        }
        if (ms % WATCHERS_FRAME_MS != 0 || trail.count == 0)
            continue;
        const double shown_ms =
            talus_trail_follow(&trail, ms).position.x / terrain->cell_x / CELLS_A_MS;
        const double pace = (shown_ms - last_ms) / WATCHERS_FRAME_MS;
        last_ms = shown_ms;
        if (ms < 1000)
            continue;
        require(pace > -1e-6 && pace < 1.25, "a step of %g times the true one", pace);
        seen.uneven += pace < 0.75;
        seen.worst_lag_ms = talus_max(seen.worst_lag_ms, ms - shown_ms);
        frames++;
    }
    seen.uneven /= frames;
    return seen;
}

static void steady_flight_looks_steady(void **state)
{
    const struct {
        int senders_frame_ms;
        double loss;
        int jitter_ms;
        smoothness limit;
    } cases[] = {{33, 0, 0, {0, 150}}, {207, 0, 0, {0.005, 320}}, {33, 0.2, 100, {0.02, 500}}};
    for (int i = 0; i < 3; i++) {
        const smoothness seen =
            watch(*state, cases[i].senders_frame_ms, cases[i].loss, cases[i].jitter_ms);
        require(seen.uneven <= cases[i].limit.uneven &&
                    seen.worst_lag_ms <= cases[i].limit.worst_lag_ms,
                "case %d: %g of the frames uneven, %g ms late", i, seen.uneven, seen.worst_lag_ms);
    }
}

static void a_turn_takes_the_short_way_and_a_leap_is_not_drawn_out(void **state)
{
    const talus_arena arena = talus_arena_of(*state);
    talus_trail trail = {0};
    const talus_record records[] = {{.heading = 350},
                                    {.heading = 10, .frame = 50},
                                    {.cells.x = 100, .heading = 10, .frame = 100}};
    for (int i = 0; i < 3; i++)
        talus_trail_add(&trail, &arena, &records[i], 50 * i);
    int turning = 0;
    talus_pose pose = {0};
    for (int ms = 100; ms < 400; ms++) {
        pose = talus_trail_follow(&trail, ms);
        assert_true(pose.heading <= 10 || (pose.heading >= 350 && pose.heading < 360));
        turning += pose.heading != 10 && pose.heading != 350;
        assert_true(pose.position.x == 0 || pose.position.x == 100 * arena.terrain.cell_x);
    }
    assert_true(turning > 40 && pose.position.x > 0);
}

static void the_replay_goes_on_from_where_a_stall_left_it(void **state)
{
    const talus_arena arena = talus_arena_of(*state);
    talus_trail trail = {0};
    double x = 0;
    for (int ms = 0; ms < 20000; ms += 10) {
        const bool stalled = ms > 1000 && ms < 4000;
        talus_record record = record_at(ms);
        record.cells.x -= ms >= 4000 ? 2900 * CELLS_A_MS : 0;
        if (ms % SNAPSHOT_MS == 0 && !stalled)
            talus_trail_add(&trail, &arena, &record, ms);
        const double next = talus_trail_follow(&trail, ms).position.x / arena.terrain.cell_x;
        assert_true(next >= x && next - x < 12.5 * CELLS_A_MS);
        x = next;
    }
    assert_near(x / CELLS_A_MS, 20000 - 2900, 150);
}

static void a_roster_forgets_those_who_left_and_the_oldest_news(void **state)
{
    const talus_arena arena = talus_arena_of(*state);
    talus_roster *const roster = calloc(1, sizeof *roster);
    require(roster, "no memory");
    talus_snapshot snapshot = {.count = 1, .players = {{.record = {.id = 4, .frame = 900}}}};
    talus_roster_update(roster, &arena, &snapshot, 0);
    talus_roster_update(roster, &arena, &(talus_snapshot){0}, 50);
    snapshot.players[0].record = (talus_record){.cells.z = 7, .id = 4};
    talus_roster_update(roster, &arena, &snapshot, 100);
    talus_net_status status = {0};
    talus_roster_show(roster, &arena, &status, 2, 100);
    assert_near(status.players[0].position.z, 14, 0);

    for (int i = 0; i < TALUS_NEWS_KEPT + 3; i++)
        talus_roster_add_news(roster, (talus_news){.score = (uint16_t)i});
    talus_news news;
    for (int i = 3; i < TALUS_NEWS_KEPT + 3; i++)
        assert_true(talus_roster_take_news(roster, &news) && news.score == i);
    assert_false(talus_roster_take_news(roster, &news));
    free(roster);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_flight_looks_steady),
        cmocka_unit_test(a_turn_takes_the_short_way_and_a_leap_is_not_drawn_out),
        cmocka_unit_test(the_replay_goes_on_from_where_a_stall_left_it),
        cmocka_unit_test(a_roster_forgets_those_who_left_and_the_oldest_news),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
