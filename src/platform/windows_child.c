/* platform/child.h on Windows. No other program can open a file that is to vanish, so the child
 * writes a file in the temporary folder, which is copied to its output when it has ended. */
#include "platform/child.h"
#include "platform/windows.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* A write that does not wait takes all of its bytes or none, so it is a small part of the pipe. */
enum { MOMENT_MS = 10, PIPE_BYTES = 1 << 20, WRITE_BYTES = 1 << 16 };

struct talus_child {
    HANDLE process; /* NULL once it has ended */
    HANDLE job;     /* closing it kills the child, also when this process is killed */
    HANDLE input;
    int status;
    FILE *output, *errors;
    char written_path[TALUS_CHILD_PATH_BYTES];
};

static const char *temporary_path(const FILE *output, const char *ending,
                                  char path[TALUS_CHILD_PATH_BYTES])
{
    wchar_t wide[MAX_PATH + 1] = L"";
    GetTempPathW(MAX_PATH + 1, wide);
    char folder[3 * MAX_PATH] = "";
    talus_narrow(folder, sizeof folder, wide);
    snprintf(path, TALUS_CHILD_PATH_BYTES, "%stalus-%ld-%p.%s", folder, talus_process_id(),
             (const void *)output, ending);
    return path;
}

const char *talus_child_output_path(FILE *output, char path[TALUS_CHILD_PATH_BYTES])
{
    return temporary_path(output, "out", path);
}

/* The C library's rule: backslashes are plain unless a quote follows them. */
static char *append_quoted(char *end, const char *argument)
{
    *end++ = '"';
    for (const char *at = argument; *at; *end++ = *at++) {
        const char after = at[strspn(at, "\\")];
        if (after == '"' || !after)
            *end++ = '\\';
    }
    *end++ = '"';
    *end++ = ' ';
    return end;
}

/* To be given to free(). */
static wchar_t *command_line(const char *const *arguments)
{
    size_t size = 1;
    for (const char *const *argument = arguments; *argument; argument++)
        size += 2 * strlen(*argument) + 3;
    char *const line = calloc(size, 1);
    if (!line)
        return NULL;
    for (char *end = line; *arguments; arguments++)
        end = append_quoted(end, *arguments);
    wchar_t *const wide = talus_to_utf16(line);
    free(line);
    return wide;
}

/* Left to itself, CreateProcess would look in the current folder first. */
static bool find_on_path(const char *name, wchar_t program[MAX_PATH])
{
    const wchar_t *const folders = _wgetenv(L"PATH");
    wchar_t *const wide = talus_to_utf16(name);
    const DWORD length =
        folders && wide ? SearchPathW(folders, wide, L".exe", MAX_PATH, program, NULL) : 0;
    free(wide);
    errno = ENOENT;
    return length > 0 && length < MAX_PATH;
}

static bool spawn(talus_child *child, const char *const *arguments, HANDLE input)
{
    wchar_t program[MAX_PATH];
    if (!find_on_path(arguments[0], program))
        return false;
    HANDLE errors = talus_windows_handle(child->errors);
    SetHandleInformation(input, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    SetHandleInformation(errors, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    STARTUPINFOW start = {.cb = sizeof start,
                          .dwFlags = STARTF_USESTDHANDLES,
                          .hStdInput = input,
                          .hStdOutput = errors,
                          .hStdError = errors};
    PROCESS_INFORMATION started = {0};
    wchar_t *const line = command_line(arguments);
    const bool running = line && (CreateProcessW(program, line, NULL, NULL, TRUE, CREATE_NO_WINDOW,
                                                 NULL, NULL, &start, &started) ||
                                  talus_windows_failed());
    free(line);
    if (!running)
        return false;
    CloseHandle(started.hThread);
    child->process = started.hProcess;
    child->job = CreateJobObjectW(NULL, NULL);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE};
    SetInformationJobObject(child->job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    AssignProcessToJobObject(child->job, child->process);
    return true;
}

talus_child *talus_child_start(const char *const *arguments, FILE *output)
{
    talus_child *const child = malloc(sizeof *child);
    if (!child)
        return NULL;
    char spare[TALUS_CHILD_PATH_BYTES];
    *child =
        (talus_child){.output = output,
                      .errors = talus_stream_open_unnamed(temporary_path(output, "log", spare))};
    talus_child_output_path(output, child->written_path);
    HANDLE far_end = NULL;
    if (child->errors &&
        (CreatePipe(&far_end, &child->input, NULL, PIPE_BYTES) || talus_windows_failed())) {
        SetNamedPipeHandleState(child->input, &(DWORD){PIPE_NOWAIT}, NULL, NULL);
        const bool running = spawn(child, arguments, far_end);
        CloseHandle(far_end);
        if (running)
            return child;
    }
    const int cause = errno;
    talus_child_destroy(child);
    errno = cause;
    return NULL;
}

bool talus_child_write(talus_child *child, const void *bytes, size_t size, size_t *taken)
{
    DWORD written = 0;
    const bool reading = WriteFile(child->input, bytes,
                                   size < WRITE_BYTES ? (DWORD)size : WRITE_BYTES, &written, NULL);
    *taken = written;
    return reading && (written > 0 || WaitForSingleObject(child->process, 1) == WAIT_TIMEOUT);
}

static void close_handle(HANDLE *handle)
{
    if (*handle)
        CloseHandle(*handle);
    *handle = NULL;
}

/* A failed write is left in the output's error flag. */
static bool copy_to_output(const talus_child *child)
{
    FILE *const written = talus_stream_open(child->written_path, "rb");
    if (!written)
        return false;
    char block[1 << 16];
    while (!feof(written) && !ferror(written))
        fwrite(block, 1, fread(block, 1, sizeof block, written), child->output);
    const bool whole = !ferror(written);
    fclose(written);
    return whole;
}

bool talus_child_wait(talus_child *child, int *status)
{
    close_handle(&child->input);
    if (child->process) {
        if (WaitForSingleObject(child->process, MOMENT_MS) == WAIT_TIMEOUT)
            return false;
        DWORD code = EXIT_FAILURE;
        GetExitCodeProcess(child->process, &code);
        close_handle(&child->process);
        /* A crash has a code with its top bit set, which would read as a signal. */
        child->status = code == 0 && !copy_to_output(child) ? EXIT_FAILURE : (int)(code & INT_MAX);
    }
    *status = child->status;
    return true;
}

void talus_child_errors(const talus_child *child, char *text, size_t size)
{
    DWORD length = 0;
    ReadFile(talus_windows_handle(child->errors), text, (DWORD)size - 1, &length, &(OVERLAPPED){0});
    text[length] = 0;
}

void talus_child_destroy(talus_child *child)
{
    if (!child)
        return;
    if (child->process) {
        TerminateProcess(child->process, EXIT_FAILURE);
        WaitForSingleObject(child->process, INFINITE);
    }
    close_handle(&child->process);
    close_handle(&child->job);
    close_handle(&child->input);
    if (child->errors)
        fclose(child->errors);
    talus_path_remove(child->written_path);
    free(child);
}
