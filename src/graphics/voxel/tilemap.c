/* Reading a tilemap: a tile size, and then rows of tile numbers. */
#include "graphics/voxel/tilemap.h"

#include "math/scalar.h"
#include "terrain/terrain.h"
#include "util/error.h"
#include "util/file.h"
#include "util/memory.h"
#include "util/spreadsheet.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_BYTES = 16 << 20, LONGEST_WORD = 31 };

/* A piece of the text. */
typedef struct slice {
    const char *start, *end;
} slice;

typedef struct reader {
    talus_tilemap *tilemap;
    size_t count, capacity; /* of the tilemap's corners */
    int line;
} reader;

static bool is_line_end(char letter)
{
    return letter == '\n' || letter == '\r';
}

static bool is_blank(char letter)
{
    return letter == ' ' || letter == '\t' || letter == '"';
}

static bool is_comma(char letter)
{
    return letter == ',' || letter == ';';
}

static bool is_spreadsheet_error(slice text)
{
    for (const char *const *cell = TALUS_FAILED_CELLS; *cell; cell++)
        if ((size_t)(text.end - text.start) >= strlen(*cell) &&
            memcmp(text.start, *cell, strlen(*cell)) == 0)
            return true;
    return false;
}

/* Takes the next line off the text, without its comment. */
static slice take_line(slice *text)
{
    slice line = {text->start, text->start};
    while (line.end < text->end && !is_line_end(*line.end))
        line.end++;
    const bool crlf = text->end - line.end >= 2 && memcmp(line.end, "\r\n", 2) == 0;
    text->start = line.end + (line.end < text->end) + crlf;
    const char *const comment = memchr(line.start, '#', (size_t)(line.end - line.start));
    return comment && !is_spreadsheet_error((slice){comment, line.end})
               ? (slice){line.start, comment}
               : line;
}

/* Takes the next word off a line, counting the commas before it. At the end, the word is empty. */
static slice take_word(slice *line, int *commas)
{
    for (*commas = 0; line->start < line->end; line->start++) {
        if (!is_blank(*line->start) && !is_comma(*line->start))
            break;
        *commas += is_comma(*line->start);
    }
    slice word = {line->start, line->start};
    while (word.end < line->end && !is_blank(*word.end) && !is_comma(*word.end))
        word.end++;
    line->start = word.end;
    return word;
}

static bool read_number(const reader *from, slice word, const char *meaning, int *number,
                        talus_error *error)
{
    char text[LONGEST_WORD + 1] = "", *end;
    for (int i = 0; i < LONGEST_WORD && word.start + i < word.end; i++)
        text[i] = (char)(word.start[i] >= ' ' && word.start[i] <= '~' ? word.start[i] : '?');
    const double value = strtod(text, &end);
    if (end - text != word.end - word.start || value < 0 || value > INT32_MAX ||
        value != floor(value))
        return talus_fail(error, TALUS_ERROR_FORMAT, "line %d: \"%s\" is not %s", from->line, text,
                          meaning);
    *number = (int)value;
    return true;
}

static bool read_size(reader *from, slice word, slice rest, talus_error *error)
{
    talus_tilemap *const tilemap = from->tilemap;
    int commas;
    if (!read_number(from, word, "a tile size; a comment starts with #", &tilemap->tile_size,
                     error))
        return false;
    word = take_word(&rest, &commas);
    if (word.start < word.end)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "line %d: the tile size comes first, on a line of its own", from->line);
    const int most = talus_mini(tilemap->terrain_width, tilemap->terrain_height);
    if (tilemap->tile_size < 1 || tilemap->tile_size > most)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "line %d: the tile size is %d; on this terrain it must be from 1 to %d",
                          from->line, tilemap->tile_size, most);
    return true;
}

