/* Lets one step of a long job report from 0 to 1, as if it were the whole job. */
#ifndef TALUS_UTIL_PROGRESS_PART_H
#define TALUS_UTIL_PROGRESS_PART_H

#include "util/error.h"

typedef struct talus_progress_part {
    talus_progress whole;
    double from, length;
} talus_progress_part;

static inline bool talus_progress_part_report(void *user, double fraction)
{
    const talus_progress_part *const part = user;
    return talus_progress_report(part->whole, part->from + fraction * part->length, NULL);
}

/* The result is good for as long as `part` is. */
static inline talus_progress talus_progress_of(talus_progress_part *part)
{
    return (talus_progress){talus_progress_part_report, part};
}

#endif
