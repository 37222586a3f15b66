/* The sun's position by the short series of Meeus, "Astronomical Algorithms", with angles in
 * degrees. Terrestrial time is taken for UTC: the sun moves 0.001 degrees in the difference. */
#include "talus/sun.h"

#include "math/vector.h"
#include "talus/measure.h"
#include "terrain/geodesic.h"
#include "terrain/terrain.h"
#include "util/error.h"

static const double J2000 = 946728000; /* 2000-01-01T12:00 */

static double sine(double degrees)
{
    return sin(talus_radians(degrees));
}

static double cosine(double degrees)
{
    return cos(talus_radians(degrees));
}

/* Saemundsson's formula. Once the sun has set, it fades to 0, so that the elevation never jumps. */
static double refraction(double true_elevation)
{
    const double elevation = talus_max(true_elevation, -1);
    const double minutes = 1.02 / tan(talus_radians(elevation + 10.3 / (elevation + 5.11)));
    return talus_max(minutes / 60, 0) * talus_clamp((true_elevation + 3) / 2, 0, 1);
}

/* The unit vector to the sun, in the axes of talus_ellipsoid_normal. */
static talus_vec3 direction_to_sun(double time)
{
    const double days = (time - J2000) / 86400, t = days / 36525;
    const double anomaly = 357.52911 + t * (35999.05029 - t * 0.0001537);
    const double equation_of_centre = (1.914602 - t * (0.004817 + t * 0.000014)) * sine(anomaly) +
                                      (0.019993 - t * 0.000101) * sine(2 * anomaly) +
                                      0.000289 * sine(3 * anomaly);
    const double moon_node = 125.04 - t * 1934.136;
    const double nutation = -0.00478 * sine(moon_node), aberration = -0.00569;
    const double longitude =
        280.46646 + t * (36000.76983 + t * 0.0003032) + equation_of_centre + nutation + aberration;
    const double obliquity = 23.4392911 - t * 0.0130042 + 0.00256 * cosine(moon_node);
    const double sidereal_time =
        280.46061837 + days * 360.98564736629 + t * t * 0.000387933 + nutation * cosine(obliquity);
    const double right_ascension =
        talus_degrees(atan2(cosine(obliquity) * sine(longitude), cosine(longitude)));
    const double declination = talus_degrees(asin(sine(obliquity) * sine(longitude)));
    return talus_ellipsoid_normal(declination, right_ascension - sidereal_time);
}

talus_sun talus_sun_position(talus_lat_lon from, double time)
{
    const double PARALLAX = 8.794 / 3600;
    const talus_vec3 sun = direction_to_sun(time);
    const double east = talus_vec3_dot(sun, talus_ellipsoid_normal(0, from.longitude + 90));
    const double north =
        talus_vec3_dot(sun, talus_ellipsoid_normal(from.latitude + 90, from.longitude));
    const double up = talus_vec3_dot(sun, talus_ellipsoid_normal(from.latitude, from.longitude));
    const double level = hypot(east, north);
    const double elevation = talus_degrees(atan2(up, level)) - PARALLAX * level;
    return (talus_sun){talus_compass_degrees(east, north), elevation + refraction(elevation)};
}

bool talus_terrain_sun(const talus_terrain *terrain, double time, talus_sun *sun,
                       talus_error *error)
{
    talus_lat_lon centre;
    if (!talus_given(sun, error) ||
        !talus_terrain_to_degrees(terrain, &(talus_vec2){0, 0}, 1, &centre, error))
        return false;
    if (!isfinite(time))
        return talus_fail(error, TALUS_ERROR_ARGUMENT, "the time is not a number");
    if (!talus_is_on_earth(&terrain->georeference) || isnan(centre.latitude))
        return talus_fail(
            error, TALUS_ERROR_UNSUPPORTED,
            "the sun is known by date only on the Earth, and this terrain's centre is "
            "elsewhere; give its azimuth and elevation");
    *sun = talus_sun_position(centre, time);
    return talus_terrain_heading(terrain, 0, 0, sun->azimuth, &sun->azimuth, error);
}
