/* The command line. */
#ifndef TALUS_GAME_OPTIONS_H
#define TALUS_GAME_OPTIONS_H

#include "game/script.h"

extern const char USAGE[];

typedef struct options {
    bool headless, help, version;
    int width, height;
    bool sized;   /* by --size */
    script start; /* the file, -c and --script, in the order that they run */
} options;

/* Call script_clear on `start` afterwards, also on failure. */
bool options_parse(options *parsed, int count, char **arguments, talus_error *error);

#endif
