/* Where the sun stands at a moment, as seen from the Earth. */
#ifndef TALUS_SUN_H
#define TALUS_SUN_H

#include "talus/georeference.h"
#include "talus/surface.h"

/* `time` is in seconds since 1970-01-01T00:00Z, with no leap seconds, like a POSIX time_t. The
 * azimuth is from true north, and the elevation includes refraction by a standard atmosphere. In
 * the centuries round 2000 the sun's direction is right to about 0.01 degrees. */
TALUS_API talus_sun talus_sun_position(talus_lat_lon from, double time);

/* The same over a terrain's centre, with the azimuth as a heading in its world: the sun to light it
 * with. Fails like talus_terrain_to_degrees, with TALUS_ERROR_UNSUPPORTED on another body, or with
 * TALUS_ERROR_ARGUMENT if the time is not finite. */
TALUS_API bool talus_terrain_sun(const talus_terrain *terrain, double time, talus_sun *sun,
                                 talus_error *error);

#endif
