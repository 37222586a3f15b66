#include "terrain/io/units.h"

#include "math/scalar.h"
#include "util/memory.h"

#include <string.h>
#include <strings.h>

static const double COARSEST_DEGREES = 0.1;
static const double ROUNDING = 1e-6; /* a grid of the whole globe may overshoot a pole by so much */

static const double FOOT = 0.3048, SURVEY_FOOT = 1200.0 / 3937;

static bool is_lower(char c)
{
    return c >= 'a' && c <= 'z';
}

static bool is_letter(char c)
{
    return is_lower(c) || (c >= 'A' && c <= 'Z');
}

size_t talus_word_length(const char *text, const char *end)
{
    const char *at = text;
    while (at < end && is_letter(*at) && (at == text || is_lower(*at) || !is_lower(at[-1])))
        at++;
    return (size_t)(at - text);
}

/* Whether the word is one of those in a list such as "foot feet". */
static bool is_among(const char *word, size_t length, const char *list)
{
    for (size_t listed; (listed = strcspn(list, " ")) > 0; list += listed + (list[listed] == ' '))
        if (listed == length && strncasecmp(word, list, length) == 0)
            return true;
    return false;
}

double talus_metres_in(const char *text, size_t length)
{
    const struct {
        const char *names;
        double metres;
    } units[] = {
        {"m metre metres meter meters", 1},
        {"ft foot feet ift", FOOT},
        {"ftus usft sft", SURVEY_FOOT},
        {"yd yard yards", 3 * FOOT},
        {"fathom fathoms", 6 * FOOT},
        {"km kilometre kilometres kilometer kilometers", 1000},
        {"dm decimetre decimetres decimeter decimeters", 0.1},
        {"cm centimetre centimetres centimeter centimeters", 0.01},
        {"mm millimetre millimetres millimeter millimeters", 0.001},
    };
    double metres = 0;
    bool survey = false;
    for (const char *word = text, *const end = text + length; word < end;) {
        const size_t letters = talus_word_length(word, end);
        survey |= is_among(word, letters, "us survey");
        for (size_t i = 0; metres == 0 && i < TALUS_COUNT(units); i++)
            metres = is_among(word, letters, units[i].names) ? units[i].metres : 0;
        word += letters > 0 ? letters : 1;
    }
    return metres == FOOT && survey ? SURVEY_FOOT : metres;
}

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

talus_vec2 talus_web_mercator_scale(const talus_loader *loader, double y)
{
    const double latitude = atan(sinh(y / TALUS_WGS84.radius));
    const talus_vec2 ground = talus_metres_per_degree(TALUS_WGS84, talus_degrees(latitude));
    const double degrees = talus_degrees(1 / TALUS_WGS84.radius);
    talus_loader_note(loader, "turned Web Mercator into metres at latitude %.2f",
                      talus_degrees(latitude));
    return (talus_vec2){ground.x * degrees, ground.y * degrees * cos(latitude)};
}

bool talus_loader_check_units(const talus_loader *loader, bool in_degrees)
{
    return loader->desc->units != (in_degrees ? TALUS_UNITS_METRES : TALUS_UNITS_DEGREES) ||
           talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                      "units= is only for files that do not say, and this one is in %s; cell= "
                      "sets its cells",
                      in_degrees ? "degrees" : "lengths");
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

bool talus_loader_place_without_crs(talus_loader *loader, talus_affine transform,
                                    talus_units labelled)
{
    const talus_vec2 near = transform.origin;
    const talus_vec2 far =
        talus_affine_at(&transform, loader->terrain->width - 1, loader->terrain->height - 1);
    const talus_box bounds = {talus_min(near.x, far.x), talus_max(near.x, far.x),
                              talus_min(near.y, far.y), talus_max(near.y, far.y)};
    const double area =
        fabs(transform.column.x * transform.row.y - transform.column.y * transform.row.x);
    talus_units units;
    if (!talus_units_decide(loader, bounds, area, labelled, &units))
        return false;
    talus_loader_set_transform(loader, transform, talus_units_metres(units, (near.y + far.y) / 2));
    loader->terrain->georeference.degrees_per_unit = units == TALUS_UNITS_DEGREES ? 1 : 0;
    return true;
}
