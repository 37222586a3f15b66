#include "game/script.h"

#include "game/saved_words.h"
#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_DEPTH = 32 };

typedef struct script_source {
    struct script_source *next;
    const char **list; /* a command's words, in place of text */
    char *text;
    const char *at;
    int depth; /* how deeply it is nested in script files; 0 for text that is no file */
    char *path, *real_path;  /* of a file */
    script_folders folders;  /* of a file that has had its `version` line */
    const char **last_words; /* of such a file */
    int line, next_line;
    bool finished;
} source;

static void drop_first(script *queue)
{
    source *const first = queue->sources;
    queue->sources = first->next;
    free((void *)first->list);
    free(first->text);
    free(first->path);
    free(first->real_path);
    free(first->folders.present);
    free(first->folders.original);
    free((void *)first->last_words);
    free(first);
}

/* Takes `text` over. */
static source *insert(source **link, char *text, talus_error *error)
{
    source *const added = text ? talus_allocate(1, sizeof *added, error) : NULL;
    if (!added) {
        talus_error_set(error, TALUS_ERROR_MEMORY, "out of memory");
        free(text);
        return NULL;
    }
    *added = (source){.next = *link, .text = text, .at = text, .next_line = 1};
    return *link = added;
}

static source **end_of(script *queue)
{
    source **link = &queue->sources;
    while (*link)
        link = &(*link)->next;
    return link;
}

void script_join(script *queue, script *rest)
{
    *end_of(queue) = rest->sources;
    rest->sources = NULL;
}

bool script_append_list(script *queue, const char *verb, const char *const *arguments, int count,
                        talus_error *error)
{
    const char **const list = words_copy(verb, arguments, count, error);
    source *const added = list ? insert(end_of(queue), strdup(""), error) : NULL;
    if (added)
        added->list = list;
    else
        free((void *)list);
    return added != NULL;
}

bool script_append(script *queue, const char *verb, const char *text, talus_error *error)
{
    return verb ? script_append_list(queue, verb, &text, 1, error)
                : insert(end_of(queue), strdup(text), error) != NULL;
}

static bool may_run(const script *queue, const char *path, const char *real_path,
                    talus_error *error)
{
    for (const source *outer = queue->sources; outer && outer->depth > 0; outer = outer->next)
        if (real_path && outer->real_path && strcmp(outer->real_path, real_path) == 0)
            return talus_fail(error, TALUS_ERROR_FORMAT, "%s: a script cannot run itself", path);
    if (queue->sources && queue->sources->depth == MAX_DEPTH)
        return talus_fail(error, TALUS_ERROR_LIMIT, "%s: scripts nest at most %d deep", path,
                          MAX_DEPTH);
    return true;
}

static char *read_text(const char *path, talus_error *error)
{
    size_t size;
    char *const text = talus_file_read(path, MAX_SCRIPT_BYTES, &size, error);
    if (!text || strlen(text) == size)
        return text;
    talus_error_set(error, TALUS_ERROR_FORMAT,
                    "%s: has zero bytes in it; save a script as UTF-8 text", path);
    free(text);
    return NULL;
}

bool script_include(script *queue, const char *path, talus_error *error)
{
    static const char BYTE_ORDER_MARK[] = "\xef\xbb\xbf";
    const int depth = queue->sources ? queue->sources->depth + 1 : 1;
    char *const real_path = talus_path_resolve(path);
    char *const text = may_run(queue, path, real_path, error) ? read_text(path, error) : NULL;
    source *const added = text ? insert(&queue->sources, text, error) : NULL;
    if (!added) {
        free(real_path);
        return false;
    }
    added->depth = depth;
    added->path = strdup(path);
    added->real_path = real_path;
    if (strncmp(text, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        added->at += strlen(BYTE_ORDER_MARK);
    return true;
}

bool script_begin_saved(script *queue, const char *original_folder, talus_error *error)
{
    source *const file = queue->sources;
    if (!file || !file->path || file->folders.present)
        return true;
    file->folders = (script_folders){saved_folder_of(file->path),
                                     original_folder ? strdup(original_folder) : NULL};
    return file->folders.present || talus_file_fail(file->path, error);
}

bool script_is_saved(const script *queue)
{
    return queue->sources && queue->sources->folders.present;
}

static void take_list(words *command, const char *const *list)
{
    command->at = list;
    while (list && list[command->count])
        command->count++;
}

static bool read_command(source *from, words *command, talus_error *error)
{
    if (!from->folders.present)
        return words_read(command, &from->at, error);
    const char **list = NULL;
    const bool read = saved_words_read(&list, &from->at, &from->folders, error);
    free((void *)from->last_words);
    from->last_words = list;
    take_list(command, list);
    return read;
}

/* A source is dropped one call after its last command, so that script_abort can name its line.
 */
bool script_next(script *queue, words *command, talus_error *error)
{
    source *const from = queue->sources;
    command->count = 0;
    if (from->finished) {
        drop_first(queue);
        return true;
    }
    if (from->list) {
        take_list(command, from->list);
        from->finished = true;
        return true;
    }
    from->line = from->next_line;
    if (!read_command(from, command, error))
        return false;
    from->next_line += from->at > from->text && (from->at[-1] == '\n' || from->at[-1] == '\r');
    from->finished = !*from->at;
    return true;
}

bool script_look_ahead(const script *queue, int count,
                       bool (*matches)(const void *user, const char *name), const void *user)
{
    words command;
    for (const source *from = queue->sources; from; from = from->next) {
        if (from->list && !from->finished && count-- > 0 && matches(user, from->list[0]))
            return true;
        for (const char *at = from->at; count > 0 && *at && words_read(&command, &at, NULL);)
            if (command.count > 0 && count-- > 0 && matches(user, command.at[0]))
                return true;
    }
    return false;
}

void script_abort(script *queue, talus_error *error)
{
    if (queue->sources && queue->sources->path) {
        char location[600];
        snprintf(location, sizeof location, "%.480s, line %d", queue->sources->path,
                 queue->sources->line);
        talus_error_prefix(error, location);
    }
    for (bool outermost = false; queue->sources && !outermost; drop_first(queue))
        outermost = queue->sources->depth == 0;
}

void script_clear(script *queue)
{
    while (queue->sources)
        drop_first(queue);
}
