/* The files of one export, which are a single file or a grid of tiles, written all or none. */
#ifndef TALUS_TERRAIN_EXPORT_FILE_SET_H
#define TALUS_TERRAIN_EXPORT_FILE_SET_H

#include "talus/load.h"
#include "util/output.h"

typedef struct talus_file_set {
    const char *path;
    bool is_tiled;
    talus_notes notes;
    int columns, rows;     /* 1 and 1 for a single file */
    talus_output *outputs; /* north row first */
} talus_file_set;

/* Whether a description's tiles, which may be 0 by 0, can be cut from the terrain. */
bool talus_tiles_check(const talus_terrain *terrain, int columns, int rows, talus_error *error);

/* Opens every file, so that a bad path is refused before the work. The path has an ending, and the
 * tiles have been checked. */
bool talus_file_set_begin(talus_file_set *set, const char *path, const talus_terrain *terrain,
                          int columns, int rows, talus_notes notes, talus_error *error);

/* Writes the tile to output->stream, or abandons the output if the tile needs no file. */
typedef bool talus_tile_writer(void *user, int column, int row, talus_output *output,
                               talus_progress progress, talus_error *error);

/* Writes every tile, puts the files in place, and counts them. It warns of older files that stay
 * and could pass for part of the set. */
bool talus_file_set_write(talus_file_set *set, talus_tile_writer *write, void *user,
                          talus_progress progress, size_t *files, talus_error *error);

/* Leaves no trace of files that are not in place. */
void talus_file_set_release(talus_file_set *set);

#endif
