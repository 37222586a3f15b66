/* One line of JSON, built by appending. */
#ifndef TALUS_GAME_JSON_H
#define TALUS_GAME_JSON_H

#include "util/error.h"

enum { MAX_REPLY_BYTES = 1 << 17 }; /* room for two paths of nothing but escapes */

typedef struct json {
    size_t length;
    char text[MAX_REPLY_BYTES];
} json;

void json_add(json *line, const char *format, ...) TALUS_PRINTF(2);

/* Adds `text` in quotes, escaped. */
void json_add_string(json *line, const char *text);

#endif
