/* A georeferenced picture over a georeferenced terrain. Only the part that falls on the terrain is
 * read. If their grids are parallel it keeps its pixels, and otherwise it is resampled. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/io/raster.h"
#include "util/memory.h"

#include <stdlib.h>

enum { STEPS = 32, NODES = STEPS + 1, MARGIN = 2, LARGEST_RESAMPLED = 8192 };

static const double PARALLEL_WITHIN = 0.05; /* of a pixel */

/* Where in the picture, in pixels from the first one's centre, evenly spread places on the terrain
 * fall, from its north-west corner to its south-east. */
typedef struct overlay {
    talus_vec2 at[NODES * NODES];
} overlay;

static bool into_picture_system(const talus_gdal *gdal, const talus_georeference *georeference,
                                overlay *nodes)
{
    const talus_gdal_api *const api = &gdal->api;
    OGRSpatialReferenceH theirs = api->GDALGetSpatialRef(gdal->dataset);
    if (!theirs || !(api->OSRIsGeographic(theirs) || api->OSRIsProjected(theirs)) ||
        (!georeference->crs[0] && georeference->degrees_per_unit == 0))
        return true;
    OGRSpatialReferenceH ours = api->OSRNewSpatialReference(georeference->crs);
    if (!ours)
        return false;
    if (!georeference->crs[0])
        api->OSRSetWellKnownGeogCS(ours, "WGS84");
    api->OSRSetAxisMappingStrategy(ours, OAMS_TRADITIONAL_GIS_ORDER);
    const bool converted =
        api->OSRIsSame(ours, theirs) ||
        talus_gdal_convert(gdal, ours, theirs, nodes->at, TALUS_COUNT(nodes->at));
    api->OSRDestroySpatialReference(ours);
    return converted;
}

static bool lay_out(const talus_gdal *gdal, const talus_terrain *terrain, talus_affine frame,
                    overlay *nodes)
{
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++)
            nodes->at[j * NODES + i] = talus_affine_at(&terrain->georeference.transform,
                                                       (terrain->width - 1.0) * i / STEPS,
                                                       (terrain->height - 1.0) * j / STEPS);
    if (!into_picture_system(gdal, &terrain->georeference, nodes))
        return talus_fail(gdal->reading->error, TALUS_ERROR_FORMAT,
                          "its coordinates cannot be converted to the terrain's");
    /* One may count longitudes from 0 to 360, and the other from -180. */
    OGRSpatialReferenceH system = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const bool angles =
        system ? gdal->api.OSRIsGeographic(system) : terrain->georeference.degrees_per_unit > 0;
    const double apart = talus_affine_at(&frame, gdal->width / 2.0, gdal->height / 2.0).x -
                         nodes->at[NODES * NODES / 2].x;
    const double shift = angles ? 360 * round(apart / 360) : 0;
    const double determinant = frame.column.x * frame.row.y - frame.column.y * frame.row.x;
    for (size_t k = 0; k < TALUS_COUNT(nodes->at); k++) {
        const double x = nodes->at[k].x + shift - frame.origin.x,
                     y = nodes->at[k].y - frame.origin.y;
        nodes->at[k] = (talus_vec2){(x * frame.row.y - y * frame.row.x) / determinant,
                                    (y * frame.column.x - x * frame.column.y) / determinant};
    }
    return true;
}

/* Its width is 0 if the two do not meet. */
static talus_region window_of(const talus_gdal *gdal, const overlay *nodes)
{
    talus_vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (size_t k = 0; k < TALUS_COUNT(nodes->at); k++) {
        low = (talus_vec2){talus_min(nodes->at[k].x, low.x), talus_min(nodes->at[k].y, low.y)};
        high = (talus_vec2){talus_max(nodes->at[k].x, high.x), talus_max(nodes->at[k].y, high.y)};
    }
    if (high.x < -0.5 || high.y < -0.5 || low.x > gdal->width - 0.5 || low.y > gdal->height - 0.5)
        return (talus_region){0};
    const int column = (int)talus_max(low.x - MARGIN, 0), row = (int)talus_max(low.y - MARGIN, 0);
    return (talus_region){column, row, (int)talus_min(high.x + MARGIN + 1, gdal->width) - column,
                          (int)talus_min(high.y + MARGIN + 1, gdal->height) - row};
}

static bool is_parallel(const overlay *nodes)
{
    const talus_vec2 first = nodes->at[0], last = nodes->at[NODES * NODES - 1];
    bool parallel = last.x > first.x && last.y > first.y;
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++) {
            const talus_vec2 at = nodes->at[j * NODES + i];
            parallel &= hypot(first.x + (last.x - first.x) * i / STEPS - at.x,
                              first.y + (last.y - first.y) * j / STEPS - at.y) < PARALLEL_WITHIN;
        }
    return parallel;
}

static void place_edges(const overlay *nodes, const talus_terrain *terrain, talus_drape *drape)
{
    const talus_vec2 first = nodes->at[0], last = nodes->at[NODES * NODES - 1];
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const talus_vec2 pixel = {extent.x / (last.x - first.x), extent.y / (last.y - first.y)};
    drape->west = -extent.x / 2 - (first.x + 0.5) * pixel.x;
    drape->north = extent.y / 2 + (first.y + 0.5) * pixel.y;
    drape->east = drape->west + drape->image.width * pixel.x;
    drape->south = drape->north - drape->image.height * pixel.y;
}

