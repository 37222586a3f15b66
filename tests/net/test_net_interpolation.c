/* What a watcher sees of another player, on a clock of the test's own. */
#include "net/mock_game.h"

#include "math/scalar.h"
#include "net/replica.h"

enum { WATCHED_MS = 60000, WATCHERS_FRAME_MS = 16, SNAPSHOT_MS = 50, LONGEST_LATENCY_MS = 200 };

/* After a longer run of losses, playback catches up faster than these tests allow. */
enum { MOST_LOST_IN_A_ROW = 3 };

static const double CELLS_A_MS = 0.01;

typedef struct smoothness {
    double uneven; /* the share of frames whose step is more than a quarter off the true one */
    double worst_delay_ms;
} smoothness;

static talus_state_update update_at(int ms)
{
    return (talus_state_update){
        .cells.x = ms * CELLS_A_MS, .frame = (uint16_t)(ms + 60000), .id = 1};
}

/* A player flies east at a steady speed, and snapshots bring its latest update. */
static smoothness watch(const talus_terrain *terrain, int senders_frame_ms, double loss,
                        int jitter_ms)
{
    const talus_shared_world world = talus_shared_world_of(terrain);
    talus_random random = {11};
    talus_interpolator interpolator = {0};
    int due[LONGEST_LATENCY_MS] = {0}, frames = 0, lost_in_a_row = 0;
    smoothness seen = {0};
    double last_ms = 0;
    for (int ms = 1; ms < WATCHED_MS; ms++) {
        if (ms % SNAPSHOT_MS == 0) {
            const bool lost =
                lost_in_a_row < MOST_LOST_IN_A_ROW && talus_random_real(&random, 0, 1) < loss;
            lost_in_a_row = lost ? lost_in_a_row + 1 : 0;
            if (!lost)
                due[(ms + talus_random_int(&random, 0, jitter_ms)) % LONGEST_LATENCY_MS] = ms;
        }
        const int sent = due[ms % LONGEST_LATENCY_MS];
        due[ms % LONGEST_LATENCY_MS] = 0;
        if (sent) {
            const talus_state_update update = update_at(sent - sent % senders_frame_ms);
            talus_interpolator_add(&interpolator, &world, &update, ms);
        }
        if (ms % WATCHERS_FRAME_MS != 0 || interpolator.count == 0)
            continue;
        const double shown_ms =
            talus_interpolator_advance(&interpolator, ms).position.x / terrain->cell_x / CELLS_A_MS;
        const double pace = (shown_ms - last_ms) / WATCHERS_FRAME_MS;
        last_ms = shown_ms;
        if (ms < 1000)
            continue;
        require(pace > -1e-6 && pace < 1.25, "a step of %g times the true one", pace);
        seen.uneven += pace < 0.75;
        seen.worst_delay_ms = talus_max(seen.worst_delay_ms, ms - shown_ms);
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
                    seen.worst_delay_ms <= cases[i].limit.worst_delay_ms,
                "case %d: %g of the frames uneven, %g ms late", i, seen.uneven,
                seen.worst_delay_ms);
    }
}

static void a_turn_takes_the_short_way_and_a_long_step_snaps(void **state)
{
    const talus_shared_world world = talus_shared_world_of(*state);
    talus_interpolator interpolator = {0};
    const talus_state_update updates[] = {{.heading = 350},
                                          {.heading = 10, .frame = 50},
                                          {.cells.x = 100, .heading = 10, .frame = 100}};
    for (int i = 0; i < 3; i++)
        talus_interpolator_add(&interpolator, &world, &updates[i], 50 * i);
    int turning = 0;
    talus_pose pose = {0};
    for (int ms = 100; ms < 400; ms++) {
        pose = talus_interpolator_advance(&interpolator, ms);
        assert_true(pose.heading <= 10 || (pose.heading >= 350 && pose.heading < 360));
        turning += pose.heading != 10 && pose.heading != 350;
        assert_true(pose.position.x == 0 || pose.position.x == 100 * world.cell_x);
    }
    assert_true(turning > 40 && pose.position.x > 0);
}

static void playback_resumes_where_a_stall_left_it(void **state)
{
    const talus_shared_world world = talus_shared_world_of(*state);
    talus_interpolator interpolator = {0};
    double x = 0;
    for (int ms = 0; ms < 20000; ms += 10) {
        const bool stalled = ms > 1000 && ms < 4000;
        talus_state_update update = update_at(ms);
        update.cells.x -= ms >= 4000 ? 2900 * CELLS_A_MS : 0;
        if (ms % SNAPSHOT_MS == 0 && !stalled)
            talus_interpolator_add(&interpolator, &world, &update, ms);
        const double next = talus_interpolator_advance(&interpolator, ms).position.x / world.cell_x;
        assert_true(next >= x && next - x < 12.5 * CELLS_A_MS);
        x = next;
    }
    assert_near(x / CELLS_A_MS, 20000 - 2900, 150);
}

static void a_replica_forgets_those_who_left_and_the_oldest_notices(void **state)
{
    const talus_shared_world world = talus_shared_world_of(*state);
    talus_replica *const replica = calloc(1, sizeof *replica);
    require(replica, "no memory");
    talus_snapshot snapshot = {.count = 1, .players = {{.update = {.id = 4, .frame = 900}}}};
    talus_replica_apply(replica, &world, &snapshot, 0);
    talus_replica_apply(replica, &world, &(talus_snapshot){0}, 50);
    snapshot.players[0].update = (talus_state_update){.cells.z = 7, .id = 4};
    talus_replica_apply(replica, &world, &snapshot, 100);
    talus_net_status status = {0};
    talus_replica_fill_status(replica, &world, &status, 2, 100);
    assert_near(status.players[0].position.z, 14, 0);

    for (int i = 0; i < TALUS_NOTICES_KEPT + 3; i++)
        talus_replica_add_notice(replica, (talus_notice){.score = (uint16_t)i});
    talus_notice notice;
    for (int i = 3; i < TALUS_NOTICES_KEPT + 3; i++)
        assert_true(talus_replica_take_notice(replica, &notice) && notice.score == i);
    assert_false(talus_replica_take_notice(replica, &notice));
    free(replica);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(steady_flight_looks_steady),
        cmocka_unit_test(a_turn_takes_the_short_way_and_a_long_step_snaps),
        cmocka_unit_test(playback_resumes_where_a_stall_left_it),
        cmocka_unit_test(a_replica_forgets_those_who_left_and_the_oldest_notices),
    };
    return cmocka_run_group_tests(tests, shared_terrain_create, shared_terrain_destroy);
}
