/* What the files for Windows share. Text is UTF-8 on Talus's side, and UTF-16 on the system's. */
#ifndef TALUS_PLATFORM_WINDOWS_H
#define TALUS_PLATFORM_WINDOWS_H

#include "platform/system.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

/* Each returns a copy to be given to free(), or NULL. */
wchar_t *talus_to_utf16(const char *text);
char *talus_to_utf8(const wchar_t *wide);

/* Turns the system's last error into errno, and returns false. */
bool talus_windows_failed(void);

/* A path for the system, in the form that it needs if the path is long. To be given to free(). */
wchar_t *talus_windows_path(const char *path);

/* Takes the handle over, also when it fails. The handle may be NULL. */
FILE *talus_windows_stream(HANDLE file, const char *mode);

HANDLE talus_windows_handle(FILE *stream);

/* An environment variable in UTF-8, to be given to free(), or NULL if it is not set. */
char *talus_windows_variable(const wchar_t *name);

#endif
