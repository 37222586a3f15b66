/* platform/system.h on Linux and other POSIX systems. */
#define _GNU_SOURCE // NOLINT: the C library's switch for O_TMPFILE and tgkill
#include "platform/system.h"

#include <arpa/inet.h>
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>
#include <wchar.h>

#ifdef __APPLE__
#include <xlocale.h>
#define st_mtim st_mtimespec
static const char UTF8_LOCALE[] = "UTF-8";
#else
static const char UTF8_LOCALE[] = "C.UTF-8";
#endif

static const mode_t PERMISSIONS = S_IRWXU | S_IRWXG | S_IRWXO;
static const int ENDING_SIGNALS[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM};
enum { ENDING_SIGNAL_COUNT = sizeof ENDING_SIGNALS / sizeof *ENDING_SIGNALS };

/* While the main thread holds a signal back, the system hands it to any other, such as OpenMP's or
 * the graphics driver's. */
static void end_on_main_thread(int number)
{
#ifdef __linux__
    if (gettid() != getpid()) {
        tgkill(getpid(), getpid(), number);
        return;
    }
#endif
    signal(number, SIG_DFL);
    raise(number);
}

void talus_process_prepare(void)
{
    setlocale(LC_CTYPE, UTF8_LOCALE);
    setvbuf(stdout, NULL, _IOLBF, 0);
    signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < ENDING_SIGNAL_COUNT; i++) {
        struct sigaction action;
        sigaction(ENDING_SIGNALS[i], NULL, &action);
        if (action.sa_handler == SIG_IGN) /* as under nohup */
            continue;
        action.sa_handler = end_on_main_thread;
        action.sa_flags = SA_RESTART;
        sigaction(ENDING_SIGNALS[i], &action, NULL);
    }
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
}

char **talus_process_arguments(char **arguments)
{
    return arguments;
}

bool talus_uninterrupted(bool (*work)(void *user), void *user)
{
    sigset_t ending, before;
    sigemptyset(&ending);
    for (int i = 0; i < ENDING_SIGNAL_COUNT; i++)
        sigaddset(&ending, ENDING_SIGNALS[i]);
    pthread_sigmask(SIG_BLOCK, &ending, &before);
    const bool result = work(user);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return result;
}

long talus_process_id(void)
{
    return (long)getpid();
}

bool talus_stderr_is_terminal(void)
{
#ifdef __EMSCRIPTEN__ /* which takes the browser's log for one */
    return false;
#else
    return isatty(STDERR_FILENO);
#endif
}

void talus_plain_print(char *text, size_t size, const char *format, ...)
{
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0), before = uselocale(plain);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    uselocale(before);
    if (plain)
        freelocale(plain);
}

size_t talus_widen(wchar_t *wide, size_t capacity, const char *text)
{
    size_t count = 0;
    for (; *text && count + 1 < capacity; count++) {
        const size_t used = mbrtowc(&wide[count], text, MB_LEN_MAX, &(mbstate_t){0});
        if (used > MB_LEN_MAX)
            wide[count] = L'?';
        text += used > MB_LEN_MAX ? 1 : used;
    }
    wide[count] = 0;
    return count;
}

bool talus_narrow(char *text, size_t size, const wchar_t *wide)
{
    return wcstombs(text, wide, size) < size;
}

double talus_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

void talus_sleep_ms(double milliseconds)
{
    if (milliseconds <= 0)
        return;
    const time_t seconds = (time_t)(milliseconds / 1e3);
    const struct timespec length = {seconds, (long)((milliseconds - (double)seconds * 1e3) * 1e6)};
    nanosleep(&length, NULL);
}

void talus_thread_to_background(void)
{
#ifdef __linux__ /* where each thread has its own */
    enum { STEPS = 10 };
    setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + STEPS);
#endif
}

double talus_memory_limit(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && (double)limit.rlim_cur < physical)
        return (double)limit.rlim_cur;
    return physical;
}

void *talus_aligned_block(size_t alignment, size_t bytes)
{
    return aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
}

