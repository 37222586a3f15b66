/* A growing list of 32-bit numbers. */
#ifndef TALUS_UTIL_ID_LIST_H
#define TALUS_UTIL_ID_LIST_H

#include "util/memory.h"

/* All zeros is an empty list. Free `ids` when done. */
typedef struct talus_id_list {
    uint32_t *ids;
    size_t count, capacity;
} talus_id_list;

/* Makes room for `more` after those that are there. */
static inline bool talus_id_list_reserve(talus_id_list *list, size_t more, talus_error *error)
{
    return list->count + more <= list->capacity ||
           talus_reserve(&list->ids, &list->capacity, list->count + more, sizeof *list->ids, error);
}

/* There must be room. */
static inline void talus_id_list_push(talus_id_list *list, uint32_t id)
{
    list->ids[list->count++] = id;
}

#endif
