/* Commands and settings. Each is one row of a table, which the interpreter, completion, help and
 * `stats` all read. A setting is a command that stores its argument. */
#ifndef TALUS_GAME_COMMANDS_COMMAND_H
#define TALUS_GAME_COMMANDS_COMMAND_H

#include "game/keys.h"
#include "game/state.h"

/* `line->at[0]` is the command's name. A command that fails has changed nothing. */
typedef bool command_function(game *g, const words *line, talus_error *error);

enum command_flags {
    NEEDS_TERRAIN = 1,
    TAKES_FILE = 2,           /* completion offers paths */
    TAKES_COMMAND = 4,        /* completion offers the names of commands */
    AFFECTS_MESH = 8,         /* typed in the console, it answers with the new triangle count */
    DRAWS = 16,               /* it may need OpenGL, even when headless */
    MAKES_TERRAIN = 32,       /* in a task, which can begin before the window opens */
    NEEDS_RESIDENT = 1 << 12, /* it is refused on paged terrain */
    /* For `save`, a setting that: */
    AFFECTS_LOADING = 64, /* must be in force before the terrain is loaded */
    AFFECTS_GROUND = 128, /* changes what a crater digs, or where trees are scattered */
    HOLDS_CAMERA = 256    /* keeps a camera, or changes where `camera` puts it */
};

typedef struct command {
    const char *name;
    /* Its arguments, as help shows them. A setting gives only the name of its number, if it takes
     * one: command_table_create appends its choices. */
    char usage[MAX_CHOICES_TEXT];
    const char *help;
    int flags;
    setting_id setting; /* NO_SETTING for a plain command */

    command_function *run;   /* NULL for a setting that only stores its argument */
    int least, most;         /* arguments */
    const command_key *keys; /* its key=value arguments, or NULL */
    /* For a command that keeps a value outside the settings: that value as text. */
    void (*show)(const game *g, char *text, size_t size);

    /* For a setting: */
    const char *initial;   /* the default, as it would be typed */
    const choice *choices; /* NULL if it takes only numbers */
    number_range range;    /* all zeros if it takes only choices */
    /* Called with the new value stored. If it fails, the old one comes back. */
    bool (*apply)(game *g, talus_error *error);

    const char *heading; /* command_table_create sets it on the first row of each section of help */
} command;

/* The parts of a row that say what it is: a command, a setting with choices, or a setting that is
 * a real or whole number and may have `.choices` too. */
#define RUN(function, fewest, at_most) .run = (function), .least = (fewest), .most = (at_most)
#define SETTING(id, default_word) .setting = SETTING_##id, .initial = (default_word), .most = 1
#define CHOICE(id, default_word, list) SETTING(id, default_word), .choices = (list)
#define REAL(id, default_word, low, high) SETTING(id, default_word), .range = {(low), (high), false}
#define WHOLE(id, default_word, low, high) SETTING(id, default_word), .range = {(low), (high), true}

static inline bool command_takes_number(const command *row)
{
    return row->range.most > row->range.least;
}

/* An unknown name gets an error that suggests a near one, if there is any. */
const command *command_find(const command *table, const char *name, talus_error *error);

/* Whether any of the next `count` commands of a script has one of these flags. */
bool command_is_coming(const command *table, const script *queue, int count, int flags);

bool command_run(game *g, const words *line, talus_error *error);

/* A setting's value as it would be typed. */
void command_show(const game *g, const command *row, char *text, size_t size);

bool setting_parse(setting *value, const command *row, const char *word, talus_error *error);
bool setting_change(game *g, const command *row, const char *word, talus_error *error);

/* Likewise, and prints the setting's name and new value. */
bool setting_change_and_print(game *g, const command *row, const char *word, talus_error *error);

#endif
