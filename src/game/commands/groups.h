/* The rows that each file of commands contributes to the table. A new command is a row at the foot
 * of the file that implements it, and a new setting needs a setting_id too. A new file adds its
 * rows here and in table.c. */
#ifndef TALUS_GAME_COMMANDS_GROUPS_H
#define TALUS_GAME_COMMANDS_GROUPS_H

#include "game/commands/command.h"

/* Each ends with a row of zeros. */
extern const command LOAD_COMMANDS[];
extern const command TERRAIN_COMMANDS[];
extern const command VOID_COMMANDS[];
extern const command MEASURE_COMMANDS[];
extern const command MESH_COMMANDS[];
extern const command CAMERA_COMMANDS[];
extern const command PATH_COMMANDS[];
extern const command NET_COMMANDS[];
extern const command SHADING_COMMANDS[];
extern const command FIGURE_COMMANDS[];
extern const command SPRITE_COMMANDS[];
extern const command TRACK_COMMANDS[];
extern const command VOXEL_COMMANDS[];
extern const command CAPTURE_COMMANDS[];
extern const command RECORD_COMMANDS[];
extern const command EXPORT_COMMANDS[];
extern const command STATS_COMMANDS[];
extern const command SCRIPT_COMMANDS[];
extern const command SAVE_COMMANDS[];

#endif
