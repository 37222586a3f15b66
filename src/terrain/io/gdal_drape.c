/* A georeferenced image over a georeferenced terrain. Only the part that falls on the terrain is
 * read. If their grids are parallel it keeps its pixels, and otherwise it is resampled. */
#include "terrain/io/gdal.h"

#include "math/scalar.h"
#include "platform/parallel.h"
#include "terrain/io/raster.h"
#include "util/memory.h"

#include <stdlib.h>

enum { STEPS = 32, NODES = STEPS + 1, MARGIN = 2, LARGEST_RESAMPLED = 8192 };

static const double PARALLEL_WITHIN = 0.05; /* of a pixel */

/* NODES x NODES points spread evenly over the terrain, north row first, as positions in the image:
 * in pixels from the first pixel's centre. Positions between them are interpolated. */
typedef struct warp_grid {
    talus_vec2 at[NODES * NODES];
} warp_grid;

static bool to_image_crs(const talus_gdal *gdal, const talus_georeference *georeference,
                         warp_grid *nodes)
{
    const talus_gdal_api *const api = &gdal->api;
    OGRSpatialReferenceH image_crs = api->GDALGetSpatialRef(gdal->dataset);
    if (!image_crs || !(api->OSRIsGeographic(image_crs) || api->OSRIsProjected(image_crs)) ||
        (!georeference->crs[0] && georeference->degrees_per_unit == 0))
        return true;
    OGRSpatialReferenceH terrain_crs = api->OSRNewSpatialReference(georeference->crs);
    if (!terrain_crs)
        return false;
    if (!georeference->crs[0])
        api->OSRSetWellKnownGeogCS(terrain_crs, "WGS84");
    api->OSRSetAxisMappingStrategy(terrain_crs, OAMS_TRADITIONAL_GIS_ORDER);
    const bool converted =
        api->OSRIsSame(terrain_crs, image_crs) ||
        talus_gdal_convert(gdal, terrain_crs, image_crs, nodes->at, TALUS_COUNT(nodes->at));
    api->OSRDestroySpatialReference(terrain_crs);
    return converted;
}

static bool build_warp_grid(const talus_gdal *gdal, const talus_terrain *terrain,
                            talus_affine transform, warp_grid *nodes)
{
    for (int j = 0; j < NODES; j++)
        for (int i = 0; i < NODES; i++)
            nodes->at[j * NODES + i] = talus_affine_at(&terrain->georeference.transform,
                                                       (terrain->width - 1.0) * i / STEPS,
                                                       (terrain->height - 1.0) * j / STEPS);
    if (!to_image_crs(gdal, &terrain->georeference, nodes))
        return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                          "its coordinates cannot be converted to the terrain's");
    /* One may count longitudes from 0 to 360, and the other from -180. */
    OGRSpatialReferenceH crs = gdal->api.GDALGetSpatialRef(gdal->dataset);
    const bool geographic =
        crs ? gdal->api.OSRIsGeographic(crs) : terrain->georeference.degrees_per_unit > 0;
    const double apart = talus_affine_at(&transform, gdal->width / 2.0, gdal->height / 2.0).x -
                         nodes->at[NODES * NODES / 2].x;
    const double shift = geographic ? 360 * round(apart / 360) : 0;
    const double determinant =
        transform.column.x * transform.row.y - transform.column.y * transform.row.x;
    for (size_t k = 0; k < TALUS_COUNT(nodes->at); k++) {
        const double x = nodes->at[k].x + shift - transform.origin.x,
                     y = nodes->at[k].y - transform.origin.y;
        nodes->at[k] =
            (talus_vec2){(x * transform.row.y - y * transform.row.x) / determinant,
                         (y * transform.column.x - x * transform.column.y) / determinant};
    }
    return true;
}

/* The part of the image that the terrain needs. Its width is 0 if they do not overlap. */
static talus_region window_of(const talus_gdal *gdal, const warp_grid *nodes)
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

static bool is_parallel(const warp_grid *nodes)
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

