#include "terrain/io/units.h"

#include <math.h>

static const double COARSEST_DEGREES = 0.1;
static const double ROUNDING = 1e-6; /* a grid of the whole globe may overshoot a pole by so much */

bool talus_could_be_degrees(talus_box bounds)
{
    return bounds.west >= -180 - ROUNDING && bounds.east <= 360 + ROUNDING &&
           bounds.south >= -90 - ROUNDING && bounds.north <= 90 + ROUNDING;
}

bool talus_look_like_degrees(talus_box bounds, double area_a_point)
{
    return talus_could_be_degrees(bounds) && sqrt(area_a_point) < COARSEST_DEGREES;
}

bool talus_units_decide(const talus_reading *reading, talus_box bounds, double area_a_point,
                        talus_units labelled, talus_units *units)
{
    *units = reading->desc->units;
    if (*units == TALUS_UNITS_DEGREES && !talus_could_be_degrees(bounds))
        return talus_fail(
            reading->error, TALUS_ERROR_ARGUMENT,
            "units=degrees cannot be right: x runs from %g to %g, and y from %g to %g", bounds.west,
            bounds.east, bounds.south, bounds.north);
    if (*units != TALUS_UNITS_AUTO)
        return true;
    const bool degrees = labelled == TALUS_UNITS_AUTO
                             ? talus_look_like_degrees(bounds, area_a_point)
                             : labelled == TALUS_UNITS_DEGREES && talus_could_be_degrees(bounds);
    *units = degrees ? TALUS_UNITS_DEGREES : TALUS_UNITS_METRES;
    talus_reading_note(reading, "took x and y as %s; units= overrides that",
                       degrees ? "degrees" : "lengths");
    const talus_box swapped = {bounds.south, bounds.north, bounds.west, bounds.east};
    if (!degrees && labelled != TALUS_UNITS_METRES &&
        talus_look_like_degrees(swapped, area_a_point))
        talus_reading_warn(reading, "x and y look like latitude and longitude, in that order; for "
                                    "points, a first line such as \"lat lon z\" says so");
    return true;
}

talus_vec2 talus_units_metres(talus_units units, double y)
{
    return units == TALUS_UNITS_DEGREES ? talus_metres_per_degree(TALUS_WGS84, y)
                                        : (talus_vec2){1, 1};
}

void talus_reading_set_transform(talus_reading *reading, talus_affine frame,
                                 talus_vec2 metres_a_unit)
{
    talus_terrain *const terrain = reading->terrain;
    terrain->georeference.has_transform = true;
    terrain->georeference.transform = frame;
    terrain->cell_x = hypot(frame.column.x * metres_a_unit.x, frame.column.y * metres_a_unit.y);
    terrain->cell_y = hypot(frame.row.x * metres_a_unit.x, frame.row.y * metres_a_unit.y);
    reading->has_cells = true;
}
