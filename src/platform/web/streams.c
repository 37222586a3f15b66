/* The streams of platform/system.h in a web page. Only the page's own thread can reach its files,
 * so another's read or write may wait for a whole frame. The C library would make one for each
 * kilobyte; these streams make one for some megabytes. */
#define _GNU_SOURCE // NOLINT: the C library's switch for fopencookie
#include "platform/system.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { BUFFER_BYTES = 4 << 20, NEW_FILE_MODE = 0666 };

typedef struct file {
    int descriptor;
    off_t position;
    char buffer[BUFFER_BYTES];
} file;

static ssize_t advance(file *open, ssize_t moved)
{
    open->position += moved > 0 ? moved : 0;
    return moved;
}

static ssize_t read_file(void *cookie, char *bytes, size_t size)
{
    file *const open = cookie;
    return advance(open, pread(open->descriptor, bytes, size, open->position));
}

static ssize_t write_file(void *cookie, const char *bytes, size_t size)
{
    file *const open = cookie;
    return size ? advance(open, pwrite(open->descriptor, bytes, size, open->position)) : 0;
}

static int seek_file(void *cookie, off_t *offset, int origin)
{
    file *const open = cookie;
    *offset += origin == SEEK_CUR   ? open->position
               : origin == SEEK_END ? lseek(open->descriptor, 0, SEEK_END)
                                    : 0;
    if (*offset < 0) {
        errno = EINVAL;
        return -1;
    }
    open->position = *offset;
    return 0;
}

static int close_file(void *cookie)
{
    const int descriptor = ((file *)cookie)->descriptor;
    free(cookie);
    return close(descriptor);
}

static int flags_of(const char *mode)
{
    const int access = strchr(mode, '+') ? O_RDWR : mode[0] == 'r' ? O_RDONLY : O_WRONLY;
    const int creation = mode[0] == 'w' ? O_CREAT | O_TRUNC : mode[0] == 'a' ? O_CREAT : 0;
    return access | creation | (strchr(mode, 'x') ? O_EXCL : 0);
}

FILE *talus_stream_open(const char *path, const char *mode)
{
    file *const opened = malloc(sizeof *opened);
    if (!opened)
        return NULL;
    opened->descriptor = open(path, flags_of(mode), NEW_FILE_MODE);
    if (opened->descriptor < 0) {
        free(opened);
        return NULL;
    }
    opened->position = mode[0] == 'a' ? lseek(opened->descriptor, 0, SEEK_END) : 0;
    FILE *const stream = fopencookie(
        opened, mode, (cookie_io_functions_t){read_file, write_file, seek_file, close_file});
    if (stream)
        setvbuf(stream, opened->buffer, _IOFBF, sizeof opened->buffer);
    else
        close_file(opened);
    return stream;
}

FILE *talus_stream_open_unnamed(const char *spare)
{
    FILE *const stream = talus_stream_open(spare, "w+bx");
    if (stream)
        unlink(spare);
    return stream;
}

/* A page's files have no owners. */
bool talus_stream_close_as(FILE *stream, const char *path, const char *model)
{
    (void)model;
    FILE *const copy = talus_stream_open(path, "wbx");
    char *const block = copy ? malloc(BUFFER_BYTES) : NULL;
    bool kept = block && fseeko(stream, 0, SEEK_SET) == 0;
    for (size_t size; kept && (size = fread(block, 1, BUFFER_BYTES, stream)) > 0;)
        kept = fwrite(block, size, 1, copy) == 1;
    kept = kept && !ferror(stream);
    kept = copy && fclose(copy) == 0 && kept;
    const int cause = errno;
    free(block);
    fclose(stream);
    if (copy && !kept)
        unlink(path);
    errno = cause;
    return kept;
}

/* Such a stream tells no descriptor, so these go through it, and leave it where it was. */
static int64_t lock_at(FILE *stream, uint64_t offset)
{
    flockfile(stream);
    const int64_t before = ftello(stream);
    fseeko(stream, (off_t)offset, SEEK_SET);
    return before;
}

static bool unlock_at(FILE *stream, int64_t before, bool succeeded)
{
    succeeded &= fseeko(stream, before, SEEK_SET) == 0;
    funlockfile(stream);
    return succeeded;
}

bool talus_stream_read_at(FILE *stream, void *bytes, size_t size, uint64_t offset)
{
    const int64_t before = lock_at(stream, offset);
    return unlock_at(stream, before, fread(bytes, 1, size, stream) == size);
}

bool talus_stream_write_at(FILE *stream, const void *bytes, size_t size, uint64_t offset)
{
    const int64_t before = lock_at(stream, offset);
    return unlock_at(stream, before, fwrite(bytes, 1, size, stream) == size);
}

bool talus_stream_reserve(FILE *stream, uint64_t size)
{
    return size == 0 || talus_stream_write_at(stream, "", 1, size - 1);
}
