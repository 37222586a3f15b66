#include "util/error.h"

#include <stdarg.h>
#include <stdio.h>

void talus_error_set(talus_error *error, talus_status code, const char *format, ...)
{
    if (!error)
        return;
    error->code = code;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

void talus_error_prefix(talus_error *error, const char *subject)
{
    if (!error)
        return;
    const talus_error cause = *error;
    /* However long the subject is, there must be room left for the cause. */
    talus_error_set(error, cause.code, "%.500s: %s", subject, cause.message);
}

bool talus_progress_report(talus_progress progress, double fraction, talus_error *error)
{
    if (progress.report && !progress.report(progress.user, fraction))
        return talus_fail(error, TALUS_ERROR_CANCELLED, "cancelled");
    return true;
}
