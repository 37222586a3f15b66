#include "terrain/paging/index.h"

#include "util/bits.h"
#include "util/error.h"
#include "util/file.h"
#include "util/hash.h"
#include "util/memory.h"

#include <stdlib.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(talus_square) == 24,
               "the index stores numbers and squares as they lie in memory");

enum { FORMAT_VERSION = 1 };

typedef struct header {
    char magic[8];
    uint32_t format, width, height, levels;
    uint64_t version;
} header;

static header header_of(const talus_index *index)
{
    return (header){{'T', 'A', 'L', 'U', 'S', 'I', 'D', 'X'},
                    FORMAT_VERSION,
                    (uint32_t)index->last.column + 1,
                    (uint32_t)index->last.row + 1,
                    (uint32_t)index->levels,
                    index->version};
}

/* Where a tile's parts begin, after its checksum. */
typedef struct tile_layout {
    size_t heights, squares, voids, size;
} tile_layout;

static tile_layout layout_of(const talus_patch *tile)
{
    tile_layout at = {.heights = sizeof(uint64_t)};
    at.squares = at.heights + talus_region_size(tile->samples) * sizeof(float);
    at.voids = at.squares + talus_region_size(tile->area) * sizeof(talus_square);
    at.size = at.voids + talus_bytes_for_bits(talus_region_size(tile->samples));
    return at;
}

talus_patch talus_index_tile(const talus_index *index, int level, int i, int j)
{
    return talus_patch_over(index->last, level,
                            talus_area_finer((talus_region){i, j, 1, 1}, TALUS_TILE_SHIFT));
}

static uint64_t tile_size(const talus_index *index, int level, int i, int j)
{
    const talus_patch tile = talus_index_tile(index, level, i, j);
    return layout_of(&tile).size;
}

static talus_region tiles_of(const talus_index *index, int level)
{
    return talus_area_coarser(talus_level_area(index->last, level), TALUS_TILE_SHIFT);
}

/* Within its level. Only the last column and the last row of tiles are smaller than the first. */
static uint64_t tile_offset(const talus_index *index, int level, int i, int j)
{
    const int last = tiles_of(index, level).width - 1;
    const uint64_t row =
        (uint64_t)last * tile_size(index, level, 0, 0) + tile_size(index, level, last, 0);
    return (uint64_t)j * row + (uint64_t)i * tile_size(index, level, 0, j);
}

static void lay_out(talus_index *index, uint64_t most_bytes)
{
    index->size = sizeof(header);
    for (index->first = index->levels; index->first > TALUS_FIRST_INDEXED; index->first--) {
        const int level = index->first - 1;
        const talus_region tiles = tiles_of(index, level);
        const uint64_t end = index->size +
                             tile_offset(index, level, tiles.width - 1, tiles.height - 1) +
                             tile_size(index, level, tiles.width - 1, tiles.height - 1);
        if (end > most_bytes)
            break;
        index->offsets[level] = index->size;
        index->size = end;
    }
}

talus_index talus_index_for(talus_last_sample last, uint64_t version)
{
    int levels = TALUS_FIRST_INDEXED + 1;
    while (1 << levels < talus_maxi(last.column, last.row))
        levels++;
    return (talus_index){last, version, .first = levels, .levels = levels};
}

void talus_index_close(talus_index *index)
{
    if (index->output.stream)
        talus_output_abandon(&index->output, 1);
    else if (index->file)
        fclose(index->file);
    free(index->memory);
    *index = talus_index_for(index->last, index->version);
}

bool talus_index_open(talus_index *index, const char *path)
{
    lay_out(index, UINT64_MAX);
    const header expected = header_of(index);
    header found;
    talus_file_status status;
    if (talus_path_status(path, &status) && status.kind == TALUS_FILE_REGULAR &&
        status.size == index->size) {
        index->file = talus_stream_open(path, "r+b"); /* so that a damaged tile can be mended */
        index->file = index->file ? index->file : talus_stream_open(path, "rb");
    }
    if (index->file && talus_stream_read_at(index->file, &found, sizeof found, 0) &&
        memcmp(&found, &expected, sizeof found) == 0)
        return true;
    talus_index_close(index);
    return false;
}

bool talus_index_begin_file(talus_index *index, const char *path, talus_error *error)
{
    if (!talus_output_begin(&index->output, path, NULL, error))
        return false;
    lay_out(index, UINT64_MAX);
    index->file = index->output.stream;
    const header first = header_of(index);
    if (talus_stream_reserve(index->file, index->size) &&
        talus_stream_write_at(index->file, &first, sizeof first, 0))
        return true;
    talus_file_fail(path, error);
    talus_index_close(index);
    return false;
}

