/* All that Talus asks of the operating system beyond ISO C. Each system has source files that
 * define these. Unless it says otherwise, a function that fails leaves the cause in errno. */
#ifndef TALUS_PLATFORM_SYSTEM_H
#define TALUS_PLATFORM_SYSTEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef _WIN32
#define TALUS_PRINTF_STYLE __MINGW_PRINTF_FORMAT
#define TALUS_PATH_SEPARATORS "/\\"
#define TALUS_HAS_DRIVES true
#else
#define TALUS_PRINTF_STYLE printf
#define TALUS_PATH_SEPARATORS "/"
#define TALUS_HAS_DRIVES false
#endif

#define TALUS_PRINTF(format_at)                                                                    \
    __attribute__((format(TALUS_PRINTF_STYLE, format_at, (format_at) + 1)))

/* The process */

/* For a program's main(), and never for the library. Text is UTF-8. A file that passes the size
 * limit is a failed write and not a fatal signal, and as many files may be open as the system
 * allows. A signal that ends the process does so on the main thread. */
void talus_process_prepare(void);

/* main()'s arguments in UTF-8, with a NULL after the last. They last as long as the process. */
char **talus_process_arguments(char **arguments);

/* Returns what `work` does. Meanwhile this thread holds back Ctrl+C and the like, which protects
 * the work if it is the only thread, or the main thread of a prepared process. */
bool talus_uninterrupted(bool (*work)(void *user), void *user);

long talus_process_id(void);

bool talus_stderr_is_terminal(void);

/* snprintf with a decimal point, whatever locale the program that uses the library has set. */
void talus_plain_print(char *text, size_t size, const char *format, ...) TALUS_PRINTF(3);

/* Decodes as much of `text` as fits before a closing zero, and gives the count of wide characters.
 * A byte that is no character becomes a question mark. */
size_t talus_widen(wchar_t *wide, size_t capacity, const char *text);

/* The other way. Fails if it does not all fit. */
bool talus_narrow(char *text, size_t size, const wchar_t *wide);

/* The clock */

/* Milliseconds on a clock that never runs backwards. */
double talus_now_ms(void);

void talus_sleep_ms(double milliseconds);

/* Memory */

enum { TALUS_CACHE_LINE = 64, TALUS_HUGE_PAGE = 2 << 20 };

/* The most bytes that this process can have. */
double talus_memory_limit(void);

/* A block for realloc() and free(). The alignment is for speed, and a system may give less. */
void *talus_aligned_block(size_t alignment, size_t bytes);

/* Asks for huge pages under as much of the block as they can cover. It may have no effect. */
void talus_prefer_huge_pages(void *block, size_t bytes);

/* Files */

typedef enum talus_file_kind {
    TALUS_FILE_REGULAR,
    TALUS_FILE_FOLDER,
    TALUS_FILE_SPECIAL /* a pipe, a socket or a device */
} talus_file_kind;

typedef struct talus_file_status {
    talus_file_kind kind;
    uint64_t size;
    uint64_t device, inode; /* together, its identity for as long as it exists */
    uint64_t modified_ns;
} talus_file_status;

/* Follows symbolic links. */
bool talus_path_status(const char *path, talus_file_status *status);

/* The absolute path of an existing file, free of symbolic links, to be given to free(). */
char *talus_path_resolve(const char *path);

/* The path that writing to this one would reach, whether or not a file is there, to be given to
 * free(). */
char *talus_path_follow_links(const char *path);

/* Of an existing file. One that is marked read-only is not writable, even for the superuser. */
bool talus_path_is_writable(const char *path);

/* Calls `visit` with each name in the folder, in order. A folder's name has a slash after it. */
void talus_folder_list(const char *folder, void (*visit)(void *user, const char *name), void *user);

/* Its parent must exist. talus_path_remove removes a folder that is empty. */
bool talus_folder_create(const char *path);

/* Also those above it. One that is there already is no failure. */
bool talus_folder_create_all(const char *path);

/* Calls `visit` with each path that a shell's pattern of *, ? and [...] matches, in order. */
void talus_path_match(const char *pattern, void (*visit)(void *user, const char *path), void *user);

/* To be given to free(). NULL if the user has none. */
char *talus_home_folder(void);

/* Where this user's programs keep what they can make again, to be given to free(); or NULL. */
char *talus_cache_folder(void);

/* fopen, remove and rename, for paths in UTF-8. Renaming replaces `to` in one step. */
FILE *talus_stream_open(const char *path, const char *mode);
bool talus_path_remove(const char *path);
bool talus_path_rename(const char *from, const char *to);

/* A new file with no name, to write and read, which vanishes when it is closed or the process ends.
 * `spare` is an unused path in the folder where it is to lie. */
FILE *talus_stream_open_unnamed(const char *spare);

/* Closes such a file, once flushed, and keeps it under its spare path. It takes the mode and, where
 * that is allowed, the owner of the file `model`, if there is one. Failure leaves no file. */
bool talus_stream_close_as(FILE *stream, const char *path, const char *model);

/* fseek and ftell, for files of any size. */
bool talus_stream_seek(FILE *stream, int64_t offset, int origin);
int64_t talus_stream_position(FILE *stream);

/* These pass by the stream's buffer and position, and any number of threads may use them at once.
 * Reserving makes the file that long, and fails if the disk has no room for it. */
bool talus_stream_read_at(FILE *stream, void *bytes, size_t size, uint64_t offset);
bool talus_stream_write_at(FILE *stream, const void *bytes, size_t size, uint64_t offset);
bool talus_stream_reserve(FILE *stream, uint64_t size);

/* A stream that reads `size` bytes, which must outlive it. */
FILE *talus_stream_open_memory(void *bytes, size_t size);

/* getc, without the lock that it takes for each byte. */
static inline int talus_stream_byte(FILE *stream)
{
#ifdef _WIN32
    return _getc_nolock(stream);
#else
    return getc_unlocked(stream);
#endif
}

/* The network */

/* Reads four numbers with dots, and looks up no name. The result is in network byte order. ENet has
 * this too, but not in 1.3.13, which is still shipped. */
bool talus_ipv4_parse(const char *text, uint32_t *address);

/* Threads. Loops use platform/parallel.h instead. */

typedef struct talus_thread talus_thread;

talus_thread *talus_thread_start(void (*work)(void *user), void *user);

/* Waits for the work to end, and frees the thread. */
void talus_thread_join(talus_thread *thread);

/* Lowers the calling thread's priority for good, so that it does not displace a frame. */
void talus_thread_to_background(void);

typedef struct talus_mutex talus_mutex;

talus_mutex *talus_mutex_create(void);
void talus_mutex_destroy(talus_mutex *mutex);
void talus_mutex_lock(talus_mutex *mutex);
void talus_mutex_unlock(talus_mutex *mutex);

typedef struct talus_condition talus_condition;

talus_condition *talus_condition_create(void);
void talus_condition_destroy(talus_condition *condition);
void talus_condition_wait(talus_condition *condition, talus_mutex *locked); /* may wake unasked */
void talus_condition_wake_all(talus_condition *condition);

/* Shared libraries that are loaded only when they are needed */

typedef void (*talus_function)(void);

/* The library stays loaded for good, and opening it again is cheap. On Windows, `name` has no
 * ending, and any version is taken from where OSGeo4W, QGIS and conda put theirs. On failure,
 * `*cause` is the system's message, which is good until this thread's next call. */
void *talus_library_open(const char *name, const char **cause);

/* NULL if the library has none of that name. Cast it to its true type. */
talus_function talus_library_function(void *library, const char *name);

#endif
