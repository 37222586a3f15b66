/* platform/system.h on Windows: files and streams. */
#include "platform/windows.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

static const wchar_t LONG_PATH[] = L"\\\\?\\", LONG_SERVER_PATH[] = L"\\\\?\\UNC\\";
enum { LONG_PATH_LENGTH = 4, LONG_SERVER_PATH_LENGTH = 8 };

wchar_t *talus_windows_path(const char *path)
{
    wchar_t *const given = talus_to_utf16(path);
    wchar_t *const full = given ? _wfullpath(NULL, given, 0) : NULL;
    /* A folder's name may have 12 characters fewer than a file's. */
    if (!full || !*path || wcslen(full) < MAX_PATH - 12 ||
        !wcsncmp(full, LONG_PATH, LONG_PATH_LENGTH)) {
        free(full);
        return given;
    }
    const bool on_server = full[0] == L'\\';
    wchar_t *const extended = calloc(LONG_SERVER_PATH_LENGTH + wcslen(full), sizeof *extended);
    if (extended)
        wcscat(wcscpy(extended, on_server ? LONG_SERVER_PATH : LONG_PATH),
               full + (on_server ? 2 : 0));
    free(full);
    free(given);
    return extended;
}

/* As on POSIX, others may read, write, replace or remove the file meanwhile. NULL on failure. */
static HANDLE open_handle(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    wchar_t *const wide = talus_windows_path(path);
    if (!wide)
        return NULL;
    HANDLE file = CreateFileW(wide, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, creation, flags, NULL);
    const bool opened = file != INVALID_HANDLE_VALUE || talus_windows_failed();
    free(wide);
    return opened ? file : NULL;
}

/* Of a file or a folder, only to ask about it. */
static HANDLE open_existing(const char *path)
{
    return open_handle(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
}

static uint64_t join(DWORD high, DWORD low)
{
    return (uint64_t)high << 32 | low;
}

bool talus_path_status(const char *path, talus_file_status *status)
{
    HANDLE file = open_existing(path);
    if (!file)
        return false;
    BY_HANDLE_FILE_INFORMATION found;
    *status = (talus_file_status){.kind = TALUS_FILE_SPECIAL};
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &found))
        *status = (talus_file_status){
            found.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? TALUS_FILE_FOLDER
                                                              : TALUS_FILE_REGULAR,
            join(found.nFileSizeHigh, found.nFileSizeLow), found.dwVolumeSerialNumber,
            join(found.nFileIndexHigh, found.nFileIndexLow),
            100 * join(found.ftLastWriteTime.dwHighDateTime, found.ftLastWriteTime.dwLowDateTime)};
    CloseHandle(file);
    return true;
}

/* In the form that people type, to be given to free(). */
static char *path_of(HANDLE file)
{
    const DWORD size = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *const wide = calloc(size, sizeof *wide);
    char *path = NULL;
    if (!wide || !GetFinalPathNameByHandleW(file, wide, size, 0)) {
        talus_windows_failed();
    } else if (wcsncmp(wide, LONG_SERVER_PATH, LONG_SERVER_PATH_LENGTH) == 0) {
        wide[LONG_SERVER_PATH_LENGTH - 2] = L'\\';
        path = talus_to_utf8(wide + LONG_SERVER_PATH_LENGTH - 2);
    } else {
        path = talus_to_utf8(wide + LONG_PATH_LENGTH);
    }
    free(wide);
    return path;
}

char *talus_path_resolve(const char *path)
{
    HANDLE file = open_existing(path);
    if (!file)
        return NULL;
    char *const resolved = path_of(file);
    CloseHandle(file);
    return resolved;
}

/* A link that leads nowhere is replaced, not followed. */
char *talus_path_follow_links(const char *path)
{
    char *const resolved = talus_path_resolve(path);
    return resolved ? resolved : strdup(path);
}

static DWORD attributes_of(const char *path)
{
    wchar_t *const wide = talus_windows_path(path);
    const DWORD attributes = wide ? GetFileAttributesW(wide) : INVALID_FILE_ATTRIBUTES;
    free(wide);
    return attributes;
}

bool talus_path_is_writable(const char *path)
{
    const DWORD attributes = attributes_of(path);
    /* On a folder, the read-only mark only says that it has an icon of its own. */
    return attributes != INVALID_FILE_ATTRIBUTES &&
           (attributes & FILE_ATTRIBUTE_DIRECTORY || !(attributes & FILE_ATTRIBUTE_READONLY));
}

char *talus_home_folder(void)
{
    return talus_windows_variable(L"USERPROFILE");
}

char *talus_cache_folder(void)
{
    char *const chosen = talus_windows_variable(L"XDG_CACHE_HOME");
    return chosen ? chosen : talus_windows_variable(L"LOCALAPPDATA");
}

bool talus_folder_create_all(const char *path)
{
    /* A drive or a server cannot be made, so only the last folder's result counts. */
    char *const above = strdup(path);
    for (char *end = above; end && (end = strpbrk(end, TALUS_PATH_SEPARATORS)); *end++ = '\\') {
        *end = '\0';
        talus_folder_create(above);
    }
    free(above);
    return talus_folder_create(path) || errno == EEXIST;
}

bool talus_folder_create(const char *path)
{
    wchar_t *const wide = talus_windows_path(path);
    const bool created = wide && (CreateDirectoryW(wide, NULL) || talus_windows_failed());
    free(wide);
    return created;
}

