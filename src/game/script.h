/* A queue of text that is waiting to be run, one command at a time. */
#ifndef TALUS_GAME_SCRIPT_H
#define TALUS_GAME_SCRIPT_H

#include "game/words.h"

enum { MAX_SCRIPT_BYTES = 16 << 20 };

/* All zeros is an empty script. */
typedef struct script {
    struct script_source *sources;
    long frames_to_wait;
    bool failed;
} script;

/* Adds to the end. With a `verb`, the text is not parsed: it is that command's one argument. */
bool script_append(script *queue, const char *verb, const char *text, talus_error *error);

/* Likewise, a command with any number of arguments. */
bool script_append_list(script *queue, const char *verb, const char *const *arguments, int count,
                        talus_error *error);

/* Moves all of `rest` to the end. */
void script_join(script *queue, script *rest);

/* Puts a file's commands before the rest. Refuses a file that is being run already. */
bool script_include(script *queue, const char *path, talus_error *error);

/* Reads the rest of the running file, if a file is running, as saved_words.h says. The folder may
 * be NULL. */
bool script_begin_saved(script *queue, const char *original_folder, talus_error *error);
bool script_is_saved(const script *queue);

static inline bool script_is_empty(const script *queue)
{
    return !queue->sources;
}

/* Takes the next command, which may have no words. The script must not be empty. */
bool script_next(script *queue, words *command, talus_error *error);

/* Calls `matches` with the name of each of the next `count` commands until it returns true, and
 * says whether it did. The script stays as it is, and files that it would run are not read. */
bool script_look_ahead(const script *queue, int count,
                       bool (*matches)(const void *user, const char *name), const void *user);

/* After a command has failed: puts its file and line before the message, and drops the rest of the
 * text that led to it, with every file that this text has included. */
void script_abort(script *queue, talus_error *error);

void script_clear(script *queue);

#endif
