/* Files that GDAL reads. In a build without it, these fail and say so. */
#ifndef TALUS_TERRAIN_IO_RASTER_H
#define TALUS_TERRAIN_IO_RASTER_H

#include "terrain/io/formats.h"
#include "terrain/io/imagery.h"
#include "terrain/io/sidecars.h"
#include "terrain/io/tiles.h"

/* Whether GDAL is there, and reads images of this format, or its sidecars. */
bool talus_raster_supports(talus_format format);

bool talus_raster_read(talus_loader *loader);

/* Gives the loader's terrain, which may be of any size, its `window` from the file's overviews.
 * False if there are none. */
bool talus_raster_read_overview(talus_loader *loader);

/* Closes what talus_raster_read has kept open. */
void talus_raster_release(talus_kept_file *kept);

/* Gives the loader's terrain, whose first row is north, what the sidecars say of it. */
bool talus_raster_place(talus_loader *loader, talus_affine transform,
                        const talus_sidecars *sidecars);

/* Positions the image by its coordinates, if both it and `terrain`, which may be NULL, have them.
 * `max_side` is as in talus_drape_desc, but 0 reduces only an image that is past the limits. */
bool talus_raster_drape(talus_loader *loader, const talus_terrain *terrain, int max_side,
                        talus_drape *drape, talus_image_survey *survey);

/* Likewise for several images, which must have coordinates, as the terrain must. */
bool talus_raster_drape_tiles(talus_loader *loader, talus_tiles *tiles,
                              const talus_terrain *terrain, int max_side, talus_drape *drape,
                              talus_image_survey *survey);

/* Paints one of those over an image that reaches from edge to edge of the terrain. */
bool talus_raster_paint(talus_loader *loader, const talus_mosaic_tile *tile,
                        const talus_terrain *terrain, talus_range stretch, talus_image image);

/* A part of an image, halved until it fits. Release it also after a failure. */
bool talus_raster_read_pixels(talus_loader *loader, const talus_mosaic_tile *tile,
                              talus_region window, int max_side, talus_image *image);

/* Calls `visit` with the name of each member of a zip or tar archive. False for any other file. */
bool talus_raster_list_archive(const char *path, void (*visit)(void *user, const char *member),
                               void *user);

/* Fills in all that a CRS alone says. `text` is WKT, or a code such as EPSG:32612. */
bool talus_raster_describe_crs(const char *text, talus_georeference *georeference,
                               talus_error *error);

/* Gives the loader's terrain its transform, its CRS and the cell sizes that follow. */
bool talus_raster_georeference(talus_loader *loader, talus_affine transform, const char *text);

/* Below, a CRS is WKT, and an empty one is degrees on WGS 84. */

bool talus_raster_same_crs(const char *a, const char *b);

/* Converts points in place, and leaves NaN in those that it cannot. */
bool talus_raster_convert_between(const char *from, const char *to, talus_vec2 *points,
                                  size_t count, talus_error *error);

/* Samples in memory, with NaN where there are none. */
typedef struct talus_values {
    float *values;
    int width, height;
    size_t stride;
    talus_affine transform;
    const char *crs; /* NULL on both sides of a warp, if they are in the same */
} talus_values;

/* Interpolates bilinearly, and leaves `to` as it is where `from` has no data. */
bool talus_raster_warp(const talus_values *from, const talus_values *to, talus_progress progress,
                       talus_error *error);

typedef enum talus_conversion { TALUS_MAP_TO_DEGREES, TALUS_DEGREES_TO_MAP } talus_conversion;

/* Converts points in place, with x the longitude, and leaves NaN in those that it cannot. */
bool talus_raster_convert(const talus_georeference *georeference, talus_conversion conversion,
                          talus_vec2 *points, size_t count, talus_error *error);

#endif