void talus_prefer_huge_pages(void *block, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    const size_t page = TALUS_HUGE_PAGE, lead = (page - (uintptr_t)block % page) % page;
    if (bytes >= lead + page)
        madvise((char *)block + lead, (bytes - lead) / page * page, MADV_HUGEPAGE);
#else
    (void)block;
    (void)bytes;
#endif
}

bool talus_path_status(const char *path, talus_file_status *status)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *status = (talus_file_status){
        TALUS_FILE_SPECIAL, (uint64_t)found.st_size, found.st_dev, found.st_ino,
        (uint64_t)found.st_mtim.tv_sec * 1000000000 + (uint64_t)found.st_mtim.tv_nsec};
    if (S_ISREG(found.st_mode))
        status->kind = TALUS_FILE_REGULAR;
    else if (S_ISDIR(found.st_mode))
        status->kind = TALUS_FILE_FOLDER;
    return true;
}

char *talus_path_resolve(const char *path)
{
    return realpath(path, NULL);
}

char *talus_path_follow_links(const char *path)
{
    enum { MAX_LINKS = 40 };
    char *at = strdup(path);
    for (int links = 0; at && links <= MAX_LINKS; links++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(at, link, sizeof link);
        if (length <= 0)
            return at;
        const char *const slash = link[0] == '/' ? NULL : strrchr(at, '/');
        char *next;
        if (asprintf(&next, "%.*s%.*s", slash ? (int)(slash + 1 - at) : 0, at, (int)length, link) <
            0)
            next = NULL;
        free(at);
        at = next;
    }
    errno = at ? ELOOP : ENOMEM;
    free(at);
    return NULL;
}

bool talus_path_is_writable(const char *path)
{
    struct stat found;
    return stat(path, &found) == 0 && found.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH) &&
           access(path, W_OK) == 0;
}

void talus_folder_list(const char *folder, void (*visit)(void *user, const char *name), void *user)
{
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2], name[NAME_MAX + 2];
        talus_file_status status;
        snprintf(path, sizeof path, "%s/%s", folder, entries[i]->d_name);
        snprintf(name, sizeof name, "%s%s", entries[i]->d_name,
                 talus_path_status(path, &status) && status.kind == TALUS_FILE_FOLDER ? "/" : "");
        visit(user, name);
        free(entries[i]);
    }
    free(entries);
}

bool talus_folder_create(const char *path)
{
    return mkdir(path, PERMISSIONS) == 0;
}

void talus_path_match(const char *pattern, void (*visit)(void *user, const char *path), void *user)
{
    glob_t matches = {0};
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = 0; i < matches.gl_pathc; i++)
            visit(user, matches.gl_pathv[i]);
    globfree(&matches);
}

char *talus_home_folder(void)
{
    const char *const home = getenv("HOME");
    return home ? strdup(home) : NULL;
}

char *talus_cache_folder(void)
{
    const char *const chosen = getenv("XDG_CACHE_HOME"), *const home = getenv("HOME");
    if (chosen && chosen[0] == '/') /* the specification says to ignore a relative path */
        return strdup(chosen);
    char *folder;
    return home && *home && asprintf(&folder, "%s/.cache", home) >= 0 ? folder : NULL;
}

bool talus_folder_create_all(const char *path)
{
    char above[PATH_MAX];
    if (mkdir(path, S_IRWXU) == 0 || errno == EEXIST)
        return true;
    if (errno != ENOENT || snprintf(above, sizeof above, "%s", path) >= (int)sizeof above)
        return false;
    const char *const parent = dirname(above);
    return strcmp(parent, path) != 0 && talus_folder_create_all(parent) &&
           (mkdir(path, S_IRWXU) == 0 || errno == EEXIST);
}

FILE *talus_stream_open_memory(void *bytes, size_t size)
{
    return fmemopen(bytes, size, "rb");
}

bool talus_path_remove(const char *path)
{
    return remove(path) == 0;
}

bool talus_path_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

#ifndef __EMSCRIPTEN__ /* see web/streams.c */
FILE *talus_stream_open(const char *path, const char *mode)
{
    return fopen(path, mode);
}

static const mode_t NEW_FILE_MODE = 0666; /* less the umask */

typedef struct unlinked_file {
    const char *spare;
    int descriptor;
} unlinked_file;

