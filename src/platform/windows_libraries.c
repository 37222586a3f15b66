/* platform/system.h on Windows: shared libraries. No folder is standard for them, and the version
 * is part of the name, as in gdal310.dll. */
#include "platform/windows.h"

#include <psapi.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_MODULES = 1024, PATTERN_SIZE = 4 * MAX_PATH };

typedef struct search {
    const char *name;
    HMODULE library;
    bool seen; /* a file of that name, whether or not it loaded */
} search;

static bool is_version_of(const char *name, const char *file)
{
    const size_t length = strlen(name);
    return _strnicmp(file, name, length) == 0 &&
           _stricmp(file + length + strspn(file + length, "-0123456789"), ".dll") == 0;
}

static HMODULE find_loaded(const char *name)
{
    HMODULE modules[MAX_MODULES];
    DWORD bytes = 0;
    EnumProcessModules(GetCurrentProcess(), modules, sizeof modules, &bytes);
    for (size_t i = 0; i < bytes / sizeof(HMODULE) && i < MAX_MODULES; i++) {
        char file[MAX_PATH];
        if (GetModuleBaseNameA(GetCurrentProcess(), modules[i], file, sizeof file) &&
            is_version_of(name, file))
            return modules[i];
    }
    return NULL;
}

static void try_file(void *user, const char *path)
{
    search *const s = user;
    char *const full = s->library || !is_version_of(s->name, strrchr(path, '\\') + 1)
                           ? NULL
                           : talus_path_resolve(path);
    wchar_t *const wide = full ? talus_to_utf16(full) : NULL;
    if (wide) {
        s->seen = true;
        /* The libraries that it needs lie beside it. */
        s->library = LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    }
    free(wide);
    free(full);
}

/* `folders` has semicolons between them, and `below` is a pattern for folders in each. */
static void try_folders(search *s, const char *folders, const char *below)
{
    for (const char *at = folders; at && *at && !s->library; at += *at == ';') {
        const int length = (int)strcspn(at, ";");
        char pattern[PATTERN_SIZE];
        snprintf(pattern, sizeof pattern, "%.*s%s\\%s*.dll", length, at, below, s->name);
        if (length > 0)
            talus_path_match(pattern, try_file, s);
        at += length;
    }
}

void *talus_library_open(const char *name, const char **cause)
{
    static const struct {
        const wchar_t *variable;
        const char *below;
    } PLACES[] = {{L"PATH", ""},
                  {L"CONDA_PREFIX", "\\Library\\bin"},
                  {L"OSGEO4W_ROOT", "\\bin"},
                  {L"SystemDrive", "\\OSGeo4W*\\bin"},
                  {L"LOCALAPPDATA", "\\Programs\\OSGeo4W\\bin"},
                  {L"ProgramFiles", "\\QGIS*\\bin"},
                  {L"USERPROFILE", "\\*conda3\\Library\\bin"},
                  {L"USERPROFILE", "\\miniforge3\\Library\\bin"}};
    search s = {name, find_loaded(name), false};
    for (size_t i = 0; !s.library && i < sizeof PLACES / sizeof *PLACES; i++) {
        char *const folders = talus_windows_variable(PLACES[i].variable);
        try_folders(&s, folders, PLACES[i].below);
        free(folders);
    }
    *cause = s.seen
                 ? "its DLL was found, but is not for 64-bit Windows or lacks others that it needs"
                 : "install OSGeo4W, QGIS or conda's gdal, or put the folder of its DLL on PATH";
    return s.library;
}

talus_function talus_library_function(void *library, const char *name)
{
    return (talus_function)GetProcAddress(library, name);
}
