/* The choice of renderer, and the settings of the voxel renderer. */
#include "game/commands/arguments.h"
#include "game/commands/groups.h"

#include <stdio.h>

static void suggest_voxel_view(game *g, const char *name)
{
    if (game_choice(g, SETTING_VIEW) != VIEW_VOXEL)
        game_print(g, MESSAGE_REPLY, "%s shows only in the voxel view; type view voxel to see it",
                   name);
}

static bool apply_voxelwrap(game *g, talus_error *error)
{
    (void)error;
    if (game_is_on(g, SETTING_VOXELWRAP))
        suggest_voxel_view(g, "voxelwrap");
    return true;
}

static void show_tilemap(const game *g, char *text, size_t size)
{
    snprintf(text, size, "%s", *g->tilemap_path ? g->tilemap_path : "off");
}

static bool run_tilemap(game *g, const words *line, talus_error *error)
{
    const bool off = word_is(line->at[1], "off");
    if (off && !*g->tilemap_path)
        return true;
    if (!check_terrain(g, error))
        return false;
    talus_tilemap *const tilemap =
        off ? NULL : talus_tilemap_load(line->at[1], g->scene->terrain, error);
    if (!off && !tilemap)
        return false;
    talus_tilemap_destroy(g->scene->tilemap);
    g->scene->tilemap = tilemap;
    snprintf(g->tilemap_path, sizeof g->tilemap_path, "%s", off ? "" : line->at[1]);
    if (!off)
        suggest_voxel_view(g, "tilemap");
    return true;
}

static const choice VIEWS[] = {
    {"roam", VIEW_ROAM}, {"voxel", VIEW_VOXEL}, {"split", VIEW_SPLIT}, {"diff", VIEW_DIFF}, {0}};
static const choice COLUMN_MODES[] = {{"full", TALUS_COLUMNS_FULL},
                                      {"half", TALUS_COLUMNS_HALF},
                                      {"interleaved", TALUS_COLUMNS_INTERLEAVED},
                                      {0}};

const command VOXEL_COMMANDS[] = {
    {"view", "", "The renderer, or both for comparison", CHOICE(VIEW, "roam", VIEWS)},
    {"wipe", "SHARE", "Where the split view changes over, from 0 to 1", REAL(WIPE, "0.5", 0, 1)},
    {"voxelfilter", "", "Blend heights and colours, or draw blocky columns",
     CHOICE(VOXELFILTER, "on", ON_OR_OFF)},
    {"voxelrange", "D", "How far rays go", REAL(VOXELRANGE, "auto", 1e-6, 1e12),
     .choices = ONLY_AUTO},
    {"voxelstep", "K", "How fast the steps along a ray grow",
     REAL(VOXELSTEP, "1", TALUS_MIN_VOXEL_STEP, TALUS_MAX_VOXEL_STEP)},
    {"voxelcolumns", "", "Rays for every column, every second one, or every second one cut short",
     CHOICE(VOXELCOLUMNS, "full", COLUMN_MODES)},
    {"voxelwrap", "", "Repeat the terrain without end", CHOICE(VOXELWRAP, "off", ON_OR_OFF),
     .apply = apply_voxelwrap},
    {"tilemap", "FILE|off", "Lay a world out from tiles of the terrain", .flags = TAKES_FILE,
     RUN(run_tilemap, 1, 1), .show = show_tilemap},
    {0},
};
