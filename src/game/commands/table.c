#include "game/commands/table.h"

#include "game/commands/groups.h"
#include "util/memory.h"

static const struct {
    const char *heading; /* NULL continues the section above */
    const command *rows;
} GROUPS[] = {
    {"Terrain", LOAD_COMMANDS},    {NULL, TERRAIN_COMMANDS},
    {NULL, VOID_COMMANDS},         {NULL, MEASURE_COMMANDS},
    {"Mesh", MESH_COMMANDS},       {"Camera", CAMERA_COMMANDS},
    {NULL, PATH_COMMANDS},         {"Flying together", NET_COMMANDS},
    {"Picture", SHADING_COMMANDS}, {NULL, FIGURE_COMMANDS},
    {NULL, SPRITE_COMMANDS},       {NULL, TRACK_COMMANDS},
    {"Voxels", VOXEL_COMMANDS},    {"Output", CAPTURE_COMMANDS},
    {NULL, RECORD_COMMANDS},       {NULL, EXPORT_COMMANDS},
    {NULL, STATS_COMMANDS},        {"Scripts", SCRIPT_COMMANDS},
    {NULL, SAVE_COMMANDS},
};

command *command_table_create(talus_error *error)
{
    size_t count = 0;
    for (size_t i = 0; i < TALUS_COUNT(GROUPS); i++)
        for (const command *row = GROUPS[i].rows; row->name; row++)
            count++;
    command *const table = talus_allocate(count + 1, sizeof *table, error);
    if (!table)
        return NULL;
    command *next = table;
    for (size_t i = 0; i < TALUS_COUNT(GROUPS); i++)
        for (const command *row = GROUPS[i].rows; row->name; row++, next++) {
            *next = *row;
            next->heading = row == GROUPS[i].rows ? GROUPS[i].heading : NULL;
            if (row->choices)
                choices_append(next->usage, row->choices);
        }
    return table;
}