bool talus_path_remove(const char *path)
{
    wchar_t *const wide = talus_windows_path(path);
    const bool is_folder = attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY;
    const bool removed = wide && ((is_folder ? RemoveDirectoryW(wide) : DeleteFileW(wide)) ||
                                  talus_windows_failed());
    free(wide);
    return removed;
}

bool talus_path_rename(const char *from, const char *to)
{
    wchar_t *const wide_from = talus_windows_path(from), *const wide_to = talus_windows_path(to);
    const bool renamed =
        wide_from && wide_to &&
        (MoveFileExW(wide_from, wide_to, MOVEFILE_REPLACE_EXISTING) || talus_windows_failed());
    free(wide_from);
    free(wide_to);
    return renamed;
}

FILE *talus_windows_stream(HANDLE file, const char *mode)
{
    const int descriptor =
        file ? _open_osfhandle((intptr_t)file, *mode == 'a' ? _O_APPEND : 0) : -1;
    const char binary[] = {*mode, 'b', strchr(mode, '+') ? '+' : '\0', '\0'};
    FILE *const stream = descriptor >= 0 ? _fdopen(descriptor, binary) : NULL;
    if (!stream && descriptor >= 0)
        _close(descriptor);
    else if (!stream && file)
        CloseHandle(file);
    return stream;
}

HANDLE talus_windows_handle(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); // NOLINT: the C library's type for a handle
}

FILE *talus_stream_open(const char *path, const char *mode)
{
    const DWORD access = strchr(mode, '+') ? GENERIC_READ | GENERIC_WRITE
                         : *mode == 'r'    ? GENERIC_READ
                                           : GENERIC_WRITE;
    const DWORD creation = *mode == 'r'        ? OPEN_EXISTING
                           : *mode == 'a'      ? OPEN_ALWAYS
                           : strchr(mode, 'x') ? CREATE_NEW
                                               : CREATE_ALWAYS;
    return talus_windows_stream(open_handle(path, access, creation, FILE_ATTRIBUTE_NORMAL), mode);
}

/* Unlike FILE_FLAG_DELETE_ON_CLOSE, this can be taken back. */
static bool delete_on_close(HANDLE file, bool deleted)
{
    FILE_DISPOSITION_INFO disposition = {deleted};
    return SetFileInformationByHandle(file, FileDispositionInfo, &disposition,
                                      sizeof disposition) ||
           talus_windows_failed();
}

/* The file keeps its spare name, but nothing else can open it. */
FILE *talus_stream_open_unnamed(const char *spare)
{
    HANDLE file = open_handle(spare, GENERIC_READ | GENERIC_WRITE | DELETE, CREATE_NEW,
                              FILE_ATTRIBUTE_NORMAL);
    if (file)
        delete_on_close(file, true);
    return talus_windows_stream(file, "w+");
}

/* The file has its folder's permissions, and not the model's. */
bool talus_stream_close_as(FILE *stream, const char *path, const char *model)
{
    (void)model;
    const bool kept = delete_on_close(talus_windows_handle(stream), false);
    if (fclose(stream) == 0 && kept)
        return true;
    const int cause = errno;
    talus_path_remove(path);
    errno = cause;
    return false;
}

bool talus_stream_seek(FILE *stream, int64_t offset, int origin)
{
    return fseeko64(stream, offset, origin) == 0;
}

int64_t talus_stream_position(FILE *stream)
{
    return ftello64(stream);
}

static OVERLAPPED at_offset(uint64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

bool talus_stream_read_at(FILE *stream, void *bytes, size_t size, uint64_t offset)
{
    OVERLAPPED at = at_offset(offset);
    DWORD count = 0;
    return (ReadFile(talus_windows_handle(stream), bytes, (DWORD)size, &count, &at) &&
            count == size) ||
           talus_windows_failed();
}

bool talus_stream_write_at(FILE *stream, const void *bytes, size_t size, uint64_t offset)
{
    OVERLAPPED at = at_offset(offset);
    DWORD count = 0;
    return (WriteFile(talus_windows_handle(stream), bytes, (DWORD)size, &count, &at) &&
            count == size) ||
           talus_windows_failed();
}

bool talus_stream_reserve(FILE *stream, uint64_t size)
{
    FILE_END_OF_FILE_INFO end = {.EndOfFile.QuadPart = (LONGLONG)size};
    return SetFileInformationByHandle(talus_windows_handle(stream), FileEndOfFileInfo, &end,
                                      sizeof end) ||
           talus_windows_failed();
}

/* Windows has no fmemopen, but keeps a temporary file in memory for as long as it can. */
FILE *talus_stream_open_memory(void *bytes, size_t size)
{
    wchar_t folder[MAX_PATH + 1], name[MAX_PATH];
    if (!GetTempPathW(MAX_PATH + 1, folder) || !GetTempFileNameW(folder, L"tal", 0, name)) {
        talus_windows_failed();
        return NULL;
    }
    FILE *const stream = _wfopen(name, L"w+bTDN");
    if (stream &&
        (fwrite(bytes, 1, size, stream) != size || !talus_stream_seek(stream, 0, SEEK_SET))) {
        fclose(stream);
        return NULL;
    }
    return stream;
}
