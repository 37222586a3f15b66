/* The one table of commands and settings, which the parser, completion, help and `stats` all read.
 */
#ifndef TALUS_GAME_COMMANDS_H
#define TALUS_GAME_COMMANDS_H

#include "game/settings.h"
#include "game/words.h"
#include "talus/terrain.h"

typedef struct game game;

/* `line->at[0]` is the command's name. A command that fails has changed nothing. */
typedef bool command_function(game *g, const words *line, talus_error *error);

enum command_flags {
    NEEDS_TERRAIN = 1,
    TAKES_FILE = 2,
    TAKES_COMMAND = 4,
    AFFECTS_MESH = 8 /* typed in the console, it answers with the new count */
};

typedef struct command {
    const char *name;
    const char *arguments; /* for a setting, these are its choices too */
    const char *help;
    int flags;
    setting_id setting;
    const char *heading; /* on the first command of a group */

    command_function *run;
    int least, most; /* arguments */
    /* For a setting that has a `run` of its own: its value as text. */
    void (*show)(const game *g, char *text, size_t size);

    const char *initial;
    number_range range;
    /* Called with the new value in place. If it fails, the old one comes back. */
    bool (*apply)(game *g, talus_error *error);
} command;

/* Ends with a row of zeros. */
extern const command COMMANDS[];

/* An unknown name gets an error that suggests the nearest. */
const command *command_find(const char *name, talus_error *error);

bool command_run(game *g, const words *line, talus_error *error);

/* A setting's value as it would be typed. */
void command_show(const game *g, const command *row, char *text, size_t size);

bool setting_parse(setting *value, const command *row, const char *word, talus_error *error);
bool setting_change(game *g, const command *row, const char *word, talus_error *error);

command_function run_load, run_generate, run_unload, run_texture, run_crater, run_dig, run_height,
    run_ray, run_camera, run_centre, run_reverse, run_sun, run_tilemap, run_sprite, run_screenshot,
    run_depth, run_export, run_stats, run_bench, run_wait, run_exec, run_cycle, run_scale, run_help,
    run_exit, run_host, run_connect, run_disconnect, run_bot, run_players;

void show_texture(const game *g, char *text, size_t size);
void show_sun(const game *g, char *text, size_t size);
void show_tilemap(const game *g, char *text, size_t size);

bool apply_exaggerate(game *g, talus_error *error);
bool apply_fov(game *g, talus_error *error);
bool apply_freeze(game *g, talus_error *error);
bool apply_voxelwrap(game *g, talus_error *error);

bool check_terrain(const game *g, talus_error *error);
bool check_on_terrain(const talus_terrain *terrain, double x, double y, talus_error *error);

/* Reads `count` coordinates, from word `first` on. */
bool read_coordinates(const words *line, int first, int count, double *numbers, talus_error *error);

#endif