static talus_vec2 between(talus_vec2 a, talus_vec2 b, double share)
{
    return (talus_vec2){a.x + (b.x - a.x) * share, a.y + (b.y - a.y) * share};
}

/* Blends four pixels, each by its alpha. Outside the picture there is nothing. */
static talus_rgba colour_at(const talus_image *image, talus_vec2 at)
{
    if (!(at.x >= -0.5 && at.y >= -0.5 && at.x <= image->width - 0.5 &&
          at.y <= image->height - 0.5))
        return (talus_rgba){0};
    const int west = (int)floor(at.x), north = (int)floor(at.y);
    double r = 0, g = 0, b = 0, a = 0;
    for (int k = 0; k < 4; k++) {
        const int column = west + k % 2, row = north + k / 2;
        const talus_rgba pixel =
            image->pixels[(size_t)talus_clampi(row, 0, image->height - 1) * (size_t)image->width +
                          (size_t)talus_clampi(column, 0, image->width - 1)];
        const double weight = (1 - fabs(at.x - column)) * (1 - fabs(at.y - row)) * pixel.a;
        r += weight * pixel.r;
        g += weight * pixel.g;
        b += weight * pixel.b;
        a += weight;
    }
    const double share = a > 0 ? 1 / a : 0;
    return (talus_rgba){(uint8_t)floor(r * share + 0.5), (uint8_t)floor(g * share + 0.5),
                        (uint8_t)floor(b * share + 0.5), (uint8_t)floor(a + 0.5)};
}

/* Keeps about the picture's own detail along one of the terrain's axes, measured at its middle. */
static int pixels_along(const overlay *nodes, int stride)
{
    const talus_vec2 *const middle = nodes->at + NODES * NODES / 2;
    const double step = hypot(middle[stride].x - middle->x, middle[stride].y - middle->y);
    return (int)talus_clamp(ceil(step * STEPS), 2 * STEPS, LARGEST_RESAMPLED);
}

typedef struct resampling {
    const overlay *nodes;
    const talus_image *in, *out;
} resampling;

static void resample_rows(const void *context, talus_chunk rows)
{
    const resampling *const job = context;
    const talus_image in = *job->in, out = *job->out;
    for (int row = rows.begin; row < rows.end; row++) {
        const double v = (row + 0.5) / out.height * STEPS;
        const talus_vec2 *const north = job->nodes->at + (size_t)v * NODES;
        const talus_vec2 *const south = north + NODES;
        for (int column = 0; column < out.width; column++) {
            const double u = (column + 0.5) / out.width * STEPS;
            const int i = (int)u;
            const talus_vec2 at = between(between(north[i], north[i + 1], u - i),
                                          between(south[i], south[i + 1], u - i), v - floor(v));
            out.pixels[(size_t)row * (size_t)out.width + (size_t)column] = colour_at(&in, at);
        }
    }
}

static bool resample(const overlay *nodes, talus_image *image, talus_compute compute,
                     talus_error *error)
{
    talus_image out;
    if (!talus_image_allocate(&out, pixels_along(nodes, 1), pixels_along(nodes, NODES), error))
        return false;
    talus_parallel_for(compute, 0, out.height, talus_rows_a_chunk(out.width), resample_rows,
                       &(resampling){nodes, image, &out});
    talus_image_release(image);
    *image = out;
    return true;
}

static bool read_image(talus_gdal *gdal, talus_region window, talus_image *image)
{
    talus_picture picture = {0};
    const bool read = talus_gdal_read_picture(gdal, window, &picture) &&
                      talus_picture_to_image(&picture, image, gdal->reading->error);
    free(picture.samples);
    return read;
}

static bool read_drape(talus_gdal *gdal, const talus_terrain *terrain, talus_drape *drape)
{
    const talus_region whole = {0, 0, gdal->width, gdal->height};
    talus_affine frame;
    if (!terrain || !terrain->georeference.has_transform || !talus_gdal_transform(gdal, &frame))
        return read_image(gdal, whole, &drape->image);
    overlay nodes;
    if (!lay_out(gdal, terrain, frame, &nodes))
        return false;
    gdal->complaint[0] = '\0'; /* of nodes that lie beyond the picture's projection */
    const talus_region window = window_of(gdal, &nodes);
    if (window.width == 0) {
        /* Plain lengths may be measured from anywhere, so they prove nothing. */
        if (!terrain->georeference.crs[0] && terrain->georeference.degrees_per_unit == 0)
            return read_image(gdal, whole, &drape->image);
        return talus_fail(gdal->reading->error, TALUS_ERROR_ARGUMENT,
                          "by its coordinates, no part of it lies on this terrain");
    }
    if (!read_image(gdal, window, &drape->image))
        return false;
    for (size_t k = 0; k < TALUS_COUNT(nodes.at); k++)
        nodes.at[k] = (talus_vec2){nodes.at[k].x - window.column, nodes.at[k].y - window.row};
    if (!is_parallel(&nodes))
        return resample(&nodes, &drape->image, terrain->compute, gdal->reading->error);
    place_edges(&nodes, terrain, drape);
    return true;
}

bool talus_raster_drape(talus_reading *reading, const talus_terrain *terrain, talus_drape *drape)
{
    talus_gdal gdal;
    const bool read = talus_gdal_open(&gdal, reading) && read_drape(&gdal, terrain, drape);
    talus_gdal_close(&gdal);
    return read;
}
