/* The netCDF library reads zeros from beyond the end of a classic file, so its header is walked
 * here to learn how long it should be. */
#include "terrain/io/formats.h"

#include "util/memory.h"

#include <string.h>

enum { WORD = 4, LONG_WORD = 8 };

typedef struct header {
    FILE *stream;
    int count_size, offset_size;
    bool ended;
} header;

static uint64_t read_integer(header *at, int size)
{
    uint64_t value = 0;
    for (int i = 0; i < size; i++) {
        const int byte = getc(at->stream);
        at->ended |= byte == EOF;
        value = value << 8 | (uint8_t)byte;
    }
    return value;
}

/* A count, and that many items padded to a whole word. */
static void skip_items(header *at, uint64_t item_size)
{
    const uint64_t bytes = (read_integer(at, at->count_size) & UINT32_MAX) * item_size;
    talus_stream_seek(at->stream, (int64_t)((bytes + WORD - 1) / WORD * WORD), SEEK_CUR);
}

static uint64_t begin_list(header *at)
{
    read_integer(at, WORD);
    return read_integer(at, at->count_size);
}

static void skip_attributes(header *at)
{
    static const uint8_t TYPE_SIZES[] = {0, 1, 1, 2, 4, 4, 8, 1, 2, 4, 8, 8};
    for (uint64_t left = begin_list(at); left > 0 && !at->ended; left--) {
        skip_items(at, 1);
        const uint64_t type = read_integer(at, WORD);
        skip_items(at, type < TALUS_COUNT(TYPE_SIZES) ? TYPE_SIZES[type] : 0);
    }
}

bool talus_netcdf_is_cut_off(const talus_loader *loader)
{
    char signature[WORD];
    rewind(loader->stream);
    if (fread(signature, WORD, 1, loader->stream) != 1 || memcmp(signature, "CDF", 3) != 0)
        return false;
    header at = {.stream = loader->stream,
                 .count_size = signature[3] == 5 ? LONG_WORD : WORD,
                 .offset_size = signature[3] == 1 ? WORD : LONG_WORD};
    const bool no_records = read_integer(&at, at.count_size) == 0;
    uint64_t record_dimension = UINT64_MAX, dimension = 0;
    for (uint64_t left = begin_list(&at); left > 0 && !at.ended; left--, dimension++) {
        skip_items(&at, 1);
        if (read_integer(&at, at.count_size) == 0) /* its length */
            record_dimension = dimension;
    }
    skip_attributes(&at);
    for (uint64_t left = begin_list(&at); left > 0 && !at.ended; left--) {
        skip_items(&at, 1);
        bool empty = false; /* a variable of records has no bytes before the first is written */
        for (uint64_t rank = read_integer(&at, at.count_size); rank > 0 && !at.ended; rank--)
            empty |= read_integer(&at, at.count_size) == record_dimension && no_records;
        skip_attributes(&at);
        read_integer(&at, WORD); /* its type */
        const uint64_t size = read_integer(&at, at.count_size);
        const uint64_t end = read_integer(&at, at.offset_size) + size;
        if (!empty && end > (loader->size + WORD - 1) / WORD * WORD)
            return true;
    }
    return at.ended;
}
