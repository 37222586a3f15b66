/* Geodesics by Bessel's auxiliary sphere, in the notation of Karney, "Algorithms for geodesics"
 * (2013): beta is the reduced latitude, alpha the azimuth, sigma the arc from the equator, and
 * omega and lambda the longitudes on the sphere and on the ellipsoid. Here the integrals are taken
 * by quadrature and the first azimuth by bisection, which holds for antipodal points too. */
#include "terrain/geodesic.h"

#include "math/scalar.h"
#include "util/memory.h"

typedef struct angle {
    double sin, cos;
} angle;

static angle reduced_latitude(talus_ellipsoid ellipsoid, double latitude)
{
    const double sine = (1 - ellipsoid.flattening) * sin(talus_radians(latitude));
    const double cosine = cos(talus_radians(latitude)), length = hypot(sine, cosine);
    return (angle){sine / length, cosine / length};
}

/* k = e' cos(alpha0), where e' is the second eccentricity. */
static double k_squared_of(const talus_geodesic *line)
{
    const double f = line->ellipsoid.flattening;
    return f * (2 - f) * pow(line->cos_alpha0 / (1 - f), 2);
}

typedef struct integrals {
    double distance; /* s = b * integral of w, where w = sqrt(1 + k^2 sin^2(sigma)) */
    double lag;      /* omega - lambda = f sin(alpha0) * integral of (2 - f) / (1 + (1 - f) w) */
} integrals;

/* From the first end to `sigma`, by the Gauss-Legendre rule of eight points. */
static integrals integrate(const talus_geodesic *line, double sigma)
{
    static const struct {
        double node, weight;
    } RULE[] = {{0.1834346424956498, 0.3626837833783620},
                {0.5255324099163290, 0.3137066458778873},
                {0.7966664774136267, 0.2223810344533745},
                {0.9602898564975363, 0.1012285362903763}};
    const double f = line->ellipsoid.flattening;
    const double k_squared = k_squared_of(line);
    const double half = (sigma - line->sigma[0]) / 2, middle = line->sigma[0] + half;
    integrals sum = {0};
    for (size_t i = 0; i < TALUS_COUNT(RULE); i++)
        for (int side = -1; side <= 1; side += 2) {
            const double w = sqrt(1 + k_squared * pow(sin(middle + side * half * RULE[i].node), 2));
            sum.distance += RULE[i].weight * w;
            sum.lag += RULE[i].weight * (2 - f) / (1 + (1 - f) * w);
        }
    return (integrals){line->ellipsoid.radius * (1 - f) * half * sum.distance,
                       f * line->sin_alpha0 * half * sum.lag};
}

/* Makes `line` leave the first latitude at an azimuth, and end where it crosses the second going
 * north. Returns the azimuth there. */
static double aim(talus_geodesic *line, const angle beta[2], angle alpha1)
{
    line->sin_alpha0 = alpha1.sin * beta[0].cos;
    line->cos_alpha0 = hypot(alpha1.cos, alpha1.sin * beta[0].sin);
    /* cos^2(beta2) - cos^2(beta1), in the form that cancels less. */
    const double widening = beta[0].cos < -beta[0].sin
                                ? (beta[1].cos - beta[0].cos) * (beta[1].cos + beta[0].cos)
                                : (beta[0].sin - beta[1].sin) * (beta[0].sin + beta[1].sin);
    /* cos(alpha) cos(beta) at each end. */
    const double first = alpha1.cos * beta[0].cos;
    const double northing[2] = {first, sqrt(talus_max(first * first + widening, 0))};
    for (int end = 0; end < 2; end++) {
        line->sigma[end] = atan2(beta[end].sin, northing[end]);
        line->omega[end] = atan2(line->sin_alpha0 * beta[end].sin, northing[end]);
    }
    return atan2(line->sin_alpha0, northing[1]);
}

talus_geodesic talus_geodesic_between(talus_ellipsoid ellipsoid, talus_lat_lon from,
                                      talus_lat_lon to)
{
    enum { HALVINGS = 128 }; /* a line along the equator needs its azimuth to 1e-30 */
    const bool reversed = fabs(to.latitude) > fabs(from.latitude);
    const talus_lat_lon first = reversed ? to : from, second = reversed ? from : to;
    const double lambda = talus_radians(remainder(second.longitude - first.longitude, 360));
    talus_geodesic line = {.reversed = reversed,
                           .east = lambda < 0 ? -1 : 1,
                           .north = first.latitude > 0 ? -1 : 1,
                           .first_longitude = first.longitude,
                           .ellipsoid = ellipsoid};
    angle beta[2] = {reduced_latitude(ellipsoid, line.north * first.latitude),
                     reduced_latitude(ellipsoid, line.north * second.latitude)};
    /* Nanometres off the equator, the line along it is no special case. */
    beta[0].sin = talus_min(beta[0].sin, -1e-15);

    /* Lambda grows as the azimuth turns from north to south. It is counted from due east, where
     * lambda may change the fastest and doubles are the densest. */
    double low = -M_PI / 2, high = M_PI / 2, turn = 0, alpha2 = 0;
    for (int i = 0; i < HALVINGS; i++) {
        turn = (low + high) / 2;
        alpha2 = aim(&line, beta, (angle){cos(turn), -sin(turn)});
        const double reached = line.omega[1] - line.omega[0] - integrate(&line, line.sigma[1]).lag;
        if (reached < fabs(lambda))
            low = turn;
        else
            high = turn;
    }
    line.length = talus_max(integrate(&line, line.sigma[1]).distance, 0);
    const double alpha = reversed ? alpha2 + M_PI : turn + M_PI / 2;
    line.bearing = talus_compass_degrees(line.east * sin(alpha), line.north * cos(alpha));
    return line;
}

talus_lat_lon talus_geodesic_point(const talus_geodesic *line, double fraction, double *distance)
{
    const double sigma = line->sigma[0] + (line->sigma[1] - line->sigma[0]) *
                                              (line->reversed ? 1 - fraction : fraction);
    const integrals so_far = integrate(line, sigma);
    *distance = line->reversed ? line->length - so_far.distance : so_far.distance;
    const double sin_beta = line->cos_alpha0 * sin(sigma);
    const double cos_beta = hypot(line->sin_alpha0, line->cos_alpha0 * cos(sigma));
    const double latitude = atan2(sin_beta, (1 - line->ellipsoid.flattening) * cos_beta);
    const double lambda =
        atan2(line->sin_alpha0 * sin(sigma), cos(sigma)) - line->omega[0] - so_far.lag;
    return (talus_lat_lon){
        line->north * talus_degrees(latitude),
        remainder(line->first_longitude + line->east * talus_degrees(lambda), 360)};
}

/* Euler's formula: 1 / R = cos^2(alpha) / M + sin^2(alpha) / N. With Clairaut's relation, that is
 * R = a w^3 / (1 + k^2). */
double talus_geodesic_radius(const talus_geodesic *line)
{
    const double k_squared = k_squared_of(line);
    const double w = sqrt(1 + k_squared * pow(sin((line->sigma[0] + line->sigma[1]) / 2), 2));
    return line->ellipsoid.radius * w * w * w / (1 + k_squared);
}