static void set_edges(const warp_grid *nodes, const talus_terrain *terrain, talus_drape *drape)
{
    const talus_vec2 first = nodes->at[0], last = nodes->at[NODES * NODES - 1];
    const talus_vec3 extent = talus_terrain_extent(terrain);
    const talus_vec2 pixel = {extent.x / (last.x - first.x), extent.y / (last.y - first.y)};
    drape->west = -extent.x / 2 - (first.x + 0.5) * pixel.x;
    drape->north = extent.y / 2 + (first.y + 0.5) * pixel.y;
    drape->east = drape->west + drape->image.width * pixel.x;
    drape->south = drape->north - drape->image.height * pixel.y;
}

static talus_vec2 mix(talus_vec2 a, talus_vec2 b, double factor)
{
    return (talus_vec2){a.x + (b.x - a.x) * factor, a.y + (b.y - a.y) * factor};
}

/* Bilinear, with each pixel weighted by its alpha too. Transparent outside the image. */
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
    const double factor = a > 0 ? 1 / a : 0;
    return (talus_rgba){(uint8_t)floor(r * factor + 0.5), (uint8_t)floor(g * factor + 0.5),
                        (uint8_t)floor(b * factor + 0.5), (uint8_t)floor(a + 0.5)};
}

/* Keeps about the image's own detail along one of the terrain's axes, measured at its middle. */
static int pixels_along(const warp_grid *nodes, int stride)
{
    const talus_vec2 *const middle = nodes->at + NODES * NODES / 2;
    const double step = hypot(middle[stride].x - middle->x, middle[stride].y - middle->y);
    return (int)talus_clamp(ceil(step * STEPS), 2 * STEPS, LARGEST_RESAMPLED);
}

typedef struct resampling {
    const warp_grid *nodes;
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
            const talus_vec2 at = mix(mix(north[i], north[i + 1], u - i),
                                      mix(south[i], south[i + 1], u - i), v - floor(v));
            out.pixels[(size_t)row * (size_t)out.width + (size_t)column] = colour_at(&in, at);
        }
    }
}

static bool resample(const warp_grid *nodes, talus_image *image, talus_compute compute,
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
    talus_decoded_image decoded = {0};
    const bool read = talus_gdal_read_image(gdal, window, &decoded) &&
                      talus_decoded_to_rgba(&decoded, image, gdal->loader->error);
    free(decoded.samples);
    return read;
}

static bool read_drape(talus_gdal *gdal, const talus_terrain *terrain, talus_drape *drape)
{
    const talus_region whole = {0, 0, gdal->width, gdal->height};
    talus_affine transform;
    if (!terrain || !terrain->georeference.has_transform || !talus_gdal_transform(gdal, &transform))
        return read_image(gdal, whole, &drape->image);
    warp_grid nodes;
    if (!build_warp_grid(gdal, terrain, transform, &nodes))
        return false;
    gdal->failure[0] = '\0'; /* nodes beyond the image's projection are no fault */
    const talus_region window = window_of(gdal, &nodes);
    if (window.width == 0) {
        /* Without a CRS the two may have different origins, so stretch the image to fit. */
        if (!terrain->georeference.crs[0] && terrain->georeference.degrees_per_unit == 0)
            return read_image(gdal, whole, &drape->image);
        return talus_fail(gdal->loader->error, TALUS_ERROR_ARGUMENT,
                          "by its coordinates, no part of it lies on this terrain");
    }
    if (!read_image(gdal, window, &drape->image))
        return false;
    for (size_t k = 0; k < TALUS_COUNT(nodes.at); k++)
        nodes.at[k] = (talus_vec2){nodes.at[k].x - window.column, nodes.at[k].y - window.row};
    if (!is_parallel(&nodes))
        return resample(&nodes, &drape->image, terrain->compute, gdal->loader->error);
    set_edges(&nodes, terrain, drape);
    return true;
}

bool talus_raster_drape(talus_loader *loader, const talus_terrain *terrain, talus_drape *drape)
{
    talus_gdal gdal;
    const bool read = talus_gdal_open(&gdal, loader) && read_drape(&gdal, terrain, drape);
    talus_gdal_close(&gdal);
    return read;
}
