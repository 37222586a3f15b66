#include "util/changes.h"

void talus_changes_add(talus_changes *changes, talus_region region)
{
    changes->recent[changes->revision++ % TALUS_CHANGES_KEPT] = region;
}

bool talus_changes_next(const talus_changes *changes, uint64_t *seen, talus_region whole,
                        talus_region *region)
{
    if (*seen == changes->revision)
        return false;
    if (changes->revision - *seen > TALUS_CHANGES_KEPT) {
        *seen = changes->revision;
        *region = whole;
    } else {
        *region = changes->recent[(*seen)++ % TALUS_CHANGES_KEPT];
    }
    return true;
}

static void grow_span(int *start, int *length, int margin, int limit_start, int limit_length)
{
    const int end = *start + *length + margin, limit_end = limit_start + limit_length;
    *start = *start - margin > limit_start ? *start - margin : limit_start;
    *length = (end < limit_end ? end : limit_end) - *start;
}

talus_region talus_region_grow(talus_region region, int margin, talus_region whole)
{
    grow_span(&region.column, &region.width, margin, whole.column, whole.width);
    grow_span(&region.row, &region.height, margin, whole.row, whole.height);
    return region;
}