bool talus_index_begin_memory(talus_index *index, uint64_t bytes, talus_error *error)
{
    lay_out(index, bytes < SIZE_MAX ? bytes : SIZE_MAX);
    index->memory = talus_allocate((size_t)index->size, 1, error);
    if (!index->memory)
        talus_index_close(index);
    return index->memory != NULL;
}

bool talus_index_finish(talus_index *index, talus_error *error)
{
    char *const path = strdup(index->output.path);
    index->file = NULL;
    const bool written = talus_output_finish(&index->output, 1, error);
    /* Windows cannot replace an index that another builder has finished and opened. That one
     * serves. */
    const bool finished = (path && talus_index_open(index, path)) ||
                          (written && talus_fail(error, TALUS_ERROR_FILE,
                                                 "it was replaced as soon as it was written"));
    if (!path) /* and else opening has closed it, if that failed */
        talus_index_close(index);
    free(path);
    return finished;
}

static uint64_t offset_of(const talus_index *index, const talus_patch *tile)
{
    return index->offsets[tile->level] + tile_offset(index, tile->level,
                                                     tile->area.column >> TALUS_TILE_SHIFT,
                                                     tile->area.row >> TALUS_TILE_SHIFT);
}

/* It also tells a tile that is in the wrong place, or of another source. */
static uint64_t checksum(const talus_index *index, uint64_t offset, const uint8_t *bytes,
                         tile_layout at)
{
    return talus_hash(talus_hash_word(index->version, offset), bytes + at.heights,
                      at.size - at.heights);
}

static bool decode(talus_patch *tile, const uint8_t *bytes, tile_layout at, talus_error *error)
{
    if (!talus_patch_allocate(tile, true, error))
        return false;
    memcpy(tile->heights, bytes + at.heights, at.squares - at.heights);
    memcpy(tile->squares, bytes + at.squares, at.voids - at.squares);
    uint8_t any = 0;
    for (size_t i = at.voids; i < at.size; i++)
        any |= bytes[i];
    const size_t count = talus_region_size(tile->samples);
    tile->voids = any ? talus_allocate(count, 1, error) : NULL;
    for (size_t i = 0; tile->voids && i < count; i++)
        tile->voids[i] = talus_bit(bytes + at.voids, i);
    return !any || tile->voids;
}

bool talus_index_read(const talus_index *index, talus_patch *tile, talus_error *error)
{
    const tile_layout at = layout_of(tile);
    const uint64_t offset = offset_of(index, tile);
    if (index->memory)
        return decode(tile, index->memory + offset, at, error);
    uint64_t *const record = talus_allocate(at.size, 1, error);
    const uint8_t *const bytes = (const uint8_t *)record;
    const bool read = record &&
                      ((talus_stream_read_at(index->file, record, at.size, offset) &&
                        record[0] == checksum(index, offset, bytes, at)) ||
                       talus_fail(error, TALUS_ERROR_FORMAT, "the index is damaged")) &&
                      decode(tile, bytes, at, error);
    free(record);
    return read;
}

static bool write_tile(const talus_index *index, const talus_patch *tile, talus_error *error)
{
    const tile_layout at = layout_of(tile);
    const uint64_t offset = offset_of(index, tile);
    uint64_t *const record = talus_allocate(at.size, 1, error);
    if (!record)
        return false;
    uint8_t *const bytes = (uint8_t *)record;
    memcpy(bytes + at.heights, tile->heights, at.squares - at.heights);
    memcpy(bytes + at.squares, tile->squares, at.voids - at.squares);
    if (tile->voids)
        talus_bits_pack(bytes + at.voids, tile->voids, talus_region_size(tile->samples));
    record[0] = checksum(index, offset, bytes, at);
    if (index->memory)
        memcpy(index->memory + offset, bytes, at.size);
    const bool written = index->memory ||
                         talus_stream_write_at(index->file, bytes, at.size, offset) ||
                         talus_file_fail("writing it", error);
    free(record);
    return written;
}

bool talus_index_write(const talus_index *index, const talus_patch *patch, talus_error *error)
{
    const talus_region tiles = talus_area_coarser(patch->area, TALUS_TILE_SHIFT);
    bool written = true;
    for (int k = 0; written && k < tiles.width * tiles.height; k++) {
        talus_patch tile = talus_index_tile(index, patch->level, tiles.column + k % tiles.width,
                                            tiles.row + k / tiles.width);
        written = talus_patch_allocate(&tile, true, error) &&
                  talus_patch_copy(&tile, patch, error) && write_tile(index, &tile, error);
        talus_patch_release(&tile);
    }
    return written;
}
