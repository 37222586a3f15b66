/* GDAL reads a .prj and an .aux.xml only as sidecars of a raster that it has opened. So it is
 * given, in its memory file system, copies of them beside a grid of just the north-west cell. */
#include "terrain/io/gdal.h"

#include "terrain/io/raster.h"

#include <string.h>

enum { NAME_SIZE = 96 };

static void add_file(const talus_gdal *gdal, const char *name, char *text)
{
    VSILFILE *const file = gdal->api.VSIFileFromMemBuffer(name, (GByte *)text, strlen(text), FALSE);
    if (file)
        gdal->api.VSIFCloseL(file);
}

static bool place_by_grid(talus_gdal *gdal, const char *name)
{
    gdal->dataset = talus_gdal_open_name(gdal, name);
    if (!gdal->dataset)
        return talus_fail(gdal->loader->error, TALUS_ERROR_FORMAT,
                          "GDAL cannot read its .prj or .aux.xml: %s", gdal->failure);
    const bool placed = talus_gdal_georeference(gdal);
    if (placed)
        talus_gdal_read_scale(gdal);
    return placed;
}

bool talus_raster_place(talus_loader *loader, talus_affine transform,
                        const talus_sidecars *sidecars)
{
    talus_gdal gdal;
    if (!talus_gdal_enter(&gdal, loader)) {
        talus_gdal_close(&gdal);
        return false;
    }
    char grid[256], name[NAME_SIZE], names[TALUS_SIDECARS][NAME_SIZE];
    talus_plain_print(
        grid, sizeof grid,
        "ncols 1\nnrows 1\nxllcenter %.17g\nyllcenter %.17g\ndx %.17g\ndy %.17g\n0.0\n",
        transform.origin.x, transform.origin.y, transform.column.x, -transform.row.y);
    snprintf(name, sizeof name, "/vsimem/talus_%p.asc", (void *)loader); /* one for each thread */
    add_file(&gdal, name, grid);
    for (int kind = 0; kind < TALUS_SIDECARS; kind++) {
        talus_sidecar_path(name, (talus_sidecar)kind, names[kind], NAME_SIZE);
        if (sidecars->text[kind])
            add_file(&gdal, names[kind], sidecars->text[kind]);
    }
    const bool placed = place_by_grid(&gdal, name);
    if (placed && sidecars->text[TALUS_SIDECAR_PRJ] && !gdal.api.GDALGetSpatialRef(gdal.dataset))
        talus_loader_warn(loader, "its .prj holds no coordinate system that GDAL can read");
    talus_gdal_close(&gdal);
    gdal.api.VSIUnlink(name);
    for (int kind = 0; kind < TALUS_SIDECARS; kind++)
        gdal.api.VSIUnlink(names[kind]);
    return placed;
}
