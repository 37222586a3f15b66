/* The keys of `load`. */
#ifndef TALUS_GAME_COMMANDS_LOAD_KEYS_H
#define TALUS_GAME_COMMANDS_LOAD_KEYS_H

#include "game/keys.h"
#include "talus/paged.h"

typedef struct load_request {
    talus_load_desc desc;
    talus_load_options options;
    talus_paging paging;
    char crs[64]; /* for `options` to point to, once the request has stopped moving */
} load_request;

/* They store their values in a load_request. */
extern const command_key LOAD_KEYS[];

#endif
