/* platform/system.h on Linux and other POSIX systems. */
#include "platform/system.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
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

void talus_process_prepare(void)
{
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGXFSZ, SIG_IGN);
}

long talus_process_id(void)
{
    return (long)getpid();
}

bool talus_stderr_is_terminal(void)
{
    return isatty(STDERR_FILENO);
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

double talus_memory_limit(void)
{
    const double physical = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && (double)limit.rlim_cur < physical)
        return (double)limit.rlim_cur;
    return physical;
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
    *status = (talus_file_status){TALUS_FILE_SPECIAL, (uint64_t)found.st_size};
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

const char *talus_home_folder(void)
{
    return getenv("HOME");
}

FILE *talus_stream_open(const char *path, const char *mode)
{
    return fopen(path, mode);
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

bool talus_stream_seek(FILE *stream, int64_t offset, int origin)
{
    return fseeko(stream, (off_t)offset, origin) == 0;
}

int64_t talus_stream_position(FILE *stream)
{
    return ftello(stream);
}

struct talus_thread {
    pthread_t handle;
    void (*work)(void *user);
    void *user;
};

static void *run_thread(void *argument)
{
    const talus_thread *const thread = argument;
    thread->work(thread->user);
    return NULL;
}

talus_thread *talus_thread_start(void (*work)(void *user), void *user)
{
    talus_thread *const thread = malloc(sizeof *thread);
    if (!thread)
        return NULL;
    *thread = (talus_thread){.work = work, .user = user};
    const int failure = pthread_create(&thread->handle, NULL, run_thread, thread);
    if (failure) {
        free(thread);
        errno = failure;
        return NULL;
    }
    return thread;
}

void talus_thread_join(talus_thread *thread)
{
    pthread_join(thread->handle, NULL);
    free(thread);
}

struct talus_mutex {
    pthread_mutex_t handle;
};

talus_mutex *talus_mutex_create(void)
{
    talus_mutex *const mutex = malloc(sizeof *mutex);
    if (mutex)
        *mutex = (talus_mutex){PTHREAD_MUTEX_INITIALIZER};
    return mutex;
}

void talus_mutex_destroy(talus_mutex *mutex)
{
    pthread_mutex_destroy(&mutex->handle);
    free(mutex);
}

void talus_mutex_lock(talus_mutex *mutex)
{
    pthread_mutex_lock(&mutex->handle);
}

void talus_mutex_unlock(talus_mutex *mutex)
{
    pthread_mutex_unlock(&mutex->handle);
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
