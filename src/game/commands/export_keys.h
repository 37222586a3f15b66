/* The arguments of `export`. */
#ifndef TALUS_GAME_COMMANDS_EXPORT_KEYS_H
#define TALUS_GAME_COMMANDS_EXPORT_KEYS_H

#include "game/keys.h"
#include "game/words.h"
#include "talus/export.h"

typedef enum export_method { METHOD_AUTO, METHOD_ROAM, METHOD_TIN } export_method;

/* What was not given is 0. */
typedef struct export_request {
    talus_export_kind kind;
    int tile_columns, tile_rows;

    /* For a mesh: */
    bool view;
    export_method method; /* never METHOD_AUTO once it has been read */
    double error;         /* TALUS_EXACT for error=0 */
    double triangles, base, width;

    /* For a map: */
    talus_map_kind map;
    int map_width, map_height;
} export_request;

extern const command_key EXPORT_KEYS[];

/* Refuses arguments that the file's format has no use for, or that contradict each other. */
bool export_request_read(export_request *request, const words *line, talus_error *error);

#endif
