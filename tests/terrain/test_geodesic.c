/* Geodesics, against those of PROJ. */
#include "support/support.h"

#include "terrain/geodesic.h"
#include "util/memory.h"

#include <geodesic.h>

static double miss(const struct geod_geodesic *proj, talus_lat_lon a, talus_lat_lon b)
{
    double metres;
    geod_inverse(proj, a.latitude, a.longitude, b.latitude, b.longitude, &metres, NULL, NULL);
    return metres;
}

/* Where two lines are equally short either will do, so a bearing is judged by where it leads.
 * Returns the worst error, in metres. */
static double compare(talus_ellipsoid body, talus_lat_lon from, talus_lat_lon to)
{
    struct geod_geodesic proj;
    geod_init(&proj, body.radius, body.flattening);
    const talus_geodesic line = talus_geodesic_between(body, from, to);
    double worst = fabs(line.length - miss(&proj, from, to));
    for (int third = 0; third <= 3; third++) {
        double distance;
        const talus_lat_lon point = talus_geodesic_point(&line, third / 3.0, &distance);
        talus_lat_lon reached;
        geod_direct(&proj, from.latitude, from.longitude, line.bearing, distance, &reached.latitude,
                    &reached.longitude, NULL);
        worst = talus_max(worst,
                          miss(&proj, reached, point) + (third == 3 ? miss(&proj, to, point) : 0));
    }
    require(worst < 1e-3, "%.12g,%.12g to %.12g,%.12g is %g m out", from.latitude, from.longitude,
            to.latitude, to.longitude, worst);
    return worst;
}

static const talus_ellipsoid BODIES[] = {
    {6378137, 1 / 298.257223563}, {3396190, 1 / 169.894447}, {1737400, 0}};

static void lines_of_every_length_agree(void **state)
{
    (void)state;
    talus_random random = {1};
    double worst = 0;
    for (size_t i = 0; i < 3000; i++) {
        const talus_lat_lon from = {talus_random_real(&random, -90, 90),
                                    talus_random_real(&random, -180, 360)};
        const double spread = pow(10, talus_random_real(&random, -7, 2.2));
        const bool antipodal = i % 4 == 0;
        const double latitude =
            (antipodal ? -1 : 1) * from.latitude + talus_random_real(&random, -spread, spread);
        const talus_lat_lon to = {talus_clamp(latitude, -90, 90),
                                  from.longitude + (antipodal ? 180 : 0) +
                                      talus_random_real(&random, -spread, spread)};
        worst = talus_max(worst, compare(BODIES[i % TALUS_COUNT(BODIES)], from, to));
    }
    print_message("the worst error is %.2g m\n", worst);
}

static void the_equator_meridians_and_poles_agree(void **state)
{
    (void)state;
    const double latitudes[] = {-90, -30, -1e-9, 0, 30, 90};
    const double longitudes[] = {-180, -1e-7, 0, 1, 90, 179.5, 180};
    for (size_t body = 0; body < TALUS_COUNT(BODIES); body++)
        for (size_t a = 0; a < TALUS_COUNT(latitudes); a++)
            for (size_t b = 0; b < TALUS_COUNT(latitudes); b++)
                for (size_t c = 0; c < TALUS_COUNT(longitudes); c++)
                    compare(BODIES[body], (talus_lat_lon){latitudes[a], 0},
                            (talus_lat_lon){latitudes[b], longitudes[c]});
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lines_of_every_length_agree),
                                       cmocka_unit_test(the_equator_meridians_and_poles_agree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
