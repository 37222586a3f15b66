#include "game/saved_words.h"

#include "game/choice.h"
#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

static char *join(const char *first, const char *second, const char *third)
{
    const size_t size = strlen(first) + strlen(second) + strlen(third) + 1;
    char *const text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s%s", first, second, third);
    return text;
}

/* Every system reads them, so a script can go from one to another. `path` may be NULL. */
static char *with_slashes(char *path)
{
    for (char *at = path; at && *at; at++)
        if (talus_is_path_separator(*at))
            *at = '/';
    return path;
}

/* Whether a name that stood alone could be taken for a key, a keyword or a number. */
static bool is_ambiguous(const char *name)
{
    return strchr(name, '=') || !strchr(name, '.') || !name[strspn(name, "0123456789+-.eExX")];
}

static char *locate(const char *name, const char *verb, const script_folders *folders)
{
    static const choice READERS[] = {{"load", 0},    {"texture", 0}, {"sprite", 0},
                                     {"tilemap", 0}, {"track", 0},   {0}};
    char *const here =
        join(folders->present, !*folders->present && is_ambiguous(name) ? "./" : "", name);
    if (!here || talus_path_exists(here) || !folders->original || !choice_by_word(READERS, verb))
        return here;
    char *const there = join(folders->original, "", name);
    const bool stayed = there && talus_path_exists(there);
    free(stayed ? here : there);
    return stayed ? there : here;
}

bool saved_words_read(const char ***list, const char **text, const script_folders *folders,
                      talus_error *error)
{
    char **items = NULL;
    size_t count = 0, capacity = 0;
    bool read = true;
    while (read && !words_pass_end(text)) {
        const bool is_relative = count > 0 && strncmp(*text + (**text == '"'), "./", 2) == 0;
        char word[MAX_COMMAND_BYTES];
        read = word_read_escaped(word, text, error) &&
               talus_reserve(&items, &capacity, count + 1, sizeof *items, error);
        if (!read)
            break;
        items[count] = is_relative ? locate(word + 2, items[0], folders) : strdup(word);
        read = items[count++] || talus_fail(error, TALUS_ERROR_MEMORY, "out of memory");
    }
    *list = read && count > 0
                ? words_copy(items[0], (const char *const *)items + 1, (int)count - 1, error)
                : NULL;
    for (size_t i = 0; i < count; i++)
        free(items[i]);
    free((void *)items);
    return read && (count == 0 || *list);
}

char *saved_folder_of(const char *path)
{
    char *const target = talus_path_follow_links(path);
    if (target)
        target[talus_path_folder_length(target)] = 0;
    return with_slashes(target);
}

char *saved_absolute_path(const char *path)
{
    talus_file_status status;
    if (talus_path_status(path, &status) && status.kind == TALUS_FILE_FOLDER)
        return with_slashes(talus_path_resolve(path));
    /* What follows the last real folder is kept, such as a name inside an archive. */
    const int drive = talus_path_drive_length(path);
    for (int length = talus_path_folder_length(path); length >= drive; length--) {
        if (length > drive && !talus_is_path_separator(path[length - 1]))
            continue;
        char start[MAX_COMMAND_BYTES];
        snprintf(start, sizeof start, "%.*s.", length, path);
        char *const folder = with_slashes(talus_path_resolve(start));
        if (!folder)
            continue;
        char *const whole =
            join(folder, talus_path_ends_with(folder, "/") ? "" : "/", path + length);
        free(folder);
        return with_slashes(whole);
    }
    return NULL;
}

/* The rest of a word whose opening quote has been written. */
static void write_quoted(FILE *out, const char *text)
{
    for (; *text; text++)
        if (*text == '\n' || *text == '\r')
            fputs(*text == '\n' ? "\"\\n\"" : "\"\\r\"", out);
        else if (*text == '"')
            fputs("\"\"", out);
        else
            fputc(*text, out);
    fputc('"', out);
}

void saved_write_word(FILE *out, const char *word)
{
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-.,:=_";
    fputc(' ', out);
    if (*word && !word[strspn(word, PLAIN)]) {
        fputs(word, out);
        return;
    }
    /* A quote between its two characters keeps ~/ or ./ from standing for a folder. */
    if ((*word == '~' || *word == '.') && talus_is_path_separator(word[1]))
        fputc(*word++, out);
    fputc('"', out);
    write_quoted(out, word);
}

void saved_write_path(FILE *out, const char *path, const char *folder)
{
    size_t shared = 0;
    for (size_t i = 0; folder[i] && folder[i] == path[i]; i++)
        shared = folder[i] == '/' ? i + 1 : shared;
    /* With only the root in common, the two will not be moved together. */
    const size_t drive = (size_t)talus_path_drive_length(folder);
    if (shared <= drive + strspn(folder + drive, "/") && folder[shared]) {
        saved_write_word(out, path);
        return;
    }
    fputs(" \"./", out);
    for (const char *at = folder + shared; *at; at++)
        if (*at == '/')
            fputs("../", out);
    write_quoted(out, path + shared);
}

number_text saved_number(double number)
{
    number_text exact;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(exact.text, sizeof exact.text, "%.*g", digits, number + 0); /* never -0 */
        if (strtod(exact.text, NULL) == number)
            break;
    }
    return exact;
}