static bool read_tile(reader *from, slice word, talus_error *error)
{
    talus_tilemap *const tilemap = from->tilemap;
    const int size = tilemap->tile_size, across = tilemap->terrain_width / size;
    const int tiles = across * (tilemap->terrain_height / size);
    int tile;
    if (!read_number(from, word, "a tile number", &tile, error))
        return false;
    if (tile >= tiles)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "line %d: there is no tile %d; at size %d this terrain has tiles 0 to %d",
                          from->line, tile, size, tiles - 1);
    if (!talus_reserve(&tilemap->corners, &from->capacity, from->count + 1, sizeof(uint32_t),
                       error))
        return false;
    tilemap->corners[from->count++] =
        (uint32_t)(tile % across * size) | (uint32_t)(tile / across * size) << 16;
    return true;
}

static bool read_line(reader *from, slice line, talus_error *error)
{
    talus_tilemap *const tilemap = from->tilemap;
    int commas, columns = 0;
    slice word = take_word(&line, &commas);
    if (word.start == word.end)
        return true;
    if (tilemap->tile_size == 0)
        return read_size(from, word, line, error);
    for (; word.start < word.end; word = take_word(&line, &commas), columns++) {
        if (commas > (columns > 0))
            return talus_fail(error, TALUS_ERROR_FORMAT, "line %d: a tile number is missing",
                              from->line);
        if ((int64_t)(talus_maxi(columns, tilemap->rows) + 1) * tilemap->tile_size > TALUS_MAX_SIDE)
            return talus_fail(error, TALUS_ERROR_LIMIT,
                              "line %d: the world passes the limit of %d cells a side", from->line,
                              TALUS_MAX_SIDE);
        if (!read_tile(from, word, error))
            return false;
    }
    if (tilemap->rows++ > 0 && columns != tilemap->columns)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "line %d: this row's length is %d, and the first row's is %d", from->line,
                          columns, tilemap->columns);
    tilemap->columns = columns;
    return true;
}

static bool read_text(talus_tilemap *tilemap, slice text, talus_error *error)
{
    if (text.end - text.start >= 3 && memcmp(text.start, "\xef\xbb\xbf", 3) == 0)
        text.start += 3;
    if (memchr(text.start, 0, (size_t)(text.end - text.start)))
        return talus_fail(error, TALUS_ERROR_FORMAT, "is not plain text; save it as UTF-8");
    for (reader from = {.tilemap = tilemap, .line = 1}; text.start < text.end; from.line++)
        if (!read_line(&from, take_line(&text), error))
            return false;
    if (tilemap->rows == 0)
        return talus_fail(error, TALUS_ERROR_FORMAT,
                          "has no tiles: a tilemap is a tile size, and then rows of tile numbers");
    return true;
}

talus_tilemap *talus_tilemap_parse(const char *text, size_t size, int terrain_width,
                                   int terrain_height, talus_error *error)
{
    talus_tilemap *const tilemap = talus_allocate(1, sizeof *tilemap, error);
    if (!tilemap)
        return NULL;
    *tilemap = (talus_tilemap){.terrain_width = terrain_width, .terrain_height = terrain_height};
    if (read_text(tilemap, (slice){text, text + size}, error))
        return tilemap;
    talus_tilemap_destroy(tilemap);
    return NULL;
}

talus_tilemap *talus_tilemap_load(const char *path, const talus_terrain *terrain,
                                  talus_error *error)
{
    if (!talus_given(path, error) || !talus_given(terrain, error))
        return NULL;
    size_t size;
    char *const text = talus_file_read(path, MAX_FILE_BYTES, &size, error);
    if (!text)
        return NULL;
    talus_tilemap *const tilemap =
        talus_tilemap_parse(text, size, terrain->width, terrain->height, error);
    if (!tilemap)
        talus_error_prefix(error, path);
    free(text);
    return tilemap;
}

void talus_tilemap_destroy(talus_tilemap *tilemap)
{
    if (tilemap)
        free(tilemap->corners);
    free(tilemap);
}
