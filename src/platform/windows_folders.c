/* platform/system.h on Windows: listing folders, and matching patterns of paths. */
#include "platform/windows.h"

#include <stdlib.h>
#include <string.h>

typedef void name_visitor(void *user, const char *name);

/* To be given to free(). */
static char *joined(const char *start, const char *end)
{
    const size_t size = strlen(start) + strlen(end) + 1;
    char *const text = malloc(size);
    if (text)
        snprintf(text, size, "%s%s", start, end);
    return text;
}

static char *name_of(const WIN32_FIND_DATAW *entry)
{
    char *const name = talus_to_utf8(entry->cFileName);
    char *const marked =
        name ? joined(name, entry->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? "/" : "") : NULL;
    free(name);
    return marked;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

void talus_folder_list(const char *folder, name_visitor *visit, void *user)
{
    char *const everything = joined(folder, "/*");
    wchar_t *const wide = everything ? talus_windows_path(everything) : NULL;
    WIN32_FIND_DATAW entry;
    HANDLE search = wide ? FindFirstFileW(wide, &entry) : INVALID_HANDLE_VALUE;
    free(wide);
    free(everything);
    if (search == INVALID_HANDLE_VALUE)
        return;
    char **names = NULL;
    size_t count = 0;
    do {
        char **const more = realloc((void *)names, (count + 1) * sizeof *names);
        if (!more)
            break;
        names = more;
        names[count] = name_of(&entry);
        count += names[count] != NULL;
    } while (FindNextFileW(search, &entry));
    FindClose(search);
    if (count > 0)
        qsort((void *)names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        visit(user, names[i]);
        free(names[i]);
    }
    free((void *)names);
}

/* How much of the pattern stands for this one character: a ?, a [set] or itself. 0 if it does not.
 */
static size_t match_character(const wchar_t *pattern, wchar_t character)
{
    const bool negated = pattern[0] == L'[' && pattern[1] == L'!';
    const wchar_t *const first = pattern + 1 + negated;
    const wchar_t *const end = pattern[0] == L'[' && *first ? wcschr(first + 1, L']') : NULL;
    if (!end)
        return *pattern == L'?' || *pattern == character;
    bool found = false;
    for (const wchar_t *at = first; at < end; at++) {
        const wchar_t low = *at;
        at += at[1] == L'-' && at + 2 < end ? 2 : 0;
        found |= low <= character && character <= *at;
    }
    return found != negated ? (size_t)(end + 1 - pattern) : 0;
}

/* After a mismatch, the last star takes one more character. */
static bool match_name(const wchar_t *pattern, const wchar_t *name)
{
    const wchar_t *after_star = NULL, *retry = NULL;
    while (*name) {
        const size_t used = *pattern ? match_character(pattern, *name) : 0;
        if (*pattern == L'*') {
            after_star = ++pattern;
            retry = name;
        } else if (used) {
            pattern += used;
            name++;
        } else if (after_star) {
            pattern = after_star;
            name = ++retry;
        } else {
            return false;
        }
    }
    return pattern[wcsspn(pattern, L"*")] == 0;
}

static bool matches_in_any_case(const char *pattern, const char *name)
{
    wchar_t *const wide_pattern = talus_to_utf16(pattern), *const wide_name = talus_to_utf16(name);
    const bool matches =
        wide_pattern && wide_name && match_name(CharLowerW(wide_pattern), CharLowerW(wide_name));
    free(wide_pattern);
    free(wide_name);
    return matches;
}

/* A pattern, cut round its first name that has wildcards. */
typedef struct search {
    const char *folder, *wildcards, *rest;
    name_visitor *visit;
    void *user;
} search;

static void match_from(const char *start, const char *pattern, name_visitor *visit, void *user);

static void match_entry(void *user, const char *name)
{
    const search *const s = user;
    char *const path = joined(s->folder, name);
    if (!path)
        return;
    char *const own_name = path + strlen(s->folder);
    own_name[strcspn(own_name, "/")] = '\0';
    if ((*name != '.' || *s->wildcards == '.') && matches_in_any_case(s->wildcards, own_name))
        match_from(path, s->rest, s->visit, s->user);
    free(path);
}

/* `start` is taken as it is, and `pattern` follows it. */
static void match_from(const char *start, const char *pattern, name_visitor *visit, void *user)
{
    char *const path = joined(start, pattern);
    if (!path)
        return;
    size_t begin = strcspn(pattern, "*?[");
    if (!pattern[begin]) {
        if (talus_path_status(path, &(talus_file_status){0}))
            visit(user, path);
    } else {
        const size_t end = begin + strcspn(pattern + begin, TALUS_PATH_SEPARATORS);
        while (begin > 0 && !strchr(TALUS_PATH_SEPARATORS, pattern[begin - 1]))
            begin--;
        char wildcards[4 * MAX_PATH];
        snprintf(wildcards, sizeof wildcards, "%.*s", (int)(end - begin), pattern + begin);
        path[strlen(start) + begin] = '\0';
        talus_folder_list(*path ? path : ".", match_entry,
                          &(search){path, wildcards, pattern + end, visit, user});
    }
    free(path);
}

void talus_path_match(const char *pattern, name_visitor *visit, void *user)
{
    match_from("", pattern, visit, user);
}
