/* The table of all commands. A command is a row at the foot of the file that implements it; a new
 * file adds its rows here and in table.c. A setting also needs a setting_id. */
#ifndef TALUS_GAME_COMMANDS_TABLE_H
#define TALUS_GAME_COMMANDS_TABLE_H

#include "game/commands/command.h"

/* Each ends with a row of zeros. */
extern const command LOAD_COMMANDS[];
extern const command TERRAIN_COMMANDS[];
extern const command MESH_COMMANDS[];
extern const command CAMERA_COMMANDS[];
extern const command NET_COMMANDS[];
extern const command SHADING_COMMANDS[];
extern const command SPRITE_COMMANDS[];
extern const command VOXEL_COMMANDS[];
extern const command CAPTURE_COMMANDS[];
extern const command EXPORT_COMMANDS[];
extern const command STATS_COMMANDS[];
extern const command SCRIPT_COMMANDS[];

/* All of those rows in the order of help, and then a row of zeros. To be given to free(). */
command *command_table_create(talus_error *error);

#endif
