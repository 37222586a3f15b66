/* The files that a load names, as tiles that may be joined. */
#ifndef TALUS_TERRAIN_IO_TILES_H
#define TALUS_TERRAIN_IO_TILES_H

#include "terrain/io/loader.h"

typedef struct talus_mosaic_tile {
    char *path;
    char *member; /* of the archive at `path`; NULL leaves any choice to the reader */
    bool listed;  /* by the user, and not found in a folder or an archive */
    bool raster;  /* by its ending, so it is a fault if it cannot be read */

    /* From its header: */
    talus_raster_header grid;
    double scale, offset;
    bool windowed;          /* its reader can read a part of it */
    talus_terrain *terrain; /* what any other reader made of it, if there was room to keep that */
    char *notes;            /* a line each, starting with '!' for a warning or a space */

    talus_box covers; /* as an image: the terrain's columns, and its rows from `south` to `north` */
} talus_mosaic_tile;

typedef struct talus_tiles {
    talus_mosaic_tile *items;
    size_t count, capacity;
} talus_tiles;

/* Reads the loader's open file, in whatever format. */
typedef bool talus_reader(talus_loader *loader);

/* Expands the folders, patterns and archives among the loader's paths. Release the tiles also after
 * a failure. */
bool talus_tiles_search(talus_tiles *tiles, talus_loader *loader);

/* Reads the tiles' headers, and leaves out those that do not belong with the others. A lone file
 * that is not to be cropped or reprojected is not opened here. */
bool talus_tiles_choose(talus_tiles *tiles, talus_loader *loader, talus_reader *read);

/* Reads the header of a lone file that talus_tiles_choose has not opened. */
bool talus_tile_read_header(talus_tiles *lone, talus_loader *loader, talus_reader *read);

void talus_tile_release(talus_mosaic_tile *tile);
void talus_tiles_release(talus_tiles *tiles);

/* Its path, and its member's after that. */
const char *talus_tile_name(const talus_mosaic_tile *tile, char *name, size_t size);

/* Makes the loader's error one about the tile, and returns false. */
bool talus_tile_blame(const talus_mosaic_tile *tile, talus_loader *loader);

/* What to read to get a part of the tile. A reader makes a terrain, of two samples a side or more.
 */
talus_region talus_tile_window(const talus_mosaic_tile *tile, talus_region part);

/* Leaves NaN wherever a tile's terrain has no data, also if its reader has filled that in. */
void talus_tile_mark_voids(const talus_terrain *terrain, const talus_loader *loader);

/* Copies those of a tile's values that are not NaN, and gives them the whole's scale and offset. */
void talus_tile_paste(const talus_mosaic_tile *tile, const talus_loader *whole,
                      const float *restrict from, float *restrict to, int count);

/* Reads the one file of a load with the load's own loader. */
bool talus_tile_read_alone(const talus_mosaic_tile *tile, talus_loader *loader, talus_reader *read);

/* The loading of one tile among others. It can run on any thread, so it keeps what it has to say.
 */
typedef struct talus_tile_load {
    talus_loader loader;
    talus_load_desc desc;
    talus_error error;
    char notes[1024];
    const talus_loader *whole;
    double from, to; /* its part of the whole's present stage; the same, to report nothing */
} talus_tile_load;

/* Opens the tile's file. End the load also after a failure. */
bool talus_tile_load_begin(talus_tile_load *load, const talus_mosaic_tile *tile,
                           const talus_loader *whole, double from, double to);

/* The same with no stream, for a file that GDAL has open already. It needs no ending. */
void talus_tile_load_prepare(talus_tile_load *load, const talus_mosaic_tile *tile,
                             const talus_loader *whole, double from, double to);

/* Closes the file, and returns `succeeded`. Any terrain that was made is the caller's. */
bool talus_tile_load_end(talus_tile_load *load, bool succeeded);

/* Passes the load's error on to the whole, and returns false. */
bool talus_tile_load_fail(const talus_tile_load *load, const talus_mosaic_tile *tile,
                          talus_loader *whole);

#endif
