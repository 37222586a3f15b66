/* platform/child.h on Linux and other POSIX systems. */
#include "platform/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { MOMENT_MS = 10 };

struct talus_child {
    pid_t id; /* 0 once it has ended */
    int status;
    int input;    /* a socket, as unlike a pipe that can be written with no SIGPIPE; or -1 */
    FILE *errors; /* a file, as a pipe that nobody reads would fill up and stop the child */
};

const char *talus_child_output_path(FILE *output, char path[TALUS_CHILD_PATH_BYTES])
{
    (void)output;
    snprintf(path, TALUS_CHILD_PATH_BYTES, "/dev/fd/%d", STDOUT_FILENO);
    return path;
}

/* `streams` are its standard input, output and error. Returns 0, or the cause of failure. */
static int spawn(pid_t *id, const char *const *arguments, const int streams[3])
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; i < 3 && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    /* The arguments are not changed, whatever their type says. */
    char *const *list;
    memcpy((void *)&list, (const void *)&arguments, sizeof list);
    if (!failure)
        failure = posix_spawnp(id, arguments[0], &actions, NULL, list, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

talus_child *talus_child_start(const char *const *arguments, FILE *output)
{
    talus_child *const child = malloc(sizeof *child);
    if (!child)
        return NULL;
    *child = (talus_child){.input = -1, .errors = tmpfile()};
    int ends[2];
    if (child->errors && socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0) {
        for (int i = 0; i < 2; i++) /* macOS has no SOCK_CLOEXEC */
            fcntl(ends[i], F_SETFD, FD_CLOEXEC);
        child->input = ends[0];
        const int failure =
            spawn(&child->id, arguments, (int[]){ends[1], fileno(output), fileno(child->errors)});
        close(ends[1]);
        if (!failure)
            return child;
        child->id = 0;
        errno = failure;
    }
    const int cause = errno;
    talus_child_destroy(child);
    errno = cause;
    return NULL;
}

bool talus_child_write(talus_child *child, const void *bytes, size_t size, size_t *taken)
{
    poll(&(struct pollfd){.fd = child->input, .events = POLLOUT}, 1, MOMENT_MS);
    const ssize_t sent = send(child->input, bytes, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    *taken = sent > 0 ? (size_t)sent : 0;
    return sent >= 0 || errno == EAGAIN || errno == EINTR;
}

static void close_input(talus_child *child)
{
    if (child->input >= 0)
        close(child->input);
    child->input = -1;
}

bool talus_child_wait(talus_child *child, int *status)
{
    close_input(child);
    if (child->id) {
        /* Where SIGCHLD is ignored, waitpid fails once the child has ended, and `how` stays 0. */
        int how = 0;
        if (waitpid(child->id, &how, WNOHANG) == 0) {
            poll(NULL, 0, MOMENT_MS);
            return false;
        }
        child->id = 0;
        child->status = WIFSIGNALED(how) ? -WTERMSIG(how) : WEXITSTATUS(how);
    }
    *status = child->status;
    return true;
}

void talus_child_errors(const talus_child *child, char *text, size_t size)
{
    const ssize_t length = pread(fileno(child->errors), text, size - 1, 0);
    text[length > 0 ? length : 0] = 0;
}

void talus_child_destroy(talus_child *child)
{
    if (!child)
        return;
    if (child->id) {
        kill(child->id, SIGKILL);
        while (waitpid(child->id, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    close_input(child);
    if (child->errors)
        fclose(child->errors);
    free(child);
}