static bool create_and_unlink(void *user)
{
    unlinked_file *const file = user;
    file->descriptor = open(file->spare, O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
    return file->descriptor >= 0 && unlink(file->spare) == 0;
}

FILE *talus_stream_open_unnamed(const char *spare)
{
    unlinked_file file = {spare, -1};
#ifdef O_TMPFILE
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s", spare) < (int)sizeof folder)
        file.descriptor = open(dirname(folder), O_TMPFILE | O_RDWR | O_CLOEXEC, NEW_FILE_MODE);
#endif
    /* FAT and network file systems have no O_TMPFILE. */
    const bool opened = file.descriptor >= 0 || talus_uninterrupted(create_and_unlink, &file);
    FILE *const stream = opened ? fdopen(file.descriptor, "w+b") : NULL;
    if (!stream && file.descriptor >= 0)
        close(file.descriptor);
    return stream;
}

/* A file system that has no owners or modes refuses them, and that is no failure. */
static void take_owner_and_mode(int descriptor, const char *model)
{
    struct stat found;
    if (stat(model, &found) != 0)
        return;
    fchmod(descriptor, found.st_mode & PERMISSIONS);
    const bool owned = fchown(descriptor, found.st_uid, found.st_gid) == 0 ||
                       fchown(descriptor, (uid_t)-1, found.st_gid) == 0;
    (void)owned;
}

static bool copy_file(int from, const char *path, const char *model)
{
    FILE *const copy = fopen(path, "wbxe");
    if (!copy)
        return false;
    take_owner_and_mode(fileno(copy), model);
    char block[1 << 16];
    ssize_t length;
    for (off_t at = 0; (length = pread(from, block, sizeof block, at)) > 0; at += length)
        if (fwrite(block, (size_t)length, 1, copy) != 1)
            break;
    return fclose(copy) == 0 && length == 0;
}

bool talus_stream_close_as(FILE *stream, const char *path, const char *model)
{
    const int descriptor = fileno(stream);
    take_owner_and_mode(descriptor, model);
    char own_path[40];
    snprintf(own_path, sizeof own_path, "/proc/self/fd/%d", descriptor);
    /* Only O_TMPFILE's files can be linked. One that once had a name is copied. */
    const bool kept = linkat(AT_FDCWD, own_path, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0 ||
                      copy_file(descriptor, path, model);
    if (fclose(stream) == 0 && kept)
        return true;
    const int cause = errno;
    unlink(path);
    errno = cause;
    return false;
}

bool talus_stream_read_at(FILE *stream, void *bytes, size_t size, uint64_t offset)
{
    return pread(fileno(stream), bytes, size, (off_t)offset) == (ssize_t)size;
}

bool talus_stream_write_at(FILE *stream, const void *bytes, size_t size, uint64_t offset)
{
    errno = ENOSPC; /* a short write sets none */
    return pwrite(fileno(stream), bytes, size, (off_t)offset) == (ssize_t)size;
}

bool talus_stream_reserve(FILE *stream, uint64_t size)
{
#ifdef __APPLE__
    return fcntl(fileno(stream), F_PREALLOCATE,
                 &(fstore_t){F_ALLOCATEALL, F_PEOFPOSMODE, 0, (off_t)size, 0}) != -1 &&
           ftruncate(fileno(stream), (off_t)size) == 0;
#else
    errno = posix_fallocate(fileno(stream), 0, (off_t)size);
    return errno == 0;
#endif
}
#endif

bool talus_stream_seek(FILE *stream, int64_t offset, int origin)
{
    return fseeko(stream, (off_t)offset, origin) == 0;
}

int64_t talus_stream_position(FILE *stream)
{
    return ftello(stream);
}

bool talus_ipv4_parse(const char *text, uint32_t *address)
{
    return inet_pton(AF_INET, text, address) == 1;
}

void *talus_library_open(const char *name, const char **cause)
{
    void *const library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        *cause = dlerror();
    return library;
}

talus_function talus_library_function(void *library, const char *name)
{
    /* ISO C has no cast from a pointer to data to a pointer to a function. */
    void *const address = dlsym(library, name);
    talus_function function;
    memcpy(&function, &address, sizeof function);
    return function;
}
