/* platform/system.h on Windows: the process, text, the clock and memory. */
#include "platform/windows.h"

#include <errno.h>
#include <io.h>
#include <mmsystem.h>
#include <shellapi.h>
#include <stdlib.h>
#include <ws2tcpip.h>

#define STB_SPRINTF_STATIC
#define STB_SPRINTF_NOUNALIGNED
/* The analyser would follow calls into stb and report on that. */
#ifdef __clang_analyzer__
int stbsp_vsnprintf(char *, int, const char *, va_list);
#else
#define STB_SPRINTF_IMPLEMENTATION
#include <stb_sprintf.h>
#endif

wchar_t *talus_to_utf16(const char *text)
{
    const int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *const wide = malloc((size_t)count * sizeof *wide);
    if (wide)
        MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *talus_to_utf8(const wchar_t *wide)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
    char *const text = malloc((size_t)size);
    if (text)
        WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
    return text;
}

bool talus_windows_failed(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_DRIVE:
    case ERROR_INVALID_NAME:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
    case ERROR_NOT_READY:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
        errno = EACCES;
        break;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
        errno = EBUSY;
        break;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DIR_NOT_EMPTY:
        errno = ENOTEMPTY;
        break;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_WRITE_PROTECT:
        errno = EROFS;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
        errno = ENOMEM;
        break;
    default:
        errno = EIO;
    }
    return false;
}

char *talus_windows_variable(const wchar_t *name)
{
    const wchar_t *const value = _wgetenv(name);
    return value ? talus_to_utf8(value) : NULL;
}

/* Held during uninterrupted work. It has a name so that the program and the library, which each
 * have a copy of this file, share it. */
static HANDLE take_exit_lock(void)
{
    char name[40];
    snprintf(name, sizeof name, "Local\\talus-exit-%ld", talus_process_id());
    HANDLE lock = CreateMutexA(NULL, FALSE, name);
    WaitForSingleObject(lock, INFINITE);
    return lock;
}

/* Runs on a thread of its own. The next handler ends the process. */
static BOOL WINAPI wait_before_ending(DWORD event)
{
    (void)event;
    take_exit_lock();
    return FALSE;
}

void talus_process_prepare(void)
{
    enum { MOST_OPEN_STREAMS = 2048 };
    _setmaxstdio(MOST_OPEN_STREAMS);
    /* The C library has no buffering by lines. */
    setvbuf(stdout, NULL, _IONBF, 0);
    SetConsoleOutputCP(CP_UTF8);
    DWORD mode;
    HANDLE console = GetStdHandle(STD_ERROR_HANDLE);
    if (GetConsoleMode(console, &mode))
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    SetConsoleCtrlHandler(wait_before_ending, TRUE);
    timeBeginPeriod(1); /* or a sleep takes at least 16 ms */
}

char **talus_process_arguments(char **arguments)
{
    int count;
    wchar_t **const wide = CommandLineToArgvW(GetCommandLineW(), &count);
    char **const converted = wide ? calloc((size_t)count + 1, sizeof *converted) : NULL;
    for (int i = 0; converted && i < count; i++)
        converted[i] = talus_to_utf8(wide[i]);
    LocalFree((void *)wide);
    return converted ? converted : arguments;
}

bool talus_uninterrupted(bool (*work)(void *user), void *user)
{
    HANDLE lock = take_exit_lock();
    const bool result = work(user);
    ReleaseMutex(lock);
    CloseHandle(lock);
    return result;
}

long talus_process_id(void)
{
    return (long)GetCurrentProcessId();
}

bool talus_stderr_is_terminal(void)
{
    return GetConsoleMode(GetStdHandle(STD_ERROR_HANDLE), &(DWORD){0});
}

/* The C library cannot give a thread a locale of its own, and stb's printf has none. */
void talus_plain_print(char *text, size_t size, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    stbsp_vsnprintf(text, (int)size, format, arguments);
    va_end(arguments);
}

size_t talus_widen(wchar_t *wide, size_t capacity, const char *text)
{
    enum { REPLACEMENT = 0xfffd };
    wchar_t *const all = talus_to_utf16(text);
    size_t count = 0;
    for (; all && all[count] && count + 1 < capacity; count++)
        wide[count] = all[count] == REPLACEMENT ? L'?' : all[count];
    wide[count] = 0;
    free(all);
    return count;
}

bool talus_narrow(char *text, size_t size, const wchar_t *wide)
{
    return WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, (int)size, NULL, NULL) > 0;
}

double talus_now_ms(void)
{
    LARGE_INTEGER ticks, frequency;
    QueryPerformanceCounter(&ticks);
    QueryPerformanceFrequency(&frequency);
    return 1e3 * (double)ticks.QuadPart / (double)frequency.QuadPart;
}

void talus_sleep_ms(double milliseconds)
{
    if (milliseconds > 0)
        Sleep((DWORD)(milliseconds + 0.5));
}

void talus_thread_to_background(void)
{
    SetThreadPriority(GetCurrentThread(), THREAD_PRIORITY_BELOW_NORMAL);
}

double talus_memory_limit(void)
{
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    GlobalMemoryStatusEx(&memory);
    return (double)memory.ullTotalPhys;
}

/* What _aligned_malloc gives cannot go to free(). */
void *talus_aligned_block(size_t alignment, size_t bytes)
{
    (void)alignment;
    return malloc(bytes);
}

/* Large pages need a privilege that users do not have. */
void talus_prefer_huge_pages(void *block, size_t bytes)
{
    (void)block;
    (void)bytes;
}

bool talus_ipv4_parse(const char *text, uint32_t *address)
{
    return inet_pton(AF_INET, text, address) == 1;
}
