#include "terrain/io/mosaic_systems.h"

#include "terrain/io/raster.h"
#include "terrain/io/units.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* A box is carried by a lattice of points, as its edges bend and a pole may lie inside it. */
enum { SIDE = 33, POINTS = SIDE * SIDE };

static void spread_over(talus_box box, talus_vec2 points[POINTS])
{
    for (int j = 0; j < SIDE; j++)
        for (int i = 0; i < SIDE; i++)
            points[j * SIDE + i] =
                (talus_vec2){box.west + (box.east - box.west) * i / (SIDE - 1),
                             box.south + (box.north - box.south) * j / (SIDE - 1)};
}

/* Follows each row from its middle outwards, so that a box may go all the way round. */
static talus_box bounds_of(const talus_vec2 points[POINTS], double near, double period)
{
    const double centre = talus_unwrap(points[POINTS / 2].x, near, period);
    talus_box bounds = TALUS_EMPTY_BOX;
    for (int j = 0; j < SIDE; j++)
        for (int step = -1; step <= 1; step += 2) {
            double x = centre;
            for (int i = SIDE / 2; i >= 0 && i < SIDE; i += step) {
                x = talus_unwrap(points[j * SIDE + i].x, x, period);
                bounds = talus_box_add(bounds, (talus_vec2){x, points[j * SIDE + i].y});
            }
        }
    if (period > 0 && bounds.east - bounds.west > period * (1 + 1e-9)) {
        bounds.west = centre - period / 2;
        bounds.east = centre + period / 2;
    }
    return bounds;
}

static bool carry_bbox(talus_system *system, const talus_loader *loader)
{
    const talus_degree_bounds bbox = loader->options.bbox;
    const talus_georeference *const georeference = &system->georeference;
    system->bbox = (talus_box){bbox.west, bbox.east + (bbox.east < bbox.west ? 360 : 0), bbox.south,
                               bbox.north};
    if (!talus_loader_has_bbox(loader) || system->in_degrees)
        return true;
    if (!system->text)
        return talus_fail(loader->error, TALUS_ERROR_ARGUMENT,
                          "bbox= is in degrees, and this has no coordinate system; crs= names "
                          "one, and window= needs none");
    talus_vec2 points[POINTS];
    spread_over(system->bbox, points);
    const double near = georeference->degrees_per_unit > 0
                            ? points[POINTS / 2].x / georeference->degrees_per_unit
                            : NAN;
    if (!talus_raster_convert(georeference, TALUS_DEGREES_TO_MAP, points, POINTS, loader->error))
        return false;
    system->bbox = bounds_of(points, near, georeference->period);
    return true;
}

static bool is_same(const talus_system *a, const talus_system *b)
{
    if (a->text && b->text)
        return talus_raster_same_crs(a->georeference.crs, b->georeference.crs);
    /* Bare degrees are on WGS 84. */
    return a->in_degrees != b->in_degrees &&
           strcmp((a->text ? a : b)->georeference.crs_code, "EPSG:4326") == 0;
}

static const talus_system *find_system(talus_systems *systems, const char *text, bool in_degrees,
                                       const talus_loader *loader)
{
    talus_system **link = &systems->first;
    for (; *link; link = &(*link)->next)
        if (text && (*link)->text ? strcmp(text, (*link)->text) == 0
                                  : text == (*link)->text && in_degrees == (*link)->in_degrees)
            return (*link)->same;
    talus_system *const added = *link = talus_allocate(1, sizeof *added, loader->error);
    if (!added)
        return NULL;
    added->same = added;
    added->text = text ? strdup(text) : NULL;
    added->in_degrees = in_degrees && !text;
    added->georeference.degrees_per_unit = added->in_degrees ? 1 : 0;
    added->georeference.period = added->in_degrees ? 360 : 0;
    if (text && !talus_raster_describe_crs(text, &added->georeference, loader->error))
        return NULL;
    for (const talus_system *other = systems->first; other != added; other = other->next)
        if (other->same == other && is_same(other, added))
            return added->same = other;
    return carry_bbox(added, loader) ? added : NULL;
}

bool talus_systems_begin(talus_systems *systems, const talus_loader *loader)
{
    *systems = (talus_systems){0};
    return !loader->options.crs ||
           (systems->asked = find_system(systems, loader->options.crs, false, loader)) != NULL;
}

void talus_systems_release(talus_systems *systems)
{
    while (systems->first) {
        talus_system *const first = systems->first;
        systems->first = first->next;
        free(first->text);
        free(first);
    }
}

const talus_system *talus_system_of(talus_systems *systems, const talus_raster_header *grid,
                                    const talus_loader *loader)
{
    const talus_system *const asked = systems->asked;
    if (!grid->has_transform && (asked || talus_loader_has_bbox(loader))) {
        talus_error_set(loader->error, TALUS_ERROR_ARGUMENT,
                        "%s is only for files with coordinates, and this has none; %s",
                        asked ? "crs=" : "bbox=",
                        asked ? "a PNG or JPEG gets them from a world file" : "window= crops it");
        return NULL;
    }
    /* `crs` names the system of a grid that has none, but degrees cannot be a projection's. */
    const bool geographic = asked && asked->georeference.degrees_per_unit > 0;
    if (grid->crs || !asked || (grid->in_degrees && !geographic))
        return find_system(systems, grid->crs, grid->in_degrees, loader);
    const talus_box centres =
        talus_affine_bounds(&grid->transform, (talus_box){0, grid->width - 1, 0, grid->height - 1});
    if (!geographic || talus_could_be_degrees(centres))
        return asked;
    talus_error_set(
        loader->error, TALUS_ERROR_ARGUMENT,
        "has no coordinate system, and crs= names one in degrees, but x runs from %g to "
        "%g, and y from %g to %g",
        centres.west, centres.east, centres.south, centres.north);
    return NULL;
}

bool talus_system_convert(const talus_system *from, const talus_system *to, talus_vec2 *points,
                          size_t count, talus_error *error)
{
    return from == to || talus_raster_convert_between(from->georeference.crs, to->georeference.crs,
                                                      points, count, error);
}

bool talus_system_bounds(const talus_system *from, const talus_affine *grid, talus_box samples,
                         const talus_system *to, double near, talus_box *bounds, talus_error *error)
{
    if (from == to) {
        *bounds = talus_affine_bounds(grid, samples);
        return true;
    }
    talus_vec2 points[POINTS];
    spread_over(samples, points);
    for (int k = 0; k < POINTS; k++)
        points[k] = talus_affine_at(grid, points[k].x, points[k].y);
    if (!talus_system_convert(from, to, points, POINTS, error))
        return false;
    *bounds = bounds_of(points, near, to->georeference.period);
    return true;
}
