#include "terrain/io/units.h"

#include <math.h>

static const double COARSEST_DEGREES = 0.1;
static const double ROUNDING = 1e-6; /* a grid of the whole globe may overshoot a pole by so much */

bool talus_could_be_degrees(talus_box bounds)
{
    return bounds.west >= -180 - ROUNDING && bounds.east <= 360 + ROUNDING &&
           bounds.south >= -90 - ROUNDING && bounds.north <= 90 + ROUNDING;
}

bool talus_look_like_degrees(talus_box bounds, double area_per_point)
{
    return talus_could_be_degrees(bounds) && sqrt(area_per_point) < COARSEST_DEGREES;
}

bool talus_units_decide(const talus_loader *loader, talus_box bounds, double area_per_point,
                        talus_units labelled, talus_units *units)
{
    *units = loader->desc->units;
    if (*units == TALUS_UNITS_DEGREES && !talus_could_be_degrees(bounds))
        return talus_fail(
            loader->error, TALUS_ERROR_ARGUMENT,
            "units=degrees cannot be right: x runs from %g to %g, and y from %g to %g", bounds.west,
            bounds.east, bounds.south, bounds.north);
    if (*units != TALUS_UNITS_AUTO)
        return true;
    const bool degrees = labelled == TALUS_UNITS_AUTO
                             ? talus_look_like_degrees(bounds, area_per_point)
                             : labelled == TALUS_UNITS_DEGREES && talus_could_be_degrees(bounds);
    *units = degrees ? TALUS_UNITS_DEGREES : TALUS_UNITS_METRES;
    talus_loader_note(loader, "took x and y as %s; units= overrides that",
                      degrees ? "degrees" : "lengths");
    const talus_box swapped = {bounds.south, bounds.north, bounds.west, bounds.east};
    if (!degrees && labelled != TALUS_UNITS_METRES &&
        talus_look_like_degrees(swapped, area_per_point))
        talus_loader_warn(loader, "x and y look like latitude and longitude, in that order; for "
                                  "points, a first line such as \"lat lon z\" says so");
    return true;
}

talus_vec2 talus_units_metres(talus_units units, double y)
{
    return units == TALUS_UNITS_DEGREES ? talus_metres_per_degree(TALUS_WGS84, y)
                                        : (talus_vec2){1, 1};
}

void talus_loader_set_transform(talus_loader *loader, talus_affine transform,
                                talus_vec2 metres_per_unit)
{
    talus_terrain *const terrain = loader->terrain;
    terrain->georeference.has_transform = true;
    terrain->georeference.transform = transform;
    terrain->cell_x =
        hypot(transform.column.x * metres_per_unit.x, transform.column.y * metres_per_unit.y);
    terrain->cell_y =
        hypot(transform.row.x * metres_per_unit.x, transform.row.y * metres_per_unit.y);
    loader->has_cells = true;
}
