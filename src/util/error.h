#ifndef TALUS_UTIL_ERROR_H
#define TALUS_UTIL_ERROR_H

#include "platform/system.h"
#include "talus/base.h"

/* Fills in `error`, if there is one. */
void talus_error_set(talus_error *error, talus_status code, const char *format, ...)
    TALUS_PRINTF(3);

/* For `return talus_fail(error, code, format, ...)`. A macro, so that analysers see the false. */
#define talus_fail(...) (talus_error_set(__VA_ARGS__), false)

/* Whether an argument of a public function is there. NULL, as a failed call leaves behind, fails
 * with TALUS_ERROR_ARGUMENT. */
#define talus_given(argument, error)                                                               \
    ((argument) || talus_fail(error, TALUS_ERROR_ARGUMENT, "%s: %s is NULL", __func__, #argument))

/* Puts "`subject`: " before the message, to name the file or line that it is about. */
void talus_error_prefix(talus_error *error, const char *subject);

/* Reports progress. Fails with TALUS_ERROR_CANCELLED if the callback returns false. */
bool talus_progress_report(talus_progress progress, double fraction, talus_error *error);

#endif
